"""The staff's side of the box: taps that arrive twice, late, or at a table that has just died."""

from contextlib import suppress
from itertools import count

import msgspec

from tablemgr.refusal import Refusal
from tablemgr.table import stops
from tablemgr.table.commands import COMMANDS
from tablemgr.table.decide import Request
from tablemgr.training.rig.base import Rig
from tablemgr.training.rig.staff import STAFF
from tests.torture.luck import require


class Tablet(Rig):
    def __init__(self, box, luck):
        super().__init__()
        self.box, self.luck = box, luck
        self.log = []
        self._ids = count()
        self._answered = []

    @property
    def state(self):
        return self.box.store.state

    @property
    def view(self):
        return self.box.writer.feed.latest.view

    def post(self, by, command, body, approver):
        luck, request = self.luck, self._request(by, command, body, approver)
        self.box.clock.wait(luck.uniform(-9, 9) * 3600 if luck.has("clock-jump") else 4)
        self.log.append((self.state.seq, command, body))
        receipt = self._answer(request)
        luck.tally[command] += 1
        if approver and "reason" in body:
            luck.tally["rulings"] += 1
        self._answered.append((request, receipt))
        if luck.has("retry"):
            self._retry(request, receipt)
        if luck.has("old-retry"):
            self._retry(*luck.choice(self._answered))
        if "prompt" in body and "round" not in body and luck.has("double-tap"):
            self._tap_again(self._request(by, command, body, approver))
        return receipt

    def _draw(self, card):
        raise NotImplementedError("The dealer draws from the wire")

    def _request(self, by, command, body, approver):
        sent = msgspec.json.encode({"id": f"c{next(self._ids)}", **body})
        decoded = msgspec.json.decode(sent, type=COMMANDS[command])
        return Request(decoded, STAFF[by], approver and STAFF[approver])

    def _answer(self, request):
        """A restart under a tap asks for a look at the felt, where no card has moved."""
        while True:
            try:
                return self.box.command(request)
            except Refusal as refusal:
                checks = stops.of(self.state, "check")
                if refusal.code != "stopped" or not checks:
                    raise
                self.send("resume", stop=checks[0])

    def _retry(self, request, receipt):
        before = self.state
        with suppress(Refusal):
            if self.box.command(request) == receipt and self.state is before:
                return
        require(False, "A retry gets the first answer, and nothing is done twice", request)

    def _tap_again(self, request):
        before = self.state
        with suppress(Refusal):
            self.box.command(request)
        kept = [
            (state.round and state.round.script.decisions, state.bets, state.books.balances)
            for state in (before, self.state)
        ]
        require(kept[0] == kept[1], "A double tap changes nothing", request)
