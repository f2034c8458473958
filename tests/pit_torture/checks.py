"""The reports against the physical truth. Each check yields what it finds wrong."""

import json
from collections import Counter

from tablemgr.floor.copies.archive import records
from tablemgr.reports.catalogue import REPORTS, run_report
from tablemgr.reports.query import Query
from tests.helpers.casino import tablemgr

REPORT_ABOVE, LOG_FROM = 10_000, 3000


def faults(world):
    every = records(world.floor.database)

    def report(name, **terms):
        return run_report(name, every, Query(span="all", **terms))

    for table in world.tables:
        yield from (f"{table.id}: {fault}" for fault in _money(table, report))
        if not table.branched:
            yield from (f"{table.id}: {fault}" for fault in _own_books(table, report))
    yield from _cash_log(world, report)
    yield from _ratings(world, report)
    yield from _register(world)
    for finding in json.loads(world.floor.cli("audit", "--json", "--no-warnings").stdout)[
        "findings"
    ]:
        yield f"The audit finds: {finding}"


def _differs(what, reported, true):
    if reported != true:
        yield f"{what} is reported as {reported}, and was {true}"


def _rows(made, section):
    return [row.cells for row in made.section(section).rows]


def _sum(rows, *keys):
    return sum(row.get(key) or 0 for row in rows for key in keys) / 100


def _money(table, report):
    felt, master = table.felt, report("master", table=table.id)
    shifts, changes = _rows(master, "shifts"), _rows(master, "adjustments")
    yield from _differs("The drop", _sum(shifts, "drop", "rake"), felt.drop)
    yield from _differs("The win", _sum(shifts, "win"), felt.win)
    yield from _differs("Unexplained", _sum(_rows(master, "explained"), "unexplained"), 0)
    slips = _rows(report("slips", table=table.id), "slips")
    yield from _differs("The sum of fills", _sum(slips, "fill"), felt.fills)
    yield from _differs("The sum of credits", _sum(slips, "credit"), felt.credits)
    unexplained = report("unexplained", table=table.id)
    for row in _rows(unexplained, "intervals"):
        if not table.state.procedure.has_rounds:  # Its counts have nothing to differ from.
            yield from _differs(f"Unexplained from {row['start']}", row.get("unexplained") or 0, 0)
        # A signed day keeps its difference, and an adjustment takes it back.
        elif row["counts"].startswith("closer") or not changes:
            yield from _differs(f"Unexplained from {row['start']}", row["unexplained"], 0)
    if not changes:
        found = {row["box"]: row.get("counted") for row in _rows(unexplained, "boxes")}
        yield from _differs("Boxes", found, {box: cash * 100 for box, cash in felt.boxes.items()})


def _own_books(table, report):
    """A table that no restore has cut short agrees with the floor."""
    books, master = table.state.books, report("master", table=table.id)
    for account, true in (("tray", table.felt.tray), ("tips", table.felt.tips), ("unexplained", 0)):
        yield from _differs(f"The ledger's {account}", books.balance(account) / 100, true)
    yield from _differs("Still raised", [*map(str, table.state.differences.values())], [])
    for row in _rows(master, "sign-offs"):
        yield from _differs(f"Day {row['day']}", row["status"], "The shifts above are as signed")
    for name in REPORTS:
        own = tablemgr("report", name, table.box.folder, "--span", "all", "--json").stdout
        sections = [[row["cells"] for row in one["rows"]] for one in json.loads(own)["sections"]]
        floors = [[row.cells for row in one.rows] for one in report(name, table=table.id).sections]
        for ours, theirs in zip(sections, floors, strict=True):
            # The floor has enrolled a new box's key. The table's own packet must ask about it.
            ours = [row for row in ours if not str(row.get("what")).startswith("A new key signs")]
            if ours != theirs:
                odd = [row for row in (*ours, *theirs) if row not in ours or row not in theirs]
                yield f"The {name} report differs from the floor's: {odd[:4]}"


def _who(player):
    return None if player.startswith("~") else player


def _cash_log(world, report):
    true = Counter(
        (day, person.card, cash, "Report due" if cash > REPORT_ABOVE else "Logged")
        for person in world.people
        for day, cash in person.cash.items()
        if cash >= LOG_FROM
    )
    logged = Counter(
        (row["day"], _who(row["player"]), row["cash_in"] // 100, row["status"].split(":")[0])
        for row in _rows(report("cash"), "people")
    )
    world.tally["reports due"] += sum(row[-1] == "Report due" for row in true)
    yield from (f"The cash log lacks {row}" for row in true - logged)
    yield from (f"The cash log wrongly has {row}" for row in logged - true)


def _register(world):
    def listed(name):
        return [row["cells"] for row in world.floor.get(f"/register/{name}")["sections"][0]["rows"]]

    owed = sorted((row["number"], row["player"], row["owed"] // 100) for row in listed("markers"))
    true = sorted(
        (number, person.card, amount)
        for person in world.people
        for number, amount in (+person.markers).items()
    )
    yield from _differs("What is owed on markers", owed, true)
    notices = world.floor.notices(clashes=True)
    raised = sorted(title for title in notices if title.startswith(("Marker ", "Coupon ")))
    copied = sorted(f"Coupon {number}" for number, uses in world.coupons.items() if uses > 1)
    world.tally["coupons clashed"] += len(copied)
    yield from _differs("The clashes", raised, copied)
    due = Counter(
        (row["day"], _who(row["player"]), row["cash_in"] // 100) for row in listed("cash-reports")
    )
    above = Counter(
        (day, person.card, cash)
        for person in world.people
        for day, cash in person.cash.items()
        if cash > REPORT_ABOVE
    )
    yield from _differs("The cash desk's list", due, above)


def _ratings(world, report):
    rounds = Counter()
    for row in _rows(report("ratings"), "players"):
        rounds[row["player"]] += row["rounds"]
        if card := _who(row["player"]):
            yield from _differs(f"The name of {card}", row["name"], f"Holder of {card}")
    rated = sorted((_who(player) or "", played) for player, played in rounds.items())
    true = sorted((person.card or "", person.rounds) for person in world.people if person.rounds)
    yield from _differs("The rounds of each player", rated, true)
