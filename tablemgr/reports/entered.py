"""Every buy-in, marker, coupon and tip as it now stands, beside what was first entered."""

from collections.abc import Iterator

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections
from tablemgr.money import money
from tablemgr.pit.cash import CASH, TENDER_NAMES
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.intervals import intervals, within
from tablemgr.reports.cash import first_entered
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Asked, Source, narrowed
from tablemgr.reports.sheet import Cells, Headline, Report, Row, Section, added, columns

COLUMNS = (
    *columns("time", time="Time"),
    *columns("text", table="Table", shift="Shift"),
    *columns("number", seat="Seat"),
    *columns("text", what="What", player="Player", name="Name"),
    *columns("money", amount="Amount", tip="Tip"),
    *columns("text", dealer="Dealer", first="First entered as"),
    *columns("number", entry="Entry"),
)
_KINDS: tuple[type[Data], ...] = (pit.Exchanged, pit.Tipped)


def entered_report(asked: Asked) -> Report:
    people, blind = Players(asked.sources, asked.period), Blind(asked)
    rows = [row for source in asked.sources for row in _rows(asked, source, people, blind)]
    rows.sort(key=lambda row: str(row.cells["time"]))
    total = added(rows, "tip")
    note = "Tips that were given during a hand of poker are in its replay."
    return Report(
        headlines=[
            Headline("Entries", "count", len(rows)),
            Headline("Corrected", "count", sum(bool(row.cells["first"]) for row in rows)),
            Headline("Tips", "money", int(total["tip"] or 0)),
        ],
        sections=[Section("entered", "Buy-ins and tips", COLUMNS, rows, total, note)],
        notes=blind.notes(),
    )


def _rows(asked: Asked, source: Source, people: Players, blind: Blind) -> Iterator[Row]:
    corrections = source.record.marked(pit_corrections.ChipsCorrected)
    tips, wanted = {one.data.entry: one.data.new for one in corrections}, asked.query.player
    for span, entry in within(source, intervals(source, asked.period), *_KINDS):
        match data := entry.data:
            case pit.Exchanged():
                hidden = source.banked and blind.hides_span(source, span)
                cells = _exchange(source, narrowed(entry, data), people, hidden=hidden)
            case pit.Tipped():
                cells = _tip(data, tips.get(entry.seq, data.amount))
        player = str(cells.get("player", ""))
        if asked.query.shift in ("", span.shift) and (
            not wanted or (player and people.matches(player, wanted, entry))
        ):
            cells |= {"time": source.local(entry), "table": source.table, "shift": span.shift}
            yield Row(cells | {"dealer": source.staff(entry.actor, entry), "entry": entry.seq})


def _exchange(
    source: Source, entry: Entry[pit.Exchanged], people: Players, *, hidden: bool
) -> Cells:
    now = source.corrections.exchange(entry)
    what = f"{TENDER_NAMES[now.tender]} {now.reference}".strip()
    cells: Cells = {"seat": now.seat, "what": what if now.amount else f"{what}, void"}
    cells |= {"player": people.id(now.player), "name": people.name(now.player, entry)}
    if hidden and now.tender in CASH:
        return cells | {"first": None}
    return cells | {"amount": now.amount, "first": first_entered(entry, now)}


def _tip(tip: pit.Tipped, amount: int) -> Cells:
    first = None if amount == tip.amount else f"Tip of {money(tip.amount)}"
    return {
        "seat": tip.seat,
        "what": "Tip" if amount else "Tip, void",
        "tip": amount,
        "first": first,
    }
