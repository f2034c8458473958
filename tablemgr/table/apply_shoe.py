"""How entries change what is known of the shoe: its results so far, and what it says itself."""

from collections import Counter

from msgspec.structs import replace

from tablemgr.games.protocol import Ending
from tablemgr.journal.entries import Data, play
from tablemgr.table.state import State

KINDS = frozenset(
    {
        play.ShoePlaced,
        play.ShoeEnded,
        play.BurnsCounted,
        play.RoundFinished,
        play.RoundAmended,
        play.CardReplaced,
        play.Ruling,
        play.Resumed,
    }
)
# The shoe's opinion rests on its reads, so it counts for nothing once one of them is corrected.
CORRECT_A_READ = ("replace-card", "insert-card", "remove-card")


def apply_shoe(state: State, data: Data) -> State:
    """Before the entry's other effects."""
    shoe, shoe_says = state.shoe, state.shoe_says
    match data:
        case play.ShoePlaced():
            has_value = any(dealt.id == data.card_id and dealt.card for dealt in state.cards)
            return replace(state, shoe_says=shoe_says.placed(data, has_value=has_value))
        case play.ShoeEnded():
            return replace(state, shoe_says=shoe_says.ended(data))
        case play.BurnsCounted():
            dealt = shoe.dealt if shoe.shows_burn else shoe.dealt + shoe.burns_due - data.left
            return replace(
                state, shoe=replace(shoe, dealt=dealt, burns_due=data.left, shows_burn=False)
            )
        case play.RoundFinished():
            shoe_says = shoe_says.only({dealt.id for dealt in state.held})
            state = replace(state, shoe_says=shoe_says)
            return _with_ending(state, data) if data.winner else state
        case play.RoundAmended() if data.round in shoe.endings:
            return _with_ending(state, data)
        case play.CardReplaced(old=str(old), round=int(number)) if _is_finished(state, number):
            # Else a shoe that is dealt to its end would be stopped for one copy too many.
            shown = Counter(shoe.shown) + Counter([data.new]) - Counter([old])
            return replace(state, shoe=replace(shoe, shown=dict(shown)))
        case play.Ruling() if data.what in CORRECT_A_READ and _is_on_the_round(state, data):
            return _overruled(state)
        case play.Resumed() if data.approver and data.stop in state.stops:
            return _overruled(state) if state.stops[data.stop].cause == "disagrees" else state
    return state


def _is_finished(state: State, number: int) -> bool:
    """In this shoe."""
    return number >= state.shoe.first_round and not (state.round and state.round.number == number)


def _is_on_the_round(state: State, ruling: play.Ruling) -> bool:
    """Burning a card that the shoe itself has put out of play corrects nothing."""
    return bool(
        state.round and ruling.round == state.round.number and state.shoe_says.positions
    ) and not any(stop.cause == "exposed" for stop in state.stops.values())


def _overruled(state: State) -> State:
    return replace(state, shoe_says=replace(state.shoe_says, overruled=state.rounds))


def _with_ending(state: State, outcome: play.Outcome) -> State:
    ending = Ending(outcome.winner, outcome.marks) if outcome.winner else None
    endings = state.shoe.endings | {outcome.round: ending}
    return replace(state, shoe=replace(state.shoe, endings=endings))
