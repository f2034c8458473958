"""A round of blackjack: whose card or choice is next.

What comes next is read off the layout after every step, rather than kept as a position in the
round. So a ruling can void a seat, or send play back to one, at any moment.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tablemgr.cards import Card
from tablemgr.games.banked import BankedPlay, payouts
from tablemgr.games.blackjack import choices, felt, settle
from tablemgr.games.blackjack.choices import CLOSE_INSURANCE, PASSED_OVER, TURN_UP
from tablemgr.games.blackjack.hand import ACE, Hand, Seat, Status, dealer_draws, legal_actions
from tablemgr.games.blackjack.layout import Layout
from tablemgr.games.blackjack.rules import Rules
from tablemgr.games.protocol import (
    DEALER,
    VOID,
    Choice,
    Draw,
    Felt,
    Interruption,
    Lineup,
    Move,
    MoveCard,
    Need,
    Option,
    Peek,
    Reveal,
    Stake,
)
from tablemgr.money import money
from tablemgr.refusal import Refusal

INSURANCE_WINDOW = Choice(DEALER, window=True, window_actions=choices.INSURANCE_ACTIONS)


class Turn(NamedTuple):
    seat: Seat
    hand: Hand


class BlackjackPlay(BankedPlay):
    need: Need | None = None

    def __init__(self, rules: Rules, lineup: Lineup) -> None:
        self.rules = rules
        self.layout = Layout(rules, lineup)
        self.turn: Turn | None = None  # The hand that the need is for, unless it is the dealer's.
        self._owed_a_card: Turn | None = None  # After a hit or a double.
        self._moving: list[MoveCard] = []
        self._insurance_closed = False
        self._turned_up = False
        self._advance()

    # What comes next

    def _advance(self) -> None:
        self.turn = None
        self.need = (
            self._deal() or self._before_play() or self._seats_play() or self._dealer_plays()
        )

    def _deal(self) -> Need | None:
        layout = self.layout
        if layout.dealt:
            return None
        for seat in layout.playing:
            if len(seat.first_cards) <= len(layout.dealer.cards):
                return self._card_to(Turn(seat, seat.hands[0]))
        if not layout.dealer.cards:
            return Draw("dealer")
        if self.rules.hole_card and layout.hole is None:
            return Draw("dealer", face_up=False)
        layout.dealt = True
        return None

    def _before_play(self) -> Need | None:
        layout = self.layout
        if layout.upcard[0] == ACE and not self._insurance_closed:
            return INSURANCE_WINDOW
        if layout.hole is not None and layout.peek_found is None and layout.blackjack_ranks:
            return Peek(layout.hole, layout.blackjack_ranks)
        return None

    def _seats_play(self) -> Need | None:
        if self._moving:
            return self._moving[0]
        if self._owed_a_card and not self._owed_a_card.seat.void:
            return self._card_to(self._owed_a_card)
        for seat in () if self.layout.peek_found else self.layout.playing:
            for hand in seat.hands:
                if hand.status is Status.OPEN and (need := self._hand_plays(Turn(seat, hand))):
                    return need
        return None

    def _hand_plays(self, turn: Turn) -> Need | None:
        seat, hand = turn
        if len(hand.cards) == 1:
            return self._card_to(turn)
        actions = legal_actions(self.rules, hand, len(seat.hands))
        if actions == ["stand"]:
            hand.status = Status.STANDING
            return None
        self.turn = turn
        hit = Move(seat.number, "hit") if self.rules.draw_hits and "hit" in actions else None
        return Choice(seat.number, hit, seat.name_of(hand))

    def _card_to(self, turn: Turn) -> Draw:
        self.turn = turn
        return Draw("seat", turn.seat.number, hand=turn.seat.name_of(turn.hand))

    def _dealer_plays(self) -> Need | None:
        layout = self.layout
        standing = layout.any_hand(Status.STANDING)
        if len(layout.dealer.cards) > 1:
            return Draw("dealer") if standing and dealer_draws(self.rules, layout.dealer) else None
        if layout.hole is None:
            return Draw("dealer") if standing or self._waits_on_blackjack() else None
        if self._turned_up:
            return Reveal(layout.hole)
        return Choice(DEALER, by_drawing=TURN_UP if standing else None)

    def _waits_on_blackjack(self) -> bool:
        layout = self.layout
        if any(seat.insurance is not None for seat in layout.playing):
            return True
        return bool(layout.blackjack_ranks) and layout.any_hand(Status.BLACKJACK)

    # The answers

    def take(self, card_id: int, card: Card | None) -> None:
        if isinstance(self.need, MoveCard):
            del self._moving[0]
        elif card is None:
            self.layout.hole = card_id
        elif self.turn is None:
            self.layout.dealer.add(card_id, card)
        else:
            self.turn.hand.add(card_id, card)
            self._owed_a_card = None
            if not self.layout.dealt:
                self.turn.seat.first_cards.append(card)
        self._advance()

    def peeked(self, found: bool) -> None:
        self.layout.peek_found = found
        self._advance()

    def move(self, move: Move) -> None:
        if move.action in (VOID, PASSED_OVER):
            self._rule(move)
        elif not any(_allows(option, move) for option in self.options()):
            raise Refusal(self._expected(move))
        elif move == CLOSE_INSURANCE:
            self._insurance_closed = True
        elif move == TURN_UP:
            self._turned_up = True
        elif self.turn:
            self._act(self.turn, move)
        elif move.action == "insure":
            seat = self.layout.seats[move.seat]
            seat.insurance = move.amount or choices.full_insurance(self.rules, seat)
        else:
            self.layout.seats[move.seat].hands[0].status = Status.EVEN_MONEY
        self._advance()

    def _act(self, turn: Turn, move: Move) -> None:
        seat, hand = turn
        match move.action:
            case "hit":
                self._owed_a_card = turn
            case "double":
                hand.doubled, hand.doubled_for, self._owed_a_card = True, move.amount, turn
            case "stand":
                hand.status, hand.stood_by_choice = Status.STANDING, True
            case "surrender":
                hand.status = Status.SURRENDERED
            case "split":
                at = seat.hands.index(hand)
                seat.hands[at : at + 1] = hand.halves()
                # The later hands move along, the last first, to make room for the new one.
                self._moving = [
                    MoveCard(laid.id, seat.name_of(later))
                    for later in reversed(seat.hands[at + 1 :])
                    for laid in later.laid
                ]

    def _rule(self, move: Move) -> None:
        allowed = (option.move for kind in self.interruptions() for option in kind.options)
        if move not in allowed:
            raise Refusal(
                f"Seat {move.seat} has no wager to void"
                if move.action == VOID
                else "Only a hand that stood on its first two cards plays again, "
                "and only before the dealer draws"
            )
        seat = self.layout.seats[move.seat]
        if move.action == VOID:
            seat.void = True
            self.layout.playing.remove(seat)
            return
        for hand in seat.hands:
            if hand.stood_unplayed:
                hand.status, hand.stood_by_choice = Status.OPEN, False

    # What the dealer is told and offered

    def _expected(self, move: Move) -> str:
        options = self.options()
        for option in options:
            if option.amounts and option.move == Move(move.seat, move.action) and not move.card:
                least, most = money(option.amounts.least), money(option.amounts.most)
                return f"Seat {move.seat} may {move.action} for a multiple of {least}, up to {most}"
        if not isinstance(self.need, Choice):
            return f"No decision is due. {self.prompt()}"
        if self.need.window:
            if move.action in choices.INSURANCE_ACTIONS:
                cannot = "insure" if move.action == "insure" else "take even money"
                return f"Seat {move.seat} cannot {cannot}"
            return "Insurance is open: close it first"
        if self.turn is None:
            return "The dealer must turn up the hole card"
        *others, last = dict.fromkeys(option.move.action for option in options)
        return f"{felt.whose(*self.turn).capitalize()} must {', '.join(others)} or {last}"

    def prompt(self) -> str:
        match self.need, self.turn:
            case Draw(), Turn(seat, hand):
                return f"{'Double card' if hand.doubled else 'Card'} to {felt.whose(seat, hand)}"
            case Choice(), Turn(seat, hand):
                return f"{felt.whose(seat, hand).capitalize()} has {felt.note(hand).lower()}"
            case Draw(face_up=face_up), _:
                return "Card to the dealer" if face_up else "Hole card to the dealer, face down"
            case Choice(window=True), _:
                return "Insurance?"
            case Peek(), _:
                return "Peek: is it a blackjack?"
            case None, _:
                return "The round is over"
        found = "Blackjack: turn" if self.layout.peek_found else "Turn"
        return f"{found} up the hole card"

    def options(self) -> Sequence[Option]:
        if not isinstance(self.need, Choice):
            return ()
        if self.need.window:
            return list(choices.for_insurance(self.layout))
        if self.turn is None:
            return [Option("Turn up", TURN_UP)]
        return list(choices.for_hand(self.layout, *self.turn))

    def interruptions(self) -> Sequence[Interruption]:
        return list(choices.rulings(self.layout))

    def stakes(self) -> tuple[Stake, ...]:
        return tuple(settle.stakes(self.layout, over=self.need is None))

    def felt(self) -> Felt:
        hands, stakes = felt.hands(self.layout, over=self.need is None), self.stakes()
        stage = "Insurance" if self.need == INSURANCE_WINDOW else ""
        return Felt(tuple(hands), stakes, payouts=payouts(stakes), stage=stage)


def _allows(option: Option, move: Move) -> bool:
    if (amounts := option.amounts) is None:
        return move == option.move
    allowed = range(amounts.least, amounts.most + 1, amounts.step)
    plain = Move(move.seat, move.action, card=move.card)
    return plain == option.move and (move.amount or 0) in allowed
