"""The steps of a round, in the order of the rules."""

from contextlib import suppress
from dataclasses import dataclass, field

from tablemgr.audit.games.blackjack.cards import WORTH, is_soft, total
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script
from tablemgr.cards import Card
from tablemgr.journal.entries.play import Decided
from tablemgr.journal.wagers import Wager

DEALER = 0
RULINGS = ("void", "passed-over")
LOWEST_DOUBLE = {"9-11": 9, "10-11": 10}


def hand_name(index: int) -> str:
    return str(index + 1) if index else ""


@dataclass
class Hand:
    cards: list[Card] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    last: str = ""  # Its latest action.
    double: int | None = None  # The amount, or 0 for the whole bet.
    finished: bool = False

    @property
    def stands(self) -> bool:
        """A blackjack never plays, so it is not among these."""
        return self.finished and self.last != "surrender" and total(self.cards) <= 21


@dataclass
class Box:
    """One seat's place on the layout."""

    bet: int
    hands: list[Hand] = field(default_factory=lambda: [Hand()])
    first_two: list[Card] = field(default_factory=list)
    insured: int | None = None
    even_money: bool = False

    @property
    def natural(self) -> bool:
        return total(self.first_two) == 21


class Ruled(Exception):
    """A supervisor ruled, so whose turn it is must be worked out afresh."""


