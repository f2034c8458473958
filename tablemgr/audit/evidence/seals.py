"""Did the table write these entries, and is the file as it was made?"""

import re
from collections.abc import Collection

from tablemgr.audit.evidence.file import Evidence, Stretch
from tablemgr.audit.findings import Log
from tablemgr.audit.integrity import Head
from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, decode, encode, lifecycle


class Seals:
    def __init__(self, log: Log, evidence: Evidence) -> None:
        self.log, self.evidence = log, evidence
        self.key = ""
        self.epoch = 1
        self.hashes: dict[str, int] = {}  # Of every entry, with its seq.

    def check(self, heads: Collection[Head], fingerprints: Collection[str]) -> None:
        log, evidence, reached = self.log, self.evidence, -1
        if (evidence.stretches[0].first, evidence.stretches[0].previous) != (1, chain.GENESIS):
            log.find("sequence", "The file must start with the journal's first entry")
        for stretch in evidence.stretches:
            if stretch.first <= reached + 1:
                log.find("sequence", "The stretches are out of order", seq=stretch.first)
            self._stretch(stretch)
            reached = stretch.last
        if reached > int(evidence.as_of.partition(":")[0]):
            log.find("sequence", "The file runs on past the head at which it was made")
        if evidence.digest != evidence.true_digest():
            log.find("chain", "The file's digest does not follow from what it holds")
        if evidence.signature and not evidence.is_signed_by(self.key):
            log.find("seal", "The file's signature is not the table's: the file was altered")
        self._check_keys(fingerprints)
        self._check_heads(heads)

    def _stretch(self, stretch: Stretch) -> None:
        log, previous, time, sealed = self.log, stretch.previous, "", False
        for seq, body, digest in stretch.rows():
            try:
                entry = decode(seq, body)
            except (ValueError, TypeError, RecursionError):
                log.find("entry", "This is not an entry that this release can read", seq=seq)
                return
            if (seq == 1) != isinstance(entry.data, lifecycle.TableCreated):
                log.find("entry", "The first entry, and no other, must name the table", seq=seq)
            sealed = False
            match data := entry.data:
                case lifecycle.TableCreated():
                    verdict = log.verdict
                    verdict.table, verdict.game = data.table, data.game
                    verdict.training = data.training
                    self._use(data.public_key)
                case lifecycle.EpochStarted():
                    if data.parent_hash != previous or data.epoch <= self.epoch:
                        log.find("chain", "This epoch does not follow its parent", seq=seq)
                    self.epoch = data.epoch
                    self._use(data.public_key)
                case lifecycle.Seal():
                    if not chain.is_signed(self.key, previous, data.signature):
                        span = f"{stretch.first} to {seq}"
                        why = f"The seal is not the table's: one of the entries {span} was altered"
                        log.find("seal", why, seq=seq)
                        return
                    # Nothing signs a last seal's own bytes, so they must be the only ones possible.
                    plain = lifecycle.Seal(bytes.fromhex(data.signature).hex())
                    sealed = encode(Entry(seq, time, "@table", plain)) == body
            if self.hashes.setdefault(digest, seq) != seq:
                log.find("sequence", f"This is entry {self.hashes[digest]} again", seq=seq)
                return
            previous, time = digest, entry.time
        if not (sealed or self.evidence.signature):
            why = "In a file that is not signed, a stretch must end in a seal as a table writes it"
            log.find("seal", why, seq=stretch.last)

    def _use(self, key: str) -> None:
        if key != self.key:
            usable = re.fullmatch(r"[0-9a-f]{64}", key)
            self.log.verdict.fingerprints.append(chain.fingerprint(key) if usable else "unreadable")
        self.key = key

    def _check_keys(self, given: Collection[str]) -> None:
        """In a journal a later key's seals cover all before. Across a gap they do not."""
        keys = self.log.verdict.fingerprints
        for key in keys if given else keys[1:]:
            if key not in given:
                why = f"The key {key} signs in this file, and is not one given as --fingerprint"
                self.log.find("key", why)

    def _check_heads(self, heads: Collection[Head]) -> None:
        known: dict[str, int | None] = {**self.hashes, self.evidence.true_digest(): None}
        if self.evidence.signature:
            seq, _, digest = self.evidence.as_of.partition(":")
            known[digest] = int(seq)
        for head in heads:
            if not any(
                digest.startswith(head.hash) and head.seq in (seq, None)
                for digest, seq in known.items()
            ):
                why = f"{head.hash[:16]} is neither this file's digest nor a head that it holds"
                self.log.find("head", why)
