"""The packet, put together from the audit and from the reports that an auditor would run."""

from collections.abc import Iterator

from msgspec import structs

from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.cash import TO_AMEND, cash_report
from tablemgr.reports.exceptions import exceptions_report
from tablemgr.reports.master import master_report
from tablemgr.reports.packet import leads
from tablemgr.reports.packet.audits import audited
from tablemgr.reports.packet.leads import Lead
from tablemgr.reports.packet.markers import clashes, marker_sections
from tablemgr.reports.packet.signatures import false_sign_offs, signatures
from tablemgr.reports.reading.played import played
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Asked
from tablemgr.reports.sheet import Headline, Report, Section, report_link
from tablemgr.reports.slips import slips_report
from tablemgr.reports.unexplained import unexplained_report


def packet_report(asked: Asked) -> Report:
    every = [Books(source, asked.period) for source in asked.sources]
    people, blind, audit = Players(asked.sources, asked.period), Blind(asked), audited(asked)
    master, unexplained = master_report(asked), unexplained_report(asked)
    exceptions, cash = exceptions_report(asked), cash_report(asked)
    slips, found = slips_report(asked).section("slips"), audit.leads
    alerts: list[Lead] = []
    for books in every:
        rounds = list(played(books.source, asked.period))
        alerts += leads.alerts(books)
        found += false_sign_offs(books, blind)
        found += leads.differences(books, rounds, people)
        found += leads.late_bets(books, rounds, people)
    found += (*alerts, *clashes(asked), *_from_sections(asked, master, slips, cash))
    attention = leads.attention(found)
    sections = [
        attention,
        audit.section,
        *master.sections,
        unexplained.section("intervals"),
        unexplained.section("boxes"),
        slips,
        *marker_sections(asked, every, people),
        exceptions.section("exceptions"),
        structs.replace(exceptions.section("dealers"), title="Exceptions by dealer"),
        structs.replace(leads.attention(alerts), name="alerts", title="Alerts", note=""),
        structs.replace(cash.section("people"), name="cash-log", title="Cash log"),
        structs.replace(cash.section("exchanges"), title="Cash log: their exchanges"),
        signatures(every),
    ]
    count = attention.count
    return Report(
        headlines=[Headline("Needs attention", "count", count, count > 0), *master.headlines],
        sections=sections,
        notes=master.notes,
    )


def _from_sections(asked: Asked, master: Report, slips: Section, cash: Report) -> Iterator[Lead]:
    for row in slips.rows:
        if row.raised:
            serial = str(row.cells["serial"])
            what = f"Slip {serial} is not finished: it is {row.cells['status']}"
            yield Lead("open", serial.rsplit("-", 2)[0], what, row.links["serial"])
    for row in cash.section("people").rows:
        if row.raised:
            day, player, name, tables, status = (
                str(row.cells[key]) for key in ("day", "player", "name", "tables", "status")
            )
            link = report_link("cash", {"day": day, "player": player})
            what, who = "A player's cash passed the threshold for a report", f"{name} ({player})"
            if status.startswith(TO_AMEND):
                what = "A cash report has changed since it was filed"
            yield Lead("cash", tables, what, link, players=who.strip(), status=status)
    for row in master.section("adjustments").rows:
        cells, amount = row.cells, row.cells.get("amount")
        yield Lead(
            "adjustment",
            str(cells["table"]),
            f"{cells['of_day']} was adjusted: {cells['what']}",
            row.links.get("what") or report_link("master", asked.period.terms()),
            amount if isinstance(amount, int) else None,
            str(cells["by"]),
        )
