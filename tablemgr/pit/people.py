"""Who has played at a table: each visit, and which unnamed players turned out to be whom."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections, play
from tablemgr.journal.record import LAST

MOST_KEPT = 1_000  # Visits, and joins. The journal has the rest.


def is_unnamed(player: str) -> bool:
    return player.startswith("~")


def player_label(player: str, name: str) -> str:
    """As in "Ann Lee (P7)", or "Unnamed, red cap (~T1-57)"."""
    if is_unnamed(player):
        return f"Unnamed, {name} ({player})" if name else f"Unnamed ({player})"
    return f"{name} ({player})" if name else f"Player {player}"


class Join(NamedTuple):
    """An unnamed player is `into`."""

    player: str
    into: str


class Identities:
    """One id for each person: their card if they have one. Joins are taken in the order made.

    Two tables that are cut off can contradict each other, so a join that would make two cards
    one person is passed over.
    """

    def __init__(self, joins: Iterable[Join]) -> None:
        self._towards: dict[str, str] = {}
        for join in joins:
            player, into = self.of(join.player), self.of(join.into)
            if player != into and is_unnamed(player):
                self._towards[player] = into
            elif player != into and is_unnamed(into):
                self._towards[into] = player

    def of(self, player: str) -> str:
        while player in self._towards:
            player = self._towards[player]
        return player


class Stint(NamedTuple):
    """A time in one seat, by seq."""

    seat: int
    first: int
    last: int = LAST

    def covers(self, seat: int, seq: int) -> bool:
        return seat == self.seat and self.first <= seq <= self.last


class Visit(Struct, frozen=True):
    """From sitting down to leaving, through any moves."""

    player: str
    name: str
    time: str
    stints: tuple[Stint, ...]
    unnamed_as: str = ""  # Their id while they had no card.
    description: str = ""
    stack_corrected: int = 0  # The seq at which the stack was last made to match the felt.

    @property
    def seat(self) -> int | None:
        """None once they have left."""
        return self.stints[-1].seat if self.stints[-1].last == LAST else None

    def covers(self, seat: int, seq: int) -> bool:
        return any(stint.covers(seat, seq) for stint in self.stints)

    def known_as(self, player: str, name: str) -> "Visit":
        visit = replace(self, player=player, name=name)
        return replace(visit, unnamed_as=player, description=name) if is_unnamed(player) else visit

    def ended(self, seq: int) -> "Visit":
        return replace(self, stints=(*self.stints[:-1], self.stints[-1]._replace(last=seq)))


class People(Struct, frozen=True):
    visits: dict[int, Visit] = field(default_factory=dict)  # By the seq that began each.
    seated: dict[int, int] = field(default_factory=dict)  # Seat: visit.
    joins: tuple[Join, ...] = ()

    @property
    def is_full(self) -> bool:
        """From now on the oldest are forgotten."""
        return MOST_KEPT in (len(self.visits), len(self.joins))

    def visit_at(self, seat: int, seq: int) -> int | None:
        for number, visit in reversed(self.visits.items()):
            if visit.covers(seat, seq):
                return number
        return None

    def name(self, player: str) -> str:
        """The last name or description that was given for them here."""
        for visit in reversed(self.visits.values()):
            if visit.player == player and visit.name:
                return visit.name
            if visit.unnamed_as == player:
                return visit.description
        return ""

    def label(self, player: str) -> str:
        return player_label(player, self.name(player))

    def knows(self, player: str) -> bool:
        return any(player in (visit.player, visit.unnamed_as) for visit in self.visits.values())

    def after(self, entry: Entry[Data]) -> "People":
        match data := entry.data:
            case pit.SeatChanged():
                return self._seat_changed(entry, data)
            case pit.PlayersMerged():
                return self._merged(data)
            case pit_corrections.PlayersParted():
                undone = Join(data.player, data.into)
                return replace(self, joins=tuple(join for join in self.joins if join != undone))
            case pit_corrections.PlayerCorrected():
                if (number := self.visit_at(data.seat, data.first)) is not None:
                    return self._with(number, self.visits[number].known_as(data.new, data.name))
            case play.Transfer(reason="drift") if data.seat in self.seated:
                number = self.seated[data.seat]
                return self._with(number, replace(self.visits[number], stack_corrected=entry.seq))
        return self

    def _with(self, number: int, visit: Visit) -> "People":
        visits = self.visits | {number: visit}
        if len(visits) > MOST_KEPT:
            del visits[next(key for key, one in visits.items() if one.seat is None)]
        seated = {seat: other for seat, other in self.seated.items() if other != number}
        if visit.seat:
            seated[visit.seat] = number
        return replace(self, visits=visits, seated=seated)

    def _seat_changed(self, entry: Entry[Data], data: pit.SeatChanged) -> "People":
        if (number := self.seated.get(data.seat)) is not None:
            visit = self.visits[number]
            changed = visit.known_as(data.player, data.name) if data.player else None
            return self._with(number, changed or visit.ended(entry.seq))
        if data.player is None:
            return self
        stint = Stint(data.seat, entry.seq)
        if (number := self.seated.get(data.moved_from)) is not None:
            visit = self.visits[number].ended(entry.seq)
            return self._with(number, replace(visit, stints=(*visit.stints, stint)))
        visit = Visit(data.player, data.name, entry.time, (stint,))
        return self._with(entry.seq, visit.known_as(data.player, data.name))

    def _merged(self, data: pit.PlayersMerged) -> "People":
        people = replace(self, joins=(*self.joins, Join(data.player, data.into))[-MOST_KEPT:])
        for number, visit in () if is_unnamed(data.into) else self.visits.items():
            if visit.player == data.player:
                people = people._with(number, visit.known_as(data.into, data.name))
        return people
