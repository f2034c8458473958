"""A table with no shoe and no rules, such as roulette or craps. Its win comes from counts."""

from tablemgr.games.other.game import OtherGame

__all__ = ["OtherGame"]
