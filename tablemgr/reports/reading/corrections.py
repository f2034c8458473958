"""Exchanges and players as they stand after their corrections, which are few enough to read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tablemgr.journal.entries import Entry, pit, pit_corrections
from tablemgr.journal.record import Record


class ExchangeChange(NamedTuple):
    seq: int  # Of the correction.
    exchange: int  # Of what it corrects.
    was: pit.Exchanged
    now: pit.Exchanged


class Corrections:
    def __init__(self, record: Record) -> None:
        self.of_exchanges: dict[int, list[Entry[pit_corrections.ExchangeCorrected]]]
        self.of_exchanges = defaultdict(list)
        for one in record.marked(pit_corrections.ExchangeCorrected):
            self.of_exchanges[one.data.entry].append(one)
        self.of_players = list(record.marked(pit_corrections.PlayerCorrected))
        self._of_seats: dict[int, list[pit_corrections.PlayerCorrected]] = defaultdict(list)
        for visit in self.of_players:
            self._of_seats[visit.data.seat].append(visit.data)

    def player(self, player: str, seat: int, first: int, last: int) -> str:
        """Who it really was that is recorded at a seat between two seqs."""
        for one in self._of_seats.get(seat, ()):
            if one.old == player and one.first <= last and first <= one.last:
                player = one.new
        return player

    def exchange(self, entry: Entry[pit.Exchanged]) -> pit.Exchanged:
        """A void one has an amount of 0."""
        now, seated = entry.data, entry.seq
        if corrections := self.of_exchanges.get(entry.seq):
            now, seated = corrections[-1].data.now, corrections[-1].data.seated
        player = self.player(now.player, now.seat, seated, seated)
        return now if player == now.player else replace(now, player=player)

    def exchange_changes(self) -> Iterator[ExchangeChange]:
        """After a restore the same correction may be made again, and then it changes nothing."""
        for exchange, corrections in self.of_exchanges.items():
            was = corrections[0].data.was
            for one in corrections:
                yield ExchangeChange(one.seq, exchange, was, one.data.now)
                was = one.data.now
