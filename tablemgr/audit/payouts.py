"""What a round owed by the second opinion, beside what the journal says that it paid."""

from collections import Counter
from typing import Any

from tablemgr.audit.findings import Log
from tablemgr.audit.games.registry import second_opinion
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Item, Money, Round
from tablemgr.audit.script import Illegal, Script, Waiting
from tablemgr.journal.accounts import DROP, TIPS, TRAY, seat_account
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN, ONLY_HAND, Wager, WagerOnHand

RAKE = Item(Wager(0), ONLY_HAND, DROP, "rake")
ASIDE = ("tip", "drift")  # These stand even when the round is void.


def work_out(round_: Round) -> tuple[Owed, str | None]:
    """What is owed as far as the round goes, and what keeps it from being complete."""
    owed = Owed()
    try:
        opinion = second_opinion(round_.rules.game)
        script = Script(round_, opinion.interrupting)
        opinion.replay(round_, script, owed)
    except Waiting as need:
        owed.betting_waits = bool(round_.openings and script.decisions)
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
    elif owed.betting_waits:
        return
    elif not round_.finished:
        due, moved = _without_open_dealer_bets(due), _without_open_dealer_bets(moved)
    if due != moved:
        _list_differences(log, owed, due, moved, where)
    if round_.finished:
        totals = round_.finished.data
        _check_totals(log, round_, totals, where)
        if due == moved:
            _check_bets(log, round_, totals, owed.bets, where)
            _check_commission(log, totals, {} if round_.voided else owed.commission, where)
        _check_ending(log, totals, Owed() if round_.voided else owed, where)


def check_standing(log: Log, round_: Round, voided: play.RoundVoided, hands_stand: bool) -> None:
    owed, _ = work_out(round_)
    if voided.wagers and set(voided.standing) != {one.seat for one in voided.wagers}:
        log.find("payout", "The seats that stand are not those of the wagers that stand")
    due = owed.settled_at_once if hands_stand else set()
    # A void seat gets its wagers back either way.
    in_round = {item.staked for item in (*round_.moved, *owed.money)} | due
    playing = {staked for staked in in_round if staked.wager.seat not in owed.void_seats}
    standing = {staked for staked in playing if voided.stands(staked)}
    # A round that can only be voided keeps just the hands on which old and new rules agree.
    wrong = standing - due
    if not round_.must_void:
        wrong |= due - standing - round_.uncalled()
    for seat, stands in sorted({(staked.wager.seat, staked in due) for staked in wrong}):
        why = "must stand" if stands else "cannot stand"
        log.find("payout", f"By the house's rule this hand {why} in a void round", seat=seat)


def _after_void(round_: Round, voided: play.RoundVoided, owed: Owed, due: Money) -> Money:
    aside = _without_zeros(round_.moved) if round_.must_void or owed.betting_waits else due
    owed.bets = {one: bet for one, bet in owed.bets.items() if voided.stands(WagerOnHand(one))}
    for item in round_.moved:
        if not voided.stands(item.staked):
            owed.why[item.staked] = "The round is void"
    standing = {item: amount for item, amount in due.items() if voided.stands(item.staked)}
    return standing | {item: amount for item, amount in aside.items() if item.purpose in ASIDE}


def _without_open_dealer_bets(money: Money) -> Money:
    """Format 1 records nothing of a bet for the dealer until it is settled."""
    return {
        item: amount
        for item, amount in money.items()
        if not item.wager.for_dealer or item.account in (TRAY, TIPS)
    }


def _list_differences(log: Log, owed: Owed, due: Money, moved: Money, where: Any) -> None:
    """One finding for each wager: on its own result if that is wrong, else on what else is."""
    wrong = sorted(item for item in {*due, *moved} if due.get(item) != moved.get(item))
    for staked in sorted({item.staked for item in wrong}):
        seat = staked.wager.seat
        item = Item(*staked, seat_account(seat)) if seat else RAKE
        why = owed.why.get(staked, "The result differs") if seat else "The rake differs"
        if item not in wrong:
            item = next(item for item in wrong if item.staked == staked)
            why = f"What the account {item.account} gained differs ({item.purpose or 'wager'})"
        amounts = {"owed": due.get(item, 0), "recorded": moved.get(item, 0)}
        log.find("payout", why + _wager_words(*staked), seat=seat or None, **amounts, **where)


