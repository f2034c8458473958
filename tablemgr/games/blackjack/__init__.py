"""Blackjack, for up to seven seats under any house's rules. docs/blackjack.md has them."""

from tablemgr.games.blackjack.game import Blackjack

__all__ = ["Blackjack"]
