"""A hand at its best total stands unasked, so a corrected card can change whether a tap was due.

The hand stood on the felt either way. Its Stand is struck or added alone, so that the cards and
decisions after it stay as they are.
"""

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Choice, Move, Peek
from tablemgr.journal.entries import play
from tablemgr.table import flow
from tablemgr.table.draft import Draft
from tablemgr.table.script import Decision
from tablemgr.table.state import Round
from tablemgr.table.work_out import work_out


def keep_standing(draft: Draft, *, finished: bool) -> None:
    round_, stand = draft.round, draft.state.procedure.stand_action
    script = round_.script
    worked = work_out(script)
    need = worked.play.need
    if not stand or worked.blocked or isinstance(need, Peek) or script.wrong_peeks():
        return
    made, rest = script.decisions[: worked.decisions], script.decisions[worked.decisions :]
    if rest and rest[0].move.action == stand and _fits_the_felt(round_, made + rest[1:]):
        draft.add(play.DecisionStruck(round_.number, rest[0].id))
        return
    # Without a later tap, the seat may yet be waiting to decide.
    went_on = finished or any(not decision.drawn for decision in rest)
    if went_on and isinstance(need, Choice) and need.seat != DEALER:
        move = Move(need.seat, stand)
        added = Decision(0, move, len(worked.placements), hand=need.hand)
        if _fits_the_felt(round_, (*made, added, *rest)):
            decided = flow.decided(round_, move, ruled=True)
            draft.add(replace(decided, before=rest[0].id if rest else None))


def _fits_the_felt(round_: Round, decisions: tuple[Decision, ...]) -> bool:
    worked = work_out(replace(round_.script, decisions=decisions))
    laid = zip(round_.script.cards, worked.placements, strict=False)
    same_places = all(round_.placed.get(dealt.id) == place for dealt, place in laid)
    return same_places and worked.decisions == len(decisions)
