"""Poker hand histories (PHH): is each action legal, and do the stacks end as the file says?"""

from pathlib import Path

from tablemgr.audit.findings import Finding, Verdict
from tablemgr.audit.games.stud.phh.play import Replay, Unknown
from tablemgr.audit.games.stud.phh.read import PRESETS, UNKNOWN_STACK, History, read_histories
from tablemgr.audit.script import Illegal
from tablemgr.refusal import BadInput

__all__ = ["PRESETS", "SUFFIXES", "audit_histories"]

SUFFIXES = (".phh", ".phhs")


def audit_histories(path: Path, preset: str | None = None, chip: int | None = None) -> Verdict:
    """Without a preset, a hand is played under its own `_rules`, or else under `tournament`."""
    verdict = Verdict(str(path), table=path.name, game="stud")
    for history in read_histories(path, preset, chip):
        if history.interrupted:
            verdict.notes.append(
                f"Hand {history.number} is not checked: PHH cannot express its interruptions"
            )
            continue
        verdict.rounds += 1
        verdict.training |= history.training
        replay = Replay(history)
        if _play(replay, history, verdict):
            _compare(replay, history, verdict)
    return verdict


def _play(replay: Replay, history: History, verdict: Verdict) -> bool:
    where, at = f"hand {history.number}", None
    try:
        for action in history.actions:
            where, at = f"hand {history.number}, {action.label}", action.number
            replay.play(action)
        if history.finishing_stacks or history.winnings:
            replay.show_the_rest()
    except Unknown as unknown:
        raise BadInput(f"{verdict.source}: {where}: cannot be checked: {unknown}") from None
    except Illegal as illegal:
        why = f"{where[0].upper()}{where[1:]}: {illegal}"
        verdict.add(Finding("action", why, verdict.table, at, round=history.number))
        return False
    return True


def _compare(replay: Replay, history: History, verdict: Verdict) -> None:
    hand = replay.hand
    stops = "" if hand.over else ", where the history stops in mid-hand"
    if stops:
        verdict.notes.append(f"Hand {history.number} stops before its end")

    def differs(why: str, seat: int, owed: int, recorded: int) -> None:
        where = (verdict.table, None, None, history.number, None, seat)
        verdict.add(Finding("payout", why + stops, *where, owed, recorded))

    for seat, stack in zip(hand.seats, history.finishing_stacks, strict=False):
        known = UNKNOWN_STACK not in (stack, history.stacks[seat.number - 1])
        if known and stack != seat.stack:
            differs("The finishing stack is wrong", seat.number, seat.stack, stack)
    for seat, won in zip(hand.seats, history.winnings, strict=False):
        # Files differ on whether a bet that nobody called is part of the winnings.
        if won not in (seat.won, seat.won + seat.uncalled):
            differs("The winnings are wrong", seat.number, seat.won, won)
