"""Checks what a shoe that runs the game itself says against the table's own rules."""

from collections import Counter

from tablemgr.games.protocol import Draw, Ending
from tablemgr.journal.entries import play
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt
from tablemgr.table.shoe_says import (
    ABANDONED,
    FIRST_CARD,
    OPENS_A_ROUND,
    OUTSIDE,
    WITHDRAWN,
    Position,
)
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import work_out

SHOES_MARKS = frozenset({"player-pair", "banker-pair"})  # All that it tells besides the winner.


def agree(by_rules: Ending, by_shoe: Ending) -> bool:
    marks = SHOES_MARKS.intersection(by_rules.marks)
    return by_rules.winner == by_shoe.winner and marks == set(by_shoe.marks)


def waits_for_values(state: State) -> bool:
    round_ = state.round
    if round_ is None or round_.voided or not state.shoe_says.withheld:
        return False
    if state.shoe_says.overruled == round_.number:
        return False  # The shoe's own round may end with another card than this one does.
    blocked = work_out(round_.script).blocked
    return blocked is not None and blocked.card is None and blocked.id in state.shoe_says.withheld


def card_too_many(state: State) -> Dealt | None:
    """The last that the shoe reported outside its round, and has not yet carried or withdrawn."""
    outside = (one for one in reversed(state.cards) if state.shoe_says.hand(one.id) == OUTSIDE)
    return next(outside, None)


def dead_card(state: State) -> Dealt | None:
    """A card too many that the shoe will not use, once nothing else waits in front of it."""
    shoe_says, held = state.shoe_says, state.held
    on_felt = state.round.script.cards if state.round else ()
    new_shoe = any(shoe_says.hand(dealt.id) == FIRST_CARD for dealt in held)
    for dealt in on_felt + held[:1]:
        hand = shoe_says.hand(dealt.id)
        if hand == WITHDRAWN or (hand == OUTSIDE and new_shoe and dealt in held):
            return dealt
    return None


def review(draft: Draft) -> None:
    """Stop while the shoe and the table differ, and go on once they no longer do."""
    state = draft.state
    if not (state.shoe_says.positions or state.stops):
        return
    causes: dict[play.StopCause, str] = {
        "exposed": "The shoe has put a card too many out of play" if dead_card(state) else "",
        "disagrees": _disagreement(state),
    }
    for cause, text in causes.items():
        stopped = [stop_id for stop_id, stop in state.stops.items() if stop.cause == cause]
        if text and not stopped:
            draft.add(play.Stopped(cause, text))
        for stop_id in () if text else stopped:
            draft.add(play.Resumed(stop_id))


def _disagreement(state: State) -> str:
    """It rests only on cards that were shown, so a stop gives no secret away."""
    round_, shoe_says = state.round, state.shoe_says
    if round_ is None or round_.voided or shoe_says.overruled == round_.number:
        return ""
    if any(stop.cause == "must-void" for stop in state.stops.values()):
        return ""
    worked, cards = work_out(round_.script), round_.script.cards
    if misplaced := _misplaced(state, round_):
        return misplaced
    opens = (
        at for at, one in enumerate(state.held) if shoe_says.positions.get(one.id) == OPENS_A_ROUND
    )
    same_round = [one for one in state.held[: next(opens, None)] if shoe_says.is_for_a_hand(one.id)]
    said = next(
        (shoe_says.endings[one.id] for one in (*cards, *same_round) if one.id in shoe_says.endings),
        None,
    )
    if said == ABANDONED and not worked.over:
        return "The shoe has abandoned the round"
    if worked.over and same_round:
        return f"The shoe gave {_name(shoe_says.hand(same_round[0].id))} a card that is not due"
    if said is None or said == ABANDONED or worked.blocked:
        return ""
    if isinstance(need := worked.play.need, Draw) and not same_round:
        return f"The shoe ended the round, but {_name(need.hand)} is due a card"
    ending = worked.play.felt().ending if worked.over else None
    if ending and not agree(ending, said):
        return f"The shoe says {_words(said)}, but the cards say {_words(ending)}"
    return ""


def _misplaced(state: State, round_: Round) -> str:
    counts: Counter[str] = Counter()
    for dealt, placement in zip(
        round_.script.cards, work_out(round_.script).placements, strict=False
    ):
        counts[placement.hand] += 1
        due, said = (
            Position(placement.hand, counts[placement.hand]),
            state.shoe_says.positions.get(dealt.id),
        )
        # The dealer may start a round with a card too many before the shoe carries it over.
        carried = due == OPENS_A_ROUND and said in (Position(OUTSIDE), Position(WITHDRAWN))
        if said and said != due and not carried:
            return f"The shoe does not have this as {_name(due.hand)}'s card {due.number}"
    return ""


def _name(hand: str) -> str:
    return hand.replace("-", " ").capitalize()


def _words(ending: Ending) -> str:
    marks = (mark for mark in ending.marks if mark in SHOES_MARKS)
    return " and ".join(map(_name, (ending.winner, *marks)))
