"""What the table does with each message of a shoe that runs the game itself."""

from tablemgr.cards import Card
from tablemgr.games.protocol import Ending
from tablemgr.journal.entries import lifecycle, play
from tablemgr.table import flow, shoe_checks, stops
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt
from tablemgr.table.shoe_says import ABANDONED, WITHDRAWN, Position


def drawn(draft: Draft, card: Card | None, position: Position) -> None:
    _place(draft, draft.add(play.CardRead(card)), position)


def moved(draft: Draft, position: Position) -> None:
    """The card too many is carried over to a position, or withdrawn."""
    if dealt := shoe_checks.card_too_many(draft.state):
        _place(draft, dealt.id, position)
    else:
        stops.stop_once(draft, "check", "The shoe speaks of a card too many that is not held")


def _place(draft: Draft, card_id: int, position: Position) -> None:
    draft.add(play.ShoePlaced(card_id, *position))
    if draft.state.round is None:
        flow.advance(draft)  # It may end the burn.
    state = draft.state
    alone = [dealt.id for dealt in state.held] == [card_id]
    if alone and state.shoe_says.is_for_a_hand(card_id) and flow.can_start(state):
        flow.start_round(draft)


def burns_counted(draft: Draft, left: int) -> None:
    state = draft.state
    if state.at_rest and not state.shoe.shows_burn and left < state.shoe.burns_due:
        draft.add(play.BurnsCounted(left))


def late_card(draft: Draft, position: Position | None) -> Dealt | None:
    """The card that a late value belongs to. With no position, it was withdrawn."""
    shoe_says = draft.state.shoe_says
    for dealt in reversed(draft.state.cards):
        if position is None and shoe_says.hand(dealt.id) == WITHDRAWN:
            return dealt
        if dealt.id in shoe_says.in_round and shoe_says.positions.get(dealt.id) == position:
            return dealt
    return None


def ended(draft: Draft, device: str, ending: Ending) -> None:
    state = draft.state
    if not state.shoe_says.in_round:
        return
    last = state.shoe_says.in_round[-1]
    draft.add(play.ShoeEnded(last, ending.winner, ending.marks))
    # After a card too many, the result comes only once the shoe's error is cleared.
    paid = state.shoe.endings.get(state.rounds)
    finished = last not in (dealt.id for dealt in state.cards)
    comparable = finished and ending != ABANDONED and state.shoe_says.overruled != state.rounds
    if paid and comparable and not shoe_checks.agree(paid, ending):
        text = f"The shoe gives round {state.rounds} another result: call the floor"
        draft.add(lifecycle.DeviceNoted(device, text))
        stops.stop_once(draft, "check", text)
