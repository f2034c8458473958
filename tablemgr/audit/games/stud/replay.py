"""Plays a journal's round through a hand of stud."""

import msgspec

from tablemgr.audit.games.opinion import SecondOpinion
from tablemgr.audit.games.stud.hand import Hand
from tablemgr.audit.games.stud.interruptions import MOVES, interrupt
from tablemgr.audit.games.stud.rules import Rules
from tablemgr.audit.games.stud.seats import Seat
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Illegal, Script
from tablemgr.journal.accounts import DRIFT, DROP, POT, TIPS, seat_account
from tablemgr.journal.wagers import Wager, WagerOnHand

INTERRUPTING = tuple(MOVES)


def replay(round_: Round, script: Script, owed: Owed) -> None:
    hand = start(round_, script)
    try:
        play(hand, script)
    finally:
        owed.openings = hand.openings
        for seat in hand.seats:
            number, stack = seat.number, seat_account(seat.number)
            staked, left_in = WagerOnHand(Wager(number)), seat.total - seat.uncalled
            owed.bets[staked.wager] = left_in
            owed.move(staked, POT, stack, seat.won - left_in)
            owed.move(staked, stack, TIPS, seat.tips, "tip")
            owed.move(staked, DRIFT, stack, seat.drift, "drift")
            owed.why[staked] = "Its share of the pots, less its wagers"
            if seat.voided:
                owed.void_seats.add(number)
        owed.move(WagerOnHand(Wager(0)), POT, DROP, hand.rake, "rake")


OPINION = SecondOpinion(
    replay,
    poker=True,
    interrupting=INTERRUPTING,
    ruled=("void", "dead", "expose-first", "expose-second", "expose-seventh"),
    has_button=lambda rules: bool(rules.get("rotating_button")),
)


def start(round_: Round, script: Script) -> Hand:
    rules, button = msgspec.convert(round_.rules.rules, Rules), round_.started.data.button or 0
    numbers = sorted(round_.seats, key=lambda number: (number <= button, number))
    seats = [Seat(number, round_.amounts[Wager(number)]) for number in numbers]
    for seat in seats:
        seat.put_in(rules.ante)
    hand = Hand(rules, seats, script.value)
    hand.kept = round_.openings
    return hand


def play(hand: Hand, script: Script) -> None:
    seats = {seat.number: seat for seat in hand.seats}
    while not hand.over:
        # Nothing comes between a card and its being turned up, unless it cannot be read.
        if hand.to_turn and not script.unread(hand.to_turn[0][1]):
            script.value(hand.to_turn.pop(0)[1])
            hand.go_on()
        elif move := script.interruption(before_card=hand.turn is None and not hand.reshuffle):
            interrupt(hand, seats[move.seat], move.action, move.amount or 0)
        elif hand.to_turn:
            script.value(hand.to_turn[0][1])
        elif hand.reshuffle:
            if script.decision(0).action != "reshuffle":
                raise Illegal("The burns had to be shuffled back")
            hand.shuffle_burns_back()
        elif seat := hand.turn:
            move = script.decision(seat.number)
            hand.act(seat, move.action, move.amount)
        else:
            to, seat, face_up = hand.due[0]
            position = script.draw(to, seat.number if seat else 0, face_up)
            if face_up:
                script.value(position)
            hand.deal(position)
    while move := script.interruption(before_card=False):
        interrupt(hand, seats[move.seat], move.action, move.amount or 0)
