import msgspec

from tablemgr.cards import RANKS
from tablemgr.games.banked import BankedPlay, payouts
from tablemgr.games.protocol import (
    DEALER,
    VOID,
    Choice,
    Draw,
    Felt,
    FeltCard,
    Hand,
    Move,
    MoveCard,
    Option,
    Peek,
    Procedure,
    Result,
    Reveal,
    Spot,
    Stake,
)
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager
from tablemgr.refusal import Refusal

SPLIT = "2"


class Toy(msgspec.Struct, frozen=True):
    name = "toy"
    title = "Toy"
    banked = True
    fewest_seats = 0
    seats = (1, 2, 3, 5, 12)
    decks = 8
    chip = 1
    spots = (Spot(MAIN, "Bet", 500, 50000),)
    actions = ("insure", "close", "split", "stand")
    interrupting = frozenset({VOID})
    phrases = {}
    examples = ({},)
    template = ""

    @classmethod
    def from_settings(cls, section):
        return cls()

    @classmethod
    def from_journal(cls, rules):
        return cls()

    def to_settings(self):
        return {}

    def to_journal(self):
        return {}

    def procedure(self, house):
        burns = dict.fromkeys(RANKS, 1) | dict.fromkeys("JQK", 3)
        return Procedure(self.decks, shuffle_at=300, burns_by_rank=burns, rounds_after_cut=1)

    def limits(self):
        return "Bets 5 to 500"

    def notices(self):
        return ()

    def next_button(self, seats, last):
        return None

    def start(self, lineup):
        return ToyPlay(lineup)


class ToyPlay(BankedPlay):
    need = None

    def __init__(self, lineup):
        self.lineup = lineup
        self.hands = {seat: {ONLY_HAND: []} for seat in lineup.seats}
        self.hands[DEALER] = {"left": [], "right": []}
        self.insured = []
        self.ace = None
        self.steps = self.round()
        self.answer(None)

    def round(self):
        """Each need is sent its answer."""
        middle = self.hands[DEALER]
        middle["left"].append((yield Draw("board", hand="left")))
        middle["right"].append(down := (yield Draw("board", face_up=False, hand="right")))
        for seat in self.lineup.seats * 2:
            self.hands[seat][ONLY_HAND].append((yield Draw("seat", seat)))
        while (
            move := (yield Choice(DEALER, window=True, window_actions=("insure",)))
        ).action == "insure":
            self.insured.append(move.seat)
        self.ace = yield Peek(down.id, "A")
        for seat in self.lineup.seats:
            first, second = self.hands[seat][ONLY_HAND]
            if first.card[0] == second.card[0] and (yield Choice(seat)).action == "split":
                yield MoveCard(second.id, SPLIT)
                self.hands[seat] = {ONLY_HAND: [first], SPLIT: [second]}
                self.hands[seat][SPLIT].append((yield Draw("seat", seat, hand=SPLIT)))
        middle["right"] = [(yield Reveal(down.id))]

    def answer(self, answer):
        try:
            self.need = self.steps.send(answer)
        except StopIteration:
            self.need = None

    def take(self, card_id, card):
        self.answer(FeltCard(card_id, card))

    def peeked(self, found):
        self.answer(found)

    def move(self, move):
        if move not in [option.move for option in self.options()]:
            raise Refusal("That is not possible now")
        self.answer(move)

    def prompt(self):
        return {Draw: "A card", Peek: "Is it an ace?"}.get(type(self.need), "A decision")

    def options(self):
        match self.need:
            case Choice(window=True):
                uninsured = (seat for seat in self.lineup.seats if seat not in self.insured)
                offers = (Option(f"Insure {seat}", Move(seat, "insure")) for seat in uninsured)
                return Option("Close", Move(DEALER, "close")), *offers
            case Choice(seat=seat):
                return Option("Split", Move(seat, "split")), Option("Stand", Move(seat, "stand"))
        return ()

    def interruptions(self):
        return ()

    def stakes(self):
        stakes = []
        for wager, bet in self.lineup.amounts:
            for name, cards in self.hands[wager.seat].items():
                placed = (("split" if name == SPLIT else "bet", bet),)
                stakes.append(Stake(wager, placed, self.result(cards, bet), name))
        for seat in self.insured:
            bet, result = self.lineup.amount(Wager(seat)), None
            if self.ace is not None:
                result = Result(2 * bet if self.ace else -bet, "Insurance", at_once=True)
            stakes.append(Stake(Wager(seat, "insurance"), (("insure", bet),), result))
        return tuple(stakes)

    def result(self, cards, bet):
        if self.need is not None:
            return None
        [right] = self.hands[DEALER]["right"]
        above = RANKS.index(cards[0].card[0]) > RANKS.index(right.card[0])
        return Result(bet, "Above") if above else Result(-bet, "Not above")

    def felt(self):
        hands = tuple(
            Hand(seat, tuple(cards), name=name)
            for seat, held in self.hands.items()
            for name, cards in held.items()
        )
        stakes = self.stakes()
        return Felt(hands, stakes, payouts=payouts(stakes))
