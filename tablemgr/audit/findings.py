"""What an audit says. No text in it names a card, so none can give a secret away."""

from typing import Any, Literal

from msgspec import Struct, field

from tablemgr.journal.entries import Entry

MOST_LISTED = 20_000  # Beyond this they are only counted, which bounds memory.

Check = Literal[
    "sequence",
    "chain",
    "entry",
    "seal",
    "key",
    "head",
    "tail",
    "index",
    "cards",
    "round",
    "payout",
    "totals",
    "ledger",
    "count",
    "slip",
    "signer",
    "action",
]
# These say that the record is not the one that the table wrote.
ALTERED: frozenset[Check] = frozenset({"sequence", "chain", "entry", "seal", "key", "head"})


class Finding(Struct, frozen=True):
    """Amounts are minor units. In a hand history, `round` is the hand and `seq` the action."""

    check: Check
    why: str
    table: str
    seq: int | None = None
    time: str | None = None
    round: int | None = None
    dealer: str | None = None
    seat: int | None = None
    owed: int | None = None
    recorded: int | None = None


class Verdict(Struct):
    source: str
    ok: bool = True
    altered: bool = False
    table: str = ""
    game: str = ""
    training: bool = False
    rounds: int = 0
    entries: int = 0
    unsealed: int = 0  # Entries after the last seal.
    head: str | None = None  # The last seal, as SEQ:HASH.
    fingerprints: list[str] = field(default_factory=list)  # Each key in turn.
    findings: list[Finding] = field(default_factory=list)
    unlisted: int = 0
    notes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # Why, for each hand of a history.

    def add(self, finding: Finding) -> None:
        self.ok = False
        self.altered |= finding.check in ALTERED
        if len(self.findings) < MOST_LISTED:
            self.findings.append(finding)
        else:
            self.unlisted += 1


class Log:
    """Adds findings to a verdict, each with the place that the audit has reached."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.entry: Entry[Any] | None = None
        self.dealer: str | None = None

    def find(self, check: Check, why: str, **details: Any) -> None:
        place: dict[str, Any] = {"dealer": self.dealer}
        if (entry := self.entry) and details.get("seq", entry.seq) == entry.seq:
            number = getattr(entry.data, "round", None)
            place |= {"seq": entry.seq, "time": entry.time, "round": number}
        self.verdict.add(Finding(check, why, self.verdict.table, **(place | details)))

    def compare(
        self, check: Check, what: str, owed: int | None, recorded: int | None, **details: Any
    ) -> None:
        if owed != recorded:
            self.find(check, what, owed=owed, recorded=recorded, **details)
