"""Corrections to the pit's books: their signers, their old figures, and where their chips go.

A count or a pulled box that came between a mistake and its correction has taken the mistake in.
The correction must then change that difference, and leave the tray or the drop alone.
"""

from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from tablemgr.audit.findings import Log
from tablemgr.audit.ledger import Ledger, Movement, exchange_movements
from tablemgr.audit.signers import COUNT_TEAM, DEALERS, SUPERVISORS, Handlers, Signers
from tablemgr.audit.slips import Slips
from tablemgr.audit.tray import Tray
from tablemgr.journal.accounts import (
    CAGE,
    COUNT_ROOM,
    DROP,
    PLAYERS,
    TIPS,
    TRAY,
    UNEXPLAINED,
    UNTRACKED,
    seat_account,
)
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.journal.entries import pit_corrections as corrected
from tablemgr.journal.record import Record

D = TypeVar("D", bound=Data)


class Count(NamedTuple):
    total: int
    expected: int
    account: str  # Where its difference went.


class Box(NamedTuple):
    cash: int
    counted: int | None = None


class PitCorrections:
    def __init__(
        self, log: Log, record: Record, ledger: Ledger, signers: Signers, tray: Tray, slips: Slips
    ) -> None:
        self.log, self.record, self.ledger, self.signers = log, record, ledger, signers
        self.tray, self.slips = tray, slips
        self.counts: dict[int, Count] = {}
        self.boxes: dict[int, Box] = {}
        self._count_seqs: list[int] = []
        self._rounds_counted: list[int] = []  # For each count, the last round before it.
        self._last_round = 0
        self._box_seqs: list[int] = []
        self._exchanges: dict[int, pit.Exchanged] = {}  # Only those that were corrected.
        self._amounts: dict[int, int] = {}  # Likewise, tips and chips brought.
        self._restated: dict[int, int] = {}  # What the present command must restate.
        self._may_restate: dict[int, int] = {}
        self._format = 1
        self.handlers: Handlers = {
            lifecycle.FormatRaised: self._format_raised,
            lifecycle.Accepted: self._command_ended,
            play.Mispaid: self._mispaid,
            play.RoundFinished: self._finished,
            pit.Counted: self._counted,
            pit.BoxPulled: self._box_pulled,
            pit.BoxCounted: self._box_counted,
            pit.PlayersMerged: self._merged,
            corrected.ExchangeCorrected: self._exchange,
            corrected.ChipsCorrected: self._chips,
            corrected.CountCorrected: self._count,
            corrected.BoxRecounted: self._recounted,
            corrected.BoxRenumbered: self._renumbered,
            corrected.SlipCorrected: self._slip,
            corrected.Restated: self._restates,
            corrected.PlayerCorrected: self._signed_at_table,
            corrected.PlayersParted: self._signed_at_table,
            corrected.Adjusted: self._adjusted,
        }

    def _format_raised(self, entry: Entry[lifecycle.FormatRaised]) -> None:
        self._format = entry.data.format

    def _counted(self, entry: Entry[pit.Counted]) -> None:
        count = entry.data
        account = UNTRACKED if count.count == "return" or count.untracked else UNEXPLAINED
        self.counts[entry.seq] = Count(
            count.total, count.expected or 0, account if self.counts else CAGE
        )
        self._count_seqs.append(entry.seq)
        self._rounds_counted.append(self._last_round)

    def _finished(self, entry: Entry[play.RoundFinished]) -> None:
        self._last_round = entry.data.round

    def _box_pulled(self, entry: Entry[pit.BoxPulled]) -> None:
        self.boxes[entry.seq] = Box(entry.data.cash)
        self._box_seqs.append(entry.seq)

    def _box_counted(self, entry: Entry[pit.BoxCounted]) -> None:
        if box := self.boxes.get(entry.data.pulled):
            self.boxes[entry.data.pulled] = box._replace(counted=entry.data.counted)

    def _signed(self, entry: Entry[corrected.Countersigned], roles: tuple[str, ...]) -> None:
        for staff in (entry.actor, entry.data.approver):
            self.signers.need(staff, roles, "sign this correction")
        self.signers.need_two(entry.actor, entry.data.approver, "sign a correction")
        if not entry.data.reason.strip():
            self.log.find("signer", "A correction needs a reason")

    def _one_is(self, entry: Entry[corrected.Countersigned], roles: tuple[str, ...]) -> None:
        known = [self.signers.roles.get(staff) for staff in (entry.actor, entry.data.approver)]
        if all(role and role not in roles for role in known):
            self.log.find("signer", f"A {roles[0]} must be one of this correction's signers")

    def _signed_at_table(self, entry: Entry[corrected.Countersigned]) -> None:
        self._signed(entry, (*DEALERS, "auditor"))
        self._one_is(entry, SUPERVISORS)

    def _merged(self, entry: Entry[pit.PlayersMerged]) -> None:
        if entry.data.supervisor or entry.data.reason:
            self.signers.need(entry.data.supervisor, SUPERVISORS, "join two players")

    def _adjusted(self, entry: Entry[corrected.Adjusted]) -> None:
        self._signed(entry, ("auditor", "manager"))
        self.signers.need(entry.actor, ("auditor",), "make an adjustment")

    def _earlier(self, entry: Entry[Any], kind: type[D]) -> D:
        found = self.record.entry(entry.data.entry) if entry.data.entry < entry.seq else None
        if found is None or not isinstance(found.data, kind):
            raise LookupError
        return found.data

    def _exchange(self, entry: Entry[corrected.ExchangeCorrected]) -> None:
        self._signed_at_table(entry)
        seq, was, now = entry.data.entry, entry.data.was, entry.data.now
        known = self._exchanges.get(seq) or self._earlier(entry, pit.Exchanged)
        # Whose it is may have changed with a corrected card.
        if replace(known, player="") != replace(was, player="") or now.day != was.day:
            self.log.find("ledger", "The exchange before the correction is not the journal's")
        self._exchanges[seq], poker = now, self.ledger.poker
        back = [one._replace(amount=-one.amount) for one in exchange_movements(known, poker=poker)]
        self._as_of(seq, [*back, *exchange_movements(now, poker=poker)])
        amounts = (was.amount, now.amount)
        self.ledger.allow_rekeying(*amounts, was.amount + now.amount, was.amount - now.amount)

    def _chips(self, entry: Entry[corrected.ChipsCorrected]) -> None:
        self._signed_at_table(entry)
        data = entry.data
        if data.what == "tip":
            first = self._earlier(entry, pit.Tipped).amount
            self.ledger.expect(PLAYERS, TIPS, data.new - data.old, "tip")
        elif (brought := self._earlier(entry, play.Transfer)).reason == data.what:
            first = brought.amount
        else:
            raise LookupError
        why = "The amount before the correction is not the journal's"
        self.log.compare("ledger", why, self._amounts.get(data.entry, first), data.old)
        self._amounts[data.entry] = data.new
        self.ledger.allow_rekeying(data.new - data.old)

    def _count(self, entry: Entry[corrected.CountCorrected]) -> None:
        self._signed_at_table(entry)
        data, count = entry.data, self.counts[entry.data.entry]
        total = sum(chip * number for chip, number in data.chips.items()) + data.other
        self.log.compare("count", "The chips do not add up to the total", total, data.total)
        why = "The count before the correction is not the journal's"
        self.log.compare("count", why, count.total, data.old)
        self._keep_count(data.entry, count._replace(total=data.total))
        self._as_of(data.entry, [Movement(count.account, TRAY, data.total - count.total, "count")])

    def _recounted(self, entry: Entry[corrected.BoxRecounted]) -> None:
        self._signed(entry, COUNT_TEAM)
        data, box = entry.data, self.boxes[entry.data.pulled]
        why = "The box before it was counted again is not the journal's"
        self.log.compare("count", why, box.counted, data.old)
        self.log.compare("count", "The box's cash is not as pulled", box.cash, data.recorded)
        self.ledger.expect(UNEXPLAINED, COUNT_ROOM, data.counted - data.old, "box-count")
        self._keep_box(data.pulled, box._replace(counted=data.counted))

    def _renumbered(self, entry: Entry[corrected.BoxRenumbered]) -> None:
        self._signed_at_table(entry)
        if waiting := self.tray.pulled.get(seq := entry.data.pulled or 0):
            self.tray.pulled[seq] = replace(waiting, box=entry.data.box)

    def _slip(self, entry: Entry[corrected.SlipCorrected]) -> None:
        self._signed(entry, (*DEALERS, "cashier", "runner", "auditor"))
        self._one_is(entry, ("cashier",))
        data, slip = entry.data, self.slips.complete[entry.data.serial]
        total = sum(chip * number for chip, number in data.chips.items())
        self.log.compare("slip", f"Slip {data.serial} does not add up", total, data.total)
        why = "The slip before the correction is not the journal's"
        self.log.compare("slip", why, slip.total, data.old)
        self.slips.complete[data.serial] = slip._replace(total=data.total)
        ends = (CAGE, TRAY) if slip.kind == "fill" else (TRAY, CAGE)
        self._as_of(slip.at_tray, [Movement(*ends, data.total - slip.total, slip.kind)])

    def _mispaid(self, entry: Entry[play.Mispaid]) -> None:
        """A wrong payment moved with its round, and its recovery moves now."""
        data = entry.data
        if self.ledger.poker:
            return
        seq = entry.seq
        later = bisect_left(self._rounds_counted, data.round)
        if self._format > 1 and not data.recovery and later < len(self._count_seqs):
            seq = self._count_seqs[later] - 1
        self._as_of(seq, [Movement(TRAY, seat_account(data.seat), data.amount, "mispay")])
        # A table keeps only its recent counts, and a round of any age can be mispaid.
        self._may_restate, self._restated = self._restated, {}

    def _as_of(self, seq: int, movements: list[Movement]) -> None:
        count_seq, box_seq = _first_after(self._count_seqs, seq), _first_after(self._box_seqs, seq)
        count, box = self.counts.get(count_seq), self.boxes.get(box_seq)
        to_tray = to_box = 0
        for source, destination, amount, reason in movements:
            places = {TRAY: count.account} if count else {}
            if box:
                counted = box.counted is not None and reason == "cash"
                places[DROP] = UNEXPLAINED if counted else COUNT_ROOM
            ends = places.get(source, source), places.get(destination, destination)
            self.ledger.expect(*ends, amount, reason)
            for account, change in ((source, -amount), (destination, amount)):
                if account == TRAY:
                    to_tray += change
                elif account == DROP and reason == "cash":
                    to_box += change
        if count and to_tray:
            self._restated[count_seq] = count.expected + to_tray
            self._keep_count(count_seq, count._replace(expected=count.expected + to_tray))
        if box and to_box:
            self._restated[box_seq] = box.cash + to_box
            self._keep_box(box_seq, box._replace(cash=box.cash + to_box))

    def _keep_count(self, seq: int, count: Count) -> None:
        self.counts[seq] = count
        if count.account == UNEXPLAINED:
            self.tray.differences[seq] = count.total - count.expected

    def _keep_box(self, seq: int, box: Box) -> None:
        self.boxes[seq] = box
        if box.counted is not None:
            self.tray.differences[seq] = box.counted - box.cash
        elif waiting := self.tray.pulled.get(seq):
            self.tray.pulled[seq] = replace(waiting, cash=box.cash)

    def _restates(self, entry: Entry[corrected.Restated]) -> None:
        seq = entry.data.entry
        due = self._restated.pop(seq, self._may_restate.get(seq))
        why = f"The correction does not restate entry {seq} so"
        self.log.compare("count", why, due, entry.data.expected)

    def _command_ended(self, _: Entry[lifecycle.Accepted]) -> None:
        for seq, expected in self._restated.items():
            self.log.find("count", f"The correction leaves entry {seq} as it was", owed=expected)
        self._restated, self._may_restate = {}, {}


def _first_after(seqs: list[int], after: int) -> int:
    """0 if there is none."""
    at = bisect_right(seqs, after)
    return seqs[at] if at < len(seqs) else 0
