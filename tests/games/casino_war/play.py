"""Step 2: one round. It says what it needs next, and how each wager stands."""

from tablemgr.cards import RANKS
from tablemgr.games.banked import VOIDED, BankedPlay, payouts
from tablemgr.games.protocol import (
    DEALER,
    VOID,
    Choice,
    Draw,
    Felt,
    FeltCard,
    Hand,
    Interruption,
    Move,
    Option,
    Result,
    Stake,
)
from tablemgr.refusal import Refusal

TIE = "tie"
TIE_PAYS = 10
BURNS = 3
FIRST_CARD, WAR_CARD = 0, 1


class CasinoWarPlay(BankedPlay):
    def __init__(self, lineup):
        self.bets = lineup.amounts
        self.playing = list(lineup.seats)  # Without those that are void.
        self.cards = {seat: [] for seat in (*lineup.seats, DEALER)}
        self.choices = {}  # "war" or "surrender", by seat.
        self.burned = 0

    # What comes next

    @property
    def need(self):
        for seat in (*self.playing, DEALER):
            if not self.cards[seat]:
                return card_to(seat)
        for seat in self.playing:
            if self.lead(seat, FIRST_CARD) == 0 and seat not in self.choices:
                return Choice(seat)
        if at_war := [seat for seat in self.playing if self.choices.get(seat) == "war"]:
            if self.burned < BURNS:
                return Draw("burn", face_up=False)
            for seat in (*at_war, DEALER):
                if len(self.cards[seat]) == 1:
                    return card_to(seat)
        return None

    def lead(self, seat, which):
        """By how many ranks the seat's card is above the dealer's."""
        own, dealers = (self.cards[who][which].card for who in (seat, DEALER))
        return RANKS.index(own[0]) - RANKS.index(dealers[0])

    def take(self, card_id, card):
        if self.need.to == "burn":
            self.burned += 1
        else:
            self.cards[self.need.seat].append(FeltCard(card_id, card))

    def move(self, move):
        if move in [option.move for option in self.options()]:
            self.choices[move.seat] = move.action
        elif move in [option.move for option in self.voids()]:
            self.playing.remove(move.seat)
        else:
            raise Refusal(f"That is not possible now. {self.prompt()}")

    # What the dealer is told and offered

    def prompt(self):
        match self.need:
            case Draw(to="seat", seat=seat):
                return f"Card to seat {seat}"
            case Draw(to="dealer"):
                return "Card to the dealer"
            case Draw(to="burn"):
                return "Burn a card"
            case Choice(seat=seat):
                return f"Seat {seat} ties: war or surrender?"
        return "The round is over"

    def options(self):
        if not isinstance(self.need, Choice):
            return ()
        seat = self.need.seat
        return Option("Go to war", Move(seat, "war")), Option("Surrender", Move(seat, "surrender"))

    def voids(self):
        return tuple(Option(f"Seat {seat}", Move(seat, VOID)) for seat in self.playing)

    def interruptions(self):
        if not self.playing:
            return ()
        return (Interruption("Void a seat", self.voids(), needs_supervisor=True),)

    def felt(self):
        hands = tuple(
            Hand(seat, tuple(cards), live=seat in (*self.playing, DEALER))
            for seat, cards in self.cards.items()
        )
        stakes = self.stakes()
        return Felt(hands, stakes, payouts=payouts(stakes))

    # The money

    def stakes(self):
        """A bet for the dealer is a wager like any other, so it goes to war with its seat."""
        stakes = []
        for wager, bet in self.bets:
            placed = [("bet", bet)]
            if wager.spot != TIE and self.choices.get(wager.seat) == "war":
                placed.append(("war", bet))
            stakes.append(Stake(wager, tuple(placed), self.result(wager, bet)))
        return tuple(stakes)

    def result(self, wager, bet):
        if wager.seat not in self.playing:
            return VOIDED
        if self.need is not None:
            return None
        lead = self.lead(wager.seat, FIRST_CARD)
        if wager.spot == TIE:
            return Result(TIE_PAYS * bet, "Tie") if lead == 0 else Result(-bet, "No tie")
        if lead != 0:
            return Result(bet, "Higher card") if lead > 0 else Result(-bet, "Lower card")
        if self.choices[wager.seat] == "surrender":
            return Result(-bet // 2, "Surrender")
        if self.lead(wager.seat, WAR_CARD) < 0:
            return Result(-2 * bet, "Lost the war")
        return Result(bet, "Won the war")


def card_to(seat):
    return Draw("dealer") if seat == DEALER else Draw("seat", seat)
