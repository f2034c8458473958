"""The audit of one table: a single pass that hands each entry to the checks that want it."""

import sqlite3
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any

from tablemgr.audit.findings import Log, Verdict
from tablemgr.audit.integrity import Head, Integrity
from tablemgr.audit.ledger import Ledger
from tablemgr.audit.marks import Mark, Marks, stored_marks
from tablemgr.audit.pit_corrections import PitCorrections
from tablemgr.audit.round_checks import Rounds
from tablemgr.audit.shoe import Shoe
from tablemgr.audit.signers import Signers
from tablemgr.audit.slips import Slips
from tablemgr.audit.tray import Tray
from tablemgr.journal import chain
from tablemgr.journal.entries import KINDS, Entry, decode, lifecycle
from tablemgr.journal.record import LAST, Record
from tablemgr.refusal import BadInput

PROGRESS_EVERY = 10_000


def audit(
    record: Record,
    *,
    heads: Collection[Head] = (),
    fingerprints: Collection[str] = (),
    marks: Iterable[Mark] | None = None,
    progress: Callable[[int], object] = lambda seq: None,
    is_signed: chain.IsSigned = chain.is_signed,
) -> Verdict:
    """Check a table's record. Raises BadInput if it is no journal, or cannot be read through.

    A journal file's own index is checked. A record kept elsewhere may pass its `marks`, by seq.
    """
    try:
        log = Log(blank_verdict(record))
        integrity, table = Integrity(log, heads, fingerprints, is_signed), TableChecks(log, record)
        # While this query is open, the index is read as of the same moment.
        rows = record.rows(-LAST)
        index = Marks(log, stored_marks(record, log) if marks is None else marks)
        for entry in integrity.entries(rows):
            table.see(entry)
            if not entry.data.routine:
                index.see(entry)
            if not entry.seq % PROGRESS_EVERY:
                progress(entry.seq)
        index.end()
    except sqlite3.Error as error:
        # Its own words can quote what is stored.
        cause = getattr(error, "sqlite_errorname", "bad text")
        raise BadInput(f"{record.name}: is damaged or incomplete ({cause})") from None
    table.end(integrity.sealed)
    return log.verdict


def blank_verdict(record: Record) -> Verdict:
    """A journal whose first entry was tampered with is still audited."""
    readable = []
    for seq, body, _ in islice(record.rows(), 10):
        try:
            readable.append(decode(seq, body))
        except (ValueError, TypeError, RecursionError):
            continue
    if not readable:
        raise BadInput(f"{record.name}: is not a table's journal: no entry can be read")
    if readable[0].seq != 1 or not isinstance(readable[0].data, lifecycle.TableCreated):
        return Verdict(record.name)
    created = record.created()
    return Verdict(record.name, table=created.table, game=created.game, training=created.training)


class TableChecks:
    """The checks on what the entries say."""

    def __init__(self, log: Log, record: Record) -> None:
        self.log = log
        signers, ledger = Signers(log), Ledger(log)
        self.tray = Tray(log, ledger, signers)
        self.shoe = Shoe(log, signers, self.tray)
        self.rounds = Rounds(log, record, self.shoe, ledger, signers, self.tray)
        slips, late = Slips(log, ledger, signers), self.rounds.late_rulings
        corrections = PitCorrections(log, record, ledger, signers, self.tray, slips)
        checks = (self.shoe, self.rounds, late, ledger, self.tray, slips, signers, corrections)
        self.checks = checks
        self.handlers: dict[type, list[Callable[[Any], None]]] = {
            kind: [check.handlers[kind] for check in checks if kind in check.handlers]
            for kind in KINDS.values()
        }
        self.handlers[lifecycle.Accepted].append(self._command_ended)
        self.handlers[lifecycle.Seal].append(self._sealed)
        self.seal_missed = False
        self.rounds_sealed = 0

    def see(self, entry: Entry[Any]) -> None:
        for handler in self.handlers[type(entry.data)]:
            try:
                handler(entry)
            except (LookupError, ValueError):
                self.log.find("round", "The entry does not fit those before it")

    def _at_rest(self) -> bool:
        return self.rounds.in_play is None and not (self.shoe.held and self.tray.is_open)

    def _command_ended(self, _: Entry[lifecycle.Accepted]) -> None:
        self.seal_missed |= self._at_rest()

    def _sealed(self, _: Entry[lifecycle.Seal]) -> None:
        self.seal_missed, self.rounds_sealed = False, self.log.verdict.rounds

    def end(self, sealed: int) -> None:
        """A table seals whenever no card is in play, so only play can be unsealed."""
        verdict = self.log.verdict
        self.tray.end()
        if not verdict.unsealed:
            return
        if self.seal_missed or self._at_rest():
            why = "A table would have sealed the entries from here on: a seal is missing"
            self.log.find("tail", why, seq=sealed + 1)
            return
        self.rounds.check_in_play()
        finished = verdict.rounds - self.rounds_sealed
        verdict.notes.append(
            f"Cards are in play, so no seal vouches for the last {verdict.unsealed:,} entries yet"
            + (f", which finish {finished:,} of the rounds" if finished else "")
        )
