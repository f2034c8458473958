"""Poker hand histories (PHH): is each action legal, and do the stacks end as the file says?"""

from pathlib import Path

from msgspec.structs import replace

from tablemgr.audit.findings import Finding, Verdict
from tablemgr.audit.games.stud.phh.play import Replay, UnknownCard
from tablemgr.audit.games.stud.phh.read import PRESETS, History, read_history
from tablemgr.audit.games.stud.phh.results import Rake, compare
from tablemgr.audit.games.stud.phh.split import split_hands
from tablemgr.audit.script import Illegal
from tablemgr.refusal import BadInput

__all__ = ["PRESETS", "SUFFIXES", "Rake", "audit_histories"]

SUFFIXES = (".phh", ".phhs")


def audit_histories(
    path: Path, preset: str | None = None, chip: int | None = None, rake: Rake | None = None
) -> Verdict:
    """Without a preset, a hand is played under its own `_rules`, or else under `tournament`.

    A hand that cannot be checked is listed. If the file has no other, it is refused.
    """
    verdict, hands = Verdict(str(path), table=path.name, game="stud"), 0
    for number, fields in split_hands(path):
        hands += 1
        try:
            if isinstance(fields, BadInput):
                raise fields
            _audit(read_history(number, fields, preset, chip), rake, verdict)
        except BadInput as refusal:
            verdict.ok = False
            verdict.unchecked.append(str(refusal).removeprefix(f"{path}: "))
    if len(verdict.unchecked) == hands:
        others = f". Nor can the other {hands - 1:,} be checked" if hands > 1 else ""
        raise BadInput(f"{path}: {verdict.unchecked[0]}{others}")
    return verdict


def _audit(history: History, rake: Rake | None, verdict: Verdict) -> None:
    if history.interrupted:
        verdict.notes.append(
            f"Hand {history.number} is not checked: PHH cannot express its interruptions"
        )
        return
    if rake is not None:  # The auditor's word goes before the file's own.
        rules = replace(history.rules, rake_basis_points=0)
        history = history._replace(rules=rules, rake_known=False)
    replay = Replay(history)
    where, at = f"hand {history.number}", None
    try:
        for action in history.actions:
            where, at = f"hand {history.number}, {action.label}", action.number
            replay.play(action)
        replay.finish()
    except UnknownCard as unknown:
        raise BadInput(f"{where}: cannot be checked: {unknown}") from None
    except Illegal as illegal:
        why = f"{where[0].upper()}{where[1:]}: {illegal}"
        verdict.add(Finding("action", why, verdict.table, at, round=history.number))
    else:
        compare(replay.hand, history, rake, verdict)
    verdict.rounds += 1
    verdict.training |= history.training
