"""What is owed on markers, with its age; and the cash reports that are due or filed."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from msgspec.structs import replace
from sqlalchemy import Connection, select

from tablemgr.floor import schema
from tablemgr.floor.pit import running_totals
from tablemgr.floor.pit.table_status import floor_time_zone, table_statuses
from tablemgr.floor.register import cash_cases, lines
from tablemgr.floor.register.wording import age_days, case_status, incomplete_notes, recorded_by
from tablemgr.journal.entries.lifecycle import House
from tablemgr.money import all_whole
from tablemgr.pit.register import markers
from tablemgr.reports.sheet import Cells, Headline, Report, Row, Section, added, columns

AGES = {7: "Up to 7 days", 30: "8 to 30 days", 90: "31 to 90 days"}
OLDEST = "Over 90 days"
FILED_LISTED = timedelta(days=90)
MARKERS = (
    *columns("text", number="Marker", player="Player", name="Name", table="Table"),
    *columns("day", day="Issued on"),
    *columns("count", age="Age in days"),
    *columns("text", held="Held by", currency="Currency"),
    *columns("money", issued="Issued", repaid="Repaid", owed="Owed"),
)
BY_AGE = (
    *columns("text", age="Age", currency="Currency"),
    *columns("count", count="Markers"),
    *columns("money", owed="Owed"),
)
CASES = (
    *columns("day", day="Day"),
    *columns("text", player="Player", name="Name", tables="Tables", currency="Currency"),
    *columns("money", cash_in="Cash in", cash_out="Cash out"),
    *columns("day", due_by="Due by"),
    *columns("text", status="Status", identified="Identification", filed="Report"),
)


def markers_report(db: Connection) -> Report:
    debts = [debt for one in markers(lines.outstanding(db)).values() for debt in one.debts()]
    names = lines.names(db, {debt.issue.person for debt in debts})
    rows, ages = [], defaultdict(list)
    for marker, issue, owed in sorted(debts, key=lambda debt: debt.issue.time):
        age = age_days(issue)
        cells: Cells = {"number": marker.number, "player": issue.person, "day": issue.day}
        cells |= {"name": names[issue.person], "table": issue.table_id, "age": age}
        cells |= {"held": "Cage" if marker.passed else "Pit", "currency": issue.currency}
        cells |= {"issued": issue.amount, "repaid": issue.amount - owed, "owed": owed}
        links = {"number": f"/marker?{urlencode({'number': marker.number})}"}
        rows.append(Row(cells, links, raised=bool(marker.faults())))
        band = next((label for most, label in AGES.items() if age <= most), OLDEST)
        ages[band, issue.currency].append(owed)
    by_age = [
        Row({"age": band, "currency": currency, "count": len(owed), "owed": sum(owed)})
        for (band, currency), owed in ages.items()
    ]
    totals = {currency: 0 for _, currency in sorted(ages)}
    for debt in debts:
        totals[debt.issue.currency] += debt.owed
    total = added(rows, "issued", "repaid", "owed") if len(totals) == 1 else None
    return Report(
        title="Outstanding markers",
        headlines=[
            Headline("Markers", "count", len(rows)),
            *(Headline(f"Owed, {unit}", "money", owed) for unit, owed in totals.items()),
        ],
        sections=[
            Section("markers", "Markers", MARKERS, rows, total),
            Section("ages", "By age", BY_AGE, by_age),
        ],
    )


def cash_reports_report(db: Connection) -> Report:
    column, first = schema.cash_cases.c, str(datetime.now(UTC).date() - FILED_LISTED)
    wanted = column.state.in_(cash_cases.OPEN) | (column.day >= first)
    heard = table_statuses(db)
    time_zone = floor_time_zone(heard)
    cases, rows = cash_cases.cases(db, heard, wanted), []
    for case in cases:
        cells: Cells = {"day": case.key.day, "player": case.key.person, "name": case.name}
        cells |= {"tables": case.tables, "currency": case.key.currency}
        cells |= {"cash_in": case.cash_in, "cash_out": case.cash_out}
        cells |= {"due_by": case.due_by.isoformat(), "status": case_status(case)}
        for step in filter(None, (case.identified, case.filed)):
            cells[step.what] = f"{step.detail}, by {recorded_by(step, time_zone)}"
        rows.append(Row(cells, raised=case.state != "filed"))
    due, overdue = sum(row.raised for row in rows), sum(case.is_overdue for case in cases)
    note = f"Filed ones are listed for {FILED_LISTED.days} days. Cash at the cage is not here."
    return Report(
        title="Cash reports",
        headlines=[
            Headline("Due", "count", due, due > 0),
            Headline("Overdue", "count", overdue, overdue > 0),
        ],
        sections=[Section("reports", "Reports", CASES, rows, None, note)],
    )


REPORTS: dict[str, Callable[[Connection], Report]] = {
    "markers": markers_report,
    "cash-reports": cash_reports_report,
}


def run(db: Connection, name: str) -> Report:
    """As it stands now."""
    heard = [one for one in table_statuses(db) if not one.apart]
    houses = [one.status.house for one in heard if one.status] or [House()]
    notes, today = incomplete_notes(db), running_totals.today(houses[0])
    return replace(
        REPORTS[name](db),
        name=name,
        first_day=today,
        last_day=today,
        tables=[one.id for one in heard],
        training=bool(db.scalar(select(schema.floor.c.training))),
        currency=", ".join(sorted({house.currency for house in houses})),
        time_zone=houses[0].time_zone,
        notes=notes,
        whole_chips=all(all_whole(house.chips) for house in houses),
    )
