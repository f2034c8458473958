"""A table with no shoe and no rules has no rounds, so any that it records is a finding."""

from tablemgr.audit.games.opinion import SecondOpinion
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script


def replay(round_: Round, script: Script, owed: Owed) -> None:
    raise Illegal("This table has no rounds")


OPINION = SecondOpinion(replay, has_rounds=False)
