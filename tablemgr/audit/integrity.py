"""Is this the record that the table wrote? Sequence, chain, seals, keys and known heads."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from tablemgr.audit.findings import Log
from tablemgr.journal import chain
from tablemgr.journal.entries import FORMAT, Entry, decode, encode, lifecycle
from tablemgr.journal.record import Row
from tablemgr.refusal import BadInput


class Head(NamedTuple):
    """A hash that was written down, or its start, and the seq of its entry if that was too."""

    seq: int | None
    hash: str


def parse_head(text: str) -> Head:
    match = re.fullmatch(r"(?:([0-9]{1,18}):)?([0-9a-f]{16,64})", _plain(text))
    if not match:
        raise BadInput(
            f"{text[:90]!r} is not a head: give its hash (16 to 64 hex digits) or SEQ:HASH"
        )
    return Head(int(match[1]) if match[1] else None, match[2])


def parse_fingerprint(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{32}", digits := _plain(text).replace(":", "")):
        raise BadInput(f"{text[:90]!r} is not a fingerprint: it has 32 hex digits")
    return digits


def _plain(text: str) -> str:
    return re.sub(r"[\s,-]", "", text.lower())


class Position(NamedTuple):
    """An entry after which to go on."""

    seq: int = 0
    hash: str = chain.GENESIS
    time: str = ""


class Integrity:
    def __init__(
        self,
        log: Log,
        heads: Collection[Head],
        fingerprints: Collection[str],
        is_signed: chain.IsSigned = chain.is_signed,
    ) -> None:
        self.log = log
        self.is_signed = is_signed
        self.heads = set(heads)  # Those not met yet.
        self.fingerprints = fingerprints
        self.key = ""
        self.epoch = 1
        self.sealed = 0  # The seq of the last seal.
        self._seals_fail = False
        self._seal_is_plain = True

    def entries(self, rows: Iterable[Row], after: Position | None = None) -> Iterator[Entry[Any]]:
        """The entries that can be read. After a break it goes on from the stored hash."""
        log, known = self.log, tuple(head.hash for head in self.heads)
        last, previous, time = after or Position()
        for seq, body, digest in rows:
            if seq != last + 1:
                log.find("sequence", f"Entry {seq} follows entry {last}", seq=min(seq, last + 1))
            elif chain.link(previous, body or b"") != digest:
                why = "The hash does not follow from this entry and the one before"
                log.find("chain", why, seq=seq)
            try:
                entry = log.entry = decode(seq, body)
            except (ValueError, TypeError, RecursionError):
                log.find("entry", "This is not an entry that this release can read", seq=seq)
            else:
                kind = type(entry.data)
                if kind is lifecycle.Seal:
                    self._seal(entry, body, previous, time)
                    log.verdict.head = f"{seq}:{digest}"
                elif kind is lifecycle.EpochStarted:
                    self._epoch(entry, previous)
                elif kind is lifecycle.FormatRaised:
                    self._format_raised(entry)
                elif kind is lifecycle.TableCreated or seq == 1:
                    self._created(entry)
                time = entry.time
                yield entry
            last, previous = seq, str(digest)
            if known and previous.startswith(known):
                self._met(seq, previous)
        self._end(last)

    def _format_raised(self, entry: Entry[Any]) -> None:
        if entry.data.format > FORMAT:
            raise BadInput(
                f"{self.log.verdict.source}: has format {entry.data.format} from entry "
                f"{entry.seq} on, and this release reads up to {FORMAT}: upgrade tablemgr"
            )

    def _created(self, entry: Entry[Any]) -> None:
        if entry.seq == 1 and isinstance(entry.data, lifecycle.TableCreated):
            self._use(entry.data.public_key)
        else:
            self.log.find("entry", "The first entry, and no other, must name the table")

    def _seal(self, entry: Entry[Any], body: bytes, previous: str, time: str) -> None:
        signature = entry.data.signature
        good = self.is_signed(self.key, previous, signature)
        # A chain that was made again fails at every seal from there on: the first says it all.
        if not (good or self._seals_fail):
            span = f"{max(self.sealed, 1)} to {entry.seq}"
            why = f"The seal is not the table's: one of the entries {span} was altered"
            self.log.find("seal", why)
        self._seals_fail = not good
        self.sealed = entry.seq
        # Nothing signs the last seal's own bytes, so they must be the only ones possible.
        plain = Entry(entry.seq, time, "@table", lifecycle.Seal("".join(signature.lower().split())))
        self._seal_is_plain = encode(plain) == body

    def _epoch(self, entry: Entry[Any], previous: str) -> None:
        started: lifecycle.EpochStarted = entry.data
        if started.parent_hash != previous or self.sealed != entry.seq - 1:
            self.log.find("chain", "An epoch must follow the seal that it names as its parent")
        if started.epoch <= self.epoch:
            self.log.find("sequence", f"Epoch {started.epoch} follows epoch {self.epoch}")
        self.epoch = started.epoch
        self.log.verdict.notes.append(
            f"Epoch {started.epoch} was started by {entry.actor} at {entry.time}: {started.reason}"
        )
        if started.public_key != self.key:
            new = self._use(started.public_key)
            if new not in self.fingerprints:
                why = f"A new key, {new}, signs from here: check it, and give it as --fingerprint"
                self.log.find("key", why)

    def _use(self, key: str) -> str:
        self.key = key
        usable = re.fullmatch(r"[0-9a-f]{64}", key)
        self.log.verdict.fingerprints.append(chain.fingerprint(key) if usable else "unreadable")
        return self.log.verdict.fingerprints[-1]

    def _met(self, seq: int, digest: str) -> None:
        self.heads -= {
            head for head in self.heads if digest.startswith(head.hash) and head.seq in (seq, None)
        }

    def _end(self, last: int) -> None:
        log, verdict = self.log, self.log.verdict
        verdict.entries, verdict.unsealed = last, last - self.sealed
        if not self._seal_is_plain and not self._seals_fail:
            log.find("seal", "The last seal is not as a table writes it", seq=self.sealed)
        keys = verdict.fingerprints
        # Later keys were checked as they came, and their seals cover all that went before.
        if self.fingerprints and len(keys) == 1 and keys[0] not in self.fingerprints:
            log.find("key", f"The table's key is {keys[0]}, not the one given", seq=1)
        for head in sorted(self.heads, key=lambda head: head.hash):
            why = f"The head {head.hash[:16]} is not in the journal: it was cut off or rewritten"
            log.find("head", why, seq=min(head.seq or last + 1, last + 1))
