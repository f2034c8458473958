"""Fills and credits: each slip's history, the list of them, and the one that is printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from tablemgr.journal.accounts import TRANSIT, TRAY
from tablemgr.journal.entries import Data, Entry, pit, pit_corrections
from tablemgr.journal.record import LAST
from tablemgr.money import money
from tablemgr.pit.slips import STEPS, Slip
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Asked, Source, narrowed
from tablemgr.reports.sheet import Headline, Report, Row, Section, added, columns, shown
from tablemgr.reports.whole_chips import whole_on
from tablemgr.table.wording import chips_line

COLUMNS = (
    *columns("text", serial="Serial", slip="Kind"),
    *columns("time", time="Requested"),
    *columns("text", shift="Shift", chips="Chips"),
    *columns("money", fill="Fill", credit="Credit", void="Voided"),
    *columns("text", status="Status", cashier="Cashier", runner="Runner"),
    *columns("text", dealer="Dealer", supervisor="Supervisor", remarks="Remarks"),
)


@dataclass
class SlipHistory:
    request: Entry[pit.SlipRequested]
    signatures: dict[pit.Capacity, Entry[pit.SlipSigned]] = field(default_factory=dict)
    void: Entry[pit.SlipVoided] | None = None
    corrections: list[Entry[pit_corrections.SlipCorrected]] = field(default_factory=list)

    @property
    def now(self) -> pit.SlipRequested | pit_corrections.SlipCorrected:
        """Whichever has its chips and total as they stand."""
        return self.corrections[-1].data if self.corrections else self.request.data

    def tray_moves(self) -> Iterator[tuple[int, int]]:
        """The seq at which the chips passed the tray's edge, and the amount: back, if below 0."""
        slip, total = Slip(self.request.data, {}), self.request.data.total
        for capacity, signature in self.signatures.items():
            before, slip = slip, Slip(slip.request, slip.signed | {capacity: signature.data.staff})
            if (before.account == TRAY) != (slip.account == TRAY):
                yield signature.seq, total
        if self.void and slip.origin == TRAY != slip.account:
            yield self.void.seq, -total

    @property
    def status(self) -> str:
        signed = {capacity: one.data.staff for capacity, one in self.signatures.items()}
        slip = Slip(self.request.data, signed)
        if self.void or not slip.due:
            return "void" if self.void else "complete"
        return "in transit" if slip.account == TRANSIT else "requested"


def slip_histories(source: Source, first: int = 0, last: int = LAST) -> list[SlipHistory]:
    """Every slip with an entry between two seqs, with its history up to the second."""
    found: dict[str, SlipHistory] = {}
    kinds: tuple[type[Data], ...] = (
        pit.SlipRequested,
        pit.SlipSigned,
        pit.SlipVoided,
        pit_corrections.SlipCorrected,
    )
    entries = list(source.record.among(*kinds, first=first, last=last))
    for entry in (*_beginnings(source, entries, kinds), *entries):
        match data := entry.data:
            case pit.SlipRequested():
                found[data.serial] = SlipHistory(narrowed(entry, data))
            case pit.SlipSigned() if data.serial in found:
                found[data.serial].signatures[data.capacity] = narrowed(entry, data)
            case pit.SlipVoided() if data.serial in found:
                found[data.serial].void = narrowed(entry, data)
            case pit_corrections.SlipCorrected() if data.serial in found:
                found[data.serial].corrections.append(narrowed(entry, data))
    return list(found.values())


def _beginnings(
    source: Source, entries: Sequence[Entry[Any]], kinds: Sequence[type[Data]]
) -> list[Entry[Any]]:
    """The earlier entries of the slips that were requested before these entries."""
    wanted = {one.data.serial for one in entries}
    wanted -= {one.data.serial for one in entries if isinstance(one.data, pit.SlipRequested)}
    found: list[Entry[Any]] = []
    earlier: Iterator[Entry[Any]] = source.record.backwards(
        *kinds, last=entries[0].seq - 1 if entries else 0
    )
    while wanted and (entry := next(earlier, None)):
        if entry.data.serial in wanted:
            found.append(entry)
            if isinstance(entry.data, pit.SlipRequested):
                wanted.remove(entry.data.serial)
    return found[::-1]


