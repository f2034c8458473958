"""The audit of an evidence file, with nothing else at hand."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from tablemgr.audit.evidence.excerpt import Excerpt
from tablemgr.audit.evidence.file import Evidence
from tablemgr.audit.evidence.rounds import RoundCheck
from tablemgr.audit.evidence.seals import Seals
from tablemgr.audit.findings import Log, Verdict
from tablemgr.audit.integrity import Head
from tablemgr.journal.entries import Entry, lifecycle, pit, play


def verify(
    evidence: Evidence,
    name: str,
    *,
    heads: Collection[Head] = (),
    fingerprints: Collection[str] = (),
) -> Verdict:
    """The verdict's notes say what this file proves, and what it does not."""
    verdict = Verdict(name, table=evidence.table)
    verdict.entries = sum(len(stretch.entries) for stretch in evidence.stretches)
    log = Log(verdict)
    Seals(log, evidence).check(heads, fingerprints)
    if verdict.altered:
        return verdict
    excerpt = Excerpt(evidence, name)
    excerpt.created()  # It refuses a later format.
    verdict.head = evidence.stretches[-1].head()
    _check_claims(log, excerpt)
    _check_rounds(log, excerpt)
    if not verdict.altered:
        verdict.notes += _contents(excerpt)
        verdict.notes += _limits(excerpt, keys_given=bool(fingerprints))
    return verdict


def _check_claims(log: Log, excerpt: Excerpt) -> None:
    evidence = excerpt.evidence
    if evidence.table != log.verdict.table:
        log.find("entry", "The file names another table than its entries do")
    if evidence.unshown_cards != len(excerpt.unshown_cards()):
        log.find("entry", "The file is wrong about how many unshown cards it holds")
    if evidence.round and len(excerpt.asked_rounds()) != 1:
        log.find("sequence", f"The file must hold {evidence.question} once")
    if evidence.day:
        own = _counts(excerpt)
        if not (own and excerpt.unbroken(own[0].seq, own[-1].seq)):
            log.find("sequence", f"The file must hold {evidence.question} in one stretch")


def _check_rounds(log: Log, excerpt: Excerpt) -> None:
    naming: dict[int | None, list[Entry[Any]]] = defaultdict(list)
    for entry in excerpt.all:
        naming[getattr(entry.data, "round", None)].append(entry)
    for started in excerpt.asked_rounds():
        if excerpt.rules_since(started):
            why = "The round names rules that were no longer in force"
            log.find("round", why, seq=started.seq, round=started.data.round)
        try:
            RoundCheck(log, excerpt, started).run(naming[started.data.round])
        except (LookupError, ValueError):
            why = "The file lacks the round's rules, a card or a ruling, or has them misplaced"
            log.find("sequence", why, seq=started.seq, round=started.data.round)
        else:
            log.verdict.rounds += 1


def _counts(excerpt: Excerpt) -> list[Entry[pit.Counted]]:
    return [one for one in excerpt.marked(pit.Counted) if one.data.day == excerpt.evidence.day]


def _contents(excerpt: Excerpt) -> Iterator[str]:
    evidence = excerpt.evidence
    yield f"Evidence of {evidence.question}, with the digest {evidence.digest}"
    if evidence.day:
        yield _extent_of_day(excerpt)
    asked = {started.data.round for started in excerpt.asked_rounds()}
    later: Iterator[Entry[Any]] = excerpt.marked(play.RoundAmended, play.Mispaid)
    if changed := sorted({one.data.round for one in later} & asked):
        yield f"It holds later amendments or mispays of {_rounds(changed)}"
    ends: Iterator[Entry[Any]] = excerpt.marked(play.RoundStarted, play.RoundFinished)
    if others := sorted({one.data.round for one in ends} - asked):
        yield f"It also holds all or part of {_rounds(others)}, which it does not check"
    if evidence.unshown_cards:
        yield f"Cards in it that were never shown: {evidence.unshown_cards:,}. Keep it confidential"
    else:
        yield "It holds no card that was never shown"


def _extent_of_day(excerpt: Excerpt) -> str:
    own = _counts(excerpt)
    first, last = own[0], own[-1]
    start = f"It runs from the {first.data.count} count of the {first.data.shift} shift"
    if last.data.count == "closer":
        return f"{start} at {first.time} to a closer at {last.time}"
    for count in excerpt.among(pit.Counted, first=last.seq + 1):
        if excerpt.unbroken(last.seq, count.seq):
            return f"{start} at {first.time} to the next day's count at {count.time}"
    return f"{start} at {first.time}, and stops before the day's end"


def _limits(excerpt: Excerpt, *, keys_given: bool) -> Iterator[str]:
    evidence = excerpt.evidence
    if not keys_given:
        yield "No --fingerprint was given, so anyone could have made this under a key of their own"
    if evidence.signature:
        yield (
            f"Signed with the table's key at {evidence.made_at}: no amendment is left out up to "
            f"the head {evidence.as_of}. It cannot show later ones"
        )
        for stretch in evidence.stretches:
            if not isinstance(next(excerpt.entries(stretch.last)).data, lifecycle.Seal):
                yield (
                    f"Play went on unsealed after entry {stretch.last}, so its stretch stops "
                    "there, and rests on the file's signature"
                )
        return
    yield (
        "Not signed as a whole: the entries are the table's, but only the file's maker says that "
        "no amendment is left out. Check its digest with them, or have the table make one"
    )
    for rules in sorted(_rules_on_trust(excerpt)):
        yield f"The table once had these rules, but only the maker puts them at entry {rules}"


def _rules_on_trust(excerpt: Excerpt) -> set[int]:
    """Rules are held in place by the journal's start, or by a round in their own stretch."""
    anchored = {
        start.data.rules
        for start in excerpt.marked(play.RoundStarted)
        if excerpt.unbroken(1, start.data.rules)
        or (excerpt.unbroken(start.data.rules, start.seq) and not excerpt.rules_since(start))
    }
    return {start.data.rules for start in excerpt.asked_rounds()} - anchored


def _rounds(numbers: list[int]) -> str:
    return f"round{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"
