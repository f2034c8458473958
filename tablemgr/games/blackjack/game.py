"""Blackjack under one table's rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from msgspec.structs import replace

from tablemgr.games.blackjack.choices import PASSED_OVER
from tablemgr.games.blackjack.play import BlackjackPlay
from tablemgr.games.blackjack.rules import TEMPLATE, Rules
from tablemgr.games.blackjack.side_bets import SIDE_BETS, USUAL_ODDS
from tablemgr.games.protocol import VOID, Lineup, Procedure, Spot
from tablemgr.games.wording import bet_limits
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import MAIN
from tablemgr.money import money

RESERVE = 40  # Enough cards for nearly any round of a full table.


class Blackjack(Rules, frozen=True, dict=True):
    name: ClassVar[str] = "blackjack"
    title: ClassVar[str] = "Blackjack"
    banked: ClassVar[bool] = True
    fewest_seats: ClassVar[int] = 1
    actions: ClassVar[tuple[str, ...]] = (
        "hit",
        "stand",
        "double",
        "split",
        "surrender",
        "insure",
        "even-money",
        "close-insurance",
        "turn-up",
    )
    interrupting: ClassVar[frozenset[str]] = frozenset({VOID, PASSED_OVER})
    phrases: ClassVar[Mapping[str, str]] = {
        "hit": "{who} hits",
        "stand": "{who} stands",
        "double": "{who} doubles{for_amount}",
        "split": "{who} splits",
        "surrender": "{who} surrenders",
        "insure": "{who} insures{for_amount}",
        "even-money": "{who} takes even money",
        "close-insurance": "{who} closes insurance",
        "turn-up": "{who} turns up the hole card",
        PASSED_OVER: "{who} was passed over, and plays now",
    }
    examples: ClassVar[Sequence[Mapping[str, Any]]] = [
        {"min_bet": 5, "max_bet": 500, "side_max": 100, "side_bets": USUAL_ODDS},
        {"min_bet": 25, "max_bet": 2500, "surrender": True, "resplit_aces": True},
        {"min_bet": 10, "max_bet": 1000, "hits_soft_17": True, "draw_hits": True},
        {"min_bet": 10, "max_bet": 500, "hole_card": False, "continuous": True},
    ]
    template: ClassVar[str] = TEMPLATE

    @property
    def seats(self) -> Sequence[int]:
        return range(1, 8)

    @cached_property
    def spots(self) -> Sequence[Spot]:
        sides = (
            self._spot(offer.spot, SIDE_BETS[offer.spot].label, self.side_min, self.side_max, MAIN)
            for offer in self.side_bets
        )
        return (self._spot(MAIN, "Bet", self.min_bet, self.max_bet), *sides)

    def _spot(self, name: str, label: str, least: int, most: int, needs: str = "") -> Spot:
        least = self.in_chips(least + self.chip - 1)
        return Spot(name, label, least, self.in_chips(most), self.chip, needs)

    def procedure(self, house: House) -> Procedure:
        if self.continuous:
            usual = Procedure(self.decks, fresh_each_round=True)
        else:
            usual = Procedure.of_the_house(house, self.decks, RESERVE)
        return replace(
            usual,
            exposed_card_plays=self.exposed_card == "next-hand",
            most_hands=self.split_hands,
            stand_action="stand",
            tracks_bets=self.track_bets,
        )

    def limits(self) -> str:
        main = bet_limits(self.min_bet, self.max_bet)
        sides = f", side bets {money(self.side_min)} to {money(self.side_max)}"
        return main + sides if self.side_bets else main

    def notices(self) -> Sequence[str]:
        soft_17 = "hits soft 17" if self.hits_soft_17 else "stands on every 17"
        pays = self.blackjack_pays.replace(":", " to ")
        lines = [
            f"Blackjack pays {pays}. Insurance pays 2 to 1. The dealer {soft_17}.",
            " ".join(self._players_options()),
        ]
        if not self.hole_card:
            takes = "every stake" if self.dealer_blackjack_takes == "all" else "one bet"
            lines.append(f"No hole card: the dealer's blackjack takes {takes}.")
        for offer in self.side_bets:
            side_bet = SIDE_BETS[offer.spot]
            paid = zip(side_bet.lines, offer.odds, strict=True)
            listed = ", ".join(f"{line.lower()} {odds}" for line, odds in paid)
            lines.append(f"{side_bet.label} pays, to 1: {listed}.")
        return lines

    def _players_options(self) -> Iterator[str]:
        totals = "any two cards" if self.double_on == "any" else self.double_on.replace("-", " to ")
        also = "also" if self.double_after_split else "but not"
        yield f"Double on {totals}, {also} after a split."
        yield f"Split to {self.split_hands} hands{'' if self.resplit_aces else ', aces once'}."
        if not self.hit_split_aces:
            yield "Split aces get one card."
        if self.surrender:
            yield "Late surrender."

    def next_button(self, seats: Sequence[int], last: int | None) -> int | None:
        return None

    def start(self, lineup: Lineup) -> BlackjackPlay:
        return BlackjackPlay(self, lineup)
