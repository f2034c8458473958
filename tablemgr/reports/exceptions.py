"""Exceptions: all that departed from routine, with who did it and who approved."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tablemgr.journal.accounts import DRIFT
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, play
from tablemgr.money import money
from tablemgr.pit import differences
from tablemgr.pit.wording import correction_line
from tablemgr.reports.query import KINDS
from tablemgr.reports.reading.played import played
from tablemgr.reports.reading.rota import Rota, is_dealer
from tablemgr.reports.reading.ruling_category import category
from tablemgr.reports.reading.source import Asked, Source, narrowed
from tablemgr.reports.sheet import (
    Chart,
    Headline,
    Report,
    Row,
    Section,
    Series,
    added,
    columns,
    report_link,
    round_link,
)
from tablemgr.reports.slips import slip_link
from tablemgr.table.limits import in_words

COLUMNS = (
    *columns("time", time="Time"),
    *columns("text", table="Table", kind="Kind"),
    *columns("number", round="Round"),
    *columns("text", what="What", reason="Reason", by="By", approver="Approved by"),
    *columns("text", dealer="Dealer"),
)
SUMMARY = (*columns("text", kind="Kind"), *columns("count", count="How many", approved="Approved"))
BY_DEALER = (
    *columns("text", dealer="Dealer"),
    *columns("count", count="How many", **{kind: kind.capitalize() for kind in KINDS}),
)
_MARKED: tuple[type[Data], ...] = (
    play.Ruling,
    play.CardReplaced,
    play.Stopped,
    pit.SlipVoided,
    pit.StackCorrected,
    pit.DifferenceAnswered,
    pit.PlayersMerged,
    pit.ExchangeDoubted,
    *pit_corrections.KINDS,
    lifecycle.StaffRenamed,
    lifecycle.DeviceChanged,
    lifecycle.DeviceNoted,
    lifecycle.Started,
    lifecycle.EpochStarted,
    lifecycle.RulesSet,
    lifecycle.LimitsPlanned,
    lifecycle.StaffEvent,
    lifecycle.AlertRaised,
    lifecycle.CardsLooked,
)


class Found(NamedTuple):
    time: str
    day: str
    dealer: str  # Their id.
    row: Row


class Incident(NamedTuple):
    kind: str
    what: str
    reason: str = ""
    approver: str | None = None


def exceptions_report(asked: Asked) -> Report:
    query, found = asked.query, []
    for source in asked.sources:
        since, until = asked.period.window()
        entries = list(source.record.marked(*_MARKED, since=since, until=until))
        entries += _drifts(asked, source) if query.kind == "override" else ()
        rota = Rota(source, asked.period)
        for entry in entries:
            incident = _incident(source, entry)
            if (
                incident
                and query.kind in ("", incident.kind)
                and source.day_of(entry) in asked.period
            ):
                dealer, row = rota.dealer_of(entry), _row(source, entry, incident)
                row.cells["dealer"] = source.staff(dealer, entry)
                if not query.dealer or is_dealer(source, dealer, query.dealer, entry):
                    found.append(Found(entry.time, source.day_of(entry), dealer, row))
    rows = [one.row for one in sorted(found, key=lambda one: one.time)]
    summary = []
    for kind in KINDS:
        if own := [row for row in rows if row.cells["kind"] == kind]:
            approved = sum(bool(row.cells["approver"]) for row in own)
            terms = asked.period.terms() | {"kind": kind, "table": query.table, "game": query.game}
            links = {"kind": report_link("exceptions", terms | {"dealer": query.dealer})}
            summary.append(Row({"kind": kind, "count": len(own), "approved": approved}, links))
    notes = []
    if not query.kind and not all(source.banked for source in asked.sources):
        notes.append("To list all-ins that overrode a stack as well, ask for the kind override.")
    kinds = Counter(row.cells["kind"] for row in rows)
    figures = {"Voids": "void", "Corrections": "correction", "Mispays": "mispay"}
    return Report(
        headlines=[
            Headline("Exceptions", "count", len(rows)),
            *(
                Headline(name, "count", kinds[kind])
                for name, kind in figures.items()
                if not query.kind
            ),
        ],
        sections=[
            Section("exceptions", "Exceptions", COLUMNS, rows),
            Section("kinds", "By kind", SUMMARY, summary, added(summary, "count", "approved")),
            _by_dealer(asked, found),
        ],
        charts=_chart(asked, Counter(one.day for one in found)),
        notes=notes,
    )


def _by_dealer(asked: Asked, found: list[Found]) -> Section:
    query, rows = asked.query, []
    terms = asked.period.terms() | {"kind": query.kind, "table": query.table, "game": query.game}
    names = Counter((one.dealer, one.row.cells["dealer"]) for one in found if one.dealer)
    for (dealer, name), count in names.most_common():
        kinds = Counter(
            str(one.row.cells["kind"]) for one in found if one.row.cells["dealer"] == name
        )
        links = {"dealer": report_link("exceptions", terms | {"dealer": dealer})}
        rows.append(Row({"dealer": name, "count": count, **kinds}, links))
    note = "The dealer of the round, or else whoever had the table at the time."
    return Section("dealers", "By dealer", BY_DEALER, rows, added(rows, "count", *KINDS), note)


def _incident(source: Source, entry: Entry[Data]) -> Incident | None:
    """No card's value is taken from an entry here: some of them are secret."""
    match data := entry.data:
        case play.Ruling():
            kind = category(source, narrowed(entry, data))
            return Incident(kind, data.text, data.reason, data.approver)
        case play.CardReplaced(old=None, keyed=True):
            return Incident("keyed-card", "A card was keyed in")
        case play.Stopped():
            return Incident("stop", data.text)
        case pit.SlipVoided():
            return Incident("void", f"Slip {data.serial} is void", data.reason, data.witness)
        case pit_corrections.Countersigned():
            return Incident(_kind_of(data), correction_line(data), data.reason, data.approver)
        case pit.PlayersMerged() if data.supervisor:
            what = f"Unnamed player {data.player} is {data.into}"
            # A supervisor who does it alone has approved nobody's act.
            approver = None if data.supervisor == entry.actor else data.supervisor
            return Incident("correction", what, data.reason, approver)
        case lifecycle.StaffRenamed():
            said = "is" if data.event == "renamed" else "was given by the floor to"
            what = f"Staff id {data.staff} {said} {data.name}, not {data.old}"
            return Incident("correction", what, data.reason, data.approver)
        case pit.ExchangeDoubted():
            paper = "coupon" if data.doubt == "used-twice" else "marker"
            why = "The table was cut off" if data.cut_off else ""
            return Incident(paper, data.text.removesuffix("."), why, data.approver)
        case pit.StackCorrected():
            what = f"Seat {data.seat}'s stack is {money(data.new)}, not {money(data.old)}"
            return Incident("override", what)
        case play.Transfer():
            side = "more" if data.source == DRIFT else "less"
            what = f"Seat {data.seat} was all-in with {money(data.amount)} {side} than its stack"
            return Incident("override", "An all-in was taken back" if data.reverses else what)
        case lifecycle.RulesSet() if data.approver:
            return Incident("override", "The limits or rules were changed", approver=data.approver)
        case lifecycle.LimitsPlanned():
            what = f"The {data.shift} shift's limits were {'set' if data.limits else 'ended'}"
            return Incident("override", what, in_words(data.limits), approver=data.approver)
        case lifecycle.DeviceChanged(up=False):
            return Incident("device", f"{data.device.capitalize()} went offline", data.detail)
        case lifecycle.DeviceNoted():
            return Incident("device", f"{data.device.capitalize()}: {data.detail}")
        case lifecycle.Started():
            return Incident("device", f"The table started, on release {data.version}")
        case lifecycle.EpochStarted():
            return Incident("device", f"Epoch {data.epoch} began, after a restore", data.reason)
        case pit.DifferenceAnswered():
            return Incident("difference", _answered(source, narrowed(entry, data)), data.note)
        case lifecycle.StaffEvent(event="tried-while-disabled"):
            return Incident(
                "sign-in", f"{source.staff(data.staff, entry)} is disabled, and was refused"
            )
        case lifecycle.StaffEvent(event="sign-in-failed", staff="?"):
            return Incident("sign-in", "A sign-in failed for an id or a badge that is not known")
        case lifecycle.StaffEvent(event="sign-in-failed"):
            return Incident("sign-in", f"A sign-in failed for {source.staff(data.staff, entry)}")
        case lifecycle.StaffEvent(event="locked"):
            return Incident("sign-in", f"{source.staff(data.staff, entry)} was locked out")
        case lifecycle.AlertRaised():
            return Incident("alert", data.text)
        case lifecycle.CardsLooked():
            return Incident("cards-looked", "An auditor saw the cards that were never shown")
    return None


