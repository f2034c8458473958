"""Who is who, across tables, and what each is called. Every report asks here."""

from collections import defaultdict
from collections.abc import Sequence

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections
from tablemgr.pit.people import Identities, Join, is_unnamed
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source

_JOINS: tuple[type[Data], ...] = (pit.PlayersMerged, pit_corrections.PlayersParted)


def standing_joins(entries: Sequence[Entry[Data]]) -> dict[Join, Entry[Data]]:
    """Those that are not undone, each with the entry that made it."""
    joins: dict[Join, Entry[Data]] = {}
    for entry in entries:
        match data := entry.data:
            case pit.PlayersMerged():
                joins.setdefault(Join(data.player, data.into), entry)
            case pit_corrections.PlayersParted():
                joins.pop(Join(data.player, data.into), None)
    return joins


class Players:
    """A name is the one on the players' list at the time, or else the last that was typed."""

    def __init__(self, sources: Sequence[Source], period: Period) -> None:
        self._lists = [one.record.card_list for one in sources if one.record.card_list]
        joins: dict[Join, Entry[Data]] = {}
        namings: list[Entry[Data]] = []
        for source in sources:
            since, until = period.window()
            first = source.first_seq(period, pit.SeatChanged, pit.Exchanged)
            joined = list(source.record.among(*_JOINS, first=first))
            joins |= standing_joins(joined)
            namings += source.record.marked(pit.SeatChanged, since=since, until=until)
            namings += joined
            namings += (one for one in source.corrections.of_players if one.seq >= first)
        self._identities = Identities(sorted(joins, key=lambda join: joins[join].time))
        self._typed: dict[str, str] = defaultdict(str)
        for entry in sorted(namings, key=lambda one: (one.time, one.seq)):
            match data := entry.data:
                case pit.SeatChanged(player=str(player)) | pit.PlayersMerged(into=player):
                    self._typed[player] = data.name or self._typed[player]
                case pit_corrections.PlayerCorrected():
                    self._typed[data.new] = data.name or self._typed[data.new]

    def id(self, player: str) -> str:
        return self._identities.of(player)

    def name(self, player: str, at: Entry[Data], typed: str = "") -> str:
        known = self.id(player)
        typed = typed or self._typed[known]
        if is_unnamed(known):
            return typed or "Unnamed"
        # Each table has a copy of the one list, so the first that knows the card will do.
        names = (card_list(known, at.time) for card_list in self._lists)
        return next(filter(None, names), typed)

    def matches(self, player: str, wanted: str, at: Entry[Data]) -> bool:
        """By the whole id, or by a part of the name."""
        known, wanted = self.id(player), wanted.casefold()
        if known == self.id(wanted.upper()) or wanted in (player.casefold(), known.casefold()):
            return True
        named = self._typed[known] if is_unnamed(known) else self.name(player, at)
        return wanted in named.casefold()
