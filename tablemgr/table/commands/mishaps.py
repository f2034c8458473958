"""A card that was taken for a hit when it was none, and a card that was seen too soon."""

from tablemgr.games.protocol import DEALER, Choice, Move
from tablemgr.games.wording import describe
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow, reconciling
from tablemgr.table.commands.base import (
    AmountOrZero,
    Command,
    Seq,
    Word,
    check_prompt,
    check_running,
)
from tablemgr.table.commands.corrections import in_play
from tablemgr.table.commands.rulings import TableRuling
from tablemgr.table.draft import Draft
from tablemgr.table.script import Dealt, Decision
from tablemgr.table.state import Round, State
from tablemgr.table.wording import card_label
from tablemgr.table.work_out import tried, work_out


def drawn_hits(state: State) -> list[Decision]:
    """Those that the dealer may put right alone, the latest first.

    All that follows one is struck with it, so none lies before another person's decision.
    """
    round_ = state.round
    found: list[Decision] = []
    # A card may be left over only because a tap was missed.
    if any(stop.cause != "leftover" for stop in state.stops.values()):
        return found
    for decision in reversed(round_.script.decisions) if round_ and not round_.voided else ():
        if decision.drawn and decision.move.seat != DEALER:
            found.append(decision)
        elif not decision.drawn and decision.undo_by != state.dealer:
            break
    return found


def cards_before(round_: Round, decision: Decision) -> int:
    earlier = round_.rewound(round_.script.decisions.index(decision))
    return len(work_out(earlier.script).placements)


class MissedTap(Command, frozen=True, kw_only=True):
    """Where drawing a card is the hit: the seat had really decided otherwise.

    Cards that were drawn up to the next tap are dealt on from there. Any later ones are held.
    """

    name = "missed-tap"
    prompt: Seq
    decision_id: Seq
    action: Word
    amount: AmountOrZero | None = None

    def run(self, draft: Draft) -> None:
        check_prompt(draft.state, self.prompt)
        round_, phrases = draft.round, draft.state.game.phrases
        hit = next((one for one in drawn_hits(draft.state) if one.id == self.decision_id), None)
        if hit is None:
            check_running(draft.state)
            raise Refusal(
                "Only a hit that a card made is put right by the dealer alone, and only "
                "until someone else decides or rules: call the floor"
            )
        move = Move(hit.move.seat, self.action, self.amount)
        if move == hit.move or self.action in draft.state.game.interrupting:
            raise Refusal(f"Name what seat {move.seat} decided in place of the {hit.move.action}")
        at = round_.script.decisions.index(hit)
        earlier, struck = round_.rewound(at), round_.script.decisions[at:]
        tried(earlier.script, move)
        next_tap = next((one for one in struck if not one.drawn), None)
        cards = round_.script.cards
        untapped = cards[: cards_before(round_, next_tap)] if next_tap else cards
        text = f"A tap was missed: {describe(phrases, move, hit.hand)}"
        draft.add(play.Ruling(self.name, text, round_.number, move.seat, category="correction"))
        for decision in struck:
            draft.add(play.DecisionStruck(round_.number, decision.id))
        draft.add(flow.decided(earlier, move))
        _deal_on(draft, untapped)


def _deal_on(draft: Draft, untapped: tuple[Dealt, ...]) -> None:
    """The cards are hits again, for the hands that come next. The hole card waits for a tap."""
    while True:
        flow.advance(draft)
        held, need = draft.state.held, work_out(draft.round.script).play.need
        if draft.state.stops or not (held and held[0] in untapped and isinstance(need, Choice)):
            return
        if need.seat == DEALER or need.by_drawing is None:
            return
        draft.add(flow.decided(draft.round, need.by_drawing, drawn=True))


def hit_in_error(round_: Round) -> Dealt | None:
    """The last card, if nothing but drawing it made it a hit."""
    decisions, cards = round_.script.decisions, round_.script.cards
    if not (decisions and decisions[-1].drawn and decisions[-1].move.seat != DEALER):
        return None
    return cards[-1] if cards_before(round_, decisions[-1]) == len(cards) - 1 else None


def lying_face_down(round_: Round) -> list[Dealt]:
    down = round_.face_down - round_.exposed
    places = ((dealt, round_.placed.get(dealt.id)) for dealt in round_.script.cards)
    return [one for one, at in places if one.id in down and at and not at.face_up]


class ExposedCard(TableRuling, frozen=True, kw_only=True):
    """A card was seen too soon, in a banked game.

    One that lies face down stays, and the dealer records it alone. A card too many is burned, or
    goes to the next hand that draws, as the rules say.
    """

    name = "exposed-card"
    card_id: Seq

    def correct(self, draft: Draft) -> str:
        round_, state = in_play(draft), draft.state
        if not state.game.banked:
            raise Refusal(f"{state.game.title} has its own rulings for exposed cards")
        for dealt in lying_face_down(round_):
            if dealt.id == self.card_id:
                self.rule(draft, f"{card_label(state, dealt)} was exposed", alone=True)
                draft.add(play.CardExposed(round_.number, dealt.id))
                return "It is recorded, and play goes on."
        for spare in (*state.held, hit_in_error(round_)):
            if spare and spare.id == self.card_id:
                return self._one_too_many(draft, spare)
        raise Refusal(f"Card {self.card_id} is neither face down nor a card too many", "not-found")

    def _one_too_many(self, draft: Draft, dealt: Dealt) -> str:
        state, round_ = draft.state, draft.round
        was_hit = dealt not in state.held
        a_hand_may_draw = was_hit or not work_out(round_.script).over
        plays = state.procedure.exposed_card_plays and a_hand_may_draw
        fate = "goes to the next hand that draws" if plays else "is burned"
        self.rule(draft, f"{card_label(state, dealt)} was one too many, and was seen: it {fate}")
        if was_hit:
            draft.add(play.DecisionStruck(round_.number, round_.script.decisions[-1].id))
            reconciling.reconcile(draft)
        if plays:
            draft.add(play.CardExposed(round_.number, dealt.id))
        else:
            draft.add(play.CardRemoved(dealt.id, "burned"))
        return f"The card {fate}."
