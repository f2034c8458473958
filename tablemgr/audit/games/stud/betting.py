"""One street's betting. Amounts are a seat's total for the street."""

from tablemgr.audit.games.stud.rules import Rules
from tablemgr.audit.games.stud.seats import Seat, clockwise
from tablemgr.audit.script import Illegal
from tablemgr.money import money


class Betting:
    def __init__(
        self, rules: Rules, seats: list[Seat], street: int, first: Seat, pair_shows: bool
    ) -> None:
        """`street` counts from 0, which is third street. `first` is the opener or the leader."""
        self.rules, self.seats = rules, seats
        self.sizes: range | list[int]
        if rules.spread:
            self.sizes = range(rules.spread[street][0], rules.spread[street][1] + 1, rules.chip)
        elif street == 1 and rules.open_pair and pair_shows:
            self.sizes = [rules.small_bet, rules.big_bet]
        else:
            self.sizes = [rules.small_bet if street < 2 else rules.big_bet]
        self.base = self.to_call = self.wagers = 0
        self.capped = False
        self.acted: set[Seat] = set()
        self.may_not_raise: set[Seat] = set()
        self.early: dict[Seat, tuple[str, int | None]] = {}
        self.opener: Seat | None = None  # While it is due to open.
        self.aggressor = first
        if street == 0:
            self.to_call = rules.bring_in if rules.opening == "bring-in" else self.sizes[0]
            if first.stack:
                self.opener = first
            else:
                self._opened(first)
        self.turn: Seat | None = first
        self.find_turn()

    def find_turn(self) -> None:
        """From the seat whose turn it was, which keeps it if it is still to act."""
        seats = clockwise(self.seats, self.turn) if self.turn else []
        self.turn = next((seat for seat in seats if self.is_to_act(seat)), None)

    def is_to_act(self, seat: Seat) -> bool:
        if not (seat.live and seat.stack) or (seat in self.acted and seat.bet >= self.to_call):
            return False
        return any(other.stack or other.bet > seat.bet for other in self._others(seat))

    def check(self, seat: Seat, action: str, amount: int | None) -> None:
        """Raises Illegal unless the seat could do that, were it its turn."""
        if action in ("bet", "raise"):
            self._check_wager(seat, amount or 0)
        elif seat is self.opener:
            if action != "open":
                raise Illegal(f"Seat {seat.number} must open or bet")
        elif action not in ("fold", usual := "call" if seat.bet < self.to_call else "check"):
            raise Illegal(f"Seat {seat.number} may {usual} or fold, but not {action[:20]}")

    def act(self, seat: Seat, action: str, amount: int | None) -> None:
        self.check(seat, action, amount)
        if action == "fold":
            seat.live = False
        elif action in ("bet", "raise") and amount:
            seat.put_in(amount - seat.bet)
            self.to_call, self.aggressor, self.early = amount, seat, {}
            if 2 * (amount - self.base) >= self.sizes[0]:
                self._full_wager(seat, amount)
        else:
            seat.put_in(self.to_call - seat.bet)
            if action == "open":
                self._opened(seat)
        self.opener = None
        self.acted.add(seat)
        self.may_not_raise.add(seat)
        self.find_turn()

    def _check_wager(self, seat: Seat, amount: int) -> None:
        who, most = f"Seat {seat.number}", seat.bet + seat.stack
        if self.capped:
            raise Illegal(f"{who} cannot raise: the street is capped")
        if seat in self.may_not_raise:
            raise Illegal(f"{who} cannot raise: there is no full wager since it acted")
        if not any(other.stack for other in self._others(seat)):
            raise Illegal(f"{who} cannot wager: nobody else has chips")
        sized = amount - self.base in self.sizes and amount <= most
        all_in = amount == most < self.base + self.sizes[-1]
        if amount <= self.to_call or not (sized or all_in):
            raise Illegal(f"{who} cannot make it {money(amount)}: that is no legal wager")

    def _opened(self, seat: Seat) -> None:
        if self.to_call == self.sizes[0]:
            self._full_wager(seat, self.to_call)

    def _full_wager(self, seat: Seat, amount: int) -> None:
        size, sizes = amount - self.base, self.sizes
        if isinstance(sizes, range):
            self.sizes = range(max(size, sizes.start), sizes.stop, sizes.step)
        else:
            self.sizes = [allowed for allowed in sizes if allowed >= size]
        self.base, self.may_not_raise = amount, set()
        self.wagers += 1
        heads_up = sum(other.stack > 0 for other in self._others(seat)) == 1
        if self.wagers > self.rules.max_raises and not (heads_up and self.rules.heads_up_uncapped):
            self.capped = True

    def _others(self, seat: Seat) -> list[Seat]:
        return [other for other in self.seats if other.live and other is not seat]
