"""Choosing the stretches of a journal that a round or a day needs."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct
from msgspec.structs import replace

from tablemgr.audit.evidence.excerpt import Excerpt, count_before
from tablemgr.audit.evidence.file import VERSION, Evidence, Stretch
from tablemgr.audit.evidence.verify import verify
from tablemgr.journal import chain
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play, timestamp
from tablemgr.journal.record import LAST, Record, Row
from tablemgr.refusal import BadInput, Refusal

# The hashes on both sides of a gap of a few entries would let a card in it be guessed.
SMALLEST_GAP = 8
WHEN_SEALED = "The table seals once no card is in play or held: try again then"


class Span(NamedTuple):
    first: int
    last: int


class Gathered(Struct):
    """Whoever hands `evidence` out must first record the looks, and then issue it."""

    evidence: Evidence
    looks: list[int]  # The rounds whose unshown cards it holds.
    signable: bool  # The key that was offered is the one in force. The file then needs it.

    def issue(self, by: str, key: Ed25519PrivateKey | None = None) -> Evidence:
        now = timestamp(datetime.now(UTC))
        return self.evidence.issued(now, by, key if self.signable else None)


def gather(record: Record, *, number: int = 0, day: str = "", public_key: str = "") -> Gathered:
    """For a round's `number`, or else for a gaming `day`. Nothing after the last seal is taken.

    `public_key` is that of a key with which the caller could sign the file.
    """
    created = record.created()
    if (seal := record.last_seal()) is None:
        raise BadInput(f"{record.name}: has no seal: run tablemgr audit")
    sealed, digest = seal
    epochs = list(record.among(lifecycle.EpochStarted, first=1, last=sealed))
    raised = list(record.among(lifecycle.FormatRaised, first=1, last=sealed))
    spans = [Span(1, 1), *(Span(epoch.seq, epoch.seq) for epoch in epochs)]
    spans += _for_round(record, number, sealed) if number else _for_day(record, day, sealed)
    evidence = Evidence(
        evidence=VERSION,
        format=raised[-1].data.format if raised else created.format,
        table=created.table,
        round=number,
        day=day,
        as_of=f"{sealed}:{digest}",
        made_at="",
        made_by="",
        unshown_cards=0,
        digest="",
        signature="",
        stretches=_stretches(record, spans, to_seals=True),
    )
    keys = [created.public_key, *(epoch.data.public_key for epoch in epochs)]
    excerpt = _counted(evidence, record.name)
    _refuse_if_altered(record, excerpt.evidence, keys)
    if signable := public_key == keys[-1]:
        # A dealer who draws ahead leaves many rounds under one seal. Those seals were checked
        # just now, so the signature can stand in for them, and the other rounds can stay out.
        shorter = _stretches(record, spans, to_seals=False)
        excerpt = _counted(replace(evidence, stretches=shorter), record.name)
    return Gathered(excerpt.evidence, excerpt.rounds_looked_at(), signable)


def _counted(evidence: Evidence, name: str) -> Excerpt:
    excerpt = Excerpt(evidence, name)
    excerpt.evidence = replace(evidence, unshown_cards=len(excerpt.unshown_cards()))
    return excerpt


def _refuse_if_altered(record: Record, evidence: Evidence, keys: list[str]) -> None:
    """A wrong payout is what evidence is for. An altered record must get no signature."""
    try:
        fingerprints = [chain.fingerprint(key) for key in keys]
    except ValueError:
        fingerprints = []
    if verify(evidence.issued("", "", None), record.name, fingerprints=fingerprints).altered:
        raise BadInput(f"{record.name}: is not as the table sealed it: run tablemgr audit")


def _for_round(record: Record, number: int, sealed: int) -> Iterator[Span]:
    marks = list(record.decoded(record.round_rows(min(number, LAST))))
    started = next((one for one in marks if isinstance(one.data, play.RoundStarted)), None)
    if started is None:
        raise Refusal(f"Table {record.created().table} has no round {number}", "not-found")
    if started.seq > sealed:
        raise Refusal(f"Round {number} is not sealed yet. {WHEN_SEALED}")
    yield from _house_before(record, started.seq)
    yield from _round_spans(record, started, sealed)


def _for_day(record: Record, day: str, sealed: int) -> Iterator[Span]:
    counts = list(record.among(pit.Counted, first=1, last=sealed))
    if not (own := [count for count in counts if count.data.day == day]):
        known = f". Its latest is {counts[-1].data.day}" if counts else ""
        table = record.created().table
        raise Refusal(f"Table {table} has sealed nothing of gaming day {day}{known}", "not-found")
    first, last = own[0].seq, own[-1].seq
    if own[-1].data.count != "closer":
        last = next((count.seq for count in counts if count.seq > last), sealed)
    yield Span(first, last)
    yield from _house_before(record, first)
    for started in list(record.among(play.RoundStarted, first=first, last=last)):
        if (count := count_before(counts, started.seq)) and count.data.day == day:
            yield from _round_spans(record, started, sealed)


def _house_before(record: Record, seq: int) -> list[Span]:
    houses = list(record.among(lifecycle.HouseSet, first=1, last=seq))
    return [Span(house.seq, house.seq) for house in houses[-1:]]


def _round_spans(record: Record, started: Entry[play.RoundStarted], sealed: int) -> Iterator[Span]:
    start = started.data
    yield Span(start.rules, start.rules)
    marks: list[Entry[Data]] = list(record.decoded(record.round_rows(start.round)))
    for mark in marks:
        if isinstance(mark.data, play.RoundFinished):
            yield Span(start.first_card, mark.seq)
        elif isinstance(mark.data, play.Ruling):
            if mark.seq > sealed:
                # Without it the file would pass for the last word on the round.
                raise Refusal(f"A ruling on round {start.round} is not sealed yet. {WHEN_SEALED}")
            yield Span(mark.seq, mark.seq)


def _stretches(record: Record, spans: Iterable[Span], *, to_seals: bool) -> list[Stretch]:
    """Each span runs on to the next seal, or else only to the end of its command."""
    runs: list[list[Row]] = []
    for first, last in sorted(spans):
        reached = runs[-1][-1][0] if runs else 0
        if last <= reached:
            continue
        if runs and first <= reached + SMALLEST_GAP:
            runs[-1] += _run(record, Span(reached + 1, last), to_seals)
        else:
            runs.append(_run(record, Span(first, last), to_seals))
    return [_stretch(record, rows) for rows in runs]


def _run(record: Record, span: Span, to_seal: bool) -> list[Row]:
    rows: list[Row] = []
    command_ended = False
    for row in record.rows(span.first):
        [entry] = record.decoded([row])
        reached = entry.seq >= span.last
        if reached and isinstance(entry.data, lifecycle.Seal):
            return [*rows, row]
        if command_ended and not to_seal:
            return rows
        rows.append(row)
        command_ended = reached and isinstance(entry.data, lifecycle.Accepted)
    raise BadInput(f"{record.name}: has no seal after entry {span.last}: run tablemgr audit")


def _stretch(record: Record, rows: list[Row]) -> Stretch:
    first = rows[0][0]
    previous = next((digest for _, _, digest in record.rows(first - 1, first - 1)), chain.GENESIS)
    return Stretch(first, previous, [body.decode() for _, body, _ in rows])
