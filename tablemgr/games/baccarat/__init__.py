"""Baccarat (punto banco), banked by the house. docs/baccarat.md has the rules."""

from tablemgr.games.baccarat.game import Baccarat

__all__ = ["Baccarat"]
