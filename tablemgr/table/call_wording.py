"""Calls in words. The large line, the plates, previews and receipts all use these."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Felt, Game, Stake
from tablemgr.journal.accounts import DROP, PLAYERS, POT, TIPS, TRAY
from tablemgr.journal.entries.play import LateCall
from tablemgr.journal.wagers import MAIN, Wager, WagerOnHand
from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.table import commission, seats
from tablemgr.table.calls import OUT, STRUCK, Owing, Subject, Told, Verb
from tablemgr.table.screen import Call, Share
from tablemgr.table.state import Round, State

LARGE_LINE = 56  # Characters.
_UNSURE = "only if it was put in"
_CHANGED = "A call has changed"  # It may be one made at once, so this may be the first payout.
_VERBS = {"pay": "Pay", "take": "Take from", "return": "Return to"}
_DONE = {"pay": "paid", "take": "taken", "return": "returned", "rake": "raked"}
# As a dealer works: losers first.
_ORDER: tuple[Verb, ...] = ("withdrawn", "take", "rake", "return", "pay", "push")


def round_calls(state: State, round_: Round, felt: Felt) -> list[Call]:
    if not round_.calls.told:
        return []
    stakes = {WagerOnHand(stake.wager, stake.hand): stake for stake in felt.stakes}
    split = {stake.wager for stake in felt.stakes if stake.hand}
    latest = max(round_.last_ruling, *(told.id for told in round_.calls.told.values()))
    calls = []
    for subject, told in round_.calls.told.items():
        wager = subject.staked.wager
        in_round = wager.seat in round_.seats and not round_.voided
        if told.stake_only and in_round and _lies_opposite(state.game, round_, wager, told.owing):
            told = replace(told, owing=Owing("withdrawn", 0), stake_only=False)
        verb, amount = told.owing
        # The dealer's tap may have been the error, and then these chips were never put in.
        unsure = subject.purpose == STRUCK or (told.stake_only and in_round)
        if verb == "withdrawn" and not told.earlier:
            continue
        if not told.due and (unsure or verb == "withdrawn"):
            continue
        change = _change(told, pot=not state.game.banked)
        if unsure:
            change = "; ".join(filter(None, (_UNSURE, change)))
        if _undoes_a_win(told) and commission.is_marked(state, wager):
            change += (
                "; its commission too" if told.older else "; take its commission off the marker"
            )
        stake = stakes.get(subject.staked)
        shares = _shares(felt, wager.seat) if subject.purpose == "win" and amount else ()
        why = stake.result.why if stake and stake.result and not subject.purpose else ""
        # A seat's first hand has no name, but beside others it needs one.
        named = WagerOnHand(wager, subject.staked.hand or ("1" if wager in split else ""))
        rest = _rest_of_stake(told, stake) if stake and not subject.purpose else ""
        aside = "; ".join(filter(None, (rest, change)))
        calls.append(
            Call(
                id=told.id,
                text=_line(_whose_now(state, round_, named), told, aside),
                seat=wager.seat,
                verb=verb,
                amount=amount,
                due=told.due,
                why=_why(round_, subject, told) or why or " + ".join(one.why for one in shares),
                change=change,
                in_all=told.in_all,
                stake=stake.amount if stake else 0,
                spot=wager.spot,
                for_dealer=wager.for_dealer,
                hand=subject.staked.hand,
                shares=shares,
                commission=stake.result.commission if stake and stake.result and why else 0,
                repeated=told.due and told.id < latest,
            )
        )
    return sorted(calls, key=lambda call: (call.seat, call.for_dealer, call.hand))


def _lies_opposite(game: Game, round_: Round, wager: Wager, returned: Owing) -> bool:
    """The bet was keyed on the wrong side, so its chips are not there to be returned."""
    opposite = next((spot.opposite for spot in game.spots if spot.name == wager.spot), "")
    across = wager._replace(spot=opposite)
    return bool(opposite) and round_.script.lineup.amount(across) == returned.amount


def _undoes_a_win(told: Told) -> bool:
    return not told.in_all and any(one.verb == "pay" for one in told.replaced)


def _rest_of_stake(told: Told, stake: Stake) -> str:
    """Where only part of a stake is lost. A call "in all" already says what to give back."""
    verb, amount = told.owing
    if verb != "take" or amount >= stake.amount or told.in_all:
        return ""
    where = "to the tips" if stake.wager.for_dealer else "back"
    return f"the other {money(stake.amount - amount)} goes {where}"


def _why(round_: Round, subject: Subject, told: Told) -> str:
    """Where the game has no result to give."""
    if told.owing.verb == "withdrawn":
        return "Corrected"
    if told.stake_only or subject.purpose == OUT:
        return "Void" if round_.voided else "Not in the round"
    whys = {STRUCK: "Corrected", "uncalled": "Uncalled bet", "void": "Void", "rake": "Rake"}
    return whys.get(subject.purpose, "")


def _shares(felt: Felt, seat: int) -> tuple[Share, ...]:
    won = (payout for payout in felt.payouts if payout.seat == seat and payout.verb == "pay")
    return tuple(Share(payout.why, payout.amount) for payout in won)


def _whose_now(state: State, round_: Round, staked: WagerOnHand) -> str:
    seat = staked.wager.seat
    if seat == DEALER:
        return "the rake"
    who = f"the player who left seat {seat}" if state.has_left(seat, round_) else f"seat {seat}"
    return _whose(state.game, who, staked)


def _whose(game: Game, who: str, staked: WagerOnHand) -> str:
    """As in "seat 3, Tie" or "the dealer's bet at seat 2"."""
    wager = staked.wager
    link = "at" if who.startswith("seat") else "made by"
    parts = [f"the dealer's bet {link} {who}" if wager.for_dealer else who]
    if staked.hand:
        parts.append(f"hand {staked.hand}")
    if wager.spot != MAIN:
        labels = {spot.name: spot.label for spot in game.spots}
        parts.append(labels.get(wager.spot, wager.spot.replace("-", " ").capitalize()))
    return ", ".join(parts)


def _line(whose: str, told: Told, aside: str) -> str:
    verb, amount = told.owing
    figure = money(amount) + (" in all" if told.in_all else "")
    if verb == "push":
        line = f"{whose[0].upper()}{whose[1:]} pushes"
    elif verb == "withdrawn":
        line = f"Withdrawn for {whose}"
    elif verb == "rake":
        line = f"Rake: {figure}"
    elif verb == "return" and whose.startswith("the dealer's"):
        line = f"Return {whose}: {figure}"
    else:
        line = f"{_VERBS[verb]} {whose}: {figure}"
    return f"{line} ({aside})" if aside else line


def _change(told: Told, *, pot: bool) -> str:
    """The table cannot see whether the earlier call was carried out."""
    now, earlier = told.owing, told.earlier
    if earlier is None:
        return ""
    if told.older:
        called = ", then ".join(f"{one.verb} {money(one.amount)}" for one in told.replaced)
        return f"it was {called}: first put the chips as they were before those calls"
    was, done = money(earlier.amount), _DONE[earlier.verb]
    if told.was_withdrawn:
        done += f" and not {'taken' if done == 'paid' else 'put'} back"
    if now.verb == earlier.verb:
        more = now.amount - earlier.amount
        back = f"{'give' if now.verb == 'take' else 'take'} {money(-more)} back"
        step = f"{money(more)} more" if more > 0 else back if more else "nothing more"
        return f"{step}, if the {was} is {done}"
    if pot:
        undo = f"put the {was} back in the pot"
    else:
        undo = (
            f"take the {was} back" if earlier.verb == "pay" else f"put the {was} back on the spot"
        )
    return f"{undo}{' first' if now.amount else ''}, if it is {done}"


def late_calls(state: State) -> Iterator[Call]:
    for seq, late in state.late_calls.items():
        for call, text in zip(late.calls, late_lines(state, late.calls), strict=True):
            yield Call(
                id=seq,
                text=text,
                seat=state.seat_of(call.player) or DEALER,
                verb="pay" if call.source in (TRAY, POT) else "take",
                amount=call.amount,
                due=True,
                why=commission.mark_beside(state, call) or _stack_used_up(state, call),
                spot=call.spot,
                for_dealer=call.for_dealer,
                hand=call.hand,
                of_round=late.of_round,
            )


def _stack_used_up(state: State, call: LateCall) -> str:
    """The stack on the felt may not cover what a late call takes from it."""
    seat = state.seat_of(call.player) if call.destination == POT else None
    if call.source != PLAYERS or not seat or seats.stack(state, seat):
        return ""
    return f"Seat {seat}'s stack is used up: the player owes the rest, if any, from off the table"


def late_lines(state: State, calls: Sequence[LateCall]) -> list[str]:
    """Beside a seat's other hands the first is named, or its call would read as their total."""
    split = {(call.seat, call.spot) for call in calls if call.hand}
    named = (
        replace(call, hand=call.hand or "1") if (call.seat, call.spot) in split else call
        for call in calls
    )
    return [_late_line(state, call) for call in named]


