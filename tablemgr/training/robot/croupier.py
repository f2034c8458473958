"""A dealer at a table with no rounds. The table hears of buy-ins and ratings, and of no bet."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from tablemgr.odds.registry import odds_for
from tablemgr.table import ratings
from tablemgr.training.rig.base import Rig
from tablemgr.training.rig.staff import SUPERVISOR
from tablemgr.training.robot.dealer import Robot

DECISIONS_A_RELIEF = 25
# The chances, at each decision.
SITS, LEAVES, BUYS_AGAIN, TIPS, CHANGES_BET = 0.02, 0.025, 0.4, 0.01, 0.02


@dataclass
class Purse:
    chips: int
    result: int = 0


class Croupier(Robot):
    """A step is one decision. Every bet is at even money, with the table's stated edge."""

    def __init__(self, rig: Rig, seed: object, wait: Callable[[float], object]) -> None:
        super().__init__(rig, seed, wait)
        self._decisions = count(1)
        self._purses: dict[str, Purse] = {}

    def step(self) -> bool:
        rig, odds = self.rig, odds_for(self.rig.state.game)
        if (status := rig.state.books.status) != "open":
            self.crew.count("opener" if status == "closed" else "return")
            self._come(least=3)
            return False
        self.wait(3600 / (odds.pace or 60))
        self._do_chores()
        self._come(least=2)
        wins = (1 - float(odds.house_edge(rig.state.game.spots[0].name) or 0)) / 2
        for seat in list(rig.state.seats):
            self._play(seat, wins)
        self.crew.keep_tray_stocked()
        return True

    def close(self) -> None:
        for seat in list(self.rig.state.seats):
            self._leave(seat)
        super().close()

    def _do_chores(self) -> None:
        rig = self.rig
        self.crew.finish_paperwork()
        if rig.state.time >= rig.state.books.shift_ends:
            self.crew.count("shift")
        elif next(self._decisions) % DECISIONS_A_RELIEF == 0:
            self.crew.count("spot")
            rig.relieve()

    def _come(self, least: int) -> None:
        rig = self.rig
        for seat in self.rng.sample(rig.state.game.seats, len(rig.state.game.seats)):
            wanted = len(rig.state.seats) < least or self.rng.random() < SITS
            if seat not in rig.state.seats and wanted:
                before = self.crew.tray
                self.crowd.sit(seat)
                self._purse(seat).chips += before - self.crew.tray

    def _purse(self, seat: int) -> Purse:
        return self._purses.setdefault(self._player(seat), Purse(0))

    def _player(self, seat: int) -> str:
        return self.rig.state.seats[seat].player or ""

    def _play(self, seat: int, wins: float) -> None:
        rig, purse, roll = self.rig, self._purse(seat), self.rng.random()
        self.crowd.place_bet(seat)  # Someone who was seated by hand is not rated yet.
        rating = ratings.open_for(rig.state, self._player(seat)) or 0
        bet = self.crew.in_chips(rig.state.ratings[rating].average_bet)
        if purse.chips < bet and roll < BUYS_AGAIN:
            before = self.crew.tray
            self.crew.buy_in(seat, bet * 10)
            purse.chips += before - self.crew.tray
        elif purse.chips < bet or roll < LEAVES:
            self._leave(seat)
        elif roll < LEAVES + TIPS:
            rig.send("tip", seat=seat, amount=self.crew.chip)
            purse.chips -= self.crew.chip
        elif roll < LEAVES + TIPS + CHANGES_BET:
            average = self.crowd.bet(rig.state.game.spots[0])
            rig.send("update-rating", by=SUPERVISOR, rating=rating, average_bet=average)
        elif bet <= self.crew.tray:
            won = bet if self.rng.random() < wins else -bet
            purse.chips += won
            purse.result += won
            self.crew.tray -= won

    def _leave(self, seat: int) -> None:
        rig, result = self.rig, self._purse(seat).result
        if rating := ratings.open_for(rig.state, self._player(seat)):
            ended = {"outcome": "won" if result > 0 else "lost", "amount": abs(result)}
            rig.post(SUPERVISOR, "close-rating", {"rating": rating, **ended}, None)
        del self._purses[self._player(seat)]
        rig.send("leave", seat=seat)


def robot_for(rig: Rig, seed: object, wait: Callable[[float], object]) -> Robot:
    kind = Robot if rig.state.procedure.has_rounds else Croupier
    return kind(rig, seed, wait)
