"""The dealer gives a card by hand: it failed to read, was moved, or the shoe is broken."""

from msgspec.structs import replace

from tablemgr.cards import card_name
from tablemgr.games.protocol import Peek
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow
from tablemgr.table.commands.base import CardValue, PlayCommand
from tablemgr.table.draft import Draft
from tablemgr.table.state import Keyed, State
from tablemgr.table.wording import card_label
from tablemgr.table.work_out import work_out


class KeyIn(PlayCommand, frozen=True, kw_only=True):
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
        as_keyed = replace(round_.script, cards=(replace(blocked, card=self.card),))
        if as_keyed.wrong_peeks():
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


class Rekey(PlayCommand, frozen=True, kw_only=True):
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


class TurnUp(PlayCommand, frozen=True, kw_only=True):
    """Confirm that a card which a correction moved lies face up."""

    name = "turn-up"

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        blocked = work_out(round_.script).blocked
        if blocked is None or blocked.card is None or round_.voided:
            raise Refusal("No card is waiting to be turned up")
        draft.add(play.CardShown(round_.number, blocked.id, blocked.card))


def changeable_peek(state: State) -> play.Peeked | None:
    """The dealer's answer to a peek, until a card or a decision follows it."""
    round_ = state.round
    if round_ is None or round_.voided or not round_.script.peeks:
        return None
    script, last = round_.script, round_.script.peeks[-1]
    if not any(dealt.id == last.card_id and dealt.card is None for dealt in script.cards):
        return None
    others = tuple(peeked for peeked in script.peeks if peeked.card_id != last.card_id)
    before = work_out(replace(script, peeks=others))
    used = (len(before.placements), before.decisions)
    nothing_since = used == (len(script.cards), len(script.decisions))
    return last if isinstance(before.play.need, Peek) and nothing_since else None


class AnswerPeek(PlayCommand, frozen=True, kw_only=True):
    """Say what a peek found, where the face-down card failed to read."""

    name = "peek"
    found: bool

    def answer(self, draft: Draft) -> None:
        round_ = draft.round
        if (last := changeable_peek(draft.state)) and last.found != self.found:
            text = f"The answer to the peek is {'yes' if self.found else 'no'}, after all"
            draft.add(play.Ruling(self.name, text, round_.number, category="correction"))
            draft.add(replace(last, found=self.found, keyed=True))
            return
        need = work_out(round_.script).play.need
        if not isinstance(need, Peek) or round_.voided:
            raise Refusal("No peek is due")
        draft.add(play.Peeked(round_.number, need.card_id, need.ranks, self.found, keyed=True))


class KeyCard(PlayCommand, frozen=True, kw_only=True):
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
