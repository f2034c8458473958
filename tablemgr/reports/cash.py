"""The cash log: each person's cash in and cash out for a gaming day, across all the tables."""

from collections import defaultdict
from collections.abc import Sequence

from tablemgr.journal.entries import Entry, pit
from tablemgr.money import money
from tablemgr.pit import cash
from tablemgr.reports.played import Players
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
from tablemgr.reports.source import Asked, Source

Exchange = tuple[Source, Entry[pit.Exchanged]]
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
    *columns("text", dealer="Dealer"),
)
WHAT = {"cash": "Buy-in", "marker-repaid-cash": "Marker repaid", "cash-out": "Chips cashed"}


def cash_report(asked: Asked) -> Report:
    people, wanted = Players(asked.sources, asked.period), asked.query.player
    days: dict[tuple[str, str], list[Exchange]] = defaultdict(list)
    for source in asked.sources:
        since, until = asked.period.window()
        for entry in source.record.marked(pit.Exchanged, since=since, until=until):
            data = entry.data
            if data.tender in cash.CASH and data.day in asked.period:
                days[data.day, people.id(data.player)].append((source, entry))
    persons, exchanges = [], []
    for (day, player), own in sorted(days.items()):
        own.sort(key=lambda exchange: exchange[1].time)
        who: Cells = {"day": day, "player": player, "name": people.name(player)}
        person, rows = _day(who, own)
        # Someone who is asked for by name is shown whatever their total.
        if people.matches(player, wanted) if wanted else person.cells["status"]:
            person.links["player"] = report_link("rounds", {"day": day, "player": player})
            persons.append(person)
            exchanges += rows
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


def _day(who: Cells, own: Sequence[Exchange]) -> tuple[Row, list[Row]]:
    totals = {"in": 0, "out": 0}
    levels, rows = set(), []
    for source, entry in own:
        data, direction = entry.data, cash.CASH[entry.data.tender]
        totals[direction] += data.amount
        level = cash.level(source.house_at(entry), totals[direction])
        levels.add(level)
        cells = dict(who, time=source.local(entry), table=source.table, seat=data.seat)
        cells |= {"what": f"{WHAT[data.tender]} {data.reference}".strip()}
        cells |= {f"cash_{direction}": data.amount, "running": totals[direction]}
        rows.append(Row(cells | {"dealer": source.staff(entry.actor)}, raised=level == "report"))
    status = "Report due" if "report" in levels else "Logged" if "log" in levels else ""
    if status == "Report due" and str(who["player"]).startswith("~"):
        status += ": identify this player"
    tables = ", ".join(dict.fromkeys(source.table for source, _ in own))
    cells = who | {"tables": tables} | added(rows, "cash_in", "cash_out") | {"status": status}
    return Row(cells, raised="report" in levels), rows
