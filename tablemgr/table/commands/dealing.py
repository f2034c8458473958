"""A round's course: the deal, decisions, the payout, and going on after a stop."""

from typing import Annotated

from msgspec import Meta

from tablemgr.games.protocol import Choice, Draw, Move, Peek
from tablemgr.games.wording import describe
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow, stops
from tablemgr.table.commands.base import (
    AmountOrZero,
    CardValue,
    Command,
    PlayCommand,
    SeatOrDealer,
    Seq,
    Word,
)
from tablemgr.table.draft import Draft
from tablemgr.table.script import Decision
from tablemgr.table.shoe_says import OUTSIDE
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import betting_waits, tried, work_out


class Deal(PlayCommand, frozen=True, kw_only=True):
    """Start the round with cards that were drawn before the table was ready."""

    name = "deal"

    def answer(self, draft: Draft) -> None:
        if not (draft.state.held and flow.can_start(draft.state)):
            raise Refusal("No cards are waiting for a round that is ready to start")
        flow.start_round(draft)


class Decide(PlayCommand, frozen=True, kw_only=True):
    """A decision of a seat or the dealer, in turn or as an interruption that needs no ruling."""

    name = "decide"
    has_preview = True
    seat: SeatOrDealer
    action: Word
    amount: AmountOrZero | None = None
    card: CardValue | None = None

    def answer(self, draft: Draft) -> None:
        round_, move = draft.round, Move(self.seat, self.action, self.amount, self.card)
        worked = work_out(round_.script)
        if round_.voided:
            raise Refusal("The round is void: return the wagers")
        if worked.blocked:
            raise Refusal("A card must be keyed in or turned up first")
        if betting_waits(round_.script):
            raise Refusal("A card is missing: deal it or insert it first")
        if self.action in draft.state.game.interrupting and any(
            option.move.action == self.action and interruption.needs_supervisor
            for interruption in worked.play.interruptions()
            for option in interruption.options
        ):
            raise Refusal("A supervisor must rule on this: send it as a ruling", "needs-approval")
        tried(round_.script, move)
        draft.add(flow.decided(round_, move))


def undoable(state: State, dealer: str | None) -> Decision | None:
    round_ = state.round
    if round_ is None or round_.voided or not round_.script.decisions:
        return None
    last = round_.script.decisions[-1]
    if last.move.seat in round_.seats and state.has_left(last.move.seat, round_):
        return None  # It would deal a player who has gone back into the hand.
    return last if last.undo_by == dealer and last.id > round_.last_card else None


class Undo(PlayCommand, frozen=True, kw_only=True):
    """Take back one's own last tap, if no card was placed or shown since."""

    name = "undo"

    def answer(self, draft: Draft) -> None:
        last = undoable(draft.state, draft.actor)
        if last is None:
            raise Refusal(
                "Only your own last tap can be undone, until a card is placed or shown, "
                "or its player leaves"
            )
        number, move = draft.round.number, last.move
        text = f"Undone: {describe(draft.state.game.phrases, move)}"
        draft.add(play.Ruling(self.name, text, number, move.seat, category="correction"))
        draft.add(play.DecisionStruck(number, last.id))


class Paid(PlayCommand, frozen=True, kw_only=True):
    """Confirm that the chips have moved as the screen says. This ends the round.

    Cards that were drawn meanwhile start the next one, unless `wait` holds them for `deal`.
    """

    name = "paid"
    later_fields = ("wait",)
    wait: bool = False

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        if not round_.is_over:
            raise Refusal(f"The round is not over. {_next_step(round_)}")
        state = draft.state
        flow.finish_round(draft)
        if round_.voided and state.button and not state.moved_button:
            draft.add(play.ButtonMoved(state.button))  # A misdeal is dealt again.
        flow.advance(draft)  # A burn may come first.
        if not self.wait and drawn_ahead(draft.state) and flow.can_start(draft.state):
            flow.start_round(draft)


def drawn_ahead(state: State) -> bool:
    """A card too many, and cards that a ruling kept, wait for the next round's bets instead."""
    last = state.held[-1].id if state.held else 0
    return last > state.carried and state.shoe_says.hand(last) != OUTSIDE


class LateCallsDone(Command, frozen=True, kw_only=True):
    """Confirm that the chips for finished rounds have moved, up to the call with this id."""

    name = "late-calls-done"
    through: Seq

    def run(self, draft: Draft) -> None:
        if self.through not in draft.state.late_calls:
            raise Refusal(f"Call {self.through} is not waiting", "stale")
        draft.add(play.LateCallsDone(self.through))


def _next_step(round_: Round) -> str:
    play_ = work_out(round_.script).play
    return (
        play_.prompt()
        if isinstance(play_.need, Draw | Peek | Choice)
        else "A card must be keyed in"
    )


class Resume(Command, frozen=True, kw_only=True):
    """The felt matches the screen: go on. For a read in doubt, say how many cards left the shoe."""

    name = "resume"
    stop: Seq
    cards: Annotated[int, Meta(ge=0, le=8)] | None = None

    def run(self, draft: Draft) -> None:
        stop = open_stop(draft.state, self.stop)
        if stop.cause not in ("check", "doubt"):
            raise Refusal(f"A supervisor must rule on this: {stop.text}")
        if (self.cards is None) == (stop.cause == "doubt"):
            raise Refusal("`cards` is given for a read in doubt, and for no other stop", "invalid")
        draft.add(play.Resumed(self.stop))
        if any(earlier < self.stop for earlier in stops.of(draft.state, "doubt")):
            raise Refusal("Answer the earlier doubt first")
        # Cards that answered an earlier doubt have later ids than they have places.
        read = (dealt for dealt in draft.state.held if not dealt.answered)
        later = next((dealt.id for dealt in read if dealt.id > self.stop), None)
        for _ in range(self.cards or 0):
            # With more than one, nothing says which of them the doubtful read was.
            card = stop.card if self.cards == 1 else None
            flow.take_card(draft, play.CardRead(card, before=later, answered=True))


def open_stop(state: State, stop_id: int) -> play.Stopped:
    if stop_id not in state.stops:
        raise Refusal(f"Stop {stop_id} is not open", "stale")
    return state.stops[stop_id]