def slips_report(asked: Asked) -> Report:
    rows = [
        _row(source, history)
        for source in asked.sources
        for history in slip_histories(source, source.first_seq(asked.period, pit.SlipRequested))
        if history.request.data.day in asked.period
        and asked.query.shift in ("", history.request.data.shift)
    ]
    total = added(rows, "fill", "credit", "void")
    unfinished = sum(row.raised for row in rows)
    note = (
        "Slips are listed under the shift that requested them. The master game report counts "
        "each in the shift in which its chips reached or left the tray."
    )
    return Report(
        headlines=[
            Headline("Fills", "money", int(total["fill"] or 0)),
            Headline("Credits", "money", int(total["credit"] or 0)),
            Headline("Void slips", "count", sum(row.cells["status"] == "void" for row in rows)),
            Headline("Unfinished slips", "count", unfinished, unfinished > 0),
        ],
        sections=[Section("slips", "Slips", COLUMNS, rows, total, note)],
    )


def _row(source: Source, history: SlipHistory) -> Row:
    request = history.request.data
    row = Row(
        {"serial": request.serial, "slip": request.slip, "time": source.local(history.request)},
        {"serial": slip_link(request.serial)},
        history.status not in ("void", "complete"),
    )
    row.cells |= {
        "shift": request.shift,
        "chips": chips_line(history.now.chips).replace(" × ", "×"),
    }
    row.cells |= {
        "void" if history.void else request.slip: history.now.total,
        "status": history.status,
    }
    for capacity, signature in history.signatures.items():
        row.cells[capacity] = _signer(source, signature)
    if history.corrections:
        row.cells["remarks"] = f"Corrected: first {money(request.total)}"
    return row


def _signer(source: Source, signature: Entry[pit.SlipSigned]) -> str:
    """A journal that has no event about a signer has their name only here."""
    staff, name = signature.data.staff, signature.data.name
    known = source.staff(staff, signature)
    return f"{name} ({staff})" if known == staff else known


def slip_link(serial: str) -> str:
    return f"/slips/{quote(serial)}"


class SlipSignature(Struct):
    capacity: str
    who: str  # Empty until it is signed.
    time: str


class SlipPaper(Struct, kw_only=True):
    serial: str
    slip: pit.SlipKind
    status: str
    training: bool
    table: str
    game: str
    currency: str
    day: str
    shift: str
    time: str
    requested_by: str
    chips: dict[int, int]
    total: int
    signatures: list[SlipSignature]
    void_reason: str
    void_signatures: list[SlipSignature]
    whole_chips: bool = False
    corrections: list[str] = []


def slip_paper(sources: Sequence[Source], serial: str) -> SlipPaper:
    for source in sources:
        if source.table == serial.rsplit("-", 2)[0]:
            for history in slip_histories(source):
                if history.request.data.serial == serial:
                    return _paper(source, history)
    raise Refusal(f"There is no slip {serial[:60]}", "not-found")


def _paper(source: Source, history: SlipHistory) -> SlipPaper:
    request, void = history.request.data, history.void
    signatures = [
        SlipSignature(capacity, _signer(source, one), source.local(one))
        if (one := history.signatures.get(capacity))
        else SlipSignature(capacity, "", "")
        for step in STEPS[request.slip]
        for capacity in step
    ]
    voiders = {"cashier": void.data.cashier, "second signer": void.data.witness} if void else {}
    return SlipPaper(
        whole_chips=whole_on(source, request.day),
        serial=request.serial,
        slip=request.slip,
        status=history.status,
        training=source.training,
        table=source.table,
        game=source.title,
        currency=source.house_at(history.request).currency,
        day=request.day,
        shift=request.shift,
        time=source.local(history.request),
        requested_by=source.staff(request.supervisor, history.request),
        chips=history.now.chips,
        total=history.now.total,
        corrections=[
            f"Corrected from {money(one.data.old)} at {shown('time', source.local(one))}, by "
            f"{source.staff(one.actor, one)} and {source.staff(one.data.approver, one)}: "
            f"{one.data.reason}"
            for one in history.corrections
        ],
        signatures=signatures,
        void_reason=void.data.reason if void else "",
        void_signatures=[
            SlipSignature(
                capacity,
                source.staff(staff, void or history.request),
                source.local(void or history.request),
            )
            for capacity, staff in voiders.items()
        ],
    )
