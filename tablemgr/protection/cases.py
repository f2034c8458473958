"""Evidence that may be looked at after every round without raising false alarms.

Each test multiplies together likelihood ratios, fraud against honesty, and starts afresh whenever
the product falls below 1 (Page's CUSUM). In honest play each ratio averages 1 at most. So a product
of A or more arises, on average, no more than once in A looks, however often anyone looks.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from math import exp, log
from operator import add, sub
from typing import NamedTuple

from msgspec import Struct

from tablemgr.protection.bounded import Recent
from tablemgr.protection.table_context import Moment

People = tuple[str, ...]  # Empty for the table itself.

MOST_CASES = 2_000
MOST_EXHIBITS = 12
# A fraud that goes on is raised again after about a shift, not as soon as the evidence is back.
QUIET_ROUNDS = 1_000


def log_ratio(happened: bool, crooked: float, honest: float) -> float:
    """For an event with the given chances under fraud and in honest play."""
    return log(crooked / honest if happened else (1 - crooked) / (1 - honest))


class Exhibit(NamedTuple):
    moment: Moment
    what: str


class Start(Struct, frozen=True, gc=False):
    """Where a test's product last rose above 1."""

    moment: Moment
    totals: tuple[float, ...]


class Finding(NamedTuple):
    people: People
    test: int
    chance: float
    since: Moment
    totals: tuple[float, ...]  # Of the figures given to `weigh`, since then.
    exhibits: tuple[Exhibit, ...]


class Case:
    """Several tests of one subject, for frauds of several strengths."""

    def __init__(self, tests: int, figures: int, now: Moment) -> None:
        self.logs = [0.0] * tests
        self.totals: tuple[float, ...] = (0,) * figures
        self.starts = [Start(now, self.totals)] * tests
        self.exhibits: deque[Exhibit] = deque(maxlen=MOST_EXHIBITS)
        self.quiet_until = 0
        self.opened = now.seq

    def weigh(self, now: Moment, log_ratios: Sequence[float], figures: Sequence[float]) -> None:
        logs, start = self.logs, Start(now, self.totals)
        self.totals = tuple(map(add, self.totals, figures))
        for test, log_ratio in enumerate(log_ratios):
            if logs[test] > 0:
                logs[test] += log_ratio
            elif log_ratio > 0:
                logs[test], self.starts[test] = log_ratio, start

    def chance(self) -> float:
        return len(self.logs) * exp(-max(max(self.logs), 0))

    def dismiss(self) -> None:
        self.logs = [0.0] * len(self.logs)


class Cases:
    """One case for each subject. `limit` is the chance at which it becomes a finding."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.by_people: Recent[People, Case] = Recent(MOST_CASES)

    def weigh(
        self,
        people: People,
        now: Moment,
        log_ratios: Sequence[float],
        figures: Sequence[float],
        exhibit: str = "",
    ) -> Case:
        if case := self.by_people.get(people):
            self.by_people.move_to_end(people)
        else:
            self.by_people.put(people, case := Case(len(log_ratios), len(figures), now))
        case.weigh(now, log_ratios, figures)
        if exhibit:
            case.exhibits.append(Exhibit(now, exhibit))
        return case

    def strongest(self, subjects: Iterable[People], now: Moment) -> Finding | None:
        """The strongest case beyond the limit, which then starts afresh. The first wins a tie."""
        found, least = None, self.limit
        for people in subjects:
            case = self.by_people.get(people)
            if case and (chance := case.chance()) < least and now.round >= case.quiet_until:
                found, least = people, chance
        if found is None:
            return None
        case = self.by_people[found]
        test = case.logs.index(max(case.logs))
        since, before = case.starts[test].moment, case.starts[test].totals
        exhibits = tuple(exhibit for exhibit in case.exhibits if exhibit.moment.seq >= since.seq)
        case.dismiss()
        case.quiet_until = now.round + QUIET_ROUNDS
        return Finding(found, test, least, since, tuple(map(sub, case.totals, before)), exhibits)

    def dismiss(self, subjects: Iterable[People]) -> None:
        """Start these cases afresh, as a finding about others explains their evidence."""
        for people in subjects:
            if case := self.by_people.get(people):
                case.dismiss()

    def reassign(self, old: str, new: str | None, since: int) -> None:
        """From that seq on, `old` was someone else: `new`, if that is known.

        A case that holds the play of two people is dropped, as it is evidence against neither.
        """
        for people in [people for people in self.by_people if old in people]:
            if new is None or self.by_people[people].opened < since:
                del self.by_people[people]
        if new:
            self.merge(old, new)

    def quieten(self, subjects: Iterable[People], now: Moment) -> None:
        """Dismiss these cases, and raise none for as long as if it had been the finding."""
        for people in subjects:
            if case := self.by_people.get(people):
                case.dismiss()
                case.quiet_until = now.round + QUIET_ROUNDS

    def merge(self, player: str, into: str) -> None:
        """An unnamed player got a name. Where both have a case, the stronger is kept."""
        for people in [people for people in self.by_people if player in people]:
            case = self.by_people.pop(people)
            named = tuple(into if person == player else person for person in people)
            other = self.by_people.get(named)
            if other is None or case.chance() < other.chance():
                self.by_people.put(named, case)