class Deal:
    def __init__(self, round_: Round, script: Script) -> None:
        self.rules, self.script = round_.rules.rules, script
        self.boxes = {seat: Box(round_.amounts.get(Wager(seat), 0)) for seat in round_.seats}
        self.voided: set[int] = set()
        self.dealer: list[Card] = []
        self.hole: int | None = None
        self.all_dealt = self.insurance_over = self.turned_up = self.over = False
        self.peek: bool | None = None
        self.drawing: int | None = None  # The seat that has hit or doubled, and has no card yet.

    def play(self) -> None:
        """Each step skips what it has done, so that the round can be taken up after a ruling."""
        while not self.over:
            with suppress(Ruled):
                self._first_cards()
                self._insurance()
                self._peek()
                if not self.peek:
                    self._seats()
                self._dealers_hand()
                self._ruling(before_card=False)
                self.over = True

    def _live(self) -> dict[int, Box]:
        return {seat: box for seat, box in self.boxes.items() if seat not in self.voided}

    def _first_cards(self) -> None:
        for lap in (1, 2):
            for seat, box in self._live().items():
                if len(box.first_two) < lap:
                    box.first_two.append(self._card_for(seat, 0))
            if not self.dealer:
                self._card_for_dealer()
        if self.rules["hole_card"] and self.hole is None:
            self._ruling(before_card=True)
            self.hole = self.script.draw("dealer", DEALER, False)
        self.all_dealt = True

    def _insurance(self) -> None:
        while self.dealer[0][0] == "A" and not self.insurance_over:
            self._ruling(before_card=False)
            move = self.script.decision_in_window()
            if (move.seat, move.action) == (DEALER, "close-insurance"):
                self.insurance_over = True
            else:
                self._insure(move)

    def _insure(self, move: Decided) -> None:
        box, chip = self._live().get(move.seat), self.rules["chip"]
        if box is None or box.insured is not None or box.even_money:
            raise Illegal(f"Seat {move.seat} had nothing to decide while insurance was open")
        if move.action == "even-money" and box.natural and self.rules["blackjack_pays"] == "3:2":
            box.even_money = True
        elif move.action == "insure":
            half = box.bet // (2 * chip) * chip
            box.insured = half if move.amount is None else move.amount
            if self.rules["track_bets"] or move.amount is not None:
                self._check_amount(move, box.insured, half)
        else:
            raise Illegal(f"Seat {move.seat} could not {move.action} while insurance was open")

    def _check_amount(self, move: Decided, amount: int, most: int) -> None:
        if not 0 < amount <= most or amount % self.rules["chip"]:
            raise Illegal(f"Seat {move.seat} could not {move.action} for that amount")

    def _peek(self) -> None:
        ranks = {11: "TJQK", 10: "A"}.get(WORTH[self.dealer[0][0]])
        if self.hole is not None and ranks:
            self.peek = self.script.peek(self.hole, ranks)

    def _seats(self) -> None:
        live = self._live()
        if self.drawing in live:  # A card that was asked for comes before a seat that plays again.
            hands = live[self.drawing].hands
            asked = (i for i, one in enumerate(hands) if one.last in ("hit", "double"))
            self._asked_card(self.drawing, next(i for i in asked if not hands[i].finished))
        for seat, box in live.items():
            index = 0
            while index < len(box.hands) and not box.natural:
                if box.hands[index].finished:
                    index += 1
                else:
                    self._one_step(seat, index)

    def _one_step(self, seat: int, index: int) -> None:
        box = self.boxes[seat]
        hand = box.hands[index]
        if len(hand.cards) == 1:
            self._card_for(seat, index)
        allowed = self._allowed(box, hand)
        if len(allowed) < 2:
            hand.finished = True
            return
        self._ruling(before_card=False)
        move = self.script.decision(seat, hand_name(index))
        if move.action not in allowed:
            raise Illegal(f"Seat {seat} could only {' or '.join(allowed)}")
        if move.drawn and not (move.action == "hit" and self.rules["draw_hits"]):
            raise Illegal(f"Seat {seat}'s {move.action} needed a tap")
        hand.last = move.action
        if move.action == "split":
            self._split(box, index)
        elif move.action in ("stand", "surrender"):
            hand.finished = True
        else:
            if move.action == "double":
                hand.double = move.amount or 0
                if move.amount is not None:
                    self._check_amount(move, move.amount, box.bet)
            self._asked_card(seat, index)

    def _allowed(self, box: Box, hand: Hand) -> list[str]:
        rules, points = self.rules, total(hand.cards)
        if points >= 21:
            return []
        two, was_split = len(hand.cards) == 2, len(box.hands) > 1
        aces = was_split and box.first_two[0][0] == "A"
        may_draw = not aces or rules["hit_split_aces"]
        on_total = rules["double_on"] == "any" or LOWEST_DOUBLE[rules["double_on"]] <= points <= 11
        alike = two and len({WORTH[card[0]] for card in hand.cards}) == 1
        room = len(box.hands) < rules["split_hands"]
        conditions = {
            "hit": may_draw,
            "stand": True,
            "double": two
            and may_draw
            and on_total
            and (not was_split or rules["double_after_split"]),
            "split": alike and room and (not aces or rules["resplit_aces"]),
            "surrender": two and not was_split and rules["surrender"],
        }
        return [action for action, holds in conditions.items() if holds]

    def _asked_card(self, seat: int, index: int) -> None:
        hand, self.drawing = self.boxes[seat].hands[index], seat
        self._card_for(seat, index)
        self.drawing = None
        hand.finished = hand.double is not None or total(hand.cards) >= 21

    def _split(self, box: Box, index: int) -> None:
        old = box.hands[index]
        box.hands.insert(index + 1, Hand([old.cards.pop()], [old.positions.pop()]))
        for place, hand in enumerate(box.hands):
            for position in hand.positions:
                self.script.move(position, hand_name(place))

    def _dealers_hand(self) -> None:
        boxes = self._live().values()
        standing = any(hand.stands for box in boxes for hand in box.hands)
        if len(self.dealer) == 1 and self.hole is not None:
            self._turn_up(self.hole)
        elif len(self.dealer) == 1:
            insured = any(box.insured is not None for box in boxes)
            waiting = any(box.natural and not box.even_money for box in boxes)
            if standing or insured or (waiting and total(self.dealer) >= 10):
                self._card_for_dealer()
        while standing and self._must_draw():
            self._card_for_dealer()

    def _turn_up(self, hole: int) -> None:
        if not self.turned_up:
            self._ruling(before_card=False)
            if self.script.decision(DEALER).action != "turn-up":
                raise Illegal("The dealer had to turn the hole card up")
            self.turned_up = True
        if self.script.unread(hole):
            self._ruling(before_card=True)
        self.dealer.append(self.script.value(hole))

    def _must_draw(self) -> bool:
        points = total(self.dealer)
        return points <= 16 or (
            points == 17 and is_soft(self.dealer) and self.rules["hits_soft_17"]
        )

    def _card_for(self, seat: int, index: int) -> Card:
        self._ruling(before_card=True)
        position = self.script.draw("seat", seat, True, hand_name(index))
        card, hand = self.script.value(position), self.boxes[seat].hands[index]
        hand.cards.append(card)
        hand.positions.append(position)
        return card

    def _card_for_dealer(self) -> None:
        self._ruling(before_card=True)
        self.dealer.append(self.script.value(self.script.draw("dealer", DEALER, True)))

    def _ruling(self, *, before_card: bool) -> None:
        ruling = self.script.interruption(before_card=before_card)
        if ruling is None:
            return
        if ruling.seat not in self._live():
            raise Illegal(f"A ruling names seat {ruling.seat}, which was not in the round")
        if ruling.action == "void":
            self.voided.add(ruling.seat)
            raise Ruled
        hands = self.boxes[ruling.seat].hands
        passed = [hand for hand in hands if hand.last == "stand" and len(hand.cards) == 2]
        drawn = len(self.dealer) - (1 if self.hole is None else 2)
        if drawn > 0 or not passed:
            raise Illegal(
                f"Seat {ruling.seat} had acted, or the dealer had drawn: it cannot replay"
            )
        for hand in passed:
            hand.last, hand.finished = "", False
        raise Ruled
