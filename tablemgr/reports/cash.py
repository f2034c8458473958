"""The cash log: each person's cash in and cash out for a gaming day, across all the tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tablemgr.journal.entries import Entry, pit
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.pit.people import is_unnamed
from tablemgr.pit.wording import exchange_line
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.register import Filing
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import (
    Cells,
    Headline,
    Report,
    Row,
    Section,
    added,
    columns,
    report_link,
)


class Exchange(NamedTuple):
    source: Source
    entry: Entry[pit.Exchanged]
    now: pit.Exchanged


WHO = (*columns("day", day="Day"), *columns("text", player="Player", name="Name"))
AMOUNTS = columns("money", cash_in="Cash in", cash_out="Cash out")
PEOPLE = (*WHO, *columns("text", tables="Tables"), *AMOUNTS, *columns("text", status="Status"))
EXCHANGES = (
    *WHO,
    *columns("time", time="Time"),
    *columns("text", table="Table"),
    *columns("number", seat="Seat"),
    *columns("text", what="What"),
    *AMOUNTS,
    *columns("money", running="Day's total"),
    *columns("text", dealer="Dealer", first="First entered as"),
)
TO_AMEND = "Report to amend"
WHAT = {"cash": "Buy-in", "marker-repaid-cash": "Marker repaid", "cash-out": "Chips cashed"}


def cash_report(asked: Asked) -> Report:
    people, wanted = Players(asked.sources, asked.period), asked.query.player
    days: dict[tuple[str, str], list[Exchange]] = defaultdict(list)
    for source in asked.sources:
        since, until = asked.period.window()
        for entry in source.record.marked(pit.Exchanged, since=since, until=until):
            data = source.corrections.exchange(entry)
            # A void one is listed too, as its first figure stays on the record.
            if {data.tender, entry.data.tender} & cash.CASH.keys() and data.day in asked.period:
                days[data.day, people.id(data.player)].append(Exchange(source, entry, data))
    persons, exchanges, filings = [], [], _filings(asked)
    for (day, player), own in sorted(days.items()):
        own.sort(key=lambda exchange: exchange.entry.time)
        who: Cells = {"day": day, "player": player, "name": people.name(player, own[0].entry)}
        person, rows = _day(who, own)
        # A correction may take the cash below the threshold. What was filed must still be amended.
        if (filing := filings.get((day, player))) and (person.raised or not filing.stands):
            _show_filed(filing, person, rows)
        # Someone who is asked for by name is shown whatever their total.
        if people.matches(player, wanted, own[0].entry) if wanted else person.cells["status"]:
            person.links["player"] = report_link("rounds", {"day": day, "player": player})
            persons.append(person)
            exchanges += rows
    # All of a person's cash may prove to be someone else's. Their filing is then all that is left.
    persons += (
        _filing_alone(filing)
        for key, filing in filings.items()
        if key not in days and not filing.stands and _is_wanted(filing, wanted)
    )
    persons.sort(key=lambda person: (str(person.cells["day"]), str(person.cells["player"])))
    due, house = sum(person.raised for person in persons), asked.sources[0].house
    note = (
        f"Logged from {money(house.cash_log)}; a report is due above {money(house.cash_report)}. "
        "In and out are never netted. Cash at the cage, or at tables not named above, is not here."
    )
    return Report(
        headlines=[
            Headline("Reports due", "count", due, due > 0),
            Headline("In the log", "count", sum(bool(one.cells["status"]) for one in persons)),
        ],
        sections=[
            Section("people", "People", PEOPLE, persons, None, note),
            Section("exchanges", "Their exchanges", EXCHANGES, exchanges),
        ],
    )


def first_entered(entry: Entry[pit.Exchanged], now: pit.Exchanged) -> str | None:
    """None unless it was corrected."""
    was = entry.data
    return None if now == was else f"{exchange_line(was)}, for {was.player}"


def _filings(asked: Asked) -> dict[tuple[str, str], Filing]:
    """By day and person. A filing in another currency, or for other tables, is not theirs."""
    first, last = asked.period.first.isoformat(), asked.period.last.isoformat()
    own = {(source.table, source.house_on(last).currency) for source in asked.sources}
    return {
        (one.day, one.person): one
        for one in (asked.register.filings(first, last) if asked.register else ())
        if any(
            currency == one.currency and (table in one.tables or not one.tables)
            for table, currency in own
        )
    }


def _is_wanted(filing: Filing, wanted: str | None) -> bool:
    """By the whole id, or by a part of the name."""
    wanted = (wanted or "").casefold()
    return wanted == filing.person.casefold() or wanted in filing.name.casefold()


def _filing_alone(filing: Filing) -> Row:
    name = filing.name or ("Unnamed" if is_unnamed(filing.person) else "")
    who: Cells = {"day": filing.day, "player": filing.person, "name": name}
    person = Row(who | {"tables": ", ".join(filing.tables)})
    _show_filed(filing, person, [])
    return person


def _show_filed(filing: Filing, person: Row, exchanges: list[Row]) -> None:
    if not filing.stands:
        person.cells["status"] = f"{TO_AMEND}: {filing.reference}"
        person.raised = True
        return
    person.cells["status"] = f"Report filed: {filing.reference}"
    for row in (person, *exchanges):
        row.raised = False


def _day(who: Cells, own: Sequence[Exchange]) -> tuple[Row, list[Row]]:
    totals = {"in": 0, "out": 0}
    levels, rows = set(), []
    for source, entry, data in own:
        direction = cash.CASH.get(data.tender) or cash.CASH[entry.data.tender]
        amount = data.amount if data.tender in cash.CASH else 0
        totals[direction] += amount
        level = cash.level(source.house_at(entry), totals[direction])
        levels.add(level)
        cells = dict(who, time=source.local(entry), table=source.table, seat=data.seat)
        what = WHAT.get(data.tender, cash.TENDER_NAMES[data.tender]) if data.amount else "Void"
        cells |= {"what": f"{what} {data.reference}".strip(), "first": first_entered(entry, data)}
        cells |= {f"cash_{direction}": amount, "running": totals[direction]}
        rows.append(
            Row(cells | {"dealer": source.staff(entry.actor, entry)}, raised=level == "report")
        )
    status = "Report due" if "report" in levels else "Logged" if "log" in levels else ""
    if "report" in levels and is_unnamed(str(who["player"])):
        status += ": identify this player"
    tables = ", ".join(dict.fromkeys(source.table for source, _, _ in own))
    cells = who | {"tables": tables} | added(rows, "cash_in", "cash_out") | {"status": status}
    return Row(cells, raised="report" in levels), rows