def _wager_words(wager: Wager, hand: str = ONLY_HAND) -> str:
    """Nothing for a seat's one plain bet."""
    parts = [f"on {wager.spot}"] if wager.spot != MAIN else []
    parts += [f"hand {hand}"] if hand else []
    parts += ["for the dealer"] if wager.for_dealer else []
    return f" ({', '.join(parts)})" if parts else ""


def _check_totals(log: Log, round_: Round, totals: play.Outcome, where: Any) -> None:
    results = dict.fromkeys(round_.seats, 0)
    won: Counter[Wager] = Counter()
    house = 0
    for item, amount in round_.moved.items():
        seat = item.wager.seat
        if item.account == TRAY:
            house += amount
            if item.wager.for_dealer:
                won[item.wager] -= amount
        elif item.account == seat_account(seat) and not item.purpose and seat in results:
            results[seat] += amount
            won[item.wager] += amount
    _compare_by_seat(log, "result", results, totals.results, where)
    given = {one.wager: one.result for one in totals.by_wager}
    for wager in sorted({*won, *given}) if given else ():
        _compare_wager(log, "A wager's result", wager, won[wager], given.get(wager, 0), where)
    log.compare("totals", "The house's total is wrong", house, totals.house, **where)
    rake = round_.moved.get(RAKE, 0)
    log.compare("totals", "The rake's total is wrong", rake, totals.rake, **where)
    if totals.voided != (round_.voided is not None):
        log.find("totals", "The totals are wrong about whether the round is void", **where)


def _check_bets(
    log: Log, round_: Round, totals: play.Outcome, bets: dict[Wager, int], where: Any
) -> None:
    by_seat = dict.fromkeys(round_.seats, 0)
    for wager, bet in bets.items():
        if not wager.for_dealer:
            by_seat[wager.seat] += bet
    _compare_by_seat(log, "wager", by_seat, totals.wagers, where)
    for one in totals.by_wager:
        wager = one.wager
        _compare_wager(log, "A bet", wager, bets.get(wager, 0), one.bet, where)


def _check_commission(log: Log, totals: play.Outcome, due: dict[Wager, int], where: Any) -> None:
    for one in totals.by_wager:
        if due or one.commission:
            wager = one.wager
            _compare_wager(log, "The commission", wager, due.get(wager, 0), one.commission, where)


def _check_ending(log: Log, totals: play.Outcome, owed: Owed, where: Any) -> None:
    """Where no bets are tracked, this is all that the table told the players."""
    due, given = [owed.winner, *sorted(owed.marks)], [totals.winner, *sorted(totals.marks)]
    if due != given:
        by_rules, recorded = (", ".join(words) or "none" for words in (due, given))
        log.find("payout", f"By the rules the result is {by_rules}, not {recorded}", **where)


def _compare_wager(log: Log, what: str, wager: Wager, due: int, given: int, where: Any) -> None:
    if due != given:
        why = f"{what} in the round's totals is wrong{_wager_words(wager)}"
        log.find("totals", why, owed=due, recorded=given, seat=wager.seat, **where)


def _compare_by_seat(
    log: Log, name: str, due: dict[int, int], given: dict[int, int], where: Any
) -> None:
    for seat in sorted({*due, *given}) if due != given else ():
        why = f"The {name} in the round's totals is wrong"
        log.compare("totals", why, due.get(seat), given.get(seat), seat=seat, **where)


def _without_zeros(money: Money) -> Money:
    return {key: amount for key, amount in money.items() if amount}
