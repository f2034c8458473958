"""The simulated pit, cage and count room. They keep real chips, apart from the table's ledger."""

from collections.abc import Iterable

from tablemgr.games.protocol import Payout
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries.pit import Capacity, CountKind, SlipKind, SlipRequested
from tablemgr.table import commission
from tablemgr.table.commands.sign_off import signable_days
from tablemgr.training.rig import staff
from tablemgr.training.rig.base import Rig

TRAY_IN_TOP_BETS = 40


class PitCrew:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        state = rig.state
        self.chip = state.house.chips[0]
        top_bets = (min(spot.most, spot.least * 100) for spot in state.game.spots)
        usual = max(top_bets, default=state.game.chip * 100) * TRAY_IN_TOP_BETS
        self.par = self.in_chips(max(usual, state.house.low_tray * 4))
        # A run that carries on takes over the chips and the box as the books have them.
        self.tray = state.books.balance(TRAY) if state.books.last_count else self.par
        self.box = state.books.box_cash

    def in_chips(self, amount: int) -> int:
        """Rounded up to what chips can make."""
        return -(-amount // self.chip) * self.chip

    def pay(self, payouts: Iterable[Payout]) -> None:
        """Move chips as the screen says."""
        for payout in payouts:
            if payout.verb == "rake":
                self.box += payout.amount
            elif self.rig.state.game.banked and payout.verb in ("take", "pay"):
                self.tray += payout.amount if payout.verb == "take" else -payout.amount

    def collect_commission(self, seat: int | None = None) -> None:
        for owing, amount in commission.owed(self.rig.state).items():
            if seat in (None, owing):
                self.rig.send("collect-commission", seat=owing)
                self.tray += amount

    def buy_in(self, seat: int, amount: int, tender: str = "cash") -> None:
        banked, marker = self.rig.state.game.banked, tender == "marker"
        if banked and amount > self.tray:
            return
        state = self.rig.state
        serial = f"{tender[0].upper()}-{state.table}-{state.epoch}-{state.seq}"
        number = serial if tender != "cash" else ""
        approver = staff.SUPERVISOR if marker else None
        self.rig.send(
            "exchange", approver=approver, seat=seat, amount=amount, tender=tender, reference=number
        )
        if banked:
            self.tray -= amount
        if banked and tender == "cash":
            self.box += amount

    def count(self, kind: CountKind) -> None:
        self.finish_paperwork()
        box = f"{self.rig.state.table}-{self.rig.state.seq}" if kind in ("opener", "shift") else ""
        chips = self._stacked(self.tray)
        self.rig.send("count", approver=staff.SUPERVISOR, count=kind, chips=chips, box=box)
        for seq in self.rig.state.books.pulled_boxes if kind in ("shift", "closer") else ():
            self._count_box(seq, self.box)
            self.box = 0
        for day in signable_days(self.rig.state):
            self.rig.send("sign-day", by=staff.AUDITOR, day=day)

    def keep_tray_stocked(self) -> None:
        if not self.rig.state.game.banked:
            return
        if self.tray < self.par * 3 // 4:
            self._request("fill", self.par - self.tray)
        elif self.tray > self.par * 3 // 2:
            self._request("credit", self.tray - self.par)

    def finish_paperwork(self) -> None:
        rig = self.rig
        for seq, box in rig.state.books.pulled_boxes.items():  # Left by a run that was killed.
            self._count_box(seq, box.cash)
        while slips := rig.state.books.open_slips:
            serial, slip = next(iter(slips.items()))
            signers: dict[Capacity, str | None] = {
                "cashier": staff.CASHIER,
                "runner": staff.RUNNER,
                "supervisor": staff.SUPERVISOR,
                "dealer": None,
            }
            capacity = slip.due[0]
            rig.send("sign-slip", by=signers[capacity], serial=serial, capacity=capacity)
            if slip.due == (capacity,) and capacity in ("dealer", "supervisor"):
                self._move_chips(slip.request)

    def _move_chips(self, request: SlipRequested) -> None:
        self.tray += request.total if request.slip == "fill" else -request.total

    def _request(self, slip: SlipKind, amount: int) -> None:
        self.rig.send("request-slip", by=staff.SUPERVISOR, slip=slip, chips=self._stacked(amount))
        self.finish_paperwork()

    def _count_box(self, pulled: int, amount: int) -> None:
        counters = {"by": staff.CASHIER, "approver": staff.AUDITOR}
        self.rig.send("count-box", **counters, pulled=pulled, amount=amount)

    def _stacked(self, amount: int) -> dict[int, int]:
        """Most of it in the larger chips, as in a real tray."""
        chips, stacks = self.rig.state.house.chips, {}
        # Half of a unit, as a payout of 3 to 2 leaves, is made up with a chip of 2.50.
        for chip in chips:
            if amount % self.chip and chip <= amount and (amount - chip) % self.chip == 0:
                stacks[chip], amount = 1, amount - chip
        for chip in reversed(chips):
            if chip % self.chip == 0:
                share = amount if chip == self.chip else amount * 4 // 5
                stacks[chip] = share // chip
                amount -= stacks[chip] * chip
        return stacks
