"""Short ways to work a table, and to read its reports. Amounts here are major units."""

from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import read_query
from tablemgr.training.rig.staff import AUDITOR, CASHIER, RUNNER, SUPERVISOR
from tablemgr.training.robot.days import play_days
from tablemgr.training.robot.dealer import Robot

SIGNERS = {"cashier": CASHIER, "runner": RUNNER, "dealer": None, "supervisor": SUPERVISOR}


def report(name, *tables, **terms):
    query = read_query({key.rstrip("_"): str(term) for key, term in terms.items()})
    return run_report(name, [table.journal for table in tables], query)


def cells(made, section, *keys):
    rows = [tuple(row.cells.get(key) for key in keys) for row in made.section(section).rows]
    return [row[0] for row in rows] if len(keys) == 1 else rows


def chips(amount):
    return {10_000: amount // 100, 100: amount % 100}


def count(table, kind, amount, box=""):
    table.clock.wait(60)
    table.send("count", approver=SUPERVISOR, count=kind, chips=chips(amount), box=box)


def count_box(table, amount):
    (pulled,) = table.state.books.pulled_boxes
    table.send("count-box", by=CASHIER, approver=AUDITOR, pulled=pulled, amount=amount * 100)


def request(table, slip, amount):
    table.send("request-slip", by=SUPERVISOR, slip=slip, chips=chips(amount))
    return list(table.state.books.open_slips)[-1]


def sign(table, serial, *capacities):
    for capacity in capacities:
        table.send("sign-slip", by=SIGNERS[capacity], serial=serial, capacity=capacity)


def void(table, serial, reason="Wrong chips"):
    table.send("void-slip", by=CASHIER, approver=SUPERVISOR, serial=serial, reason=reason)


def exchange(table, amount, tender="cash", seat=1):
    approver = SUPERVISOR if tender.startswith("marker") else None
    paper = {"tender": tender, "reference": "" if tender == "cash" else "N1"}
    table.send("exchange", approver=approver, seat=seat, amount=round(amount * 100), **paper)


def challenge(table, *, wins):
    """Seat 1 alone, which wins two bets or loses one."""
    table.deal("7h 6c" if wins else "7h 7c")
    table.answer("decide", seat=1, action="challenge")
    table.answer("decide", seat=0, action="turn-up")
    if wins:
        table.deal("9d")
    table.clock.wait(30)
    table.answer("paid")


def collect(table):
    """Seat 1 alone, which wins one bet."""
    table.deal("7h 7c")
    table.answer("decide", seat=1, action="collect")
    table.answer("decide", seat=0, action="turn-up")
    table.clock.wait(30)
    table.answer("paid")


def misdeal(table):
    """Seat 1 wins one bet, which stands. The dealer's 9♠ is never shown."""
    table.draw("7h")
    table.draw("9s")
    table.answer("decide", seat=1, action="collect")
    table.rule("void-round", "Misdeal")
    table.answer("paid")


def robot_days(table, rounds, seed=1):
    robot = Robot(table, seed, table.clock.wait)
    for _ in play_days(robot, table.clock, rounds):
        pass
    return table
