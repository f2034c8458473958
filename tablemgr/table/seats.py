"""Who sits where, and with what."""

from tablemgr.games.protocol import Lineup
from tablemgr.games.wording import seat_numbers
from tablemgr.journal.accounts import PLAYERS, seat_account
from tablemgr.journal.entries import pit
from tablemgr.journal.wagers import Wager
from tablemgr.money import MAX_AMOUNT, money
from tablemgr.pit.people import is_unnamed, player_label
from tablemgr.refusal import Refusal
from tablemgr.table import stops
from tablemgr.table.draft import Draft
from tablemgr.table.script import game_under
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import work_out


def stack(state: State, seat: int) -> int:
    return state.books.balance(seat_account(seat))


def playing(state: State) -> list[int]:
    """The seats that the next round deals in."""
    game = state.game
    if game.banked and state.procedure.tracks_bets:
        return sorted({wager.seat for wager in state.bets if not wager.for_dealer})
    seated = sorted(seat for seat, who in state.seats.items() if not who.sitting_out)
    if game.banked:
        return seated if deals_to_the_seated(state) else []
    return [seat for seat in seated if stack(state, seat) > 0]


def deals_to_the_seated(state: State) -> bool:
    """No bet says who is in the round, in a game that deals to seats."""
    return not state.game.banked or bool(
        state.game.fewest_seats and not state.procedure.tracks_bets
    )


def lineup(state: State) -> Lineup:
    """Of the next round."""
    seats = playing(state)
    if not state.game.banked:
        return Lineup.of({seat: stack(state, seat) for seat in seats}, next_button(state))
    bets = tuple((wager, amount) for wager, amount in state.bets.items() if wager.seat in seats)
    return Lineup(tuple(seats), bets)


def next_button(state: State) -> int | None:
    """None in a game without a button."""
    button = state.game.next_button(playing(state) or [1], state.button)
    return button and (state.moved_button or button)


def in_round(state: State, seat: int) -> bool:
    return state.round is not None and seat in state.round.seats


def changed_hands(state: State, seat: int) -> bool:
    """Its hand is of a player who has left, so a bet keyed for a newcomer must not correct it."""
    round_ = state.round
    return round_ is not None and seat in round_.seats and state.has_left(seat, round_)


def is_playing(state: State, seat: int) -> bool:
    """A seat that is settled or has folded may leave. In poker it may also buy in and tip."""
    round_ = state.round
    if round_ is None or seat not in round_.seats:
        return False
    if stops.of(state, "must-void"):
        return True
    if state.game.banked and state.has_left(seat, round_):
        return False
    if state.game.banked and state.procedure.tracks_bets:
        return not _settled_at_once(state, round_, seat)
    if round_.voided or (worked := work_out(round_.script)).over:
        return False
    return any(hand.seat == seat and hand.live for hand in worked.play.felt().hands)


def _settled_at_once(state: State, round_: Round, seat: int) -> bool:
    """Where the seats share their hands, every bet waits for the payout."""
    if round_.voided or not state.game.fewest_seats:
        return False
    felt = work_out(round_.script).play.felt()
    settled = {
        (Wager(paid.seat, paid.spot, paid.for_dealer), paid.hand)
        for paid in felt.payouts
        if paid.at_once
    }
    stakes = {(stake.wager, stake.hand) for stake in felt.stakes if stake.wager.seat == seat}
    return bool(stakes) and stakes <= settled


def is_free(state: State, seat: int) -> bool:
    return not (seat in state.seats or state.bets_of(seat) or in_round(state, seat))


def check_can_be_taken(state: State, seat: int) -> None:
    """By the next round's rules too, which may have fewer seats."""
    check_seat(state, seat)
    if seat not in (numbers := game_under(state.rules).seats):
        raise Refusal(f"From the next round there is no seat {seat}: {seat_numbers(numbers)}")
    if not state.game.banked and seat not in state.seats and in_round(state, seat):
        raise Refusal(f"Seat {seat} was dealt into this hand: it is free once that is paid")


def check_seat(state: State, seat: int) -> None:
    if seat not in state.game.seats:
        raise Refusal(f"There is no seat {seat}: {seat_numbers(state.game.seats)}", "invalid")


def move_stack(draft: Draft, seat: int, source: str, amount: int, reason: str) -> None:
    """Add to a stack outside a hand, or take from it if the amount is negative."""
    state = draft.state
    chip = game_under(state.rules).chip  # The stack is for the next hand.
    if is_playing(state, seat):
        raise Refusal(f"Seat {seat} is in the hand: finish it first")
    if amount % chip:
        raise Refusal(f"The amount must be a multiple of the smallest chip, {money(chip)}")
    if not 0 <= stack(state, seat) + amount <= MAX_AMOUNT:
        raise Refusal(f"Seat {seat} has {money(stack(state, seat))}: it cannot change by that much")
    draft.transfer(source, seat_account(seat), amount, reason, seat)


def square_stacks(draft: Draft) -> None:
    """A ruling may reach a poker player who has left, or who no longer has the chips."""
    state = draft.state
    for seat in () if state.game.banked else state.game.seats:
        chips = stack(state, seat)
        if chips < 0 or seat not in state.seats:
            draft.transfer(seat_account(seat), PLAYERS, chips, "amendment", seat)


def unnamed(state: State) -> str:
    """After a restore the same seqs come again, so the time tells their players apart."""
    number = f"~{state.table}-{state.seq + 1}"
    return number if state.epoch == 1 else f"{number}.{state.time[11:19].replace(':', '')}"


def plate_name(who: pit.SeatChanged) -> str:
    """Never empty, so that a seat which is held does not look free."""
    return who.name or ("Unnamed" if is_unnamed(who.player or "~") else who.player or "")


def occupant_label(who: pit.SeatChanged) -> str:
    """An unnamed player's id means nothing to the dealer, and is left out."""
    if is_unnamed(who.player or "~"):
        return f"Unnamed, {who.name}" if who.name else "Unnamed"
    return player_label(who.player or "", who.name)


def player_at(draft: Draft, seat: int) -> str:
    """Whoever plays at an empty seat is rated too, unnamed."""
    who = draft.state.seats.get(seat)
    if who and who.player:
        return who.player
    check_can_be_taken(draft.state, seat)
    player = unnamed(draft.state)
    draft.add(pit.SeatChanged(seat, player))
    return player
