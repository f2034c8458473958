"""A table's last rounds, newest first, for Recall."""

from tablemgr.journal.entries import Data, play
from tablemgr.reports.reading.source import Source
from tablemgr.reports.sheet import Cells, Report, Row, Section, columns

HOW_MANY = 30
COLUMNS = (
    *columns("number", round="Round"),
    *columns("time", time="Started"),
    *columns("text", dealer="Dealer", seats="Seats", remarks="Remarks"),
)


def recent_rounds(source: Source) -> Report:
    latest = source.latest(play.RoundStarted)
    last = latest.data.round if latest else 0
    rows = [_row(source, number) for number in range(last, max(last - HOW_MANY, 0), -1)]
    return Report(
        name="recall",
        title="Recall",
        tables=[source.table],
        training=source.training,
        sections=[Section("rounds", "Recent rounds", COLUMNS, rows)],
    )


def _row(source: Source, number: int) -> Row:
    cells: Cells = {"round": number}
    state, ruled = "In play", False
    for entry in source.record.decoded(source.record.round_rows(number)):
        data: Data = entry.data
        match data:
            case play.RoundStarted():
                cells |= {"time": source.local(entry), "dealer": source.staff(data.dealer, entry)}
                seats = {*data.players, *(wager.seat for wager in data.amounts())}
                cells["seats"] = " ".join(map(str, sorted(seats)))
            case play.Outcome():
                amended = isinstance(data, play.RoundAmended)
                state = "Void" if data.voided else "Amended" if amended else ""
            case play.Ruling():
                ruled = True
    return Row(cells | {"remarks": state or ("Ruling" if ruled else "")})
