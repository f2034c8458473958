"""Corrections: each inserts, strikes or replaces a card or a decision, or voids the round.

The round is then worked out again, and the differences in money are new transfers.
"""

from typing import ClassVar, Literal

from msgspec.structs import replace

from tablemgr.cards import card_name
from tablemgr.games.protocol import VOID, Move
from tablemgr.games.wording import describe
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow, reconciling, settle, stops
from tablemgr.table.amendments import conclude_amendment
from tablemgr.table.automatic_stand import keep_standing
from tablemgr.table.commands.base import (
    AmountOrZero,
    CardValue,
    Command,
    SeatOrDealer,
    Seq,
    Text,
    Word,
    check_prompt,
)
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt
from tablemgr.table.state import Round
from tablemgr.table.wording import card_label
from tablemgr.table.work_out import betting_waits, tried, work_out


class Correction(Command, frozen=True, kw_only=True):
    """It names the `prompt` that it answers, or else a finished `round`."""

    prompt: Seq | None = None
    round: Seq | None = None
    reason: Text = ""

    has_preview = True
    amends: ClassVar[bool] = True  # It can be made to a finished round.
    category: ClassVar[play.RulingCategory] = "correction"

    def run(self, draft: Draft) -> str | None:
        if self.round is None:
            check_prompt(draft.state, self.prompt)
            return self.correct(draft)
        if not self.amends:
            raise Refusal(f"{self.name} is not made to a finished round", "invalid")
        return self._amend(draft, draft.finished_round)

    def correct(self, draft: Draft) -> str | None:
        raise NotImplementedError

    def rule(
        self,
        draft: Draft,
        text: str,
        seat: int = 0,
        *,
        alone: bool = False,
        category: play.RulingCategory | None = None,
    ) -> None:
        """Open the correction. With `alone` the dealer needs no supervisor for it."""
        approver = None if alone and self.round is None else draft.supervisor()
        if approver and not self.reason.strip():
            raise Refusal("A ruling needs a reason", "invalid")
        number = draft.state.round.number if draft.state.round else None
        reason, category = self.reason.strip(), category or self.category
        draft.add(play.Ruling(self.name, text, number, seat, approver, reason, category))

    def _amend(self, draft: Draft, past: Round) -> str:
        state = draft.state
        if not state.game.banked and state.round:
            raise Refusal("Finish the hand in play first: this would change its stacks")
        reopened = draft.on_state(replace(state, round=past, held=(), stops={}))
        self.correct(reopened)
        reconciling.reconcile(reopened)
        amended = reopened.round
        if not amended.is_over:
            raise Refusal(
                "The round could not have ended that way with the cards that were shown: "
                "void the seat or the round instead"
            )
        for entry in reopened.entries:
            draft.add(entry.data)
        return conclude_amendment(draft, past, amended)


def in_play(draft: Draft) -> Round:
    round_ = draft.round
    if round_.voided:
        raise Refusal("The round is void")
    if stops.of(draft.state, "must-void"):
        raise Refusal("This round can only be voided", "stopped")
    return round_


def _keep_betting(draft: Draft) -> None:
    if not draft.state.game.banked:
        reconciling.keep_betting(draft)


def _find(draft: Draft, card_id: int) -> tuple[Dealt, int | None]:
    """A card, and the round's number if it is on the felt."""
    for dealt in draft.state.held:
        if dealt.id == card_id:
            return dealt, None
    round_ = in_play(draft)
    for dealt in round_.script.cards:
        if dealt.id == card_id:
            return dealt, round_.number
    raise Refusal(f"Card {card_id} is neither on the felt nor held", "not-found")


class ReplaceCard(Correction, frozen=True, kw_only=True):
    """A shown card was read wrong."""

    name = "replace-card"
    card_id: Seq
    card: CardValue

    def correct(self, draft: Draft) -> None:
        dealt, number = _find(draft, self.card_id)
        if number is None or dealt.id not in draft.round.shown:
            raise Refusal("A card is replaced once it lies face up on the felt")
        if dealt.card == self.card:
            raise Refusal(f"That card is already the {card_name(self.card)}")
        self.rule(draft, f"{card_label(draft.state, dealt)} is really the {card_name(self.card)}")
        _keep_betting(draft)
        draft.add(play.CardReplaced(dealt.id, dealt.card, self.card, keyed=True, round=number))
        keep_standing(draft, finished=self.round is not None)


