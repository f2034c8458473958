"""An audit's verdicts as text or JSON, and the exit status that goes with them."""

from collections.abc import Iterable, Iterator

import click
import msgspec

from tablemgr.audit import Finding, Verdict
from tablemgr.cli._shared import print_json, some
from tablemgr.money import money
from tablemgr.service.workers.warnings_process import Warnings

MOST_PRINTED = 200


def conclude(results: list[tuple[Verdict, Warnings]], as_json: bool) -> None:
    """Print the results. Exit with 1 for a finding, or else with 2 for a hand not checked."""
    if as_json:
        print_json(_document(results))
    else:
        print_lines(line for result in results for line in verdict_lines(*result))
    if any(verdict.findings or verdict.unlisted for verdict, _ in results):
        raise SystemExit(1)
    if any(verdict.unchecked for verdict, _ in results):
        raise SystemExit(2)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        # A file's text must not be able to steer the terminal.
        click.echo("".join(sign if sign.isprintable() else "?" for sign in line))


def _document(results: list[tuple[Verdict, Warnings]]) -> dict[str, object]:
    verdicts = [verdict for verdict, _ in results]
    sources = [msgspec.structs.asdict(verdict) for verdict in verdicts]
    return {
        "ok": all(verdict.ok for verdict in verdicts),
        "rounds": sum(verdict.rounds for verdict in verdicts),
        "findings": [finding for source in sources for finding in source.pop("findings")],
        "warnings": [warning for _, warnings in results for warning in warnings],
        "sources": sources,
    }


def verdict_lines(verdict: Verdict, warnings: Warnings) -> Iterator[str]:
    count = len(verdict.findings) + verdict.unlisted
    checked = some(verdict.rounds, "round" if verdict.entries else "hand")
    if verdict.entries:
        checked = f"table {verdict.table}, {checked} in {verdict.entries:,} entries"
    found = some(count, "finding") if count else "no findings"
    if verdict.unchecked:
        found += f", and {len(verdict.unchecked):,} not checked"
    training = "TRAINING, " if verdict.training else ""
    yield f"{verdict.source}: {training}{checked}: {found}"
    if verdict.altered:
        yield "  It cannot be trusted to be the journal that the table wrote."
    elif verdict.head:
        yield f"  Head {verdict.head}"
        yield f"  Key  {', then '.join(verdict.fingerprints)}"
    for finding in verdict.findings[:MOST_PRINTED]:
        yield f"  {describe(finding, history=not verdict.entries)}"
    if count > MOST_PRINTED:
        yield f"  And {count - MOST_PRINTED:,} more: see --json"
    for label, texts in {"Not checked": verdict.unchecked, "Note": verdict.notes}.items():
        yield from (f"  {label}: {text}" for text in texts[:MOST_PRINTED])
        if len(texts) > MOST_PRINTED:
            yield f"  And {len(texts) - MOST_PRINTED:,} more: see --json"
    for warning in warnings[:MOST_PRINTED]:
        yield f"  Warning ({warning['detector']}): {warning['text']}"
        yield from (f"    {line}" for line in warning["evidence"])
    if len(warnings) > MOST_PRINTED:
        yield f"  And {some(len(warnings) - MOST_PRINTED, 'more warning')}: see --json"


def describe(finding: Finding, *, history: bool = False) -> str:
    if history and finding.check == "action":
        return finding.why
    place = {
        "entry ": finding.seq,
        "hand " if history else "round ": finding.round,
        "": finding.time,
        "dealer ": finding.dealer,
        "p" if history else "seat ": finding.seat,
    }
    amounts = {"owed": finding.owed, "recorded": finding.recorded}
    where = ", ".join(f"{name}{value}" for name, value in place.items() if value is not None)
    sums = ", ".join(f"{name} {money(sum_)}" for name, sum_ in amounts.items() if sum_ is not None)
    return f"[{finding.check}] {where}: {finding.why}" + (f": {sums}" if sums else "")
