"""Tables that cost the benchmark little: each ships a recorded journal under a key of its own."""

import threading
from bisect import bisect_left
from contextlib import closing
from datetime import UTC, datetime
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablemgr.floor.link.enrolment import issue_code
from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.link import wire
from tablemgr.link.client import Connection, FloorAddress
from tablemgr.link.shipper import BATCH
from tablemgr.link.status import status
from tablemgr.training.robot.days import play_days
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import BareTable

ENTRIES = 10_000


class News(NamedTuple):
    """A seal after something that a table tells the floor at once."""

    at_s: float
    seq: int


class Recording:
    def __init__(self, folder, game):
        with closing(BareTable(folder, game, now=datetime.now(UTC))) as table:
            for _ in play_days(Robot(table, 1, table.clock.wait), table.clock, ENTRIES):
                if table.state.seq >= ENTRIES:
                    break
            self.game, self.rounds = game, table.state.rounds
            self.status = status(table.state, table.state.seq)
        with Journal(folder) as journal:
            rows = list(journal.rows(1, journal.last_seal()[0]))
            entries = list(journal.decoded(rows))
        self.bodies = [body.decode() for _, body, _ in rows]
        self.created = entries[0].data
        self.seals = {one.seq: one.data for one in entries if isinstance(one.data, lifecycle.Seal)}
        first_round = next(one for one in entries if isinstance(one.data, play.RoundStarted))
        started, self.news, fresh = datetime.fromisoformat(first_round.time), [], False
        for entry in entries:
            if entry.seq not in self.seals:
                fresh |= not entry.data.routine
            elif fresh:
                since = datetime.fromisoformat(entry.time) - started
                self.news.append(News(since.total_seconds(), entry.seq))
                fresh = False


class Replayer:
    """An enrolled table, whose journal is the recording's first `length` entries."""

    def __init__(self, name, recording, length, database, url):
        key = Ed25519PrivateKey.generate()
        self.name, self.public_key = name, chain.public_hex(key)
        self.bodies, self._hashes = [], [chain.GENESIS]
        for seq, body in enumerate(recording.bodies[:length], 1):
            if seq == 1:
                body = body.replace(recording.created.public_key, self.public_key)
                body = body.replace(f'"{recording.created.table}"', f'"{name}"')
            elif seal := recording.seals.get(seq):
                body = body.replace(seal.signature, chain.sign(key, self._hashes[-1]))
            self.bodies.append(body)
            self._hashes.append(chain.link(self._hashes[-1], body.encode()))
        self._seals, self._status = list(recording.seals), recording.status
        self._turn, self._reply = threading.Lock(), wire.Reply("")
        self._connection = Connection(FloorAddress(url), key)
        with database.writing() as db:
            code = issue_code(db, name, "@benchmark")
        request = wire.Enrol(name, self.public_key, code, self.bodies[0], 1)
        self._connection.call("enrol", request, wire.Enrolled)
        self._shipped = self._staff_version = 0

    @property
    def interval_s(self):
        return self._reply.next_s

    def close(self):
        self._connection.close()

    def ship(self, sealed):
        """Call at least once, and until the floor has that seal. Returns the entries shipped."""
        with self._turn:
            before, sealed = self._shipped, max(sealed, self._shipped)
            while not self._call(sealed) or self._shipped < sealed:
                pass
            return self._shipped - before

    def _call(self, sealed):
        after, full = self._shipped, self._shipped + BATCH
        last = sealed if sealed <= full else self._seals[bisect_left(self._seals, full)]
        sync = wire.Sync(
            self.name,
            self.public_key,
            self._reply.nonce,
            sealed=wire.Point(sealed, self._hashes[sealed]),
            epochs=[],
            after=wire.Point(after, self._hashes[after]),
            entries=self.bodies[after:last],
            status=self._status if last > after else None,
            answers=[],
            staff_version=self._staff_version,
            players_version=0,
        )
        reply = self._reply = self._connection.call("sync", sync, wire.Reply)
        if reply.heard:
            self._shipped, self._staff_version = reply.seq, reply.staff_version
        return reply.heard
