"""An evidence file as a statement in plain text, for paper. It names no card that was not shown."""

import textwrap
from collections.abc import Iterator, Sequence

import msgspec

from tablemgr.audit import Verdict
from tablemgr.audit.evidence.excerpt import Excerpt
from tablemgr.journal.entries import Entry, play
from tablemgr.journal.wagers import MAIN
from tablemgr.money import money
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay

WIDTH = 96  # A head fits on one line.


def statement(excerpt: Excerpt, verdict: Verdict, findings: Sequence[str]) -> Iterator[str]:
    """For a file that was verified, and not found altered."""
    evidence, source = excerpt.evidence, Source(excerpt)
    house = source.house
    training = "TRAINING: " if source.training else ""
    yield f"{training}Statement of {evidence.question} at table {source.table}, {source.title}"
    yield f"Amounts are in {house.currency}, and times of play in {house.time_zone}."
    yield ""
    if findings:
        yield "The seals hold, but the audit of this file finds fault:"
        yield from _wrapped(findings)
    else:
        yield "The seals hold, and each recorded payout is what the rules give."
    yield "The record shows what was owed and confirmed. It cannot see the chips that were moved."
    starts = excerpt.asked_rounds()
    yield from _round(source, starts[0]) if evidence.round else _day(excerpt, source, starts)
    yield from _heading("This file")
    yield from _wrapped(verdict.notes)
    yield from _heading("Heads and keys")
    yield f"  Made    {evidence.made_at}" + (f" by {evidence.made_by}" if evidence.made_by else "")
    yield f"  As of   {evidence.as_of}"
    yield f"  Digest  {evidence.digest}"
    yield from (f"  Key     {key}" for key in verdict.fingerprints)
    for stretch in evidence.stretches:
        yield f"  Head    {stretch.head()} (from {stretch.first})"


def _round(source: Source, started: Entry[play.RoundStarted]) -> Iterator[str]:
    played = replay([source], source.table, started.data.round)
    yield from _heading(f"Rules in force (entry {started.data.rules})")
    rules = source.game_of(started.data).to_settings()
    yield from _wrapped([", ".join(f"{key}={_setting(value)}" for key, value in rules.items())])
    void = ", void" if played.voided else ""
    yield from _heading(f"Result as it now stands{void}, dealt by {played.dealer}")
    yield f"  Seat  {'Player':<40}{'Bet' if played.banked else 'Stack':>14}{'Result':>14}"
    for seat in played.seats:
        yield f"  {seat.seat:>4}  {seat.player:<40}{_amounts(seat.stake, seat.result)}"
        for bet in seat.bets:
            if len(seat.bets) > 1 or bet.spot != MAIN:
                yield f"          {bet.label:<38}{_amounts(bet.amount, bet.result)}"
    day = ""
    for step in played.steps:
        if step.time[:10] != day:
            day = step.time[:10]
            yield from _heading(f"Step by step, {day}")
        by = f" [{step.by}]" if step.by and step.kind in ("ruling", "end") else ""
        yield from _wrapped([step.text + by], f"  {step.time[11:19]}  ")
        yield from _wrapped(step.details, " " * 14)


def _day(excerpt: Excerpt, source: Source, starts: list[Entry[play.RoundStarted]]) -> Iterator[str]:
    outcomes: dict[int, play.Outcome] = {}
    for entry in excerpt.marked(play.RoundFinished, play.RoundAmended):
        outcomes[entry.data.round] = entry.data
    mispaid = {entry.data.round for entry in excerpt.marked(play.Mispaid)}
    yield from _heading("Rounds as they now stand")
    yield f"  {'Round':>7}  Started   {'Dealer':<12}{'Wagers':>14}{'Players won':>14}"
    all_wagers = all_won = 0
    for started in starts:
        outcome = outcomes[started.data.round]
        wagers, won = sum(outcome.wagers.values()), sum(outcome.results.values())
        all_wagers, all_won = all_wagers + wagers, all_won + won
        remarks = {
            "void": outcome.voided,
            "amended": isinstance(outcome, play.RoundAmended),
            "mispay": outcome.round in mispaid,
        }
        yield (
            f"  {outcome.round:>7}  {source.local(started)[11:19]}  {started.data.dealer:<12}"
            f"{_amounts(wagers, won)}  {', '.join(word for word in remarks if remarks[word])}"
        ).rstrip()
    yield f"  {'Total':>7}{'':<24}{_amounts(all_wagers, all_won)}"


def _setting(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _amounts(*amounts: int | None) -> str:
    return "".join(f"{'' if amount is None else money(amount):>14}" for amount in amounts)


def _heading(title: str) -> list[str]:
    return ["", title]


def _wrapped(texts: Sequence[str], lead: str = "  ") -> Iterator[str]:
    for text in texts:
        indent = " " * (len(lead) + 2)
        yield from textwrap.wrap(text, WIDTH, initial_indent=lead, subsequent_indent=indent)
