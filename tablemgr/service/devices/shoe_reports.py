"""A driver's reports, in the table's own terms."""

from drivers.shoe.reports import Report, Result
from tablemgr.games.protocol import Ending
from tablemgr.table.inputs import ShoeReport
from tablemgr.table.shoe_says import ABANDONED, Position


def shoe_report(device: str, report: Report) -> ShoeReport:
    position = report.position
    return ShoeReport(
        device,
        report.kind,
        report.card,
        report.detail,
        report.late,
        of_earlier_card=report.unread_after != 0,
        position=Position(position.target, position.number) if position else None,
        ending=shoes_ending(report.result) if report.result else None,
        event=report.event or "",
    )


def shoes_ending(result: Result) -> Ending:
    if result.winner == "forced-end":
        return ABANDONED
    pairs = {"player-pair": result.player_pair, "banker-pair": result.banker_pair}
    return Ending(result.winner, tuple(mark for mark, dealt in pairs.items() if dealt))
