"""What the audit needs to know of a game."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Script
from tablemgr.cards import Card

Rules = Mapping[str, Any]  # As the journal stores them.


def table_limits(rules: Rules, spot: str) -> range:
    return range(rules.get("min_bet", 1), rules.get("max_bet", 0) + 1)


@dataclass(frozen=True)
class SecondOpinion:
    # Plays the script, and notes what is owed as far as it goes.
    replay: Callable[[Round, Script, Owed], None]
    poker: bool = False
    has_rounds: bool = True  # If not, no bet is tracked while the table is open.
    interrupting: Collection[str] = ("void",)  # The actions that are made out of turn.
    ruled: Collection[str] = ("void",)  # Those of them that need a supervisor.
    limits: Callable[[Rules, str], range] = table_limits  # The bets that a spot allows.
    has_button: Callable[[Rules], bool] = lambda rules: False
    # How many cards are burned after a new shoe's first is shown, in a game that shows it.
    burns_after: Callable[[Card], int] | None = None
