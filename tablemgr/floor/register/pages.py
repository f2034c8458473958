"""The register's reports as pages, files and JSON, and the printable marker."""

from datetime import datetime

from flask import Response, request
from sqlalchemy import select

from tablemgr.floor import schema
from tablemgr.floor.current import current_database
from tablemgr.floor.logbook import time_text
from tablemgr.floor.pit.table_status import table_statuses
from tablemgr.floor.register import lines, reports
from tablemgr.floor.register.commands import READERS
from tablemgr.floor.register.wording import STEPS
from tablemgr.money import all_whole
from tablemgr.pit.register import tidy_number
from tablemgr.refusal import Refusal
from tablemgr.reports.output.exports import as_csv, as_xlsx
from tablemgr.reports.sheet import Report
from tablemgr.web.reports.archive import archive, page
from tablemgr.web.reports.sheets import MEDIA, download
from tablemgr.web.shared.routes import API, Routes

routes = Routes()


@routes.add("GET", f"{API}/register/<name>", READERS, answer=Report)
def register_report(name: str) -> Report:
    """`markers`: what is owed, with its age. `cash-reports`: those that are due or filed."""
    if name not in reports.REPORTS:
        known = ", ".join(reports.REPORTS)
        raise Refusal(f"There is no report {name[:30]!r}. There are: {known}", "not-found")
    with current_database().reading() as db:
        return reports.run(db, name)


@routes.add("GET", "/register/<name>", READERS)
def register_page(name: str) -> str:
    report = register_report(name)
    return page(
        "report_register.html",
        training=report.training,
        whole_chips=report.whole_chips,
        report=report,
    )


@routes.add("GET", "/register/<name>/<form>", READERS)
def register_file(name: str, form: str) -> Response:
    if form not in MEDIA:
        raise Refusal(f"A report's file is {' or '.join(MEDIA)}", "not-found")
    report = register_report(name)
    file = as_csv(report) if form == "csv" else as_xlsx(report)
    parts = [name, report.last_day]
    if report.training:
        parts.insert(0, "TRAINING")
    if report.notes:
        parts.append("INCOMPLETE")
    return download(file, form, f"{'_'.join(parts)}.{form}")


@routes.add("GET", "/marker", READERS)
def marker_page() -> str:
    number = tidy_number(request.args.get("number", ""))
    if len(number) > 80 or not number.isprintable():
        raise Refusal("A marker's number is up to 80 printable characters", "invalid")
    with current_database().reading() as db:
        marker = lines.marker(db, number)
        if not marker.issues:
            raise Refusal(f"Marker {number} is not in the register", "not-found")
        heard = table_statuses(db, revoked=True)
        issuer = (one for one in heard if one.id == marker.issues[0].table_id)
        whole = any(one.status and all_whole(one.status.house.chips) for one in issuer)
        labels = lines.labels(db, {line.person for line in marker.lines})
        signers = schema.staff.c.id.in_({line.signer for line in marker.lines})
        staff = {row.id: row.name for row in db.execute(select(schema.staff).where(signers))}
    zones = {one.id: one.time_zone for one in heard}
    issued = [
        time_text(datetime.fromisoformat(issue.time).timestamp(), zones.get(issue.table_id, "UTC"))
        for issue in marker.issues
    ]
    return page(
        "report_marker.html",
        training=archive().training,
        whole_chips=whole,
        marker=marker,
        issued=issued,
        labels=labels,
        staff=staff,
        STEPS=STEPS,
    )
