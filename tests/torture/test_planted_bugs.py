"""The torture run can fail: each bug here is caught, as a breach of the promise that it breaks."""

import sqlite3
from collections import Counter
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from tablemgr.games.quick_seven import play as quick_seven
from tablemgr.journal.writer import JournalWriter, StorageError
from tablemgr.table import call_wording, calls, inputs, prompts, settle
from tests.torture.luck import RATES, Broken, Luck
from tests.torture.run import torture


def every_other_commit_is_put_off(monkeypatch):
    @contextmanager
    def transaction(journal):
        try:
            if not journal.db.in_transaction:
                journal.db.execute("BEGIN IMMEDIATE")
            yield
            if journal.seq % 2 or not journal.seq:
                journal.db.execute("COMMIT")
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    monkeypatch.setattr(JournalWriter, "_transaction", transaction)


def command_ids_are_forgotten(monkeypatch):
    def accepted(journal, command_id):
        journal.db.execute("DELETE FROM commands")

    monkeypatch.setattr(JournalWriter, "accepted", accepted)


def a_correction_takes_no_win_back(monkeypatch):
    right = settle.differences

    def differences(round_):
        return (one for one in right(round_) if not (one.reverses and one.reason == "win"))

    monkeypatch.setattr(settle, "differences", differences)


def a_button_names_the_held_card(monkeypatch):
    right = prompts._decide

    def decide(state, round_, option):
        action = right(state, round_, option)
        return replace(action, note=state.held[0].card or "") if state.held else action

    monkeypatch.setattr(prompts, "_decide", decide)


def a_restart_asks_for_no_check(monkeypatch):
    monkeypatch.setattr(inputs.stops, "check_felt", lambda *_: None)
    monkeypatch.setattr(inputs.DeviceStatus, "happen", lambda *_: None)


def ties_lose(monkeypatch):
    right = quick_seven.against_dealer

    def against_dealer(hand, dealer):
        result = right(hand, dealer)
        return result if result.net else result._replace(net=-1)

    monkeypatch.setattr(quick_seven, "against_dealer", against_dealer)


def the_dealers_bet_is_called_as_the_players(monkeypatch):
    right = call_wording._whose

    def whose(game, who, staked):
        return right(game, who, staked._replace(wager=staked.wager._replace(for_dealer=False)))

    monkeypatch.setattr(call_wording, "_whose", whose)


def a_changed_call_forgets_the_earlier_one(monkeypatch):
    monkeypatch.setattr(calls, "_replacing", lambda _, now, seq: calls.Told(now, seq))


def only_the_last_call_at_once_is_shown(monkeypatch):
    right = call_wording.at_once
    monkeypatch.setattr(call_wording, "at_once", lambda due: right(due[-1:]))


def a_late_call_names_the_seat_and_not_the_player(monkeypatch):
    monkeypatch.setattr(call_wording, "_where_now", lambda _, call: f"seat {call.seat}")


CALLS = "The screen calls what the ledger moves"
BUGS = {
    the_dealers_bet_is_called_as_the_players: ({"bet-for-dealer": 0.5}, CALLS),
    a_changed_call_forgets_the_earlier_one: ({"misread": 0.9}, CALLS),
    only_the_last_call_at_once_is_shown: ({"bet-for-dealer": 0.5}, "leaves out no call"),
    a_late_call_names_the_seat_and_not_the_player: ({"late-ruling": 0.9}, CALLS),
    every_other_commit_is_put_off: ({"crash-before": 0.1}, "Nothing acknowledged is lost"),
    command_ids_are_forgotten: ({"retry": 0.1}, "nothing is done twice"),
    a_correction_takes_no_win_back: (
        {"wrong-bet": 0.5, "noticed-after-paying": 0.9},
        "Each player is paid once what they won",
    ),
    a_button_names_the_held_card: ({"draws-on": 0.9}, "No secret card leaks"),
    a_restart_asks_for_no_check: ({"crash-before": 0.1}, "The screen matches the felt"),
    ties_lose: ({}, "Every payout can be derived again"),
}


@pytest.mark.parametrize("plant", BUGS)
def test_a_planted_bug_is_caught(tmp_path, monkeypatch, plant):
    rates, promise = BUGS[plant]
    seed = int(plant is a_button_names_the_held_card)  # Only in stud is a held card face down.
    luck = Luck(seed, Counter())
    luck.rates = dict.fromkeys(RATES, 0) | rates
    luck.waits = False
    plant(monkeypatch)
    with pytest.raises(Broken, match=promise):
        torture(tmp_path / "table", seed, luck.tally, luck)
