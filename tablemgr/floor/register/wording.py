"""Words that the register's desks and its reports share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row

from tablemgr.floor import logbook
from tablemgr.floor.copies.lags import lag_of
from tablemgr.floor.pit.table_status import table_statuses
from tablemgr.floor.register.cash_cases import Case
from tablemgr.money import money
from tablemgr.pit.register import ISSUED, PASSED, REPAID_AT_CAGE, Line

STEPS = {
    ISSUED: "Issued",
    "marker-repaid-chips": "Repaid in chips",
    "marker-repaid-cash": "Repaid in cash",
    PASSED: "Passed on",
    REPAID_AT_CAGE: "Repaid",
}


def history_line(line: Line) -> str:
    return f"{STEPS[line.tender]}: {money(line.amount)} {line.where}"


def recorded_by(step: Row[Any], time_zone: str) -> str:
    """Who recorded a step of a cash case, and when."""
    who = f"{step.staff_name} ({step.staff})" if step.staff_name else step.staff
    return f"{who}, {logbook.time_text(step.time, time_zone)}"


def age_days(issue: Line) -> int:
    """Whole days of 24 hours."""
    return max((datetime.now(UTC) - datetime.fromisoformat(issue.time)).days, 0)


def days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def case_status(case: Case) -> str:
    if case.state == "filed":
        return "Filed"
    if case.filed:
        was = f"{money(case.filed.cash_in)} in and {money(case.filed.cash_out)} out"
        return f"To amend: it was filed for {case.filed.person}, with {was}"
    if case.is_overdue:
        return f"Overdue by {days(-case.days_left)}"
    return f"Due by {case.due_by}"


def incomplete_notes(db: Connection) -> list[str]:
    lags = [lag for one in table_statuses(db) if not one.apart and (lag := lag_of(one))]
    if len(lags) > 1:
        names = ", ".join(lag.table for lag in lags)
        return [f"Incomplete: {names} are cut off or behind, so their newest is not here."]
    return [f"Incomplete: {lag.table} {lag.why}, so its newest is not here." for lag in lags]
