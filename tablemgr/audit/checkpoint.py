"""All that the audit's checks know at a seal, as plain data.

A check that gains state needs a line in CARRIED. Until then no checkpoint is made, so daily
audits grow slow but stay right.
"""

from collections import defaultdict
from importlib.metadata import version
from types import GenericAlias
from typing import Any

import msgspec
from msgspec import Struct

from tablemgr.audit import pit_corrections, slips
from tablemgr.audit.integrity import Integrity
from tablemgr.audit.journal import TableChecks
from tablemgr.audit.shoe import KeyedCard
from tablemgr.cards import Card
from tablemgr.journal.entries import Entry, lifecycle, pit
from tablemgr.journal.entries.pit_corrections import PlayerCorrected
from tablemgr.journal.wagers import Wager

# What each check carries past a seal. Its other attributes must then be as when it was made.
CARRIED: dict[str, dict[str, Any]] = {
    "Integrity": {"key": str, "epoch": int, "sealed": int},
    "Signers": {"roles": dict[str, str]},
    "Ledger": {"balances": dict[str, int], "box_cash": int},
    "Tray": {
        "status": str,
        "counted": bool,
        "untracked_play": bool,
        "pulled": dict[int, pit.BoxPulled],
        "differences": dict[int, int],
    },
    "Shoe": {
        "held": dict[int, Card | None],
        "house": lifecycle.House,
        "keying": bool,
        "burns_due": int,
        "shows_burn": bool,
        "shown_burn": Card | None,
        "carried": int,
        "winners": dict[int, str],
        "last_keyed": KeyedCard | None,
    },
    "Rounds": {
        "rules": Entry[lifecycle.RulesSet],
        "bets": dict[Wager, int],
        "approved_bets": dict[Wager, int],
        "number": int,
        "button": int | None,
        "moved_button": int | None,
        "ruled": bool,
        "last_card": int,
        "amendments": dict[int, list[tuple[int, int]]],
        "amending_from": int,
    },
    "LateRulings": {
        "format": int,
        "seated": dict[int, str],
        "named_later": dict[str, str],
        "wrong_cards": list[PlayerCorrected],
        "before": dict[str, int],
    },
    "Slips": {
        "epoch": int,
        "issued": int,
        "open": dict[str, tuple[pit.SlipRequested, list[pit.SlipSigned]]],
        "complete": dict[str, slips.CompletedSlip],
        "_at_tray": dict[str, int],
    },
    "PitCorrections": {
        "counts": dict[int, pit_corrections.Count],
        "boxes": dict[int, pit_corrections.Box],
        "_count_seqs": list[int],
        "_rounds_counted": list[int],
        "_last_round": int,
        "_box_seqs": list[int],
        "_exchanges": dict[int, pit.Exchanged],
        "_amounts": dict[int, int],
        "_format": int,
    },
}


class Checkpoint(Struct, frozen=True):
    release: str  # Another release may check more, and so starts from the first entry.
    seq: int  # Of a seal.
    hash: str
    time: str
    epoch: int
    dealer: str | None
    fingerprints: list[str]
    findings: int  # How many there were up to here.
    checks: dict[str, dict[str, Any]]


def read_checkpoint(content: bytes | None) -> Checkpoint | None:
    try:
        checkpoint = msgspec.json.decode(content or b"", type=Checkpoint)
    except (ValueError, RecursionError):
        return None
    return checkpoint if checkpoint.release == version("tablemgr") else None


class Checks:
    """An audit's checks, taken before they have seen any entry."""

    def __init__(self, integrity: Integrity, table: TableChecks) -> None:
        self._integrity, self._log = integrity, table.log
        self._by_name = {type(one).__name__: one for one in (integrity, table, *table.checks)}
        self._at_first = self._not_carried()

    def checkpoint(self, seal: Entry[Any], digest: str, findings: int) -> Checkpoint | None:
        """None if a check knows something that would be lost, or if it would hold a secret card."""
        if self._not_carried() != self._at_first or vars(self._by_name["Shoe"])["held"]:
            return None
        checks = {
            name: {key: _plain(getattr(self._by_name[name], key)) for key in kinds}
            for name, kinds in CARRIED.items()
        }
        log, epoch = self._log, self._integrity.epoch
        place = (seal.seq, digest, seal.time, epoch, log.dealer, list(log.verdict.fingerprints))
        return Checkpoint(version("tablemgr"), *place, findings, checks)

    def resume(self, checkpoint: Checkpoint) -> bool:
        """False, with nothing changed, if it does not fit these checks."""
        try:
            values = {
                (name, key): _typed(checkpoint.checks[name][key], kind)
                for name, kinds in CARRIED.items()
                for key, kind in kinds.items()
            }
        except (LookupError, ValueError):
            return False
        for (name, key), value in values.items():
            blank = getattr(self._by_name[name], key)
            if isinstance(blank, defaultdict):
                blank.update(value)
            else:
                setattr(self._by_name[name], key, value)
        self._log.dealer = checkpoint.dealer
        self._log.verdict.fingerprints = list(checkpoint.fingerprints)
        return True

    def _not_carried(self) -> dict[tuple[str, str], str]:
        return {
            (name, key): repr(value)
            for name, check in self._by_name.items()
            for key, value in vars(check).items()
            if key not in ("handlers", "rounds_sealed") and key not in CARRIED.get(name, ())
        }


def _plain(value: object) -> Any:
    """A dict becomes pairs, as JSON has no key like a wager."""
    return msgspec.to_builtins(list(value.items()) if isinstance(value, dict) else value)


def _typed(plain: Any, kind: Any) -> Any:
    is_dict = getattr(kind, "__origin__", None) is dict
    wanted = GenericAlias(list, GenericAlias(tuple, kind.__args__)) if is_dict else kind
    value = msgspec.convert(plain, wanted, str_keys=True)
    return dict(value) if is_dict else value
