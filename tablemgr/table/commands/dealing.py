"""The dealer's routine: bets, decisions, shuffles and the payout."""

from typing import Annotated

from msgspec import Meta

from tablemgr.cards import card_name
from tablemgr.games.protocol import Choice, Draw, Move, Peek
from tablemgr.games.wording import describe
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN, Wager
from tablemgr.refusal import Refusal
from tablemgr.table import bets, flow, seats, stops
from tablemgr.table.commands.base import (
    AmountOrZero,
    CardValue,
    Command,
    SeatNumber,
    SeatOrDealer,
    Seq,
    Word,
    check_bets_tracked,
    check_between_rounds,
    check_open,
    check_prompt,
    check_running,
)
from tablemgr.table.draft import Draft
from tablemgr.table.followed import OUTSIDE
from tablemgr.table.rules import clear_bets_not_allowed
from tablemgr.table.script import Decision
from tablemgr.table.state import Keyed, Round, State
from tablemgr.table.wording import card_label
from tablemgr.table.work_out import betting_waits, tried, work_out


class Answer(Command, frozen=True, kw_only=True):
    """A play command. It names the prompt that it answers, so a double tap changes nothing."""

    prompt: Seq

    def run(self, draft: Draft) -> None:
        check_prompt(draft.state, self.prompt)
        check_open(draft.state)
        check_running(draft.state)
        self.answer(draft)

    def answer(self, draft: Draft) -> None:
        raise NotImplementedError


class Bet(Answer, frozen=True, kw_only=True):
    """Set a seat's bet, which then repeats each round, or its bet for the dealer. 0 clears it."""

    name = "bet"
    later_fields = ("spot",)
    seat: SeatNumber
    amount: AmountOrZero
    for_dealer: bool = False
    spot: Word = MAIN

    def answer(self, draft: Draft) -> None:
        state, wager = draft.state, Wager(self.seat, self.spot, self.for_dealer)
        if not state.game.banked:
            raise Refusal(f"{state.game.title} is played from stacks: sit the player down")
        check_bets_tracked(state)
        if state.round:
            raise Refusal("Bets are closed: correct the bet instead")
        seats.check_seat(state, self.seat)
        bets.spot_named(state.game, self.spot)
        if self.amount:
            bets.check_bet(state.game, wager, self.amount, state.bets)
            bets.check_chips(state.house, self.amount)
        draft.set_bet(wager, self.amount)
        clear_bets_not_allowed(draft)  # Those that rode on this one.


class ClearBets(Answer, frozen=True, kw_only=True):
    """Clear every bet."""

    name = "clear-bets"

    def answer(self, draft: Draft) -> None:
        check_between_rounds(draft.state)
        for wager in draft.state.bets:
            draft.set_bet(wager, 0)


class Deal(Answer, frozen=True, kw_only=True):
    """Start the round with cards that were drawn before the table was ready."""

    name = "deal"

    def answer(self, draft: Draft) -> None:
        if not (draft.state.held and flow.can_start(draft.state)):
            raise Refusal("No cards are waiting for a round that is ready to start")
        flow.start_round(draft)


class Decide(Answer, frozen=True, kw_only=True):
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
    return last if last.undo_by == dealer and last.id > round_.last_card else None


class Undo(Answer, frozen=True, kw_only=True):
    """Take back one's own last tap, if no card was placed or shown since."""

    name = "undo"

    def answer(self, draft: Draft) -> None:
        last = undoable(draft.state, draft.actor)
        if last is None:
            raise Refusal("Only your own last tap can be undone, until a card is placed or shown")
        number, move = draft.round.number, last.move
        text = f"Undone: {describe(draft.state.game.phrases, move)}"
        draft.add(play.Ruling(self.name, text, number, move.seat, category="correction"))
        draft.add(play.DecisionStruck(number, last.id))


class KeyIn(Answer, frozen=True, kw_only=True):
    """Give the value of a face-up card that failed to read."""

    name = "key-in"
    card: CardValue

    def answer(self, draft: Draft) -> None:
        if burn := flow.unread_burn(draft.state):
            draft.add(play.CardReplaced(burn.id, None, self.card, keyed=True))
            return
        round_ = draft.round
        blocked = work_out(round_.script).blocked
        if blocked is None or blocked.card or round_.voided:
            raise Refusal("No card is waiting to be keyed in")
        peeks = (peeked for peeked in round_.script.peeks if peeked.card_id == blocked.id)
        if any((self.card[0] in peeked.ranks) != peeked.found for peeked in peeks):
            self._overrule_peek(draft)
        draft.add(play.CardReplaced(blocked.id, None, self.card, keyed=True, round=round_.number))

    def _overrule_peek(self, draft: Draft) -> None:
        """The round is worked out again from the peek on, which may strike decisions."""
        text = f"The {card_name(self.card)} is not what the peek found"
        if draft.approver is None:
            raise Refusal(f"{text}: a supervisor must approve it", "needs-approval")
        number, approver = draft.round.number, draft.supervisor()
        reason = "The card governs"
        draft.add(play.Ruling(self.name, text, number, 0, approver, reason, "correction"))


