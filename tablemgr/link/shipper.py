"""The table's side of the link: a thread that ships the journal and brings back the floor's word.

It reads the journal by a connection of its own. Dealing never waits for it.
"""

import logging
import random
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from tablemgr.files import read_text
from tablemgr.journal import chain
from tablemgr.journal.entries import FORMAT, Data, Entry, lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import Record
from tablemgr.link import wire
from tablemgr.link.client import Connection, read_link
from tablemgr.link.status import Status, status
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service import settings
from tablemgr.service.folder import load_key
from tablemgr.service.running import Table
from tablemgr.staff.copies import CONTACT_FILE
from tablemgr.table.decide import Request
from tablemgr.table.state import State

BATCH = 1000  # Entries, and then on to the next seal.
BATCH_BYTES = 1 << 20  # Even with each byte escaped, it fits a request.
COMPLAINS_AFTER = 3  # Failures in a row.
BETWEEN_CALLS_S = 0.05  # Between requests, so that a backlog leaves the processor to the dealer.
RETRY_S = (0.5, 1.0, 2.0, 4.0)
SILENT_S = 5.0
CASH_KEPT = timedelta(days=3)
UNENROLLED_POLL_S = 2.0  # How soon a table notices that it has been enrolled.

log = logging.getLogger(__name__)


class Shipper:
    def __init__(self, table: Table) -> None:
        self.problem = ""  # Why the last call failed.
        self.shipped = 0
        self._table = table
        self._key = load_key(table.folder)
        self._settings = read_text(table.folder / settings.FILE_NAME)[: wire.MOST_SETTINGS]
        self._journal = Journal(table.folder)
        self._connection: Connection | None = None
        self._nonce = ""
        self._position: int | None = None
        self._held = 0
        self._told: Status | None = None
        self._answers: list[wire.Answer] = []
        self._news = threading.Event()
        self._ended = threading.Event()

    def close(self) -> None:
        self._journal.close()
        if self._connection:
            self._connection.close()

    def committed(self, entries: list[Entry[Data]]) -> None:
        """Cards and bets are no news to the pit: they go with the next call."""
        if not all(one.data.routine or type(one.data) is play.RoundStarted for one in entries):
            self._news.set()

    def stop(self) -> None:
        self._ended.set()
        self._news.set()

    def run(self) -> None:
        failures = 0
        while True:
            # One more call after the stop, so that a closer does not wait for the next start.
            last = self._ended.is_set()
            self._news.clear()
            try:
                wait_s, failures = self.call(), 0
                self._note("")
            except Exception as error:
                # Only our own messages are logged: another error's words could name a card.
                ours = isinstance(error, Refusal | BadInput)
                self._note(str(error) if ours else f"Shipping failed with {type(error).__name__}")
                # Spread out, so that a floor that comes back is not met by every table at once.
                pause_s = RETRY_S[min(failures, len(RETRY_S) - 1)] * random.uniform(0.5, 1)
                failures += 1
                if failures >= COMPLAINS_AFTER:
                    self._complain()
                if self._ended.wait(pause_s):
                    return
                continue
            if last:
                return
            self._news.wait(wait_s)
            self._ended.wait(BETWEEN_CALLS_S)

    def call(self) -> float:
        """One exchange with the floor. Returns how long the next can wait."""
        if (connection := self._connect()) is None:
            return UNENROLLED_POLL_S
        sync = self._next_sync()
        # A dead switch gives no error until the call times out, and the dealer must know sooner.
        silence = threading.Timer(SILENT_S, self._table.writer.show_cut_off, (True,))
        silence.daemon = True
        silence.start()
        try:
            reply = connection.call("sync", sync, wire.Reply)
        finally:
            silence.cancel()
        self._nonce = reply.nonce
        if not reply.heard:
            self._told = None
            return 0.0
        self._position = self.shipped = reply.seq
        self._held = reply.held
        self._told = sync.status or self._told
        with suppress(OSError):  # A full disk must not hide that the disk is full.
            (self._table.folder / CONTACT_FILE).touch(mode=0o600)
        self._keep_copies(sync, reply)
        self._answers = [answer for order in reply.orders if (answer := self._carry_out(order))]
        copying = reply.players or len(reply.register) == wire.MOST_LINES
        more = self._answers or copying or reply.seq < sync.sealed.seq
        return 0.0 if more else reply.next_s

    def _complain(self) -> None:
        """A call that needs nothing but the key, and may get through where a shipment does not."""
        table, key = self._table.writer.state.table, chain.public_hex(self._key)
        with suppress(Refusal, BadInput):
            if connection := self._connection:
                trouble = wire.Trouble(table, key, self._nonce, self.problem[: wire.MOST_WORDS])
                self._nonce = connection.call("trouble", trouble, wire.Reply).nonce

    def _connect(self) -> Connection | None:
        link = read_link(self._table.folder)
        if self._connection and self._connection.link != link:
            self._connection.close()
            self._connection = None
        if link and not self._connection:
            self._connection = Connection(link, self._key)
        return self._connection

    def _next_sync(self) -> wire.Sync:
        journal, writer = self._journal, self._table.writer
        sealed = wire.Point(*journal.last_seal() or (0, chain.GENESIS))
        after = sealed.seq if self._position is None else min(self._position, sealed.seq)
        entries, unfinished = batch(journal, after + self._held, sealed.seq)
        epochs = [
            one.seq for one in journal.marked(lifecycle.EpochStarted) if one.seq <= sealed.seq
        ]
        now = status(writer.state, sealed.seq, writer.problem)
        return wire.Sync(
            writer.state.table,
            chain.public_hex(self._key),
            self._nonce,
            sealed,
            [_point(journal, seq) for seq in epochs[-wire.MOST_EPOCHS :]],
            _point(journal, after),
            entries,
            now if entries or now != self._told else None,
            self._answers,
            *self._table.staff.versions(),
            settings="" if self._told else self._settings,
            held=self._held,
            unfinished=unfinished,
            format=FORMAT,
            register=wire.Copied(self._table.staff.register.version(), _first_day(writer.state)),
        )

    def _keep_copies(self, sync: wire.Sync, reply: wire.Reply) -> None:
        staff = self._table.staff
        if reply.staff is not None:
            # A training table's own staff are what its exercises sign in as.
            staff.copy_staff(reply.staff, reply.staff_version, self._table.writer.state.training)
            self._table.journal_staff_events()
        if reply.players:
            staff.copy_players(reply.players, reply.players_version)
        if reply.register_version and sync.register:
            staff.copy_register(reply.register, reply.register_version, sync.register.first_day)

    def _carry_out(self, order: wire.Order) -> wire.Answer | None:
        """None if it must be tried again. The command's id makes that safe."""
        try:
            if order.command not in wire.ORDERABLE:
                raise Refusal("The table does not take this command from the floor", "forbidden")
            command = msgspec.json.decode(order.body, type=wire.ORDERABLE[order.command])
            wire.check_orderable(command)
            request = self._table.informed(Request(command, order.person, order.approver))
            receipt = self._table.writer.command(request)
        except msgspec.DecodeError as error:
            return _answer(order, f"The table cannot read it: {error}", "invalid")
        except Refusal as refusal:
            if refusal.code in ("busy", "storage"):
                return None
            return _answer(order, refusal.message, refusal.code)
        return _answer(order, receipt.message, "done")

    def _note(self, problem: str) -> None:
        if problem and problem != self.problem:
            log.warning("No link to the floor, and dealing goes on: %s", problem)
        elif self.problem and not problem:
            log.info("The link to the floor is back")
        self.problem = self._table.shipping_problem = problem
        self._table.writer.show_cut_off(bool(problem))


