"""A table's state and its journal, kept in step: decide, commit, apply. It has no thread."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial, reduce
from importlib.metadata import version

import msgspec
from msgspec.structs import replace

from tablemgr.journal import chain
from tablemgr.journal.entries import Data, Entry, lifecycle, timestamp
from tablemgr.journal.writer import JournalWriter, StorageError
from tablemgr.refusal import BadInput, Refusal
from tablemgr.reports.bookkeeping.signed import day_figures
from tablemgr.table.apply import apply, recall
from tablemgr.table.commands.sign_off import SignDay, signable_days
from tablemgr.table.decide import Happening, Request, decide, record_only
from tablemgr.table.draft import Draft
from tablemgr.table.inputs import RoundCleared
from tablemgr.table.preview import preview
from tablemgr.table.screen import Head, Preview, Receipt, View
from tablemgr.table.state import Round, State
from tablemgr.table.view import view
from tablemgr.table.work_out import HeadStart

SNAPSHOT_EVERY = 2000  # Entries. It bounds the replay at start.
Clock = Callable[[], datetime]

log = logging.getLogger(__name__)


def wall_clock() -> datetime:
    return datetime.now(UTC)


class TableStore:
    def __init__(self, journal: JournalWriter, clock: Clock = wall_clock) -> None:
        self.journal = journal
        # Told of the state that a commit leads to, while that is not yet on disk. Be quick.
        self.on_committing: Callable[[State], object] = lambda _: None
        self._clock = clock
        self._head_start: HeadStart | None = None
        saved = journal.snapshot(_layout())
        state = msgspec.msgpack.decode(saved, type=State) if saved else State()
        self._snapshot_seq = state.seq
        self.state = reduce(apply, journal.verified(after=state.seq), state)
        if self.state.public_key != chain.public_hex(journal.key):
            raise BadInput(f"{journal.path}: was signed with another key than this folder's")

    def answered(self, request: Request) -> Receipt | None:
        """The first answer, if this is a retry."""
        command = request.command
        if (earlier := self.journal.accepted(command.id)) is None:
            return None
        if earlier.data.digest != command.digest(request.person.id):
            raise Refusal("Another command had this id: make a new one for each", "id-reused")
        return Receipt(command.id, earlier.seq, earlier.data.message)

    def command(self, request: Request) -> tuple[Receipt, list[Entry[Data]]]:
        if earlier := self.answered(request):
            return earlier, []
        entries = self._commit(decide(self.state, self._with_past(request), self._now()))
        receipts = (
            Receipt(entry.data.id, entry.seq, entry.data.message)
            for entry in entries
            if isinstance(entry.data, lifecycle.Accepted)
        )
        return next(receipts), entries

    def happen(self, happening: Happening) -> list[Entry[Data]]:
        state = self.state
        cleared: Sequence[Entry[Data]] = ()
        try:
            # A table that is never at rest would never seal, so this rest is given its moment.
            if RoundCleared.comes_before(state, happening.input):
                rest = decide(state, replace(happening, input=RoundCleared()), self._now())
                state, cleared = replace(rest.state, seq=rest.state.seq + 1), rest.entries
            draft = decide(state, happening, self._now(), self._head_start)
        except Refusal:
            raise
        except Exception as error:
            # The card has left the shoe, whatever is wrong with the rules. The error's own
            # words stay out of the log, as they could name a card.
            log.error("The round could not be worked out: %s", type(error).__name__)
            draft = record_only(state, happening, self._now())
        return self._commit(draft, cleared)

    def preview(self, request: Request) -> Preview:
        return preview(self.state, self._with_past(request), self._now())

    def finished_round(self, number: int) -> Round | None:
        return recall(number, self.journal.round_entries(number))

    def view(self, state: State | None = None) -> View:
        """Of the state as committed, or of one that `on_committing` was told of."""
        state = state or self.state
        has_closer = state.books.status == "closed" and state.books.last_count is not None
        if not has_closer or not state.at_rest:
            return view(state)
        head = Head(self.journal.seq, self.journal.hash, chain.fingerprint(state.public_key))
        return replace(view(state), head=head)

    def prepare_for_card(self) -> None:
        round_, ready = self.state.round, self._head_start
        if round_ and not (ready and ready.script is round_.script):
            with suppress(Exception):  # Rules that fail are met, and dealt with, at the card.
                self._head_start = HeadStart(round_.script)

    def snapshot_if_due(self) -> None:
        state = self.state
        if state.at_rest and state.seq - self._snapshot_seq >= SNAPSHOT_EVERY:
            self._snapshot_seq = state.seq
            try:
                self.journal.save_snapshot(msgspec.msgpack.encode(state), _layout())
            except StorageError as error:
                log.warning("No snapshot was saved, so the next start is slower: %s", error)

    def _with_past(self, request: Request) -> Request:
        command = request.command
        if isinstance(command, SignDay) and command.day in signable_days(self.state):
            # Read here, between two commits, so that nothing can change them before the signature.
            return replace(request, day_figures=day_figures(self.journal, command.day))
        number = getattr(command, "round", None)
        return request if number is None else replace(request, past=self.finished_round(number))

    def _commit(self, draft: Draft, sealed_first: Sequence[Entry[Data]] = ()) -> list[Entry[Data]]:
        entries, state = draft.entries, draft.state
        if not (entries or sealed_first):
            return entries
        # A seal will change the state again.
        tell = (lambda: None) if state.at_rest else partial(self.on_committing, state)
        stored = self.journal.append(
            entries, seal=state.at_rest, sealed_first=sealed_first, before_wait=tell
        )
        self.state = reduce(apply, (entry for entry in stored[-1:] if entry.seq > state.seq), state)
        return stored

    def _now(self) -> str:
        return timestamp(self._clock())


@cache
def _layout() -> str:
    """Changes with the release and with the state's types, so no stale snapshot is ever read."""
    described = f"{version('tablemgr')} {msgspec.inspect.type_info(State)}"
    return hashlib.sha256(described.encode()).hexdigest()
