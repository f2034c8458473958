"""From a press to a command: the one that the dealer could have tapped at that moment."""

import logging
import secrets
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from drivers.input.events import Press
from tablemgr.refusal import Refusal
from tablemgr.service.devices.bindings import pick
from tablemgr.service.feed import Frame
from tablemgr.service.writer import Writer
from tablemgr.staff.database import Staff
from tablemgr.table.commands import COMMANDS
from tablemgr.table.decide import Request

log = logging.getLogger(__name__)


class Showing(NamedTuple):
    frame: Frame
    since_s: float  # When its prompt appeared, on the clock that presses carry.


class Presses:
    """One for the table. Each device's thread calls `take`."""

    def __init__(self, writer: Writer, staff: Staff) -> None:
        self._writer = writer
        self._staff = staff
        self._turn = threading.Lock()
        self.showing = Showing(writer.feed.latest, time.monotonic())
        writer.listeners.append(self._follow)

    def take(self, device: str, guard_ms: int, presses: Sequence[Press]) -> bool:
        for press in presses:
            try:
                # One at a time, so that two seats that press at once in a window both count.
                with self._turn:
                    if request := self._request(device, guard_ms, press):
                        self._writer.command(request)
            except Refusal as refusal:  # The table moved on while the press was on its way.
                log.debug("A press on %s changed nothing: %s", device, refusal.code)
        return True

    def _follow(self, _entries: object) -> None:
        frame, (last, since_s) = self._writer.feed.latest, self.showing
        now, before = frame.view.prompt, last.view.prompt
        # A stop keeps the prompt's id, and listeners never hear of a stop for a failing journal.
        changed = (now.id, now.kind) != (before.id, before.kind)
        # In a window each seat answers for itself, so one's press must not cancel another's.
        if (changed and not (now.window and before.window)) or frame.number > last.number + 1:
            since_s = time.monotonic()
        self.showing = Showing(frame, since_s)

    def _request(self, device: str, guard_ms: int, press: Press) -> Request | None:
        frame, since_s = self.showing
        action = pick(frame.view, press.seat, press.action)
        # So soon after a prompt appears, a press was meant for the one before.
        if action is None or ("prompt" in action.body and press.at_s < since_s + guard_ms / 1000):
            return None
        dealer = self._staff.roster.if_enabled(frame.view.dealer) if frame.view.dealer else None
        if dealer is None:
            return None
        body = {"id": secrets.token_hex(8), **action.body}
        command = msgspec.convert(body, COMMANDS[action.command])
        # A keypad is the dealer's own hand, so its taps can be undone. A seat's are the player's.
        return Request(command, dealer, actor=None if press.seat is None else f"@{device}")