def rekeyable(state: State) -> Keyed | None:
    keyed, round_ = state.keyed, state.round
    if keyed is None or keyed.by != state.dealer or round_ is None or round_.voided:
        return None
    on_felt = any(dealt.id == keyed.card_id for dealt in round_.script.cards)
    peeked = any(peek.card_id == keyed.card_id for peek in round_.script.peeks)
    return keyed if on_felt and not peeked else None


class Rekey(Answer, frozen=True, kw_only=True):
    """Key one's last card again. Without `card`, take back a card that was keyed as dealt."""

    name = "rekey"
    card: CardValue | None = None

    def answer(self, draft: Draft) -> None:
        keyed = rekeyable(draft.state)
        if keyed is None:
            raise Refusal(
                "Only the card that you keyed last can be keyed again, until play goes on"
            )
        number, dealt = draft.round.number, draft.round.script.card(keyed.card_id)
        label = card_label(draft.state, dealt)
        change: play.CardRemoved | play.CardReplaced
        if self.card is None and keyed.dealt_by_tap:
            text, change = f"Undone: {label}", play.CardRemoved(dealt.id, "struck", number)
        elif self.card and dealt.id in draft.round.shown:
            text = f"{label} is keyed again, as the {card_name(self.card)}"
            change = play.CardReplaced(dealt.id, dealt.card, self.card, keyed=True, round=number)
        else:
            raise Refusal("Give the card if it lies face up, and only then", "invalid")
        draft.add(play.Ruling(self.name, text, number, category="keyed-card"))
        draft.add(change)


class TurnUp(Answer, frozen=True, kw_only=True):
    """Confirm that a card which a correction moved lies face up."""

    name = "turn-up"

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        blocked = work_out(round_.script).blocked
        if blocked is None or blocked.card is None or round_.voided:
            raise Refusal("No card is waiting to be turned up")
        draft.add(play.CardShown(round_.number, blocked.id, blocked.card))


class AnswerPeek(Answer, frozen=True, kw_only=True):
    """Say what a peek found, where the face-down card failed to read."""

    name = "peek"
    found: bool

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        need = work_out(round_.script).play.need
        if not isinstance(need, Peek) or round_.voided:
            raise Refusal("No peek is due")
        draft.add(play.Peeked(round_.number, need.card_id, need.ranks, self.found, keyed=True))


class KeyCard(Answer, frozen=True, kw_only=True):
    """While the shoe is broken: a card was dealt. Its value is given only if it is face up."""

    name = "key-card"
    card: CardValue | None = None

    def answer(self, draft: Draft) -> None:
        if not draft.state.keying:
            raise Refusal("Cards are keyed only after a supervisor rules the shoe broken")
        if not flow.card_is_due(draft.state):
            raise Refusal("No card is due")
        card_id = flow.take_card(draft, play.CardRead(None, keyed=True))
        if self.card:
            flow.advance(draft)
            round_ = draft.state.round
            if round_ is None or not round_.placed[card_id].face_up:
                raise Refusal("This card goes face down: it is keyed when it is turned up")
            draft.add(play.CardReplaced(card_id, None, self.card, keyed=True, round=round_.number))


class Paid(Answer, frozen=True, kw_only=True):
    """Confirm that the chips have moved as the screen says. This ends the round.

    Cards that were drawn meanwhile start the next one, unless `wait` holds them for `deal`.
    """

    name = "paid"
    later_fields = ("wait",)
    wait: bool = False

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        if not (round_.voided or work_out(round_.script).over):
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
    return last > state.carried and state.followed.hand(last) != OUTSIDE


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


class Shuffle(Answer, frozen=True, kw_only=True):
    """The shoe has been shuffled and loaded."""

    name = "shuffle"

    def answer(self, draft: Draft) -> None:
        state = draft.state
        check_between_rounds(state)
        draft.add(flow.shuffled(state))


class CutCard(Command, frozen=True, kw_only=True):
    """The cut card is out: the round is finished, then the shoe is shuffled."""

    name = "cut-card"
    later_fields = ("out",)
    out: Annotated[bool, Meta(description="False takes the dealer's own tap back")] = True

    def run(self, draft: Draft) -> None:
        check_open(draft.state)
        if draft.state.procedure.fresh_each_round:
            raise Refusal("This game is shuffled for every round")
        state = draft.state
        if self.out:
            flow.cut_card(draft, tapped=True)
        elif state.shoe.cut_tapped and not flow.too_deep(state):
            number = state.round.number if state.round else None
            draft.add(play.Ruling(self.name, "Undone: the cut card", number, category="correction"))
            draft.add(play.ShuffleNotDue())
        else:
            raise Refusal("The shuffle is due for another reason than a tap, or is not due")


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