class Batch(NamedTuple):
    entries: list[str]
    unfinished: bool  # They stop short of a seal, as the next one is too far for one call.


def batch(record: Record, after: int, sealed: int) -> Batch:
    """The next entries to ship."""
    bodies: list[str] = []
    size = to_seal = 0
    for row in record.rows(after + 1, sealed):
        _, body, _ = row
        if (size := size + len(body or b"")) > BATCH_BYTES and bodies:
            return Batch(bodies[:to_seal] or bodies, unfinished=not to_seal)
        is_seal = isinstance(next(record.decoded([row])).data, lifecycle.Seal)
        bodies.append(body.decode())
        if is_seal and (to_seal := len(bodies)) >= BATCH:
            break
    return Batch(bodies, unfinished=False)


def _first_day(state: State) -> str:
    """Of the cash that the table wants to know of. A late naming may be about yesterday's."""
    return str(datetime.fromisoformat(state.time).date() - CASH_KEPT)


def _answer(order: wire.Order, message: str, code: str) -> wire.Answer:
    """One that is too long would have the floor refuse every call."""
    return wire.Answer(order.id, code == "done", message[: wire.MOST_WORDS], code)


def _point(record: Record, seq: int) -> wire.Point:
    return wire.Point(seq, next((digest for _, _, digest in record.rows(seq, seq)), chain.GENESIS))


@contextmanager
def shipping(table: Table) -> Iterator[Shipper]:
    """Keep a running table in touch with its floor, if it has one or gets one."""
    read_link(table.folder)  # A mistake in the file is named at the start.
    shipper = Shipper(table)

    def work() -> None:
        with closing(shipper):
            shipper.run()

    thread = threading.Thread(target=work, name="shipper", daemon=True)
    table.writer.listeners.append(shipper.committed)
    thread.start()
    try:
        yield shipper
    finally:
        shipper.stop()
        thread.join(2)  # A silent floor must not hold up a restart.
