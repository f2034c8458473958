"""A round of Quick Seven: whose card or choice is next, and what is paid."""

from collections.abc import Iterator, Sequence

from tablemgr.cards import Card, card_name
from tablemgr.games.banked import VOIDED, BankedPlay, payouts, seat_voids
from tablemgr.games.protocol import (
    DEALER,
    VOID,
    Choice,
    Draw,
    Felt,
    FeltCard,
    Hand,
    Interruption,
    Lineup,
    Move,
    Need,
    Option,
    Result,
    Reveal,
    Stake,
)
from tablemgr.games.quick_seven.hand import Cards, Phase, play_for_dealer, value
from tablemgr.games.quick_seven.settle import AT_ONCE, against_dealer
from tablemgr.refusal import Refusal

TURN_UP = Move(DEALER, "turn-up")

# What each choice leads to, basic strategy first.
CHOICES = {
    Phase.QUICK_SEVEN: {"collect": Phase.COLLECTED, "challenge": Phase.CHALLENGE},
    Phase.DEALT_BUST: {"decline": Phase.DECLINED, "hazard": Phase.HAZARD},
    Phase.OPEN: {"stand": Phase.STANDING, "hit": Phase.DRAWING},
}
HOLDINGS = {Phase.QUICK_SEVEN: "a Quick Seven", Phase.DEALT_BUST: "a dealt bust"}
NOTES = {
    Phase.QUICK_SEVEN: "Quick Seven",
    Phase.COLLECTED: "Quick Seven",
    Phase.CHALLENGE: "Challenge",
    Phase.DEALT_BUST: "Dealt bust",
    Phase.DECLINED: "Dealt bust",
    Phase.HAZARD: "Hazard",
    Phase.BUST: "Bust",
    Phase.VOID: "Void",
}


