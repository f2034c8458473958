"""The search of rounds, by time, seat, player, dealer or amount."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain
from zoneinfo import ZoneInfo

from tablemgr.journal.entries import pit, play
from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.intervals import holding, intervals
from tablemgr.reports.query import Query
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.played import PlayedRound, played
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.rota import is_dealer
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import Headline, Report, Row, Section, added, columns, round_link

COLUMNS = (
    *columns("text", table="Table"),
    *columns("number", round="Round"),
    *columns("time", time="Started"),
    *columns("text", shift="Shift", dealer="Dealer", seats="Seats", players="Players"),
    *columns(
        "money", wagers="Wagers", result="Players' result", house="To the tray", rake="Rake taken"
    ),
    *columns("text", remarks="Remarks"),
    *columns("day", day="Gaming day"),
)
SUMS = ("wagers", "result", "house", "rake")
OTHER_DAYS = "Dealt in these days, but counted in another"
LATE_COUNT = "A round belongs to the gaming day whose shift was running, however late its count."
MINUTES_A_DAY = 24 * 60


def rounds_report(asked: Asked) -> Report:
    query, period = asked.query, asked.period
    people = Players(asked.sources, period)
    by_seat = bool(query.seat or query.player) or (query.least, query.most) != (None, None)
    # A shift's name asks for just what its counts enclose.
    strays = (
        []
        if query.shift
        else [one for each in asked.sources for one in _counted_in_other_days(each, period)]
    )
    own = chain.from_iterable(played(source, period, query.shift) for source in asked.sources)
    days = [period.first, period.last, *(date.fromisoformat(one.interval.day) for one in strays)]
    poker = [source for source in asked.sources if not source.banked]
    blind = Blind(replace(asked, sources=poker, period=Period(min(days), max(days))))

    def listed(rounds: Iterable[PlayedRound]) -> list[Row]:
        found = []
        for round_ in rounds:
            if _matches(round_, query):
                seats = [
                    s for s in round_.outcome.results if _seat_matches(round_, s, query, people)
                ]
                if seats or not by_seat:
                    row = _row(round_, seats, people, by_seat)
                    if blind.hides_span(round_.source, round_.interval):
                        row.cells["rake"] = None
                    found.append((round_.started.time, row))
        return [row for _, row in sorted(found, key=lambda pair: pair[0])]

    # A search by the time of day is by the clock. Any other keeps the totals that link to it.
    by_clock = query.since or query.until
    rows, others = (listed(chain(own, strays)), []) if by_clock else (listed(own), listed(strays))
    total = added(rows, *SUMS)
    note = "Rounds are shown as they now stand, with any amendments."
    if by_seat:
        note += " Wagers and results are those of the seats that match."
    return Report(
        headlines=[
            Headline("Rounds", "count", len(rows)),
            Headline("Wagers", "money", int(total["wagers"] or 0)),
            Headline("Players' result", "money", int(total["result"] or 0)),
        ],
        sections=[
            Section("rounds", "Rounds", COLUMNS, rows, total, note),
            Section("other-days", OTHER_DAYS, COLUMNS, others, added(others, *SUMS), LATE_COUNT),
        ],
        notes=blind.notes(),
    )


def _counted_in_other_days(source: Source, period: Period) -> Iterator[PlayedRound]:
    """The rounds that the clock puts in these days, and the counts in others."""
    since, until = period.window()
    spans = intervals(source, period)
    wanted = {
        started.seq: started
        for started in source.record.marked(play.RoundStarted, since=since, until=until)
        if not holding(spans, started.seq) and source.day_of(started) in period
    }
    while wanted:
        started = next(iter(wanted.values()))
        if count := source.latest(pit.Counted, before=started):
            day = date.fromisoformat(count.data.day)
            for round_ in played(source, Period(day, day)):
                if round_.started.seq in wanted:
                    del wanted[round_.started.seq]
                    yield round_
        wanted.pop(started.seq, None)  # It may still be in play.


def _matches(round_: PlayedRound, query: Query) -> bool:
    source, dealer = round_.source, query.dealer
    if query.rounds and not query.rounds[0] <= round_.outcome.round <= query.rounds[1]:
        return False
    if dealer and not any(is_dealer(source, one, dealer, round_.started) for one in round_.dealers):
        return False
    return not (query.since or query.until) or _in_hours(round_, query)


def _in_hours(round_: PlayedRound, query: Query) -> bool:
    """Whether it was in play at any minute that is asked for. The hours may pass midnight."""
    house = round_.source.house_at(round_.started)
    since = _minute(query.since) if query.since else house.day_starts * 60
    until = _minute(query.until) if query.until else house.day_starts * 60 - 1
    # Each real minute is tried, since the wall clock may jump either way during a round.
    start, end = (datetime.fromisoformat(one.time) for one in (round_.started, round_.finished))
    length = min(int((end - start).total_seconds()) // 60, MINUTES_A_DAY)
    moments = [start, *(start + timedelta(minutes=n + 1) for n in range(length)), end]
    clocks = (f"{moment.astimezone(ZoneInfo(house.time_zone)):%H:%M}" for moment in moments)
    return any(
        (_minute(clock) - since) % MINUTES_A_DAY <= (until - since) % MINUTES_A_DAY
        for clock in clocks
    )


def _minute(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:])


def _seat_matches(round_: PlayedRound, seat: int, query: Query, people: Players) -> bool:
    if query.seat not in (0, seat):
        return False
    if query.player and not people.matches(
        round_.players.get(seat, ""), query.player, round_.started
    ):
        return False
    amounts = (round_.outcome.wagers.get(seat, 0), abs(round_.outcome.results[seat]))
    return any(
        (query.least or 0) <= amount and (query.most is None or amount <= query.most)
        for amount in amounts
    )


def _row(round_: PlayedRound, seats: list[int], people: Players, by_seat: bool) -> Row:
    source, outcome = round_.source, round_.outcome
    remarks = {
        outcome.winner: bool(outcome.winner),
        "bets not tracked": round_.started.data.untracked,
        "void": outcome.voided,
        "amended": outcome is not round_.finished.data,
        "mispay": bool(round_.mispaid),
        "1 ruling" if round_.rulings == 1 else f"{round_.rulings} rulings": round_.rulings > 0,
    }
    players = dict.fromkeys(people.id(round_.players.get(seat, "")) for seat in seats if by_seat)
    return Row(
        {
            "table": source.table,
            "round": outcome.round,
            "time": source.local(round_.started),
            "day": round_.interval.day,
            "shift": round_.interval.shift,
            "dealer": ", ".join(source.staff(one, round_.started) for one in round_.dealers),
            "seats": " ".join(map(str, seats)),
            "players": ", ".join(players),
            "wagers": sum(outcome.wagers.get(seat, 0) for seat in seats),
            "result": sum(outcome.results[seat] for seat in seats),
            "house": outcome.house if source.banked and not by_seat else None,
            "rake": None if source.banked or by_seat else outcome.rake,
            "remarks": ", ".join(remark for remark, applies in remarks.items() if applies),
        },
        {"round": round_link(source.table, outcome.round)},
    )
