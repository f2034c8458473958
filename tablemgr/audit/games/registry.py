"""The second opinion on each game, and the games that have hand histories."""

from tablemgr.audit.games import baccarat, blackjack, other, quick_seven
from tablemgr.audit.games.opinion import SecondOpinion
from tablemgr.audit.games.stud import phh as hand_histories
from tablemgr.audit.games.stud import replay as stud
from tablemgr.audit.games.stud.phh import write as history_writer
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script

__all__ = ["SECOND_OPINIONS", "hand_histories", "history_writer", "second_opinion"]

SECOND_OPINIONS: dict[str, SecondOpinion] = {
    "quick-seven": quick_seven.OPINION,
    "stud": stud.OPINION,
    "baccarat": baccarat.OPINION,
    "blackjack": blackjack.OPINION,
    "other": other.OPINION,
}


def second_opinion(game: str) -> SecondOpinion:
    """For an unknown game, one that finds fault with every round."""
    return SECOND_OPINIONS.get(game) or SecondOpinion(_unknown_game)


def _unknown_game(round_: Round, script: Script, owed: Owed) -> None:
    raise Illegal("This release has no second opinion on the round's game")