def _answered(source: Source, answer: Entry[pit.DifferenceAnswered]) -> str:
    """With the difference as it stood then, after any corrections."""
    count = source.record.entry(answer.data.at)
    for later in source.record.among(
        *differences.CORRECTIONS, first=answer.data.at, last=answer.seq
    ):
        count = count and differences.restated(count, later.data)
    raised = differences.after({}, source.house_at(count), count) if count else {}
    what = next((f"{one} at {one.time}" for one in raised.values()), "A count differed")
    return f"{what}, and the pit answered"


def _kind_of(correction: pit_corrections.Countersigned) -> str:
    match correction:
        case pit_corrections.ExchangeCorrected() if not correction.now.amount:
            return "void"
        case pit_corrections.ChipsCorrected(new=0):
            return "void"
    return "correction"


def _drifts(asked: Asked, source: Source) -> Iterator[Entry[Data]]:
    """An all-in that overrides a stack is not in the index, so the hands themselves are read."""
    for hand in () if source.banked else played(source, asked.period):
        for entry in source.record.entries(hand.started.seq, hand.finished.seq):
            match entry.data:
                case play.Transfer(reason="drift", round=int()):
                    yield entry


def _row(source: Source, entry: Entry[Data], incident: Incident) -> Row:
    number = getattr(entry.data, "round", None)
    links = {"round": round_link(source.table, number)} if number else {}
    if isinstance(entry.data, pit.SlipVoided):
        links["what"] = slip_link(entry.data.serial)
    by = entry.data.cashier if isinstance(entry.data, pit.SlipVoided) else entry.actor
    return Row(
        {
            "time": source.local(entry),
            "table": source.table,
            "kind": incident.kind,
            "round": number,
            "what": incident.what,
            "reason": incident.reason,
            "by": source.staff(by, entry),
            "approver": source.staff(incident.approver, entry),
        },
        links,
        incident.kind == "alert",
    )


def _chart(asked: Asked, counts: Counter[str]) -> list[Chart]:
    if len(counts) < 2:
        return []
    first, last = min(counts), max(counts)
    days = [day for day in asked.period.days() if first <= day <= last][-366:]
    return [
        Chart("Exceptions by day", "count", days, [Series("Exceptions", [counts[d] for d in days])])
    ]
