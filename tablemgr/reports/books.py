"""One table's books for a period, from its counts, slips, exchanges and the rounds' totals.

The table's own ledger is never consulted, so these figures are a check on it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.money import money
from tablemgr.reports.figures import Figures, Line
from tablemgr.reports.intervals import ADJUSTMENT, Interval, holding, intervals, within
from tablemgr.reports.slips import stories
from tablemgr.reports.source import Period, Source, narrowed

_IN_INTERVALS: tuple[type[Data], ...] = (
    play.RoundFinished,
    play.RoundAmended,
    play.Mispaid,
    pit.Exchanged,
    pit.CommissionSettled,
    pit.DealerChanged,
    pit.BoxPulled,
)
_AFTERWARDS: tuple[type[Data], ...] = (pit.BoxCounted, play.Mispaid, play.RoundAmended)


@dataclass
class Box:
    interval: Interval  # The one that ended with its pull.
    pulled: Entry[pit.BoxPulled]
    dealers: list[str]
    counted: Entry[pit.BoxCounted] | None = None
    figures: Figures | None = None  # None until it is counted, and if that came after sign-off.


@dataclass(frozen=True)
class Adjustment:
    """A change to a day that was already signed off."""

    entry: Entry[Data]
    day: str
    of_day: str
    what: str
    amount: int
    round: int | None
    figures: Figures | None  # None if chips moved with it: then its own interval has it.


class Books:
    def __init__(self, source: Source, period: Period) -> None:
        self.source = source
        self.period = period
        self.intervals = intervals(source, period)
        self.figures = {span: Figures() for span in self.intervals}
        self.dealers: dict[Interval, list[str]] = defaultdict(list)
        self.rounds: dict[Interval, tuple[int, int]] = {}
        self.boxes: dict[int, Box] = {}
        self.adjustments: list[Adjustment] = []
        self.sign_offs: dict[str, list[Entry[pit.DaySigned]]] = defaultdict(list)
        for signed in source.record.marked(pit.DaySigned):
            self.sign_offs[signed.data.day].append(signed)
        self._read_intervals()
        self._read_slips()
        self._balance()
        self._read_afterwards()

    def lines(self) -> Iterator[Line]:
        """All that makes the period's win. What is not yet counted is left out."""
        for span, figures in self.figures.items():
            if span.end and not span.shut:
                yield Line(self.source, span.day, span.shift, figures)
        for box in self.boxes.values():
            if box.figures:
                yield Line(self.source, box.interval.day, box.interval.shift, box.figures)
        for change in self.adjustments:
            if change.figures and change.day in self.period:
                yield Line(self.source, change.day, ADJUSTMENT, change.figures)

    def sign_off(self, day: str) -> Entry[pit.DaySigned] | None:
        """A table that opens again on a day that was signed off needs a new signature."""
        opened = max((span.start.seq for span in self.intervals if span.day == day), default=0)
        return next((one for one in self.sign_offs[day] if one.seq > opened), None)

    def _read_intervals(self) -> None:
        box_from = 0
        for span, entry in within(self.source, self.intervals, *_IN_INTERVALS):
            figures, data, dealers = self.figures[span], entry.data, self.dealers[span]
            # Whoever is relieved straight after a count has no part in what follows it.
            if isinstance(data, pit.DealerChanged) or not dealers:
                dealers.append(getattr(data, "dealer", span.start.data.dealer))
            match data:
                case play.RoundFinished():
                    players_lost = -sum(data.results.values())
                    figures.rounds += 1
                    figures.rake += data.rake
                    figures.results += players_lost
                    figures.commission -= (marked := _marked(data))
                    figures.dealer_bets += data.house + data.rake - players_lost + marked
                    self.rounds[span] = self.rounds.get(span, (data.round,))[0], data.round
                case play.RoundAmended():
                    house, rake = self._amended_by(entry.seq, data)
                    figures.amendments += house + rake
                    figures.rake += rake + data.rake_refund  # What is refunded stays in the box.
                case play.Mispaid(recovery=True) if self.source.banked:
                    figures.mispays -= data.amount
                case pit.Exchanged() if self.source.banked:
                    _exchange(figures, data)
                case pit.CommissionSettled(waived=False):
                    figures.commission += data.amount
                case pit.BoxPulled():
                    box_to = self.intervals.index(span, box_from) + 1
                    spans, box_from = self.intervals[box_from:box_to], box_to
                    dealt = [one for each in spans if not each.shut for one in self.dealers[each]]
                    self.boxes[entry.seq] = Box(span, narrowed(entry, data), dealt)

    def _read_slips(self) -> None:
        for story in stories(self.source, self.intervals[0].start.seq) if self.intervals else ():
            for seq, amount in story.tray_moves():
                if span := holding(self.intervals, seq):
                    if story.request.data.slip == "fill":
                        self.figures[span].fills += amount
                    else:
                        self.figures[span].credits += amount

    def _balance(self) -> None:
        for span, figures in self.figures.items():
            if span.end:
                figures.tray = span.end.data.total - span.start.data.total
                # A poker bank is only exchanged, so it must balance with or without the system.
                if span.paused and self.source.banked:
                    figures.untracked = figures.unexplained
                elif span.end.data.untracked:
                    figures.by_count = figures.unexplained

    def _read_afterwards(self) -> None:
        """What was found out later belongs where it happened, unless that day is signed off."""
        first = self.source.first_seq(self.period, *_AFTERWARDS)
        last_round = max((last for _, last in self.rounds.values()), default=0)
        for entry in self.source.record.among(*_AFTERWARDS, first=first):
            data, day = entry.data, self.source.day_of(entry)
            if isinstance(data, pit.BoxCounted):
                if data.pulled in self.boxes or day in self.period:
                    self._box_counted(narrowed(entry, data))
            elif isinstance(data, play.Mispaid | play.RoundAmended) and (
                data.round <= last_round or day in self.period
            ):
                self._round_changed(entry, data)

    def _box_counted(self, entry: Entry[pit.BoxCounted]) -> None:
        data, box = entry.data, self.boxes.get(entry.data.pulled)
        over = data.counted - data.recorded
        figures, late = Figures(box=over), False
        if over and (pulled := self.source.record.entry(data.pulled)):
            # Cash that was dropped during play without the system was never recorded.
            figures.untracked = over if over > 0 and self._was_on_in_a_pause(pulled) else 0
            what = (
                f"Box {data.box} was counted {money(abs(over))} {'over' if over > 0 else 'short'}"
            )
            late = self._adjusts(pulled, entry, what, over, figures)
        if box:
            box.counted, box.figures = entry, None if late else figures

    def _round_changed(self, entry: Entry[Data], data: play.Mispaid | play.RoundAmended) -> None:
        finished = next(iter(self._outcomes(data.round)), None)
        if finished is None:
            return
        if isinstance(data, play.RoundAmended):
            what = f"Round {data.round} was {'voided' if data.voided else 'amended'}"
            self._adjusts(finished, entry, what, sum(self._amended_by(entry.seq, data)), None)
            return
        amount = -data.amount if self.source.banked else 0
        if data.recovery:
            done = "recovered" if data.amount < 0 else "made up"
        else:
            done = "underpaid" if data.amount < 0 else "overpaid"
        what = f"Seat {data.seat} in round {data.round}: {done} {money(abs(data.amount))}"
        # The chips of a mispay moved with the round, however much later it is declared.
        figures = None if data.recovery or not amount else Figures(mispays=amount)
        late = self._adjusts(finished, entry, what, amount, figures)
        if figures and not late and (span := holding(self.intervals, finished.seq)):
            self.figures[span].mispays += amount
            if span.end and span.end.data.untracked:  # The count has it already.
                self.figures[span].by_count -= amount

    def _adjusts(
        self,
        origin: Entry[Data],
        entry: Entry[Data],
        what: str,
        amount: int,
        figures: Figures | None,
    ) -> bool:
        """Whether the origin's day was signed off before the entry. If so, it is listed."""
        span = holding(self.intervals, origin.seq)
        count = span.start if span else self.source.latest(pit.Counted, before=origin)
        of_day, day = count.data.day if count else "", self.source.day_of(entry)
        late = any(origin.seq < signed.seq < entry.seq for signed in self.sign_offs[of_day])
        if late and (day in self.period or of_day in self.period):
            number = getattr(entry.data, "round", None)
            self.adjustments.append(Adjustment(entry, day, of_day, what, amount, number, figures))
        return late

    def _outcomes(self, number: int) -> list[Entry[play.Outcome]]:
        marks = self.source.record.decoded(self.source.record.round_rows(number))
        return [narrowed(one, one.data) for one in marks if isinstance(one.data, play.Outcome)]

    def _amended_by(self, seq: int, new: play.RoundAmended) -> tuple[int, int]:
        """The change to the tray, and to the rake."""
        earlier = [one.data for one in self._outcomes(new.round) if one.seq < seq]
        old = earlier[-1] if earlier else new
        return new.house - old.house, new.rake - old.rake

    def _was_on_in_a_pause(self, pulled: Entry[Data]) -> bool:
        mounted = self.source.latest(pit.BoxMounted, before=pulled) or pulled
        counts = self.source.record.among(pit.Counted, first=mounted.seq, last=pulled.seq)
        return any(count.data.count == "pause" for count in counts)


def _marked(outcome: play.Outcome) -> int:
    """Commission that is in the round's results, but has not reached the tray."""
    return -sum(one.result for one in outcome.by_wager) - outcome.house if outcome.by_wager else 0


def _exchange(figures: Figures, exchange: pit.Exchanged) -> None:
    """A marker that is repaid comes out of the box, and its cash, if any, goes in."""
    tender, amount = exchange.tender, exchange.amount
    if tender in ("cash", "marker-repaid-cash"):
        figures.cash += amount
    if tender == "coupon":
        figures.coupons += amount
    elif tender == "marker":
        figures.markers += amount
    elif tender in ("marker-repaid-chips", "marker-repaid-cash"):
        figures.markers -= amount
