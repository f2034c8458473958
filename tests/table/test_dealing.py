"""Rounds, held cards and the shoe's life."""

import random

import pytest

from hw_sim.deck import Stack
from tablemgr.games.protocol import Draw
from tablemgr.journal.entries import play
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import Refusal
from tablemgr.table.forms import move_body
from tablemgr.table.inputs import DeviceStatus
from tablemgr.table.work_out import work_out


def notes(table):
    return [(action.label, action.note) for action in table.view.prompt.actions]


def test_a_round_with_unchanged_bets_takes_two_taps(bare):
    table = bare().open({5: 5000})
    for _ in range(2):
        assert table.view.prompt.text == "Card to seat 5"
        table.deal("4h 5c 3d")
        table.tap("Turn up")
        table.deal("9s")
        assert table.view.prompt.text == "Pay seat 5: 50"
        assert [(one.amount, one.stake) for one in table.view.payouts] == [(5000, 5000)]
        table.tap("Paid")
    assert table.state.books.balance("seat:5") == 10000


def test_drawing_to_the_hole_card_turns_it_up(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d")
    assert table.view.middle.cards[0].card is None
    table.deal("9s")
    assert [one.card for one in table.view.middle.cards] == ["5c", "9s"]


def test_a_collected_quick_seven_is_paid_at_once(bare):
    table = bare().open({1: 1000, 2: 1000})
    table.deal("7h 2d 5c")
    table.tap("Collect")
    assert table.view.prompt.text == "Card to seat 2"
    assert table.view.prompt.detail == "At once: Pay seat 1: 10"
    assert table.state.books.balance("seat:1") == 1000


def test_each_choice_says_where_it_sends_the_first_held_card(bare):
    table = bare().open({3: 1000, 4: 1000})
    table.deal("9h 2d 5c 3s")
    prompt = table.view.prompt.id
    table.deal("Ah")
    assert (table.view.held, table.view.prompt.id) == (1, prompt)
    assert notes(table)[:2] == [("Stand", "Seat 4's card"), ("Hit", "Seat 3's card")]
    assert notes(table)[2][0] == "Neither"
    table.tap("Stand")
    assert [one.card for one in table.view.seats[3].cards] == ["2d", "Ah"]


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
@pytest.mark.parametrize("seed", range(15))
def test_a_dealer_who_draws_ahead_pays_the_same(bare, game, seed):
    rng = random.Random(seed)
    stakes = {seat: rng.randint(1, 40) * 500 for seat in rng.sample(range(1, 8), rng.randint(2, 5))}
    patient, hasty = bare(game).open(stakes), bare(game).open(stakes)
    shoe, cards, moves = Stack(patient.game.decks, seed), [], []
    while (prompt := patient.view.prompt).kind != "pay":
        if prompt.kind == "choice":
            options = work_out(patient.state.round.script).play.options()
            move = (options[0] if rng.random() < 0.6 else rng.choice(options)).move
            patient.answer("decide", **move_body(move))
            moves.append(move)
        else:
            cards += patient.draw(shoe.draw())
    ahead = rng.randint(1, 8)
    while hasty.view.prompt.kind != "pay":
        while cards and hasty.view.held < ahead:
            hasty.draw(cards.pop(0))
        if hasty.view.prompt.kind == "choice":
            hasty.answer("decide", **move_body(moves.pop(0)))
        assert not hasty.state.stops
    assert hasty.view.payouts == patient.view.payouts
    assert hasty.state.books.balances == patient.state.books.balances


def test_a_ninth_held_card_stops_play_and_is_still_recorded(bare):
    table = bare().open({1: 1000})
    table.deal("7h 5c As 2s 3s 4s 5s 6s 8s 9s")
    assert table.view.prompt.kind == "choice"
    table.deal("Ts")
    assert (table.view.prompt.cause, table.view.held) == ("overdrawn", 9)
    with pytest.raises(Refusal, match="Play is stopped"):
        table.answer("decide", seat=1, action="collect")


def test_a_leftover_card_is_carried_unseen_to_the_next_round(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s 6d")
    table.rule("carry-cards")
    table.tap("Paid")
    table.answer("bet", seat=2, amount=500)
    assert table.view.round is None
    table.deal("2h")
    assert [seat.cards[0].card for seat in table.view.seats[:2]] == ["6d", "2h"]


def test_a_leftover_card_is_burned(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s 6d")
    table.rule("burn-held")
    assert (table.view.prompt.kind, table.view.held) == ("pay", 0)


def test_cards_drawn_before_the_bets_wait_for_all_of_them(bare):
    table = bare().open()
    table.deal("2h 3h")
    table.answer("bet", seat=1, amount=500)
    table.deal("5c")
    table.answer("bet", seat=2, amount=500)
    assert table.view.round is None
    table.tap("Deal")
    assert [seat.cards[0].card for seat in table.view.seats[:2]] == ["2h", "3h"]


def test_the_round_is_finished_before_a_due_shuffle(bare):
    table = bare().open({1: 1000})
    table.deal("4h 5c")
    table.send("cut-card")
    table.deal("3d 9s")
    table.tap("Paid")
    assert table.view.prompt.kind == "shuffle"
    table.deal("8d")
    assert notes(table)[0] == ("Shuffled", "The burn card")
    table.tap("Shuffled")
    assert (table.view.prompt.kind, table.view.shoe.dealt) == ("ready", 1)


def test_a_shuffle_is_due_at_the_set_depth(bare):
    table = bare(house=House(shuffle_at_percent=2)).open({1: 1000})
    table.deal("4h 5c 3d 9s")
    table.tap("Paid")
    assert table.view.prompt.kind == "ready"
    table.deal("4h")
    assert table.view.shoe.shuffle_due


def test_one_copy_too_many_stops_play_and_names_the_card(bare):
    table = bare(decks=1).open({1: 1000, 2: 1000})
    table.deal("4h 4h")
    assert table.view.prompt.text == "The 4♥ has come more often than the deck holds it"
    table.rule("replace-card", card_id=table.view.seats[1].cards[0].id, card="4d")
    assert table.view.prompt.kind == "draw"


def test_a_face_down_copy_too_many_stops_play_only_at_the_end_and_is_not_named(bare):
    table = bare("stud").open({1: 10000, 2: 10000})
    table.deal("As Kd Qd As 2c 9h")
    table.tap("Bring")
    table.tap("Fold")
    assert table.view.prompt.text == "A card has come more often than the deck holds it"


@pytest.mark.parametrize("amount", [499, 50001])
def test_a_bet_outside_the_limits_is_refused(bare, amount):
    with pytest.raises(Refusal, match="from 5 to 500"):
        bare().open({1: amount})


def test_a_double_tap_does_not_answer_the_next_prompt(bare):
    table = bare().open({1: 1000})
    table.deal("9h 5c 2d")
    hit = table.view.prompt.actions[1]
    table.press(hit)
    table.deal("Ah")
    with pytest.raises(Refusal, match="moved on") as refusal:
        table.press(hit)
    assert refusal.value.code == "stale"


@pytest.mark.parametrize("trouble", ["restart", "line"])
def test_the_felt_is_checked_after_trouble_in_mid_round(bare, trouble):
    table = bare().open({1: 1000})
    table.deal("4h")
    table.restart() if trouble == "restart" else table.happen(DeviceStatus("shoe", False, "", True))
    table.deal("5c")
    assert (table.view.prompt.cause, table.view.held) == ("check", 1)
    table.tap("The felt matches")
    assert table.view.prompt.text == "Card to seat 1"


def test_the_felt_is_checked_when_the_shoe_comes_back_and_a_first_card_may_be_lost(bare):
    table = bare().open({1: 1000})
    table.happen(DeviceStatus("shoe", False, "", True))
    assert table.view.prompt.kind == "ready"
    table.happen(DeviceStatus("shoe", True, "", True))
    assert table.view.prompt.cause == "check"


def test_a_round_that_this_release_works_out_differently_must_be_voided(bare, monkeypatch):
    table = bare().open({1: 1000})
    table.deal("4h 5c 3d 9s")
    monkeypatch.setattr("tablemgr.games.quick_seven.play.against_dealer", lambda *_: _Push)
    table.restart()
    assert table.view.prompt.cause == "must-void"
    table.press(table.view.prompt.actions[0], reason="Upgrade")
    table.tap("Done")
    assert table.state.books.balance("seat:1") == 0


class _Push:
    net, why = 0, "Push"


def test_a_card_is_kept_even_if_the_rules_fail_on_it(bare, monkeypatch, caplog):
    table = bare().open({1: 1000})
    table.deal("4h 5c")

    def broken(_, __, card):
        raise KeyError(card)

    monkeypatch.setattr("tablemgr.games.quick_seven.hand.Cards._before_discard", broken)
    table.deal("3d")
    monkeypatch.undo()
    assert table.entries(play.CardRead)[-1].card == "3d"
    assert table.view.prompt.cause == "must-void"
    assert "3d" not in caplog.text


def test_answers_to_doubts_put_the_cards_where_they_left_the_shoe(bare):
    table = bare().open({1: 1000, 2: 1000, 3: 1000, 4: 1000})
    table.deal("2h")
    table.report("doubt", "2h")
    table.report("doubt", "3h")
    table.deal("4h")
    table.tap("One card")
    table.tap("One card")
    assert [seat.cards[0].card for seat in table.view.seats[:4]] == ["2h", "2h", "3h", "4h"]


def test_a_late_value_mends_a_failed_read(bare):
    table = bare().open({1: 1000})
    table.deal("?")
    table.report("card", "4h", late=True)
    assert isinstance(work_out(table.state.round.script).play.need, Draw)
    assert table.view.seats[0].cards[0].card == "4h"


def test_a_bet_for_the_dealer_rides_on_the_hand_and_goes_to_the_tips(bare):
    table = bare().open({1: 1000})
    table.answer("bet", seat=1, amount=500, for_dealer=True)
    table.deal("7h 6c")
    table.tap("Challenge")
    table.deal("9d")
    table.tap("Paid")
    books = table.state.books
    assert (books.balance("tips"), books.balance("seat:1")) == (1500, 2000)
    assert table.entries(play.RoundFinished)[0].house == -3000
    assert list(table.state.bets.values()) == [1000]


def test_the_button_moves_to_the_next_player_each_hand(bare):
    table = bare("stud", preset="classic").open({2: 10000, 5: 10000})
    for _ in range(3):
        table.deal("As Ad Ks Kd 9s 2c")
        table.press(table.view.prompt.actions[0])
        table.tap("Fold")
        table.tap("Paid")
    assert [started.button for started in table.entries(play.RoundStarted)] == [5, 2, 5]
