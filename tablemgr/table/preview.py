"""What a correction would do. It is worked out with every unshown card taken for unread."""

from collections.abc import Sequence

from msgspec.structs import replace

from tablemgr.games.protocol import Move
from tablemgr.games.wording import describe
from tablemgr.journal.accounts import DRIFT
from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.money import money
from tablemgr.pit.roles import Person
from tablemgr.table.call_wording import listed, seats_that_stand
from tablemgr.table.calls import Calls
from tablemgr.table.decide import Request, decide
from tablemgr.table.forms import SUPERVISOR
from tablemgr.table.screen import Preview, View
from tablemgr.table.script import Dealt
from tablemgr.table.state import Round, State
from tablemgr.table.view import view

_ANY_SUPERVISOR = Person("@preview", "", "supervisor")


def preview(state: State, request: Request, time: str) -> Preview:
    past = request.past and _shown_only(request.past)
    before = _blind(state)
    draft = decide(before, replace(request, approver=_ANY_SUPERVISOR, past=past), time)
    entries, after = draft.entries, draft.state
    round_ = past or before.round
    decisions = {one.id: one.move for one in round_.script.decisions} if round_ else {}
    effects, signer, returned = [], "", 0
    for entry in entries:
        match data := entry.data:
            case play.Ruling():
                effects.append(data.text)
                signer = SUPERVISOR if data.approver else ""
            case play.DecisionStruck() if data.decision_id in decisions:
                effects.append(
                    f"No longer stands: {describe(state.game.phrases, decisions[data.decision_id])}"
                )
            case play.Decided(ruled=False):
                move = Move(data.seat, data.action, data.amount, data.card)
                effects.append(describe(state.game.phrases, move))
            case play.Transfer(reason="drift", reverses=False):
                side = "more" if data.source == DRIFT else "less"
                effects.append(f"That is {money(data.amount)} {side} than the screen's stack")
            case play.BettingKept() if "The betting stands" not in effects and data.openings:
                effects.append("The betting stands")
            case play.CardPlaced(to="held"):
                returned += 1
            case lifecycle.Accepted() if data.message:
                effects.append(data.message)
    if returned and not past:
        effects.append(f"Cards that go back to being held: {returned}")
    if past:
        return Preview(tuple(effects), signer, _as_finished(before, draft.amended or past))
    result = view(after)
    effects += listed([call for call in result.calls if call.id > state.seq])
    if after.round and not (round_ and round_.voided):
        effects += seats_that_stand(after.round)
    unshown = result.prompt.kind == "key-in"
    effects.append(
        "Then a card not shown so far is due" if unshown else f"Then: {result.prompt.text}"
    )
    return Preview(tuple(effects), signer, result)


def _as_finished(state: State, round_: Round) -> View:
    """That round's felt with its whole results, and nothing of today's."""
    seated = {seat: pit.SeatChanged(seat, player) for seat, player in round_.players.items()}
    calls = Calls().updated(round_.moved, round_.seats, state.seq)
    then = replace(round_, calls=calls)
    whole = view(replace(state, round=then, seats=seated, held=(), stops={}, late_calls={}))
    bare = (replace(seat, player="", stack=None, owes=0) for seat in whole.seats)
    return replace(whole, seats=tuple(bare))


def _masked(cards: Sequence[Dealt], shown: frozenset[int]) -> tuple[Dealt, ...]:
    return tuple(dealt if dealt.id in shown else replace(dealt, card=None) for dealt in cards)


def _shown_only(round_: Round) -> Round:
    cards = _masked(round_.script.cards, round_.shown)
    return replace(round_, script=replace(round_.script, cards=cards))


def _blind(state: State) -> State:
    round_ = state.round
    return replace(
        state,
        round=round_ and _shown_only(round_),
        held=_masked(state.held, round_.shown if round_ else frozenset()),
        shoe=replace(state.shoe, unshown={}, burned=()),
    )