class InsertCard(Correction, frozen=True, kw_only=True):
    """A missed card comes `before` another, or last. If it is face down it has no value."""

    name = "insert-card"
    before: Seq | None = None
    card: CardValue | None = None

    def correct(self, draft: Draft) -> None:
        state = draft.state
        if state.round:
            in_play(draft)
        number, where = self.round, "last"
        if self.before is not None:
            dealt, number = _find(draft, self.before)
            where = f"before this: {card_label(state, dealt)}"
        missed = f"The {card_name(self.card)}" if self.card else "A card"
        self.rule(draft, f"{missed} was missed, and comes {where}")
        if number is not None:
            _keep_betting(draft)
        draft.add(play.CardRead(self.card, keyed=True, before=self.before, round=number))
        if state.round is None and stops.of(state, "check"):
            _start_under_check(draft)


def _start_under_check(draft: Draft) -> None:
    """The missed card began the round on the felt, so the screen shows it there."""
    flow.advance(draft)
    state = draft.state
    is_laid_out = state.held and not stops.waits(state, state.held[0])
    if is_laid_out and flow.can_start(replace(state, stops={})):
        flow.start_round(draft)


class RemoveCard(Correction, frozen=True, kw_only=True):
    """Strike a read with no card, burn a card drawn in error, or return one to the deck."""

    name = "remove-card"
    card_id: Seq
    how: Literal["struck", "burned", "returned"]

    def correct(self, draft: Draft) -> None:
        dealt, number = _find(draft, self.card_id)
        if self.how == "returned" and (
            number is not None or not draft.state.procedure.fresh_each_round
        ):
            raise Refusal("Only a held card goes back, into a deck that is then shuffled")
        self.rule(draft, f"{card_label(draft.state, dealt)} is {self.how}")
        if number is not None:
            _keep_betting(draft)
        draft.add(play.CardRemoved(dealt.id, self.how, number))


class CorrectDecision(Correction, frozen=True, kw_only=True):
    """Replace a decision, insert one before it, or strike it. Without `decision_id`, interrupt."""

    name = "correct-decision"
    decision_id: Seq | None = None
    insert: bool = False
    seat: SeatOrDealer = 0
    action: Word | None = None
    amount: AmountOrZero | None = None
    card: CardValue | None = None

    def correct(self, draft: Draft) -> None:
        round_ = in_play(draft)
        move = Move(self.seat, self.action, self.amount, self.card) if self.action else None
        if self.decision_id is None:
            if move is None or move.action not in draft.state.game.interrupting:
                raise Refusal("Name the decision to correct, or an interruption", "invalid")
            self._interrupt(draft, round_, move)
            return
        script = round_.script
        at = next((i for i, one in enumerate(script.decisions) if one.id == self.decision_id), None)
        if at is None:
            raise Refusal(f"Decision {self.decision_id} is not in the round", "not-found")
        old = script.decisions[at]
        phrases = draft.state.game.phrases
        said = describe(phrases, old.move, old.hand)
        text = f"Struck: {said}"
        if move:
            earlier = round_.rewound(at)
            tried(earlier.script, move)
            relation = "before" if self.insert else "in place of"
            text = f"{describe(phrases, move)}, {relation} this: {said}"
        self.rule(draft, text, old.move.seat)
        if move:
            draft.add(replace(flow.decided(earlier, move, ruled=True), before=old.id))
        if not (move and self.insert):
            draft.add(play.DecisionStruck(round_.number, old.id))

    def _interrupt(self, draft: Draft, round_: Round, move: Move) -> None:
        worked = work_out(round_.script)
        if betting_waits(round_.script):
            raise Refusal("A card must be dealt, inserted or turned up first")
        if worked.blocked and (
            worked.blocked.card or worked.decisions < len(round_.script.decisions)
        ):
            raise Refusal("A card must be keyed in or turned up first")
        tried(round_.script, move)
        text = describe(draft.state.game.phrases, move)
        self.rule(draft, text, move.seat, category="void" if move.action == VOID else None)
        draft.add(flow.decided(round_, move, ruled=True))


class VoidRound(Correction, frozen=True, kw_only=True):
    """A misdeal, or no way to go on: wagers go back."""

    name = "void-round"
    category = "void"

    def correct(self, draft: Draft) -> None:
        round_, state = draft.round, draft.state
        if round_.voided:
            raise Refusal("The round is already void")
        stand = state.house.settled_hands_stand
        paid = self.round is not None
        voided = settle.void(round_, stops.uncalled(state), settled_hands_stand=stand, paid=paid)
        self.rule(draft, f"Round {round_.number} is void")
        draft.add(voided)
        for dealt in state.held:
            draft.add(play.CardRemoved(dealt.id, "burned"))
        for stop_id in state.stops:
            draft.add(play.Resumed(stop_id))
        in_doubt = stops.of(state, "copies") or stops.of(state, "suspect")
        if in_doubt and not state.procedure.fresh_each_round:
            draft.add(play.ShuffleDue("The cards are in doubt: check or change them"))
