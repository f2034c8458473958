"""A hand from the antes to the payout.

It waits for the first of these that is set: a card `to_turn` up, the dealer's `reshuffle`, a card
that is `due`, or the move of the seat whose `turn` it is. Cards are positions in the deal.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tablemgr.audit.games.stud import pots
from tablemgr.audit.games.stud.betting import Betting
from tablemgr.audit.games.stud.rules import Rules
from tablemgr.audit.games.stud.seats import Seat, board_strength, clockwise, height
from tablemgr.audit.script import Illegal
from tablemgr.cards import Card
from tablemgr.journal.entries.play import Opening

SEVENTH = 4  # Streets count from 0.


class Due(NamedTuple):
    to: str
    seat: Seat | None
    face_up: bool


class Event(NamedTuple):
    """What happened, for a hand history. `amount` is a card's position if the action is "deal"."""

    seat: Seat | None
    action: str
    amount: int | None = None


class Hand:
    def __init__(self, rules: Rules, seats: list[Seat], value: Callable[[int], Card]) -> None:
        """`seats` are in position order, with their antes in."""
        self.rules, self.seats, self.value = rules, seats, value
        self.street = self.rake = 0
        self.stub = 52
        self.board: list[int] = []
        self.due = [Due("seat", seat, card == 2) for card in range(3) for seat in seats]
        self.to_turn: list[tuple[Seat, int]] = []
        self.reshuffle = self.over = False
        self.betting: Betting | None = None
        self.showdown: list[Seat] | None = None  # In the order of showing.
        self.events: list[Event] = []
        self.kept: Sequence[Opening] = ()  # These hold although a card was corrected.
        self.openings: list[Opening] = []
        for seat in seats:
            seat.bet = 0

    @property
    def live(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.live]

    @property
    def turn(self) -> Seat | None:
        if self.over or self.to_turn or self.reshuffle or self.due:
            return None
        if self.betting:
            return self.betting.turn
        return next((seat for seat in self.showdown or () if seat.live and not seat.shown), None)

    def deal(self, position: int) -> None:
        to, seat, face_up = self.due.pop(0)
        self.stub -= 1
        if seat:
            seat.cards.append(position)
            if face_up:
                seat.up.append(position)
        elif to == "board":
            self.board.append(position)
        if to != "burn":
            self.events.append(Event(seat, "deal", position))
        self.go_on()

    def shuffle_burns_back(self) -> None:
        self.reshuffle = False
        self.stub += 3

    def act(self, seat: Seat, action: str, amount: int | None = None) -> None:
        if self.betting:
            self.betting.act(seat, action, amount)
        elif action == "show":
            seat.shown = True
            self.to_turn += [(seat, card) for card in seat.cards if card not in seat.up]
        elif action != "muck":
            raise Illegal(f"Seat {seat.number} can only show or muck at the showdown")
        elif self.may_muck(seat):
            seat.live, seat.mucked = False, True
        else:
            raise Illegal(f"Seat {seat.number} cannot muck: it must show")
        self.events.append(Event(seat, action, amount))
        self.go_on()

    def may_muck(self, seat: Seat) -> bool:
        at_stake = min(seat.total, pots.most_at_stake(self.seats))
        rivals = (other for other in self.live if other is not seat)
        return self.rules.muck and any(other.total >= at_stake for other in rivals)

    def go_on(self) -> None:
        """Do all that needs no card and no decision."""
        if len(self.live) == 1:
            self._pay()
        elif self.to_turn or self.due:
            return
        elif self.showdown is not None:
            if self.turn is None:
                self._pay()
        elif self.betting is None:
            self.start_betting()
            self.go_on()
        elif (seat := self.betting.turn) is None:
            self._end_street(self.betting)
        elif early := self.betting.early.pop(seat, None):
            try:
                self.betting.check(seat, *early)
            except Illegal:
                return  # It has lapsed.
            self.act(seat, *early)

    def start_betting(self) -> None:
        boards = {seat: [*map(self.value, seat.up)] for seat in self.live}
        pair_shows = any(len({card[0] for card in up}) < len(up) for up in boards.values())
        first = self._leader(boards) if self.street else self._opener(boards)
        street, by_number = self.street + 3, {seat.number: seat for seat in boards}
        open_pair = pair_shows and street == 4 and self.rules.open_pair and not self.rules.spread
        kept = (one for one in self.kept if one.street == street and one.seat in by_number)
        opening = next(kept, Opening(street, first.number, open_pair))
        self.openings.append(opening)
        first = by_number[opening.seat]
        self.betting = Betting(self.rules, self.seats, self.street, first, opening.open_pair)

    def _opener(self, boards: dict[Seat, list[Card]]) -> Seat:
        """Of equals, min and max give the first, which is the first in position."""
        depth = 2 if self.rules.opening_tie == "suit" else 1
        pick = min if self.rules.opening == "bring-in" else max
        return pick(boards, key=lambda seat: height(boards[seat][0])[:depth])

    def _leader(self, boards: dict[Seat, list[Card]]) -> Seat:
        shared = [*map(self.value, self.board)] if self.rules.community_leads else []
        seats = list(boards)
        if self.rules.board_tie == "suit":
            seats.sort(key=lambda seat: max(map(height, boards[seat])), reverse=True)
        return max(seats, key=lambda seat: board_strength(boards[seat] + shared))

    def _end_street(self, betting: Betting) -> None:
        self.betting = None
        for seat in self.seats:
            seat.bet = 0
        if self.street == SEVENTH:
            most, seats = pots.most_at_stake(self.seats), clockwise(self.seats, betting.aggressor)
            self.showdown = sorted(seats, key=lambda seat: -min(seat.total, most))
            return
        self.street += 1
        burns, live = self.rules.burns, self.live
        cards = [Due("seat", seat, self.street < SEVENTH) for seat in live]
        need = len(live) + 2 if burns else len(live)
        if self.street == SEVENTH and self.stub < need:
            self.reshuffle = burns and self.stub + 3 >= need
            if not self.reshuffle:
                cards, self.reshuffle = [Due("board", None, True)], burns and self.stub <= 2
        self.due = [Due("burn", None, False), *cards] if burns else cards

    def take_payout_back(self) -> None:
        for seat in self.seats:
            seat.stack -= seat.uncalled + seat.won
            seat.uncalled = seat.won = 0
        self.over, self.betting = False, None

    def _pay(self) -> None:
        self.rake = pots.pay(self.rules, self.seats, self.board, self.value)
        self.over, self.due, self.to_turn, self.reshuffle = True, [], [], False
