"""Reports as pages, as files and as JSON, and the printable slip."""

import io
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from typing import Literal
from urllib.parse import urlencode

from flask import Response, redirect, request, send_file
from flask.typing import ResponseReturnValue
from msgspec import Struct

from tablemgr.pit.roles import AUDITORS, EVERYONE, MANAGERS, OVERSIGHT
from tablemgr.refusal import BadInput, Refusal
from tablemgr.reports.catalogue import REPORTS, listing
from tablemgr.reports.jobs import ExportJob, ReportJob, SlipJob
from tablemgr.reports.packet.signatures import WAITS
from tablemgr.reports.query import CHOICES, TERMS, read_query
from tablemgr.reports.reading.provenance import warnings
from tablemgr.reports.sheet import Report
from tablemgr.reports.slips import SlipPaper
from tablemgr.web.reports.archive import archive, ask_archive, page
from tablemgr.web.reports.charts import drawn
from tablemgr.web.shared.app import STATUS, current_person, json_response
from tablemgr.web.shared.routes import API, Route, Routes

READERS = AUDITORS | MANAGERS
FOR_THE_PIT = ("cash", "ratings")  # Supervisors read these too.
# A page is drawn in the process that deals, so it is kept short. Files hold every row.
PAGE_ROWS, API_ROWS = 100, 5_000
PACKET_ROWS = 500  # It is printed whole.
DAYS = ("day", "from", "to", "span")
MEDIA = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

routes = Routes()


class ReportListing(Struct):
    name: str
    title: str
    terms: tuple[str, ...]


@routes.add("GET", f"{API}/reports", READERS, answer=list[ReportListing])
def report_list() -> list[ReportListing]:
    """The reports, and the terms that each takes in its query string."""
    common = (*DAYS, "table", "game", "page")
    return [ReportListing(name, one.title, common + one.terms) for name, one in REPORTS.items()]


@routes.add("GET", f"{API}/reports/<name>", READERS, answer=Report, query=(*TERMS, "page"))
def report_json(name: str) -> Response:
    """A report, with up to 5,000 rows of each section to a `page`.

    Amounts in the query string are in major units. Percentages come in hundredths.
    """
    listing(name)
    job = ReportJob(name, read_query(_terms_except("page")), _page_number(), API_ROWS)
    return json_response(archive().ask(job))


@routes.add("GET", f"{API}/reports/slips/<serial>", EVERYONE, answer=SlipPaper)
def slip_json(serial: str) -> Response:
    """A fill or a credit, with its signatures."""
    return json_response(archive().ask(SlipJob(serial)))


@routes.add("GET", "/slips/<serial>", EVERYONE)
def slip_page(serial: str) -> str:
    slip = ask_archive(SlipJob(serial), SlipPaper)
    return page("report_slip.html", training=slip.training, whole_chips=slip.whole_chips, slip=slip)


@routes.add("GET", "/reports", READERS)
def first_report() -> ResponseReturnValue:
    return redirect("/reports/master")


@routes.add("GET", "/reports/<name>", READERS)
def report_page(name: str) -> ResponseReturnValue:
    listed, terms = listing(name), _terms_except("page")
    size = PACKET_ROWS if name == "packet" else PAGE_ROWS
    readable = REPORTS if current_person().role in READERS else FOR_THE_PIT
    report, problem, status, number = None, "", 200, 1
    try:
        number = _page_number()
        report = ask_archive(ReportJob(name, read_query(terms), number, size), Report)
    except BadInput as error:
        problem, status = str(error), 400
    except Refusal as refusal:
        problem, status = refusal.message, STATUS[refusal.code]
    if report and readable is FOR_THE_PIT:
        _remove_links(report)
    narrowing = {key: text for key, text in terms.items() if key not in DAYS}
    days = {"from": report.first_day, "to": report.last_day} if report else {}
    # The days go with the reader from one report to the next, once they have chosen some.
    kept = {key: terms[key] for key in (*DAYS, "table", "game") if key in terms}
    rows = max((section.count for section in report.sections), default=0) if report else 0
    html = page(
        "report.html",
        training=report.training if report else archive().training,
        whole_chips=bool(report and report.whole_chips),
        name=name,
        listed=listed,
        tabs=[
            (key, one.title, f"/reports/{key}?{urlencode(kept)}")
            for key, one in REPORTS.items()
            if key in readable
        ],
        report=report,
        problem=problem,
        charts=[drawn(chart, report.whole_chips) for chart in report.charts] if report else [],
        terms=terms | days,
        choices=CHOICES,
        periods=_periods(name, report, narrowing) if report else [],
        query=urlencode(narrowing | days),
        number=number,
        first_row=(number - 1) * size + 1,
        pages_in_all=-(-rows // size),
        unverified=warnings(report.heads) if report else [],
        WAITS=WAITS,
        signs=current_person().role in AUDITORS,
    )
    return html, status


@routes.add("GET", "/reports/<name>/csv", READERS)
def report_csv(name: str) -> Response:
    return _export(name, "csv")


@routes.add("GET", "/reports/<name>/xlsx", READERS)
def report_xlsx(name: str) -> Response:
    return _export(name, "xlsx")


def _remove_links(report: Report) -> None:
    """Its links lead to reports that a supervisor cannot open."""
    for section in report.sections:
        for row in section.rows:
            row.links = {}


def _routes_for_the_pit(name: str) -> Iterator[Route]:
    path, summary = f"/reports/{name}", f"The {name} report, which supervisors read too."
    as_json, query = partial(report_json, name), (*TERMS, "page")
    yield Route("GET", API + path, OVERSIGHT, as_json, summary, answer=Report, query=query)
    for ending, handler in (("", report_page), ("/csv", report_csv), ("/xlsx", report_xlsx)):
        yield Route("GET", path + ending, OVERSIGHT, partial(handler, name), "")


routes.extend(route for name in FOR_THE_PIT for route in _routes_for_the_pit(name))


def _export(name: str, form: Literal["csv", "xlsx"]) -> Response:
    listing(name)
    job = ExportJob(
        name, read_query(_terms_except("section")), form, request.args.get("section", "")
    )
    file_name, _, file = archive().ask(job).partition(b"\n")
    return download(file, form, file_name.decode())


def download(file: bytes, form: str, file_name: str) -> Response:
    response = send_file(io.BytesIO(file), MEDIA[form], as_attachment=True, download_name=file_name)
    response.headers["Cache-Control"] = "no-store"
    return response


def _terms_except(left_out: str) -> dict[str, str]:
    return {key: text for key, text in request.args.items() if text and key != left_out}


def _page_number() -> int:
    text = request.args.get("page") or "1"
    if not re.fullmatch(r"[1-9][0-9]{0,6}", text):
        raise BadInput("page: give a number from 1")
    return int(text)


def _periods(name: str, report: Report, narrowing: dict[str, str]) -> list[tuple[str, str]]:
    first, last = date.fromisoformat(report.first_day), date.fromisoformat(report.last_day)
    periods: dict[str, dict[str, object]] = {
        "‹ Day before": {"day": first - timedelta(days=1)},
        "Day after ›": {"day": last + timedelta(days=1)},
        "Latest day": {},
    }
    if name != "to-date":
        periods["Month to date"] = {"span": "month", "to": last}
        periods["Year to date"] = {"span": "year", "to": last}
        periods["All days"] = {"span": "all"}
    return [(label, f"?{urlencode(narrowing | days)}") for label, days in periods.items()]
