"""Counts of the tray and of drop boxes, and who has the table."""

from tablemgr.audit.findings import Log
from tablemgr.audit.games.registry import second_opinion
from tablemgr.audit.ledger import Ledger
from tablemgr.audit.signers import COUNT_TEAM, DEALERS, SUPERVISORS, Handlers, Signers
from tablemgr.journal.accounts import CAGE, COUNT_ROOM, DROP, TRAY, UNEXPLAINED, UNTRACKED
from tablemgr.journal.entries import Entry, lifecycle, pit
from tablemgr.money import money

# The table's status before and after each kind of count.
STATUS = {
    "opener": ("closed", "open"),
    "spot": ("open", "open"),
    "shift": ("open", "open"),
    "pause": ("open", "paused"),
    "return": ("paused", "open"),
    "closer": ("open", "closed"),
}


class Tray:
    def __init__(self, log: Log, ledger: Ledger, signers: Signers) -> None:
        self.log, self.ledger, self.signers = log, ledger, signers
        self.status = "closed"
        self.counted = False
        self.untracked_play = False  # Since the last count.
        self.pulled: dict[int, pit.BoxPulled] = {}
        self.differences: dict[int, int] = {}  # By the seq of a count, or of a box's pull.
        self.handlers: Handlers = {
            pit.Counted: self._counted,
            pit.DealerChanged: self._dealer_changed,
            pit.BoxPulled: self._box_pulled,
            pit.BoxCounted: self._box_counted,
            lifecycle.EpochStarted: self._epoch,
        }

    @property
    def is_open(self) -> bool:
        return self.status == "open"

    def end(self) -> None:
        """A recorded difference is the pit's business, not a fault of the record."""
        if standing := [amount for amount in self.differences.values() if amount]:
            self.log.verdict.notes.append(
                f"{len(standing):,} of the counts differed from the ledger. They net to "
                f"{money(sum(standing))}. Each is recorded as unexplained"
            )

    def _counted(self, entry: Entry[pit.Counted]) -> None:
        count, log = entry.data, self.log
        before, after = STATUS[count.count]
        if self.status != before:
            log.find("count", f"A table that is {self.status} has no {count.count} count")
        total = sum(chip * number for chip, number in count.chips.items()) + count.other
        log.compare("count", "The chips do not add up to the total", total, count.total)
        expected = self.ledger.balances[TRAY] if self.counted else None
        log.compare("count", "The expected tray is not the ledger's", expected, count.expected)
        self.signers.need(count.dealer, DEALERS, "count the tray")
        self.signers.need(count.supervisor, SUPERVISORS, "sign a count")
        self.signers.need_two(count.dealer, count.supervisor, "sign a count")
        difference = count.total - (count.expected or 0)
        no_rounds = before == "open" and not second_opinion(log.verdict.game).has_rounds
        if count.untracked != (self.untracked_play or no_rounds):
            log.find("count", "The count is wrong about whether every bet before it was tracked")
        self.untracked_play = False
        if not self.counted or count.count == "return" or count.untracked:
            self.ledger.expect(UNTRACKED if self.counted else CAGE, TRAY, difference, "count")
        else:
            self._unexplained(entry.seq, TRAY, difference, "count")
        self.status, self.counted = after, True
        if after == "closed":
            log.dealer = None

    def _unexplained(self, seq: int, account: str, difference: int, reason: str) -> None:
        self.ledger.expect(UNEXPLAINED, account, difference, reason)
        if difference:
            self.differences[seq] = difference

    def _dealer_changed(self, entry: Entry[pit.DealerChanged]) -> None:
        self.log.dealer = entry.data.dealer
        self.signers.need(entry.data.dealer, DEALERS, "deal")

    def _box_pulled(self, entry: Entry[pit.BoxPulled]) -> None:
        box, ledger = entry.data, self.ledger
        self.log.compare("count", "The drop is not the ledger's", ledger.balances[DROP], box.drop)
        self.log.compare("count", "The box's cash is not the ledger's", ledger.box_cash, box.cash)
        ledger.expect(DROP, COUNT_ROOM, box.drop, "box")
        ledger.box_cash = 0
        self.pulled[entry.seq] = box

    def _box_counted(self, entry: Entry[pit.BoxCounted]) -> None:
        count, box = entry.data, self.pulled.pop(entry.data.pulled, None)
        if box is None or box.box != count.box:
            self.log.find("count", f"Box {count.box} was not waiting to be counted")
        else:
            self.log.compare("count", "The box's cash is not as pulled", box.cash, count.recorded)
        for counter in count.counters:
            self.signers.need(counter, COUNT_TEAM, "count a box")
        self.signers.need_two(*count.counters, "count a box")
        self._unexplained(count.pulled, COUNT_ROOM, count.counted - count.recorded, "box-count")

    def _epoch(self, _: Entry[lifecycle.EpochStarted]) -> None:
        if self.status == "open" and not second_opinion(self.log.verdict.game).has_rounds:
            self.untracked_play = True
        self.status, self.log.dealer = "closed", None