def _late_line(state: State, call: LateCall) -> str:
    amount, way = money(call.amount), (call.source, call.destination)
    if call.seat == DEALER:
        return {
            (TRAY, POT): f"Take from the tray, for the rake: {amount}",
            (POT, DROP): f"Rake: {amount}",
            (TIPS, POT): f"Take from the tips: {amount}",
            (POT, TIPS): f"Pay into the tips: {amount}",
        }[way]
    staked = WagerOnHand(Wager(call.seat, call.spot, call.for_dealer), call.hand)
    whose = _whose(state.game, _where_now(state, call), staked)
    if not call.for_dealer:
        return f"{'Pay' if call.destination == PLAYERS else 'Take from'} {whose}: {amount}"
    return {
        (TRAY, TIPS): f"Pay into the tips, for {whose}: {amount}",
        (TIPS, TRAY): f"Take from the tips, for {whose}: {amount}",
        (TRAY, PLAYERS): f"Return {whose}: {amount}, from the tray",
        (TIPS, PLAYERS): f"Return {whose}: {amount}, from the tips",
        (PLAYERS, TIPS): f"Collect {whose}: {amount}, for the tips",
    }[way]


def _where_now(state: State, call: LateCall) -> str:
    if seat := state.seat_of(call.player):
        return f"seat {seat}" if seat == call.seat else f"seat {seat} (who was at seat {call.seat})"
    player = state.named_later.get(call.player, call.player)
    who = "the player" if is_unnamed(player) else f"player {player},"
    return f"{who} who left seat {call.seat}"


