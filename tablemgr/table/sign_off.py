"""What an auditor is shown before signing a gaming day off, and what the signature records."""

from collections.abc import Iterator

from msgspec import Struct

from tablemgr.journal.entries import pit
from tablemgr.money import money
from tablemgr.pit.day_figures import DayFigures
from tablemgr.pit.slips import Slip
from tablemgr.pit.wording import slip_waits
from tablemgr.table.state import State


class SignOffPreview(Struct, frozen=True):
    """A day's figures, and what is still open."""

    effects: tuple[str, ...]
    body: dict[str, str]  # Add it to the command, to sign just these figures.


def signature(state: State, day: str, figures: DayFigures, note: str) -> pit.DaySigned:
    return pit.DaySigned(
        day,
        note,
        figures.shifts,
        figures.boxes,
        tuple(slip.request.serial for slip in _slips(state, day)),
        open_alerts=len(_alerts(state)),
        open_differences=len(state.differences),
    )


def left_open(signed: pit.DaySigned) -> str:
    """As in "box 7, slip T1-1-3, 2 alerts"."""
    parts = [f"box {box}" for box in signed.boxes] + [f"slip {one}" for one in signed.slips]
    for count, noun in ((signed.open_alerts, "alert"), (signed.open_differences, "difference")):
        if count:
            parts.append(f"1 {noun}" if count == 1 else f"{count} {noun}s")
    return ", ".join(parts)


def preview(state: State, day: str, figures: DayFigures, *warnings: str) -> SignOffPreview:
    """`warnings` are what only the floor knows."""
    shifts = [_shift_line(one, figures) for one in figures.shifts]
    if len(shifts) > 1 and not figures.hidden:
        drop, win = sum(one.drop for one in figures.shifts), sum(one.win for one in figures.shifts)
        shifts.append(f"The day: drop {money(drop)}, win {money(win)}")
    if figures.adjustments:
        dated = f"Adjustments that are dated on this day: {figures.adjustments}"
        shifts.append(f"{dated}. The master report adds them to these figures")
    still = [f"Open: {line}" for line in (*warnings, *_open_lines(state, day, figures))]
    lines = (*shifts, *(still or ["Nothing is open."]), "Once signed, these figures never change.")
    return SignOffPreview(lines, {"seen": figures.digest()})


def _shift_line(shift: pit.SignedShift, figures: DayFigures) -> str:
    takings = f"drop {money(shift.drop)}, win {money(shift.win)}"
    if shift.shift in figures.hidden:
        takings = "drop and win hidden until the box is counted"
    return (
        f"Shift {shift.shift}: opener {money(shift.opener)}, fills {money(shift.fills)}, "
        f"credits {money(shift.credits)}, closer {money(shift.closer)}, {takings}, "
        f"unexplained {money(shift.unexplained)}"
    )


def _open_lines(state: State, day: str, figures: DayFigures) -> Iterator[str]:
    if figures.unfinished:
        yield "The last play has no closing count, and is not in these figures"
    for box in figures.boxes:
        yield f"Box {box} is not counted. What its count finds will be an adjustment"
    yield from map(slip_waits, _slips(state, day))
    for seq in _alerts(state):
        yield f"Alert {seq} is not closed"
    for difference in state.differences.values():
        yield f"{difference} at {difference.time}, and nobody has answered"


def _slips(state: State, day: str) -> list[Slip]:
    return [slip for slip in state.books.open_slips.values() if slip.request.day <= day]


def _alerts(state: State) -> list[int]:
    return sorted(seq for seq, alert in state.alerts.listed.items() if not alert.closed)
