"""The audit's part of the packet: each journal's verdict and heads, and its findings."""

from collections.abc import Iterator
from typing import NamedTuple

from tablemgr.audit.daily import DayAudit, audit_days
from tablemgr.audit.findings import ALTERED, Finding
from tablemgr.journal.entries import pit
from tablemgr.journal.record import Record
from tablemgr.money import money
from tablemgr.reports.packet.leads import Lead
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import Cells, Row, Section, columns, round_link, short_head

COLUMNS = (
    *columns("text", table="Table", verdict="Verdict"),
    *columns("count", rounds="Rounds", entries="Entries read"),
    *columns("text", start="From the verified head", head="To the head", key="Key", notes="Notes"),
)
NOTE = (
    "Every payout of these days was worked out again. What lies before a verified head was not "
    "read again: tablemgr audit does that."
)
MOST_LISTED = 20  # Findings of one journal.


class Audited(NamedTuple):
    section: Section
    leads: list[Lead]


def audited(asked: Asked) -> Audited:
    rows: list[Row] = []
    leads: list[Lead] = []
    for source in asked.sources:
        for record in source.record.originals():
            if _has_part_in(record, asked.period):
                done = audit_days(record, asked.period.first, asked.period.last)
                rows.append(_row(source, record, done))
                leads += _leads(source, record, done, blind=asked.blind)
    return Audited(Section("audit", "Audit", COLUMNS, rows, note=NOTE), leads)


def _has_part_in(record: Record, period: Period) -> bool:
    """A branch that a restore left behind is audited with the days that it alone has play of."""
    if not record.own_from:
        return True
    since, until = period.window()
    counts = record.marked(pit.Counted, since=since, until=until)
    own = [count.seq for count in counts if count.data.day in period]
    shared = record.own_from - 1
    return bool(own) and not any(record.among(pit.Counted, first=own[-1] + 1, last=shared))


def _row(source: Source, record: Record, done: DayAudit) -> Row:
    verdict = done.verdict
    count = len(verdict.findings) + verdict.unlisted
    said = {0: "No findings", 1: "1 finding"}.get(count, f"{count:,} findings")
    cells: Cells = {
        "table": record.name if record.own_from else source.table,
        "verdict": "Altered" if verdict.altered else said,
        "rounds": verdict.rounds,
        "entries": done.entries,
        "start": short_head(done.started_from) or "The first entry",
        "head": None if verdict.altered else short_head(verdict.head or ""),
        "key": ", then ".join(verdict.fingerprints),
        "notes": ". ".join(verdict.notes),
    }
    return Row(cells, raised=not verdict.ok)


def _leads(source: Source, record: Record, done: DayAudit, *, blind: bool) -> Iterator[Lead]:
    verdict, table = done.verdict, source.table
    findings = sorted(verdict.findings, key=lambda one: one.check not in ALTERED)
    yield from (_lead(source, one, blind=blind) for one in findings[:MOST_LISTED])
    if more := len(findings[MOST_LISTED:]) + verdict.unlisted:
        yield Lead("audit", table, f"Further findings: {more:,}. Run tablemgr audit")
    if earlier := done.earlier_findings:
        yield Lead("audit", table, f"Findings before these days: {earlier:,}. Run tablemgr audit")
    if len(verdict.fingerprints) > 1 and not record.keys_are_vouched_for:
        what = f"A new key signs, {verdict.fingerprints[-1]}: check that it is the house's"
        yield Lead("audit", table, what)


def _lead(source: Source, finding: Finding, *, blind: bool) -> Lead:
    what = f"Entry {finding.seq}: {finding.why}" if finding.seq else finding.why
    # A finding about a count could give away the cash of a box that is still to be counted.
    if not (blind and finding.check == "count"):
        for name, amount in (("owed", finding.owed), ("recorded", finding.recorded)):
            what += "" if amount is None else f", {name} {money(amount)}"
    return Lead(
        "altered" if finding.check in ALTERED else "audit",
        source.table,
        what,
        round_link(source.table, finding.round) if finding.round else "",
        who=finding.dealer or "",
        rounds=str(finding.round or ""),
    )
