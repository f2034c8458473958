"""A house's rules, and how they are read from [rules] and from the journal."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, Self

import msgspec

from tablemgr.files import Section
from tablemgr.games.banked import LONGEST_ODDS
from tablemgr.games.blackjack.side_bets import SIDE_BETS
from tablemgr.money import money, typed_amount

BlackjackPays = Literal["3:2", "6:5"]
DoubleOn = Literal["any", "9-11", "10-11"]

BLACKJACK_ODDS: Mapping[BlackjackPays, Fraction] = {"3:2": Fraction(3, 2), "6:5": Fraction(6, 5)}
DOUBLING_TOTALS: Mapping[DoubleOn, range] = {
    "any": range(4, 21),
    "9-11": range(9, 12),
    "10-11": range(10, 12),
}
AMOUNTS = ("min_bet", "max_bet", "side_min", "side_max", "chip")
USUAL_CHIP = 50

TEMPLATE = """\
# Decks in the shoe: 1 to 8.
decks = 6
# The limits for one seat's main bet. Doubles, splits and insurance are not bound by them.
min_bet = 5
max_bet = 500
# Every bet is a multiple of this, and what is paid is rounded down to it.
chip = 0.50

# "3:2" or "6:5".
blackjack_pays = "3:2"
hits_soft_17 = false
# Without a hole card, the dealer's blackjack takes "all" of a seat's stakes, or "one-bet".
hole_card = true
dealer_blackjack_takes = "all"
# The two-card totals that may double: "any", "9-11" or "10-11".
double_on = "any"
double_after_split = true
# The most hands that a seat may have: 2 to 4.
split_hands = 4
resplit_aces = false
hit_split_aces = false
# Late surrender. It needs a hole card.
surrender = false

# Each side bet that is offered, with its odds. Its limits are the main bet's, unless given.
# side_bets = { pair = [6, 12, 25], three-card = [5, 10, 30, 40, 100] }
# side_min = 1
# side_max = 100

# A shuffling machine takes the cards back after each round.
continuous = false
# Drawing a card is the hit, so that only a stand, a double or a split needs a tap.
draw_hits = false
# A card too many that was seen: "burn" it, or give it to the "next-hand" that draws.
exposed_card = "burn"
# If false, nobody keys a bet: the table follows the cards, and a supervisor rates the players.
track_bets = true
"""


class Offer(msgspec.Struct, frozen=True):
    """A side bet that the house offers, with the odds of each of its lines."""

    spot: str
    odds: tuple[int, ...]


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    decks: int
    min_bet: int
    max_bet: int
    side_min: int
    side_max: int
    chip: int
    blackjack_pays: BlackjackPays
    hits_soft_17: bool
    hole_card: bool
    dealer_blackjack_takes: Literal["all", "one-bet"]
    double_on: DoubleOn
    double_after_split: bool
    split_hands: int
    resplit_aces: bool
    hit_split_aces: bool
    surrender: bool
    side_bets: tuple[Offer, ...]
    continuous: bool
    draw_hits: bool
    exposed_card: Literal["burn", "next-hand"]
    track_bets: bool

    @classmethod
    def from_settings(cls, section: Section) -> Self:
        section.only(*Rules.__struct_fields__)
        chip = section.amount("chip", 1, USUAL_CHIP)
        min_bet = section.amount("min_bet", least=1)
        max_bet = section.amount("max_bet", min_bet)
        side_min = section.amount("side_min", 1, min_bet)
        rules = cls(
            decks=section.integer("decks", 1, 8, 6),
            min_bet=min_bet,
            max_bet=max_bet,
            side_min=side_min,
            side_max=section.amount("side_max", 1, max_bet),
            chip=chip,
            blackjack_pays=section.choice("blackjack_pays", list(BLACKJACK_ODDS), "3:2"),
            hits_soft_17=section.flag("hits_soft_17", False),
            hole_card=section.flag("hole_card", True),
            dealer_blackjack_takes=section.choice(
                "dealer_blackjack_takes", ("all", "one-bet"), "all"
            ),
            double_on=section.choice("double_on", list(DOUBLING_TOTALS), "any"),
            double_after_split=section.flag("double_after_split", True),
            split_hands=section.integer("split_hands", 2, 4, 4),
            resplit_aces=section.flag("resplit_aces", False),
            hit_split_aces=section.flag("hit_split_aces", False),
            surrender=section.flag("surrender", False),
            side_bets=_offers(section.section("side_bets")),
            continuous=section.flag("continuous", False),
            draw_hits=section.flag("draw_hits", False),
            exposed_card=section.choice("exposed_card", ("burn", "next-hand"), "burn"),
            track_bets=section.flag("track_bets", True),
        )
        rules._check_together(section)
        return rules

    def _check_together(self, section: Section) -> None:
        if self.surrender and not self.hole_card:
            raise section.wrong("surrender", "needs a hole card: set hole_card = true")
        limits = {"max_bet": (self.min_bet, self.max_bet)}
        if self.side_bets:
            limits["side_max"] = (self.side_min, self.side_max)
        for key, (least, most) in limits.items():
            if self.in_chips(most) < least:
                span = f"from {money(least)} to {money(most)}"
                problem = f"allows no bet: nothing {span} is a multiple of {money(self.chip)}"
                raise section.wrong(key, problem)

    @classmethod
    def from_journal(cls, rules: Mapping[str, Any]) -> Self:
        offers = [{"spot": spot, "odds": odds} for spot, odds in rules["side_bets"].items()]
        return msgspec.convert({**rules, "side_bets": offers}, cls)

    def to_journal(self) -> dict[str, Any]:
        offers = {offer.spot: list(offer.odds) for offer in self.side_bets}
        return msgspec.structs.asdict(self) | {"side_bets": offers}

    def to_settings(self) -> dict[str, Any]:
        stored = self.to_journal()
        return stored | {key: typed_amount(stored[key]) for key in AMOUNTS}

    def in_chips(self, amount: int | Fraction) -> int:
        """Rounded down."""
        return amount // self.chip * self.chip

    def side_odds(self, spot: str) -> tuple[int, ...]:
        return next(offer.odds for offer in self.side_bets if offer.spot == spot)


def _offers(section: Section) -> tuple[Offer, ...]:
    section.only(*SIDE_BETS)
    return tuple(_offer(section, spot) for spot in SIDE_BETS if spot in section)


def _offer(section: Section, spot: str) -> Offer:
    odds, lines = section.items(spot), SIDE_BETS[spot].lines
    whole = all(type(one) is int and 1 <= one <= LONGEST_ODDS for one in odds)
    if len(odds) != len(lines) or not whole:
        raise section.wrong(
            spot,
            f"must be {len(lines)} whole numbers from 1 to {LONGEST_ODDS}: "
            f"the odds for {', '.join(line.lower() for line in lines)}",
        )
    return Offer(spot, tuple(odds))
