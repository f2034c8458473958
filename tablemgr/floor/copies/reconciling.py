"""Where a restored table's account differs from what happened.

It comes back with the box, slips and days that were open at its backup, and its staff finish them
there. The floor also has what became of them on the branch that was left behind. So a thing that
was done twice counts the first time, and a box or a tray holds what both branches put into it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from tablemgr.floor.copies.merged_record import SEQ_STEP, MergedRecord
from tablemgr.floor.copies.parts import Part
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, play
from tablemgr.pit.slips import Slip

# The same one on two branches is one thing that was keyed twice.
_DONE_ONCE: tuple[type[Data], ...] = (play.Mispaid, play.RoundAmended, *pit_corrections.KINDS)
_KINDS: tuple[type[Data], ...] = (
    pit.Counted,
    pit.BoxMounted,
    pit.BoxPulled,
    pit.BoxCounted,
    pit.SlipRequested,
    pit.SlipSigned,
    pit.SlipVoided,
    pit.DaySigned,
    *_DONE_ONCE,
)


@dataclass
class Box:
    mounted: int
    hash: str  # Of that entry.
    name: str
    pulled: int = 0
    misrecorded: bool = False  # No table knew of all that went into it.
    counted: bool = False


@dataclass
class OpenSlip:
    requested: int
    hash: str  # Of that entry.
    slip: Slip


class Reconciliation:
    """Seqs are those of the merged record. `made` has the floor's entries, by what they finish."""

    def __init__(
        self, record: MergedRecord, parts: list[Part], made: Mapping[str, Sequence[Entry[Data]]]
    ) -> None:
        self.dropped: set[int] = set()
        self.added: list[Entry[Data]] = []
        self.boxes: dict[int, Box] = {}  # By the seq of any entry that pulled one.
        self.counts_after: dict[int, Entry[Data]] = {}  # For a misled count, the one before it.
        self.tray_moves: dict[int, int] = {}  # By slips.
        self._record = record
        self._made = dict(made)
        self._at = 0
        self._box_events: list[tuple[int, Box | None]] = []  # What each table took to be mounted.
        self._mounted: Box | None = None
        self._slips: dict[str, OpenSlip] = {}
        self._fills: set[str] = set()  # Their serials.
        self._signed: dict[str, int] = {}
        self._openings: dict[str, list[int]] = {}  # By day, the counts that began its shifts.
        self._entered: list[Entry[Data]] = []  # Of those that are done once.
        self._count: Entry[Data] | None = None
        self._misled = False
        self._last = 0
        for at, part in enumerate(parts):
            self._read(at, part)
            self._add_signatures(at, part)
        self.added.sort(key=lambda entry: entry.seq)

    def loose_boxes(self) -> list[Box]:
        """Those that wait to be counted, and that the table's present journal never had."""
        waiting = {box.pulled: box for box in self.boxes.values() if not box.counted}
        return [box for box in waiting.values() if not self._knows(box.mounted)]

    def loose_slips(self) -> list[OpenSlip]:
        return [one for one in self._slips.values() if not self._knows(one.requested)]

    def loose_days(self) -> list[str]:
        """Those that wait to be signed off, and that the table's present journal never had."""
        lost = (day for day, seqs in self._openings.items() if not any(map(self._knows, seqs)))
        return [day for day in lost if day not in self._signed]

    def _add_signatures(self, at: int, part: Part) -> None:
        """Each lies at the seal that ended the copy when it was made, after all that it covers."""
        branch, first, last = part.stretch
        for entry in self._made.get(signed_on(branch), ()):
            if isinstance(entry.data, pit.DaySigned) and first <= entry.seq <= last:
                self.added.append(replace(entry, seq=entry.seq + at * SEQ_STEP))
                self._signed[entry.data.day] = self.added[-1].seq

    def _read(self, at: int, part: Part) -> None:
        self._at, first = at, part.stretch.first + at * SEQ_STEP
        if at:
            self._restored(first)
        self._last = part.stretch.last + at * SEQ_STEP
        kinds = [kind.kind for kind in _KINDS]
        for row in self._record.among_rows(kinds, first, self._last):
            entry = next(self._record.decoded([row]))
            _, _, digest = row
            if not self._stands(entry, digest):
                self._drop_command(entry)

    def _restored(self, first: int) -> None:
        self._misled = True
        if box := self._mounted:
            box.misrecorded = True
            if box is not self._believed_mounted():
                # The opener takes it off the table, although no entry says so.
                start = next(self._record.entries(first))
                pulled = Entry(0, start.time, start.actor, pit.BoxPulled(box.name, 0, 0))
                box.pulled, self._mounted = self._add(pulled).seq, None
                self.boxes[box.pulled] = box
        for box in self.loose_boxes():
            self._add_made(box.hash, pulled=box.pulled)
        for one in self.loose_slips():
            self._add_made(one.hash, serial=one.slip.request.serial)

    def _add_made(self, about: str, **names: object) -> None:
        """The numbers by which the merged record knows things can change with a later restore."""
        for entry in self._made.pop(about, ()):
            named = Entry(0, entry.time, entry.actor, replace(entry.data, **names))
            self._stands(self._add(named), "")

    def _add(self, entry: Entry[Data]) -> Entry[Data]:
        """At the end of the part that was read last."""
        self._last += 1
        self.added.append(replace(entry, seq=self._last))
        return self.added[-1]

    def _stands(self, entry: Entry[Data], digest: str) -> bool:
        """Take note of an entry. False if it repeats one that its own journal has lost."""
        match data := entry.data:
            case pit.Counted():
                self._counted(entry, data)
            case pit.BoxMounted():
                self._mounted = Box(entry.seq, digest, data.box)
                self._box_events.append((entry.seq, self._mounted))
            case pit.BoxPulled():
                self._pulled(entry.seq)
            case pit.BoxCounted() if box := self.boxes.get(data.pulled):
                first, box.counted = not box.counted, True
                return first
            case pit.SlipRequested():
                self._slips[data.serial] = OpenSlip(entry.seq, digest, Slip(data, {}))
                if data.slip == "fill":
                    self._fills.add(data.serial)
            case pit.SlipSigned() | pit.SlipVoided():
                return self._slip_stands(entry.seq, data)
            case pit.DaySigned():
                first_seq = self._signed.setdefault(data.day, entry.seq)
                return self._knows(first_seq)
            case pit_corrections.SlipCorrected():
                if is_new := self._is_new(entry):
                    more = data.total - data.old
                    self.tray_moves[entry.seq] = more if data.serial in self._fills else -more
                return is_new
            case pit_corrections.BoxRenumbered():
                if box := self.boxes.get(data.pulled) if data.pulled else self._believed_mounted():
                    box.name = data.box
                return self._is_new(entry)
            case _ if isinstance(data, _DONE_ONCE):
                return self._is_new(entry)
        return True

    def _is_new(self, entry: Entry[Data]) -> bool:
        """One that was lost is entered again once. Any more of the same are new."""
        same = [one.seq for one in self._entered if gist(one.data) == gist(entry.data)]
        self._entered.append(entry)
        return sum(seq not in self.dropped for seq in same) <= sum(map(self._knows, same))

    def _counted(self, entry: Entry[Data], count: pit.Counted) -> None:
        if self._misled and self._count:
            self.counts_after[entry.seq] = self._count
        self._count, self._misled = entry, False
        if count.count in ("opener", "shift"):
            self._signed.pop(count.day, None)
            self._openings.setdefault(count.day, []).append(entry.seq)

    def _pulled(self, seq: int) -> None:
        box = self._believed_mounted()
        self._box_events.append((seq, None))
        if box is None:
            return
        self.boxes[seq] = box
        if box.pulled:
            self.dropped.add(seq)
        else:
            box.pulled, self._mounted = seq, None

    def _slip_stands(self, seq: int, data: pit.SlipSigned | pit.SlipVoided) -> bool:
        if (open_slip := self._slips.get(data.serial)) is None:
            return False
        before = open_slip.slip
        if isinstance(data, pit.SlipVoided):
            account = self._slips.pop(data.serial).slip.origin
        elif data.capacity in before.signed:
            return False
        else:
            open_slip.slip = replace(before, signed=before.signed | {data.capacity: data.staff})
            account = open_slip.slip.account
            if not open_slip.slip.due:
                del self._slips[data.serial]
        if account == TRAY != before.account:
            self.tray_moves[seq] = before.request.total
        elif before.account == TRAY != account:
            self.tray_moves[seq] = -before.request.total
        if not self._knows_all_of(open_slip):
            self._misled = True
        return True

    def _knows_all_of(self, open_slip: OpenSlip) -> bool:
        """False if a restore has come between its request and now."""
        return open_slip.requested // SEQ_STEP == self._at

    def _drop_command(self, entry: Entry[Data]) -> None:
        """With its ruling and its transfers."""
        self._misled = True
        for step in (-1, 1):
            seq = entry.seq
            while (one := self._record.entry(seq)) and _is_of_command(one, entry):
                self.dropped.add(seq)
                seq += step

    def _believed_mounted(self) -> Box | None:
        return next((box for seq, box in reversed(self._box_events) if self._knows(seq)), None)

    def _knows(self, seq: int) -> bool:
        return self._record.knows(self._at, seq)


def signed_on(branch: int) -> str:
    """The key in `made` of the days that the floor signed off while this was the present branch."""
    return f"branch {branch}"


def gist(data: Data) -> Data:
    """A correction is the same one, whoever signs it."""
    signed = isinstance(data, pit_corrections.Countersigned)
    return replace(data, reason="", approver="") if signed else data


def _is_of_command(other: Entry[Data], entry: Entry[Data]) -> bool:
    ends = isinstance(other.data, lifecycle.Accepted | lifecycle.Seal | lifecycle.StaffEvent)
    return not ends and (other.time, other.actor) == (entry.time, entry.actor)
