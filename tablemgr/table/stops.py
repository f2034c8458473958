"""What stops play, and what lets it go on by itself."""

from tablemgr.cards import Card, card_name
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import WagerOnHand
from tablemgr.table import shoe_checks
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import work_out


def of(state: State, cause: play.StopCause) -> list[int]:
    return [stop_id for stop_id, stop in state.stops.items() if stop.cause == cause]


def stop_once(draft: Draft, cause: play.StopCause, text: str) -> None:
    if not of(draft.state, cause):
        draft.add(play.Stopped(cause, text))


def waits(state: State, held: Dealt) -> bool:
    """A missed card is laid out at once, so that the screen can be made to match the felt."""
    return any(stop.cause != "check" or not held.inserted for stop in state.stops.values())


def check_felt(draft: Draft, text: str) -> None:
    """A card may have been missed: the dealer compares the felt with the screen."""
    if not draft.state.at_rest:
        stop_once(draft, "check", text)


def uncalled(state: State) -> set[WagerOnHand]:
    """The wagers whose result a stop has kept from the dealer. No chips have moved for it."""
    if state.round is None or not state.stops:
        return set()
    waiting = state.round.calls_at(state.seq + 1).told
    return {subject.staked for subject, told in waiting.items() if told.id > state.seq}


def withhold_calls(state: State) -> bool:
    """Calls from before a stop stay on the screen, unless it doubts them or they have changed."""
    doubted = of(state, "disagrees") or of(state, "suspect")
    return state.round is not None and bool(doubted or uncalled(state))


def overdrawn(state: State) -> bool:
    """Cards that a correction took off the felt do not count as drawn ahead."""
    placed = state.round.placed if state.round else {}
    return sum(dealt.id not in placed for dealt in state.held) > state.procedure.most_held


def review(draft: Draft) -> None:
    shoe_checks.review(draft)
    state, round_ = draft.state, draft.state.round
    if not overdrawn(state):
        _lift(draft, of(state, "overdrawn"))
    if round_ is None or of(state, "must-void"):
        return
    over = round_.is_over
    if over and any(_left_over(state, round_, dealt) for dealt in state.held):
        stop_once(draft, "leftover", "A card is left over")
    else:
        _lift(draft, of(state, "leftover"))
    if not round_.voided:
        _review_copies(draft, round_, over)


def _left_over(state: State, round_: Round, held: Dealt) -> bool:
    """A card that no correction has touched is the next round's, drawn before "Paid"."""
    touched = held.inserted or held.id in round_.displaced
    return held.id in round_.placed or (touched and held.id > state.carried)


def _review_copies(draft: Draft, round_: Round, over: bool) -> None:
    state = draft.state
    shown = _excess(state, round_, secret_too=False)
    excess = shown or (_excess(state, round_, secret_too=True) if over else [])
    ids = tuple(dealt.id for dealt in excess)
    _lift(draft, [stop for stop in of(state, "copies") if state.stops[stop].card_ids != ids])
    if excess and not of(draft.state, "copies"):
        decks = state.game.decks
        held = "the deck holds" if decks == 1 else f"{decks} decks hold"
        name = f"The {card_name(shown[0].card)}" if shown and shown[0].card else "A card"
        draft.add(play.Stopped("copies", f"{name} has come more often than {held} it", ids))


def _excess(state: State, round_: Round, *, secret_too: bool) -> list[Dealt]:
    shoe, decks = state.shoe, state.game.decks
    returned = work_out(round_.script).play.returned
    copies: dict[Card, int] = {}
    excess = []
    for dealt in shoe.burned + round_.script.cards:
        card = dealt.card
        if card and (secret_too or dealt.id in round_.shown) and dealt.id not in returned:
            if card not in copies:
                secret = shoe.unshown.get(card, 0) if secret_too else 0
                copies[card] = shoe.shown.get(card, 0) + secret
            copies[card] += 1
            if copies[card] > decks and dealt.id not in round_.allowed_copies:
                excess.append(dealt)
    return excess


def _lift(draft: Draft, stop_ids: list[int]) -> None:
    for stop_id in stop_ids:
        draft.add(play.Resumed(stop_id))
