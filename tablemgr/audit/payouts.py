"""What a round owed by the second opinion, beside what the journal says that it paid."""

from typing import Any

from tablemgr.audit.findings import Log
from tablemgr.audit.games import quick_seven
from tablemgr.audit.games.stud import replay as stud
from tablemgr.audit.recorded_round import Money, Round
from tablemgr.audit.script import Illegal, Owed, Script, Waiting
from tablemgr.journal.accounts import DROP, TRAY, seat_account
from tablemgr.journal.entries import play

GAMES = {
    "quick-seven": (quick_seven.replay, quick_seven.INTERRUPTING),
    "stud": (stud.replay, stud.INTERRUPTING),
}
ASIDE = ("tip", "drift")  # These stand even when the round is void.


def work_out(round_: Round) -> tuple[Owed, str | None]:
    """What is owed as far as the round goes, and what keeps it from being complete."""
    owed = Owed()
    try:
        replay, interrupting = GAMES[round_.rules.game]
        script = Script(round_, interrupting)
        replay(round_, script, owed)
    except Waiting as need:
        return owed, f"By the rules the round was not over: it needed {need}"
    except Illegal as breach:
        return owed, str(breach)
    except (LookupError, ValueError, ArithmeticError):
        return owed, "The round cannot be worked out under its rules"
    if script.decisions or len(script.places) < script.count:
        return owed, "By the rules the round was over before its last card or decision"
    for card_id, place in zip(round_.order, script.places, strict=True):
        if round_.placed.get(card_id) != place:
            return owed, f"By the rules card {card_id} goes elsewhere, or the other way up"
    return owed, None


def check(log: Log, round_: Round) -> None:
    """A round that is still in play is checked as far as its shown cards go."""
    owed, problem = work_out(round_)
    started = round_.started
    where = {"round": round_.number, "time": started.time, "dealer": started.data.dealer}
    due, moved = _without_zeros(owed.money), _without_zeros(round_.moved)
    if round_.voided:
        due = _after_void(round_, round_.voided, owed, due)
    elif problem and round_.finished:
        log.find("payout", problem, **where)
        return
    if due != moved:
        _list_differences(log, owed, due, moved, where)
    if round_.finished:
        wagers = owed.wagers if due == moved else None
        _check_totals(log, round_, round_.finished.data, wagers, where)


def check_standing(log: Log, round_: Round, voided: play.RoundVoided, hands_stand: bool) -> None:
    owed, _ = work_out(round_)
    due = owed.settled_at_once if hands_stand else set()
    standing = set(voided.standing) - owed.void_seats  # Those get their wagers back either way.
    # A round that can only be voided keeps just the hands on which old and new rules agree.
    for seat in sorted(standing - due if round_.must_void else standing ^ due):
        why = "must stand" if seat in due else "cannot stand"
        log.find("payout", f"By the house's rule this hand {why} in a void round", seat=seat)


def _after_void(round_: Round, voided: play.RoundVoided, owed: Owed, due: Money) -> Money:
    aside = _without_zeros(round_.moved) if round_.must_void else due
    owed.wagers = {seat: bet for seat, bet in owed.wagers.items() if seat in voided.standing}
    owed.why = {seat: "The round is void" for seat in round_.stakes if seat not in voided.standing}
    standing = {key: amount for key, amount in due.items() if key[0] in voided.standing}
    return standing | {key: amount for key, amount in aside.items() if key[2] in ASIDE}


def _list_differences(log: Log, owed: Owed, due: Money, moved: Money, where: Any) -> None:
    """One finding for each seat: on its own result if that is wrong, else on what else is."""
    wrong = sorted(key for key in {*due, *moved} if due.get(key) != moved.get(key))
    for seat in sorted({key[0] for key in wrong}):
        key = (seat, seat_account(seat), "") if seat else (0, DROP, "rake")
        why = owed.why.get(seat, "The result differs") if seat else "The rake differs"
        if key not in wrong:
            key = next(key for key in wrong if key[0] == seat)
            why = f"What the account {key[1]} gained differs ({key[2] or 'wager'})"
        amounts = {"owed": due.get(key, 0), "recorded": moved.get(key, 0)}
        log.find("payout", why, seat=seat or None, **amounts, **where)


def _check_totals(
    log: Log, round_: Round, totals: play.Outcome, wagers: dict[int, int] | None, where: Any
) -> None:
    moved, seats = round_.moved, round_.stakes
    results = {seat: moved.get((seat, seat_account(seat), ""), 0) for seat in seats}
    wagers = totals.wagers if wagers is None else {seat: wagers.get(seat, 0) for seat in seats}
    for name, due, given in (("result", results, totals.results), ("wager", wagers, totals.wagers)):
        for seat in sorted({*due, *given}) if due != given else ():
            why = f"The {name} in the round's totals is wrong"
            log.compare("totals", why, due.get(seat), given.get(seat), seat=seat, **where)
    house = sum(amount for key, amount in moved.items() if key[1] == TRAY)
    log.compare("totals", "The house's total is wrong", house, totals.house, **where)
    rake = moved.get((0, DROP, "rake"), 0)
    log.compare("totals", "The rake's total is wrong", rake, totals.rake, **where)
    if totals.voided != (round_.voided is not None):
        log.find("totals", "The totals are wrong about whether the round is void", **where)


def _without_zeros(money: Money) -> Money:
    return {key: amount for key, amount in money.items() if amount}
