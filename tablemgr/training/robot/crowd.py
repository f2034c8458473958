"""The simulated players: they come, buy in, bet, decide, tip and go."""

import math
import random
from collections.abc import Sequence

from msgspec.structs import replace

from tablemgr.games.protocol import Lineup, Move, Option, Payout, Spot
from tablemgr.journal.wagers import Wager
from tablemgr.table import ratings, seats
from tablemgr.table.bets import spot_named
from tablemgr.table.state import Round
from tablemgr.table.work_out import work_out
from tablemgr.training.rig.base import Rig
from tablemgr.training.rig.staff import SUPERVISOR
from tablemgr.training.robot.pit_crew import PitCrew

REGULARS = 40  # How many player cards there are.


class Crowd:
    def __init__(self, rig: Rig, crew: PitCrew, rng: random.Random) -> None:
        self.rig = rig
        self.crew = crew
        self.rng = rng
        # In least bets. Some are large, so that a short run has fills and cash reports.
        self.buy_ins: Sequence[int] = (40, 60, 100, 200, 700)

    @property
    def unit(self) -> int:
        """The least amount that both the rules and the tray's chips allow."""
        game = self.rig.state.game
        spot = game.spots[0] if game.spots else Spot("", "", game.chip, game.chip, game.chip)
        return self.least_on(spot)

    def least_on(self, spot: Spot) -> int:
        step = math.lcm(spot.step, self.crew.chip)
        return -(-spot.least // step) * step

    def come_and_go(self) -> None:
        rig, rng, game = self.rig, self.rng, self.rig.state.game
        for seat in game.seats:
            if seat not in rig.state.seats:
                if rng.random() < (0.6 if len(rig.state.seats) < min(4, len(game.seats)) else 0.02):
                    self.sit(seat)
            elif rng.random() < 0.015:
                self.crew.collect_commission(seat)
                rig.send("leave", seat=seat)
            elif game.banked:
                self._between_bets(seat)
            else:
                self._between_hands(seat)

    def bet(self, spot: Spot) -> int:
        least = self.least_on(spot)
        wanted = least * self.rng.choice((1, 2, 2, 3, 5, 5, 10, 20))
        return wanted if wanted <= spot.most else least

    def place_bet(self, seat: int) -> None:
        """Mostly on the usual spot."""
        state = self.rig.state
        if not state.procedure.tracks_bets:
            self._rate(seat)
            return
        usual, *others = state.game.spots
        own = [wager.spot for wager in state.bets_of(seat) if not wager.for_dealer]
        free = [
            s for s in others if not s.opposite and s.excludes not in own and s.needs in ("", *own)
        ]
        if free and self.rng.random() < 0.3:
            spot = self.rng.choice(free)
        elif usual.opposite:
            sides = [spot_named(state.game, name) for name in (usual.name, usual.opposite)]
            spot = self.rng.choice(sides)
            if spot.opposite in own and spot.name not in own:
                self.rig.answer("move-bet", seat=seat, spot=spot.opposite)
        elif usual.excludes in own:
            spot = spot_named(state.game, usual.excludes)
        else:
            spot = usual
        self.rig.answer("bet", seat=seat, amount=self.bet(spot), spot=spot.name)

    def _rate(self, seat: int) -> None:
        """Nobody keys the bet, but the supervisor notes what it usually is."""
        state = self.rig.state
        if not ratings.open_for(state, state.seats[seat].player or ""):
            spot = self.rng.choice(
                [s for s in state.game.spots if s.opposite] or state.game.spots[:1]
            )
            self.rig.send(
                "open-rating", by=SUPERVISOR, seat=seat, average_bet=self.bet(spot), spot=spot.name
            )

    def unkeyed_payouts(self, round_: Round) -> Sequence[Payout]:
        """What the bets that nobody keyed have won and lost. Each player bets as they are rated."""
        state, script = self.rig.state, round_.script
        bets = {
            Wager(seat, rated.spot): rated.average_bet
            for rated in state.ratings.values()
            if not rated.closed and (seat := state.seat_of(rated.player))
        }
        playing = round_.seats or tuple(sorted(wager.seat for wager in bets))
        lineup = Lineup(playing, tuple(bet for bet in bets.items() if bet[0].seat in playing))
        return work_out(replace(script, lineup=lineup)).play.felt().payouts

    def choose(self, options: Sequence[Option]) -> Move:
        usual = 0.9 if self.rig.state.game.banked else 0.62
        likeliest = next((option for option in options if option.usual), options[0])
        option = likeliest if self.rng.random() < usual else self.rng.choice(options)
        move, amounts = option.move, option.amounts
        if amounts is None:
            return move
        amount = self.rng.randrange(amounts.least, amounts.most + 1, amounts.step)
        return Move(move.seat, move.action, amount)

    def sit(self, seat: int) -> None:
        rig, rng = self.rig, self.rng
        player = f"P{rng.randrange(REGULARS):03}" if rng.random() < 0.6 else None
        if any(who.player == player for who in rig.state.seats.values()):
            player = None
        rig.send("sit", seat=seat, player=player, player_name=f"Guest {player}" if player else "")
        tender = rng.choices(("cash", "coupon", "marker" if player else "cash"), (20, 1, 2))[0]
        self.crew.buy_in(seat, self._buy_in(), tender)
        if rig.state.game.banked:
            self.place_bet(seat)

    def _buy_in(self) -> int:
        units = self.buy_ins if self.rig.state.game.banked else (150, 400, 600, 1000)
        return self.unit * self.rng.choice(units)

    def _between_bets(self, seat: int) -> None:
        rig, roll = self.rig, self.rng.random()
        own = [wager for wager in rig.state.bets_of(seat) if not wager.for_dealer]
        if roll < 0.15 or not own:
            self.place_bet(seat)
        elif roll < 0.16:
            spot = spot_named(rig.state.game, own[0].spot)
            amount = self.least_on(spot)
            rig.answer("bet", seat=seat, amount=amount, spot=spot.name, for_dealer=True)
        elif roll < 0.17:
            rig.send("tip", seat=seat, amount=self.unit)
        elif roll < 0.18:
            self.crew.buy_in(seat, self._buy_in())

    def _between_hands(self, seat: int) -> None:
        rig, roll, stack = self.rig, self.rng.random(), seats.stack(self.rig.state, seat)
        if stack < self.unit * 2:
            self.crew.buy_in(seat, self._buy_in())
        elif roll < 0.04:
            rig.send("tip", seat=seat, amount=self.unit)
        elif roll < 0.045:
            rig.send("correct-stack", seat=seat, stack=stack + self.rng.choice((-1, 1)) * self.unit)