class QuickSevenPlay(BankedPlay):
    need: Need | None = None

    def __init__(self, lineup: Lineup) -> None:
        self.bets = lineup.amounts
        self.hands = {seat: Cards() for seat in lineup.seats}
        self.hazards: set[int] = set()
        self.dealer = Cards()
        self.hole: int | None = None
        self.turned_up = False
        self._steps = self._round()
        self.need = next(self._steps, None)

    def _round(self) -> Iterator[Need]:
        """Each need is asked for again until it is met, so a seat can be voided at any point."""
        for seat, hand in self.hands.items():
            while not hand.cards and hand.phase is not Phase.VOID:
                yield Draw("seat", seat)
        while self.hole is None:
            yield Draw("dealer", face_up=False)
        for seat, hand in self.hands.items():
            while hand.phase in (Phase.DRAWING, Phase.OVER, *CHOICES):
                yield Draw("seat", seat) if hand.phase is Phase.DRAWING else Choice(seat)
        while not self.turned_up:
            yield Choice(DEALER, by_drawing=TURN_UP if self._undecided() else None)
        while not self.dealer.cards:
            yield Reveal(self.hole)
        while self.dealer.phase is Phase.DRAWING and self._undecided():
            yield Draw("dealer")

    def _undecided(self) -> bool:
        return any(hand.phase not in AT_ONCE for hand in self.hands.values())

    def take(self, card_id: int, card: Card | None) -> None:
        if card is None:
            self.hole = card_id
        elif isinstance(self.need, Draw) and self.need.seat != DEALER:
            self.hands[self.need.seat].add(card_id, card)
        else:
            self.dealer.add(card_id, card)
            play_for_dealer(self.dealer)
        self.need = next(self._steps, None)

    def move(self, move: Move) -> None:
        hand = self.hands.get(move.seat)
        if move == Move(move.seat, VOID):
            if hand is None or hand.phase is Phase.VOID:
                raise Refusal(f"Seat {move.seat} has no wager to void")
            hand.phase = Phase.VOID
        elif not isinstance(self.need, Choice) or move not in self._moves(self.need.seat):
            raise Refusal(self._expected())
        elif hand is None:
            self.turned_up = True
        elif hand.phase is Phase.OVER:
            hand.discard(next(i for i in hand.discards() if hand.cards[i] == move.card))
        else:
            hand.phase = CHOICES[hand.phase][move.action]
            if hand.phase is Phase.HAZARD:
                self.hazards.add(move.seat)
        self.need = next(self._steps, None)

    def _moves(self, seat: int) -> list[Move]:
        if seat == DEALER:
            return [TURN_UP]
        hand = self.hands[seat]
        if hand.phase is Phase.OVER:
            return [Move(seat, "discard", card=hand.cards[i]) for i in hand.discards()]
        return [Move(seat, action) for action in CHOICES[hand.phase]]

    def _expected(self) -> str:
        if not isinstance(self.need, Choice):
            return f"No decision is due. {self.prompt()}"
        if self.need.seat == DEALER:
            return "The dealer must turn up the hole card"
        moves = self._moves(self.need.seat)
        cards = dict.fromkeys(f"the {card_name(move.card)}" for move in moves if move.card)
        wanted = f"discard {' or '.join(cards)}" if cards else " or ".join(m.action for m in moves)
        return f"Seat {self.need.seat} must {wanted}"

    def prompt(self) -> str:
        match self.need:
            case Draw(to="seat", seat=seat):
                return f"Card to seat {seat}"
            case Draw(face_up=face_up):
                return "Card to the dealer" if face_up else "Hole card to the dealer, face down"
            case Choice(seat=seat) if seat != DEALER:
                hand = self.hands[seat]
                over = hand.phase is Phase.OVER
                asked = "which discard" if over else " or ".join(CHOICES[hand.phase])
                return f"Seat {seat} has {HOLDINGS.get(hand.phase, hand.total)}: {asked}?"
            case None:
                return "The round is over"
        return "Turn up the hole card"

    def options(self) -> Sequence[Option]:
        if not isinstance(self.need, Choice):
            return ()
        options: dict[object, Option] = {}
        for move in self._moves(self.need.seat):
            label = move.action.replace("-", " ").capitalize()
            if move.card:
                keeps = self.hands[move.seat].total - value(move.card)
                label += f" {card_name(move.card)}, keep {keeps}"
            # Cards of one value are one choice, so they get one button.
            options.setdefault(value(move.card) if move.card else label, Option(label, move))
        return list(options.values())

    def interruptions(self) -> Sequence[Interruption]:
        return seat_voids(seat for seat, hand in self.hands.items() if hand.phase is not Phase.VOID)

    def _result(self, hand: Cards, bet: int) -> Result | None:
        if hand.phase is Phase.VOID:
            return VOIDED
        if hand.phase in AT_ONCE:
            settlement = AT_ONCE[hand.phase]
            return Result(settlement.net * bet, settlement.why, at_once=True)
        if self.need is not None:
            return None
        settlement = against_dealer(hand, self.dealer)
        return Result(settlement.net * bet, settlement.why)

    def stakes(self) -> tuple[Stake, ...]:
        """A bet for the dealer rides on its seat's hand, through a Hazard too."""
        stakes = []
        for wager, bet in self.bets:
            hazard = (("hazard", bet),) if wager.seat in self.hazards else ()
            placed = (("bet", bet), *hazard)
            stakes.append(Stake(wager, placed, self._result(self.hands[wager.seat], bet)))
        return tuple(stakes)

    def felt(self) -> Felt:
        hands = [
            Hand(seat, _laid_out(hand), _note(hand), live=hand.phase not in AT_ONCE)
            for seat, hand in self.hands.items()
        ]
        down = () if self.hole is None else (FeltCard(self.hole, None),)
        hands.append(Hand(DEALER, _laid_out(self.dealer) or down, _note(self.dealer)))
        stakes = self.stakes()
        return Felt(tuple(hands), stakes, payouts=payouts(stakes))


def _laid_out(hand: Cards) -> tuple[FeltCard, ...]:
    laid = list(map(FeltCard, hand.ids, hand.cards))
    if (at := hand.discarded) is not None:
        laid[at] = FeltCard(hand.ids[at], hand.cards[at], "discarded")
    return tuple(laid)


def _note(hand: Cards) -> str:
    return NOTES.get(hand.phase) or (str(hand.total) if hand.total else "")
