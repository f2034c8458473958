"""Quick Seven: a house-banked game for up to seven seats. docs/quick-seven.md has the rules."""

from tablemgr.games.quick_seven.game import QuickSeven

__all__ = ["QuickSeven"]
