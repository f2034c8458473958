"""With `track_bets = false`, the table follows the cards and moves no chips."""

import pytest

from tablemgr.journal.entries import play
from tests.audit.records import play as play_by_robot
from tests.games.blackjack.felt import clean, hands, taps


def seated(bare, **rules):
    table = bare("blackjack", track_bets=False, draw_hits=True, **rules).open()
    assert table.view.prompt.text == "Mark who is playing"
    for seat in (1, 3):
        table.press(table.view.seats[seat - 1].tap)
    return table


@pytest.mark.parametrize("continuous", [False, True])
def test_the_next_rounds_first_card_ends_a_round(bare, continuous):
    table = seated(bare, continuous=continuous)
    table.deal("8h 6c 9s 8d 5d Kd")
    table.tap("Split")
    table.deal("3c Qh Ts")
    assert [action.label for action in table.view.prompt.actions] == ["Stand", "Hit", "Double"]
    taps(table, "Stand", "Double")
    table.deal("9h")
    assert (hands(table, 1), hands(table, 3)) == (["8h 3c Qh", "8d Ts"], ["6c 5d 9h"])
    table.deal("Ah")
    assert (table.view.round, hands(table, 1)) == (2, ["Ah"])
    assert table.view.shoe.dealt == (1 if continuous else 12)
    assert [one for one in table.entries(play.Transfer) if one.round] == []
    clean(table)


@pytest.mark.parametrize(("insures", "prompt"), [(True, "draw"), (False, "pay")])
def test_insurance_has_no_amount_but_still_calls_for_the_dealers_card(bare, insures, prompt):
    table = seated(bare, hole_card=False)
    table.deal("Th Td As 6h 6d")
    taps(table, *(["Insure"] if insures else []), "Close")
    table.deal("Kc Ks")
    assert table.view.prompt.kind == prompt
    table.deal("Qs 2c")
    clean(table)


def test_a_robots_day_audits_clean(bare):
    table = play_by_robot(bare("blackjack", track_bets=False), 20)
    assert table.state.rounds >= 20
    clean(table)
