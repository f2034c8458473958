"""The packet's markers. On a floor they include the cage's steps, what is owed, and clashes."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, pit
from tablemgr.pit.cash import TENDER_NAMES
from tablemgr.pit.register import (
    CAGE,
    ISSUED,
    PASSED,
    REPAID_AT_CAGE,
    Line,
    Marker,
    markers,
    tidy_number,
)
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.intervals import within
from tablemgr.reports.cash import first_entered
from tablemgr.reports.packet.leads import Lead
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import Cells, Row, Section, added, columns

STEPS = (
    *columns("time", time="Time"),
    *columns("text", table="Table", marker="Marker", what="What", player="Player", name="Name"),
    *columns("money", amount="Amount"),
    *columns("text", dealer="Dealer", approver="Approved by", cashier="Cashier"),
    *columns("text", first="First entered as"),
)
OWED = (
    *columns("text", marker="Marker", player="Player", name="Name", table="Table"),
    *columns("day", day="Issued on"),
    *columns("text", held="Held by"),
    *columns("money", issued="Issued", repaid="Repaid", owed="Owed"),
)
_AT_CAGE = {PASSED: "Passed to the cage", REPAID_AT_CAGE: "Repaid at the cage"}


def marker_sections(asked: Asked, every: Sequence[Books], people: Players) -> list[Section]:
    steps = list(_at_tables(every, people))
    if asked.register is None:
        note = "A marker may be repaid elsewhere, so only a floor's packet says what is owed."
        return [_in_order(steps, note)]
    last_day = asked.period.last.isoformat()
    lines = asked.register.marker_lines(asked.period.first.isoformat())
    sources = {source.table: source for source in asked.sources}
    issuers = {line.number: line.table_id for line in lines if line.tender == ISSUED}
    owed: list[Row] = []
    for marker in markers(line for line in lines if line.day <= last_day).values():
        # The cage's steps go with the table that issued the marker, even if that is now void.
        if issuer := sources.get(issuers.get(marker.number, asked.sources[0].table)):
            steps += _at_cage(asked, marker, issuer, people)
        owed += _owed(marker, sources, last_day, people)
    total = added(owed, "issued", "repaid", "owed")
    note = f"Issued at these tables on any day, and not repaid by the end of {last_day}."
    return [
        _in_order(steps, "Steps at the cage are in no table's drop."),
        Section("owed", "Markers outstanding", OWED, owed, total, note),
    ]


def clashes(asked: Asked) -> Iterator[Lead]:
    """Those that still hold, if one of these tables had a part in them on these days."""
    own = {source.table for source in asked.sources}
    for clash in asked.register.clashes() if asked.register else ():
        if any(line.table_id in own and line.day in asked.period for line in clash.lines):
            tables = sorted({line.table_id for line in clash.lines if line.amount} - {CAGE})
            yield Lead(
                "register",
                ", ".join(tables),
                clash.text.removesuffix("."),
                "/markers",
                status="Answered: see the floor's log" if clash.answered else "Not answered",
            )


def _in_order(steps: list[Row], note: str) -> Section:
    rows = sorted(steps, key=lambda row: str(row.cells["time"]))
    return Section("markers", "Markers", STEPS, rows, note=note)


def _at_tables(every: Sequence[Books], people: Players) -> Iterator[Row]:
    for books in every:
        source = books.source
        for _, entry in within(source, books.intervals, pit.Exchanged):
            now = source.corrections.exchange(entry)
            if now.tender.startswith("marker") or entry.data.tender.startswith("marker"):
                cells: Cells = {
                    "time": source.local(entry),
                    "table": source.table,
                    "marker": tidy_number(now.reference),
                    "what": TENDER_NAMES[now.tender] if now.amount else "Void",
                    "player": people.id(now.player),
                    "name": people.name(now.player, entry),
                    "amount": now.amount,
                    "dealer": source.staff(entry.actor, entry),
                    "approver": source.staff(now.approver, entry),
                    "first": first_entered(entry, now),
                }
                yield Row(cells)


def _at_cage(asked: Asked, marker: Marker, source: Source, people: Players) -> Iterator[Row]:
    for line in marker.lines:
        if line.table_id == CAGE and line.day in asked.period:
            at = _as_entry(source, line)
            cells: Cells = {"time": source.local(at), "table": "Cage", "marker": marker.number}
            cells |= {"what": _AT_CAGE[line.tender], "amount": line.amount}
            cells |= {"player": line.person, "name": people.name(line.person, at)}
            yield Row(cells | {"cashier": source.staff(line.signer, at)})


def _owed(marker: Marker, sources: dict[str, Source], day: str, people: Players) -> Iterator[Row]:
    for _, issue, owed in marker.debts():
        source = sources.get(issue.table_id)
        if source and issue.currency == source.house_on(day).currency:
            name = people.name(issue.person, _as_entry(source, issue))
            cells: Cells = {"marker": marker.number, "player": issue.person, "name": name}
            cells |= {"table": issue.table_id, "day": issue.day}
            cells |= {"held": "Cage" if marker.passed else "Pit", "issued": issue.amount}
            cells |= {"repaid": issue.amount - owed, "owed": owed}
            yield Row(cells, raised=bool(marker.faults()))


def _as_entry(source: Source, line: Line) -> Entry[Data]:
    """Names and local times are looked up by an entry, and a line of the register has no seq."""
    return replace(source.newest(), time=line.time)
