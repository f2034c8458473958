"""What a correction would do. It is worked out with every unshown card taken for unread."""

from collections.abc import Sequence

from msgspec.structs import replace

from tablemgr.games.wording import describe
from tablemgr.journal.entries import lifecycle, play
from tablemgr.pit.roles import Person
from tablemgr.table.decide import Request, decide
from tablemgr.table.forms import SUPERVISOR
from tablemgr.table.screen import Preview, View
from tablemgr.table.script import Dealt
from tablemgr.table.state import Round, State
from tablemgr.table.view import view
from tablemgr.table.wording import payout_line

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
            case play.CardPlaced(to="held"):
                returned += 1
            case lifecycle.Accepted() if data.message:
                effects.append(data.message)
    if returned and not past:
        effects.append(f"Cards that go back to being held: {returned}")
    result = view(after)
    if not past:
        effects += _chips(view(before), result)
        unshown = result.prompt.kind == "key-in"
        effects.append(
            "Then a card not shown so far is due" if unshown else f"Then: {result.prompt.text}"
        )
    return Preview(tuple(effects), signer, result)


def _chips(before: View, after: View) -> list[str]:
    old, new = ([payout_line(payout) for payout in one.payouts] for one in (before, after))
    return [f"No longer: {line}" for line in old if line not in new] + [
        line for line in new if line not in old
    ]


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
