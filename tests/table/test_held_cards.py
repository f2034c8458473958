"""What each button says of a card that was drawn ahead is what becomes of it."""

import pytest

from tablemgr.journal.entries import play
from tablemgr.journal.entries.lifecycle import House
from tablemgr.training.rig.staff import RELIEF

WIN = "4h 5c 3d 9s"


def notes(table):
    return {action.label: action.note for action in table.view.prompt.actions}


@pytest.mark.parametrize(("burns", "words"), [(1, "a card"), (2, "2 cards")])
def test_after_a_relief_in_mid_round_the_payout_says_that_a_burn_follows(bare, burns, words):
    table = bare(house=House(burn_new_dealer=burns)).open({1: 1000})
    table.deal(WIN)
    assert notes(table) == {"Paid": ""}
    table.send("relieve", by=RELIEF)
    assert notes(table) == {"Paid": f"Then burn {words}"}
    table.deal("2c")
    assert notes(table)["Paid"] == "The first held card is burned"
    table.answer("paid", by=RELIEF)
    assert table.entries(play.CardPlaced)[-1].to == "burn"


def test_the_rounds_last_decision_says_so_too(bare):
    table = bare("blackjack", hole_card=False).open({1: 1000})
    table.deal("Ah Ac Kd")
    table.tap("Even money")
    table.deal("2c")
    assert notes(table)["Close insurance"] == "The next round's card"
    table.send("relieve", by=RELIEF)
    assert notes(table)["Close insurance"] == "The burn card"


def test_so_does_a_table_without_bets(bare):
    table = bare("blackjack", track_bets=False).open()
    table.send("sit", seat=1)
    table.deal("Th 9c 9d Ts")
    table.tap("Stand")
    table.tap("Turn up")
    assert table.view.prompt.detail == "The next card starts the next round."
    table.send("relieve", by=RELIEF)
    assert table.view.prompt.detail == "Burn a card before the next round."


@pytest.mark.parametrize(("hole", "held"), [("6s", 0), ("Ks", 1)])
def test_closing_insurance_says_where_a_held_card_goes_and_nothing_of_the_peek(bare, hole, held):
    table = bare("blackjack", draw_hits=True).open({1: 1000})
    table.deal(f"8s Ah 8h {hole} 3c")
    assert notes(table)["Close insurance"] == "If play goes on: seat 1's card"
    table.tap("Close insurance")
    assert (table.view.held, len(table.view.seats[0].cards)) == (held, 3 - held)


def test_a_card_from_the_old_shoe_is_not_passed_off_as_the_new_ones_burn(bare):
    table = bare().open({1: 1000})
    table.deal(WIN)
    table.send("cut-card")
    table.deal("2c")
    table.tap("Paid")
    assert table.view.prompt.detail == (
        "The cut card is out. If a held card came out before the shuffle, tap Neither."
    )
