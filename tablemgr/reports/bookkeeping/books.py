"""One table's books for a period, from its counts, slips, exchanges and the rounds' totals.

The table's own ledger is never consulted, so these figures are a check on it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, pit, pit_corrections, play
from tablemgr.money import money
from tablemgr.pit.wording import correction_line, mispay_word, over_or_short
from tablemgr.reports.bookkeeping import boxes
from tablemgr.reports.bookkeeping.figures import Figures, Line, of_exchange, summed
from tablemgr.reports.bookkeeping.intervals import ADJUSTMENT, Interval, holding, intervals, within
from tablemgr.reports.reading import later_entries
from tablemgr.reports.reading.period import Period
from tablemgr.reports.reading.source import Source, narrowed
from tablemgr.reports.slips import SlipHistory, slip_histories

_IN_INTERVALS: tuple[type[Data], ...] = (
    play.RoundFinished,
    play.RoundAmended,
    play.Mispaid,
    pit.Exchanged,
    pit.CommissionSettled,
    pit.DealerChanged,
    pit.BoxPulled,
)
LATE_CHANGES: tuple[type[Data], ...] = (
    pit.BoxCounted,
    play.Mispaid,
    play.RoundAmended,
    pit_corrections.ExchangeCorrected,
    pit_corrections.CountCorrected,
    pit_corrections.BoxRecounted,
    pit_corrections.BoxRenumbered,
    pit_corrections.SlipCorrected,
    pit_corrections.Adjusted,
)


class RoundRange(NamedTuple):
    first: int
    last: int


@dataclass
class Box:
    interval: Interval  # The one that ended with its pull.
    pulled: Entry[pit.BoxPulled]
    dealers: list[str]
    counted: Entry[pit.BoxCounted] | None = None
    figures: Figures | None = None  # None until it is counted, and if that came after sign-off.
    adjusted_by: Figures = field(default_factory=Figures)  # Since the sign-off.


@dataclass(frozen=True)
class Adjustment:
    """A change to a day that was already signed off, or one that an auditor made."""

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
        self.rounds: dict[Interval, RoundRange] = {}
        self.boxes: dict[int, Box] = {}
        self.adjustments: list[Adjustment] = []
        self.adjusted_by: dict[Interval, Figures] = defaultdict(Figures)  # Since the sign-off.
        self.sign_offs: dict[str, list[Entry[pit.DaySigned]]] = defaultdict(list)
        self._first = source.first_seq(period, *LATE_CHANGES)
        for signed in later_entries.signatures(source, period, self.intervals):
            self.sign_offs[signed.data.day].append(signed)
        self._openers: dict[Interval, int] = {}  # Those that were counted again.
        self._totals: dict[int | str, int] = {}  # Of corrected counts and slips, so far.
        self._read_intervals()
        self._read_slips()
        self._balance()
        self._read_afterwards()

    def lines(self) -> Iterator[Line]:
        """All that makes the period's win. What is not yet counted is left out."""
        for span, figures in self.figures.items():
            if span.end and not span.while_closed:
                yield Line(self.source, span.day, span.shift, figures)
        for box in self.boxes.values():
            if box.figures:
                yield Line(self.source, box.interval.day, box.interval.shift, box.figures)
        for change in self.adjustments:
            if change.figures and change.day in self.period:
                yield Line(self.source, change.day, ADJUSTMENT, change.figures)

    def opener(self, span: Interval) -> int:
        """The tray at its start."""
        return self._openers.get(span, span.start.data.total)

    def dealers_in(self, span: Interval) -> list[str]:
        """If nothing happened in it, whoever made its first count had the table."""
        return [] if span.while_closed else self.dealers[span] or [span.start.data.dealer]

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
                    figures.commission -= (marked := _commission_owed(data))
                    figures.dealer_bets += data.house + data.rake - players_lost + marked
                    first = self.rounds[span].first if span in self.rounds else data.round
                    self.rounds[span] = RoundRange(first, data.round)
                case play.RoundAmended():
                    house, rake = self._amended_by(entry.seq, data)
                    figures.amendments += house + rake
                    figures.rake += rake + data.rake_refund  # What is refunded stays in the box.
                case play.Mispaid(recovery=True) if self.source.banked:
                    figures.mispays -= data.amount
                case pit.Exchanged() if self.source.banked:
                    figures.add(of_exchange(data))
                case pit.CommissionSettled(waived=False):
                    figures.commission += data.amount
                case pit.BoxPulled():
                    box_to = self.intervals.index(span, box_from) + 1
                    spans, box_from = self.intervals[box_from:box_to], box_to
                    dealt = [
                        one for each in spans if not each.while_closed for one in self.dealers[each]
                    ]
                    self.boxes[entry.seq] = Box(span, narrowed(entry, data), dealt)

    def _read_slips(self) -> None:
        if not (spans := self.intervals):
            return
        for history in slip_histories(self.source, spans[0].start.seq, spans[-1].last_seq):
            for seq, amount in history.tray_moves():
                if span := holding(self.intervals, seq):
                    if history.request.data.slip == "fill":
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
        last_round = max((last for _, last in self.rounds.values()), default=0)
        last_seq = self.intervals[-1].last_seq if self.intervals else 0
        for entry in self._afterwards():
            data, day = entry.data, self.source.day_of(entry)
            dated_here = day in self.period
            match data:
                case pit.BoxCounted() | pit_corrections.BoxRecounted():
                    if data.pulled in self.boxes or dated_here:
                        self._box_counted(entry, data)
                case pit_corrections.BoxRenumbered() if box := self.boxes.get(data.pulled or 0):
                    box.pulled = replace(box.pulled, data=replace(box.pulled.data, box=data.box))
                case play.Mispaid() | play.RoundAmended() if data.round <= last_round or dated_here:
                    self._round_changed(entry, data)
                case pit_corrections.ExchangeCorrected() if data.entry <= last_seq or dated_here:
                    self._exchange_corrected(entry, data)
                case pit_corrections.CountCorrected() if data.entry <= last_seq or dated_here:
                    self._count_corrected(entry, data)
                case pit_corrections.SlipCorrected():
                    self._slip_corrected(entry, data)
                case pit_corrections.Adjusted():
                    self._adjusted(entry, data)

    def _afterwards(self) -> list[Entry[Data]]:
        record, (since, until) = self.source.record, self.period.window()
        near = record.marked(pit.BoxCounted, since=since, until=until)
        last_near = max((one.seq for one in near), default=0)
        counts = later_entries.box_counts(self.source, self.boxes, self._first, last_near)
        seldom = (kind for kind in LATE_CHANGES if kind is not pit.BoxCounted)
        found: list[Entry[Any]] = [*counts, *record.among(*seldom, first=self._first)]
        return sorted(found, key=lambda one: one.seq)

    def _box_counted(
        self, entry: Entry[Data], data: pit.BoxCounted | pit_corrections.BoxRecounted
    ) -> None:
        pulled = self.source.record.entry(data.pulled)
        if pulled is None or not isinstance(pulled.data, pit.BoxPulled):
            return
        box = self.boxes.get(data.pulled)
        if isinstance(data, pit_corrections.BoxRecounted):
            what = correction_line(data)
        else:
            over = data.counted - boxes.recorded(
                self.source, narrowed(pulled, pulled.data), entry.seq
            )
            what = f"Box {data.box} was counted {over_or_short(over)}"
            if box:
                box.counted = narrowed(entry, data)
        self._box_changed(narrowed(pulled, pulled.data), entry, what)

    def _box_changed(self, pulled: Entry[pit.BoxPulled], entry: Entry[Data], what: str) -> None:
        source, box = self.source, self.boxes.get(pulled.seq)
        figures = boxes.difference(source, pulled, entry.seq)
        figures.add(-boxes.difference(source, pulled, entry.seq - 1))
        late = figures != Figures() and self._listed_if_late(
            pulled, entry, what, figures.win, figures
        )
        if box is None:
            return
        if late:
            box.adjusted_by.add(figures)
        if late and box.figures:
            return  # Its row stays as it was signed.
        cash = boxes.recorded(source, pulled, entry.seq)
        box.pulled = replace(box.pulled, data=replace(box.pulled.data, cash=cash))
        if box.counted:
            count = replace(box.counted.data, counted=boxes.counted(source, pulled, entry.seq))
            box.counted = replace(box.counted, data=count)
        if box.counted and not late and (box.figures or box.counted.seq == entry.seq):
            box.figures = summed([box.figures or Figures(), figures])

    def _exchange_corrected(
        self, entry: Entry[Data], data: pit_corrections.ExchangeCorrected
    ) -> None:
        source = self.source
        if not source.banked:
            return
        change = next(one for one in source.corrections.exchange_changes() if one.seq == entry.seq)
        figures = summed([of_exchange(change.now), -of_exchange(change.was)])
        self._post(data.entry, entry, correction_line(data), figures)
        pulled = next(source.record.among(pit.BoxPulled, first=data.entry, last=entry.seq), None)
        if pulled and figures.cash:
            self._box_changed(pulled, entry, f"That changes what box {pulled.data.box} should hold")

    def _count_corrected(self, entry: Entry[Data], data: pit_corrections.CountCorrected) -> None:
        """A count ends one interval and starts the next, which change by opposite amounts."""
        more, what = self._change_in_total(data.entry, data.old, data.total), correction_line(data)
        self._post(data.entry, entry, what, Figures(tray=more))
        late = self._post(data.entry + 1, entry, what, Figures(tray=-more))
        if not late and (span := holding(self.intervals, data.entry + 1)):
            self._openers[span] = data.total
            if span.end is None:  # There is no later count to take it from yet.
                self.figures[span].tray = self.figures[span].untracked = 0

    def _slip_corrected(self, entry: Entry[Data], data: pit_corrections.SlipCorrected) -> None:
        history = next((one for one in self._slips if one.request.data.serial == data.serial), None)
        more = self._change_in_total(data.serial, data.old, data.total)
        for seq, _ in history.tray_moves() if history else ():
            fill = history and history.request.data.slip == "fill"
            figures = Figures(fills=more) if fill else Figures(credits=more)
            self._post(seq, entry, correction_line(data), figures)

    @cached_property
    def _slips(self) -> list[SlipHistory]:
        return slip_histories(self.source, self._first)

    def _change_in_total(self, corrected: int | str, old: int, new: int) -> int:
        """After a restore the same correction may be made again, and then it changes nothing."""
        more = new - self._totals.get(corrected, old)
        self._totals[corrected] = new
        return more

    def _adjusted(self, entry: Entry[Data], data: pit_corrections.Adjusted) -> None:
        drop = "cash" if self.source.banked else "rake"
        name = {"drop": drop, "closer": "tray"}.get(data.figure, data.figure)
        figures, what = Figures(**{name: data.amount}), f"{correction_line(data)}: {data.reason}"
        if data.day in self.period or data.of_day in self.period:
            change = Adjustment(entry, data.day, data.of_day, what, figures.win, None, figures)
            self.adjustments.append(change)

    def _post(self, seq: int, entry: Entry[Data], what: str, figures: Figures) -> bool:
        """Change the interval that holds a seq. True if it is an adjustment instead."""
        origin, span = replace(entry, seq=seq), holding(self.intervals, seq)
        start = span.start if span else self.source.latest(pit.Counted, before=origin)
        if start is None or figures == Figures():
            return False
        if start.data.count == "pause" and self.source.banked:
            figures.untracked = figures.unexplained
        elif (
            end := next(self.source.record.onwards(pit.Counted, first=seq), None)
        ) and end.data.untracked:
            figures.by_count = figures.unexplained
        # What differs between a closer and the next opener is in no day's figures.
        if start.data.count != "closer" and self._listed_if_late(
            origin, entry, what, figures.win, figures
        ):
            if span:
                self.adjusted_by[span].add(figures)
            return True
        if span:
            self.figures[span].add(figures)
        return False

    def _round_changed(self, entry: Entry[Data], data: play.Mispaid | play.RoundAmended) -> None:
        finished = next(iter(self._outcomes(data.round)), None)
        if finished is None:
            return
        if isinstance(data, play.RoundAmended):
            what = f"Round {data.round} was {'voided' if data.voided else 'amended'}"
            self._listed_if_late(
                finished, entry, what, sum(self._amended_by(entry.seq, data)), None
            )
            return
        amount = -data.amount if self.source.banked else 0
        done = mispay_word(data)
        what = f"Seat {data.seat} in round {data.round}: {done} {money(abs(data.amount))}"
        # The chips of a mispay moved with the round, however much later it is declared.
        figures = None if data.recovery or not amount else Figures(mispays=amount)
        late = self._listed_if_late(finished, entry, what, amount, figures)
        if figures and (span := holding(self.intervals, finished.seq)):
            changed = (self.adjusted_by if late else self.figures)[span]
            changed.mispays += amount
            if span.end and span.end.data.untracked:  # The count has it already.
                changed.by_count -= amount

    def _listed_if_late(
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
        between = self.source.record.among(pit.DaySigned, first=origin.seq + 1, last=entry.seq - 1)
        late = any(signed.data.day == of_day for signed in between)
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


def _commission_owed(outcome: play.Outcome) -> int:
    """Commission that is in the round's results, but has not reached the tray."""
    return -sum(one.result for one in outcome.by_wager) - outcome.house if outcome.by_wager else 0
