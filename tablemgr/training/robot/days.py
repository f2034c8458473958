"""Whole days of automatic play, on a clock that runs as fast as the table can go."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from tablemgr.journal.entries import timestamp
from tablemgr.journal.entries.lifecycle import House
from tablemgr.pit.gaming_day import day_start, gaming_day
from tablemgr.table.state import State
from tablemgr.training.robot.dealer import Robot

# Hours into the gaming day.
OPENS, CLOSES = 6, 20
RELIEFS_A_DAY = 4  # At least, however few the rounds.
FEWEST_ROUNDS_A_DAY = 250  # Either game gets through more.


class SimClock:
    def __init__(self, now: datetime) -> None:
        self.now = now

    @classmethod
    def before(cls, rounds: int, days: int = 0) -> "SimClock":
        """Early enough for that many rounds or days to end in the past."""
        return cls(datetime.now(UTC) - timedelta(days=2 + days + rounds // FEWEST_ROUNDS_A_DAY))

    @classmethod
    def ahead_of(cls, day: date) -> "SimClock":
        """Before that gaming day has begun in any time zone."""
        return cls(datetime(day.year, day.month, day.day, tzinfo=UTC) - timedelta(days=1))

    def __call__(self) -> datetime:
        return self.now

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def hours_into_day(self, house: House) -> float:
        start = day_start(house, gaming_day(house, timestamp(self.now)))
        return (self.now - datetime.fromisoformat(start)) / timedelta(hours=1)


def play_whole_days(robot: Robot, clock: SimClock, days: int) -> Iterator[int]:
    """Yields after each day's closer and count of the drop."""
    rig = robot.rig
    for day in range(1, days + 1):
        _wait_to_open(rig.state, clock)
        closes = clock.now + timedelta(hours=CLOSES - clock.hours_into_day(rig.state.house))
        while clock.now < closes or rig.state.round:
            robot.play_round()
        robot.close()
        yield day


def play_quiet_days(robot: Robot, clock: SimClock, days: int, rounds: int) -> Iterator[int]:
    """Like `play_whole_days`, with so many rounds spread over each day's hours."""
    rig = robot.rig
    robot.rounds_a_relief = max(min(robot.rounds_a_relief, rounds // RELIEFS_A_DAY), 2)
    for day in range(1, days + 1):
        _wait_to_open(rig.state, clock)
        opened, hours = clock.now, timedelta(hours=CLOSES - clock.hours_into_day(rig.state.house))
        for played in range(rounds):
            clock.now = max(clock.now, opened + hours * played / rounds)
            if clock.now < opened + hours:
                robot.play_round()
        while rig.state.round:  # A card too many has begun another.
            robot.play_round()
        clock.now = max(clock.now, opened + hours)
        robot.close()
        yield day


def _wait_to_open(state: State, clock: SimClock) -> None:
    if state.books.status == "closed":
        clock.wait((OPENS - clock.hours_into_day(state.house)) % 24 * 3600)


def play_days(robot: Robot, clock: SimClock, rounds: int) -> Iterator[int]:
    """Yields after each round. Ends with a closer and the count of the drop."""
    rig = robot.rig
    for played in range(1, rounds + 1):
        if rig.state.round is None and clock.hours_into_day(rig.state.house) >= CLOSES:
            robot.close()
        _wait_to_open(rig.state, clock)
        robot.closing = played == rounds
        robot.play_round()
        yield played
    robot.close()
