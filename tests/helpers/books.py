"""Short ways to correct a table's books, and to check them. Amounts here are major units."""

from tablemgr.audit import audit
from tablemgr.pit import entered
from tablemgr.training.rig.staff import AUDITOR, SUPERVISOR
from tests.helpers.pit_work import cells, report


def correct(table, command, /, by=None, approver=SUPERVISOR, **body):
    return table.send(command, by=by, approver=approver, reason="Keyed wrongly", **body).message


def last(table, kind=entered.Exchange):
    return list(table.state.books.entered.all(kind))[-1].seq


def balance(table, account):
    return table.state.books.balance(account) / 100


def sign_day(table, day="2026-03-02"):
    table.send("sign-day", by=AUDITOR, day=day)


def takings(table, **terms):
    """Drop, win and unexplained."""
    total = report("revenue", table, **(terms or {"span": "all"})).section("revenue").total
    return tuple((total[key] or 0) / 100 for key in ("drop", "win", "unexplained"))


def cash_log(*tables, **terms):
    found = cells(report("cash", *tables, **terms), "people", "player", "cash_in", "status")
    return [(player, amount / 100, status) for player, amount, status in found]


def check_audit(table):
    assert audit(table.journal).findings == []
