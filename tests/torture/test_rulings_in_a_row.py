"""A dealer who gets to only some of the calls, while one ruling follows another."""

import random

import msgspec
import pytest

from tablemgr.journal.entries import play
from tests.torture.chips import TRAY, Chips

# A round that ends at the payout, and values of its last card that win, push and lose for seat 1.
ROUNDS = {
    "blackjack": ("Th Tc 9d 8s", ("Stand", "Turn up"), ("8s", "9s", "Ts")),
    "baccarat": ("4c Kd 4d 7s", (), ("7s", "8s", "9s")),
}


def at_the_payout(bare, game):
    cards, taps, values = ROUNDS[game]
    table = bare(game).open()
    spot = "player" if game == "baccarat" else "main"
    table.answer("bet", seat=1, spot=spot, amount=2000)
    table.deal(cards)
    for label in taps:
        table.tap(label)
    return table, spot, values


def correct_the_last_card(table, value):
    last = table.state.round.script.cards[-1]
    if last.card != value:
        table.rule("replace-card", card_id=last.id, card=value)
    if table.view.prompt.kind == "key-in":
        table.tap("It is face up")


def test_a_call_that_changes_twice_names_both_that_came_before(bare):
    table, _, (_, push, lose) = at_the_payout(bare, "baccarat")
    correct_the_last_card(table, lose)
    correct_the_last_card(table, push)
    assert [call.text for call in table.view.calls] == [
        "Seat 1, Player pushes "
        "(it was pay 20, then take 20: first put the chips as they were before those calls)"
    ]


@pytest.mark.parametrize("game", ROUNDS)
@pytest.mark.parametrize("seed", range(15))
def test_the_tray_is_right_whichever_calls_were_carried_out(bare, game, seed):
    luck, dealer = random.Random(seed), Chips(banked=True, waits=False)
    table, spot, values = at_the_payout(bare, game)
    for _ in range(4):
        if luck.getrandbits(1):
            dealer.look(msgspec.to_builtins(table.view))
        if luck.random() < 0.75:
            correct_the_last_card(table, luck.choice(values))
        else:
            amount = table.view.calls[0].stake + 500
            table.rule("correct-bet", seat=1, spot=spot, amount=amount)
    dealer.look(msgspec.to_builtins(table.view))
    table.tap("Paid")
    assert dealer.piles[TRAY] == -table.entries(play.RoundFinished)[0].results[1]
