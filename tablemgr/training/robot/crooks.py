"""A relief dealer who steals on some days, and the answer key of what was done."""

import random
from collections.abc import Callable, Collection
from typing import Literal, get_args

from msgspec import Struct

from tablemgr.games.protocol import Game
from tablemgr.journal.entries.lifecycle import House
from tablemgr.table.bets import spot_named, within_limits
from tablemgr.table.state import Round
from tablemgr.training.rig.base import Rig
from tablemgr.training.rig.staff import RELIEF
from tablemgr.training.robot.dealer import Robot

Fraud = Literal["overpay", "late-bet", "skim"]
FRAUDS: tuple[Fraud, ...] = get_args(Fraud)

CROOKED_DAYS = 0.3  # For each fraud. The first day has them all, so that a short run has some.
# The chance of acting on a win of the accomplice's, or on a round with cash in the box.
NERVE: dict[Fraud, float] = {"overpay": 0.6, "late-bet": 0.8, "skim": 0.2}
THEFTS = (1_000, 2_500, 5_000, 10_000)  # The least is below the usual tolerance of a count.


class Planted(Struct, frozen=True, omit_defaults=True):
    fraud: Fraud
    table: str
    day: str
    shift: str
    time: str
    round: int
    dealer: str
    amount: int  # Taken; for a late bet, added to the bet.
    player: str = ""
    seat: int = 0
    box: str = ""


def possible(game: Game, house: House) -> tuple[Fraud, ...]:
    if game.banked and game.procedure(house).tracks_bets:
        return FRAUDS
    return ("skim",)


class CrookedRobot(Robot):
    """It has only the dealer's own commands and the real chips. The table is never told."""

    def __init__(
        self, rig: Rig, seed: object, wait: Callable[[float], object], frauds: Collection[Fraud]
    ) -> None:
        super().__init__(rig, seed, wait)
        self.frauds = [fraud for fraud in FRAUDS if fraud in frauds]
        self.planted: list[Planted] = []
        self._nerve = random.Random(f"crook {seed}")
        self._accomplice = f"P{self._nerve.randrange(100, 1000)}"
        self._plans: dict[str, list[Fraud]] = {}  # By gaming day.
        self._tempted_in = 0  # The last round in which a late bet was thought of.

    def _prepare(self) -> None:
        super()._prepare()
        rig, state = self.rig, self.rig.state
        if self.frauds == ["skim"] or state.round:
            return
        # The accomplice follows the dealer to the table, on honest days too.
        seat = state.seat_of(self._accomplice)
        free = [one for one in state.game.seats if one not in state.seats]
        if seat and state.dealer != RELIEF:
            self.crew.collect_commission(seat)
            rig.send("leave", seat=seat)
        elif state.dealer == RELIEF and (seat or free):
            if not seat:
                seat, name = self._nerve.choice(free), f"Guest {self._accomplice}"
                rig.send("sit", seat=seat, player=self._accomplice, player_name=name)
                self.crew.buy_in(seat, self.crowd.unit * 40)
            self.crowd.place_bet(seat)

    def _pay(self, round_: Round) -> bool:
        rig = self.rig
        seat = rig.state.seat_of(self._accomplice) or 0
        paid = [one for one in rig.view.payouts if one.seat == seat and one.verb == "pay"]
        won = bool(paid) and not round_.voided
        if won and self._tempted_in < round_.number:
            self._tempted_in = round_.number
            if self._dares("late-bet") and self._raise_bet(round_, seat):
                return False
        if not super()._pay(round_):
            return False
        if won and self._dares("overpay"):
            amount = self.crew.in_chips(self._nerve.choice(THEFTS))
            self.crew.tray -= amount
            self._plant("overpay", round_, amount, seat)
        if self.crew.box > 0 and self._dares("skim"):
            amount = min(self._nerve.choice(THEFTS), self.crew.box)
            self.crew.box -= amount
            self._plant("skim", round_, amount)
        return True

    def _raise_bet(self, round_: Round, seat: int) -> bool:
        """Once the bet has won, and by no more than a dealer may correct alone."""
        state = self.rig.state
        own = [bet for bet in round_.script.lineup.amounts if bet[0].seat == seat]
        if len(own) != 1 or state.held:
            return False
        [(wager, keyed)] = own
        step = self.crowd.least_on(spot_named(state.game, wager.spot))
        raised = round_.approved_bets.get(wager, 0) + state.house.bet_rise // step * step
        if raised <= keyed or not within_limits(state.game, wager, raised):
            return False
        self.rig.answer("correct-bet", seat=seat, spot=wager.spot, amount=raised)
        self._plant("late-bet", round_, raised - keyed, seat)
        return True

    def _dares(self, fraud: Fraud) -> bool:
        state, nerve = self.rig.state, self._nerve
        if state.dealer != RELIEF or state.books.last_count is None:
            return False
        if (day := state.books.last_count.day) not in self._plans:
            chance = CROOKED_DAYS if self._plans else 1
            self._plans[day] = [one for one in self.frauds if nerve.random() < chance]
        return fraud in self._plans[day] and nerve.random() < NERVE[fraud]

    def _plant(self, fraud: Fraud, round_: Round, amount: int, seat: int = 0) -> None:
        state = self.rig.state
        if count := state.books.last_count:
            when = (count.day, count.shift, state.time, round_.number)
            player, box = (self._accomplice, "") if seat else ("", state.books.box or "")
            self.planted.append(
                Planted(fraud, state.table, *when, RELIEF, amount, player, seat, box)
            )
