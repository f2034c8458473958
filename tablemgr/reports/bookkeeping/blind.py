"""Keeping a drop box's figure from those who may count it, until it is counted."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from tablemgr.journal.entries import pit
from tablemgr.reports.bookkeeping.intervals import Interval, intervals
from tablemgr.reports.reading.later_entries import box_counts
from tablemgr.reports.reading.source import Asked, Source


def uncounted(source: Source, spans: Sequence[Interval]) -> dict[Interval, str]:
    """The intervals whose cash is in a box that is not counted, with that box's number."""
    if not spans:
        return {}
    record, first = source.record, spans[0].start.seq
    pulls = []
    for pull in record.onwards(pit.BoxPulled, first=first):
        pulls.append(pull)
        if pull.seq > spans[-1].start.seq:
            break
    counted = {one.data.pulled for one in box_counts(source, [one.seq for one in pulls], first)}
    found = {}
    for span in spans:
        at = bisect_left(pulls, span.start.seq, key=lambda pull: pull.seq)
        if span.while_closed:
            continue
        if at == len(pulls):
            mounted = source.latest(pit.BoxMounted)
            found[span] = mounted.data.box if mounted else ""
        elif pulls[at].seq not in counted:
            found[span] = pulls[at].data.box
    return found


class Blind:
    """The shifts whose takings one report leaves out."""

    def __init__(self, asked: Asked) -> None:
        self._shifts: set[tuple[Source, str, str]] = set()
        self._boxes: dict[str, None] = {}
        for source in asked.sources if asked.blind else ():
            for span, box in uncounted(source, intervals(source, asked.period)).items():
                self.hide(source, span.day, span.shift, box)

    def hide(self, source: Source, day: str, shift: str, box: str) -> None:
        self._shifts.add((source, day, shift))
        self._boxes[f"box {box} of {source.table}"] = None

    def hides(self, source: Source, day: str, shift: str) -> bool:
        return (source, day, shift) in self._shifts

    def hides_span(self, source: Source, span: Interval) -> bool:
        return self.hides(source, span.day, span.shift)

    def notes(self) -> list[str]:
        if not self._boxes:
            return []
        return [
            f"Not yet counted: {_few(self._boxes)}. Boxes are counted blind, so the drop, rake "
            "and win of their shifts are hidden until then, and are in no total."
        ]


def _few(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - 8} more" if len(listed) > 8 else ""
    return ", ".join(listed[:8]) + more