def listed(calls: Sequence[Call]) -> list[str]:
    return [call.text for call in sorted(calls, key=lambda call: _ORDER.index(call.verb))]


def new_calls(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.due and not call.repeated]


def at_once(calls: Sequence[Call]) -> str:
    """In mid-round."""
    return ". ".join(_headed("At once", new_calls(calls)) + if_not_done(calls))


def before_the_stop(calls: Sequence[Call]) -> str:
    """The dealer may have carried these out already."""
    due = listed([call for call in calls if call.due])
    return f"This was called before the stop: do not do it twice. {'. '.join(due)}" if due else ""


def payout_lines(calls: Sequence[Call]) -> tuple[str, list[str]]:
    """The large line, and every call that it does not give."""
    due, repeated = new_calls(calls), if_not_done(calls)
    wins = [call for call in due if call.verb == "pay"]
    in_large: Sequence[Call] = ()
    large = " · ".join(call.text.removeprefix("Pay ") for call in wins)
    if repeated and not wins and not _any_changed(due):
        large = "Finish the payout"
    elif not due:
        large = "Every hand is settled" if calls else "There are no bets to settle"
    elif len(due) == 1 and len(due[0].text) <= LARGE_LINE:
        large, in_large = due[0].text, due
    elif _any_changed(due):
        large = _CHANGED
    elif not wins:
        large = "Nothing more to pay" if len(due) < len(calls) else "Nobody wins"
    elif len(large) <= LARGE_LINE:
        large, in_large = f"Pay {large}", wins
    else:
        winners = dict.fromkeys(str(call.seat) for call in wins)
        large = f"Pay seat{'s' if len(winners) > 1 else ''} {', '.join(winners)}"
    rest = listed([call for call in due if call not in in_large])
    return large, rest + repeated + called_earlier(calls)


def with_ending(ending: str, calls: Sequence[Call]) -> tuple[str, list[str]]:
    """Where the round ends alike for every seat, that is the large line."""
    due = new_calls(calls)
    lines = [_CHANGED] if _any_changed(due) else []
    marks = [
        f"Seat {call.seat}: {call.why.lower()}"
        for call in calls
        if call.commission and call.due and not call.for_dealer
    ]
    return ending, lines + listed(due) + if_not_done(calls) + marks + called_earlier(calls)


def _any_changed(calls: Sequence[Call]) -> bool:
    return any(call.change not in ("", _UNSURE) for call in calls)


def if_not_done(calls: Sequence[Call]) -> list[str]:
    """Listed among new calls, these would be carried out a second time."""
    return _headed("Only if not done yet", [call for call in calls if call.repeated])


def called_earlier(calls: Sequence[Call]) -> list[str]:
    return _headed("Called earlier", [call for call in calls if not call.due])


def _headed(heading: str, calls: Sequence[Call]) -> list[str]:
    return [f"{heading}: {'. '.join(listed(calls))}"] if calls else []


def seats_that_stand(round_: Round) -> list[str]:
    """In a void round."""
    standing = round_.voided.standing if round_.voided else ()
    return [f"Seat {seat}: what was settled stands" for seat in standing]
