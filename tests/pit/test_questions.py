"""What looks mistyped asks before it is taken, if its sender can answer a question."""

import pytest

from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import AUDITOR, CASHIER, SUPERVISOR
from tests.helpers.pit_work import chips, count, count_box, exchange, request


def question(table, command, /, **body):
    """None if it was taken."""
    before = table.state.seq
    try:
        table.send(command, ask=True, **body)
    except Refusal as refusal:
        if refusal.code != "needs-confirmation":
            raise
        assert table.state.seq == before
        return refusal.message
    return None


def test_an_amount_equal_to_the_one_just_entered_asks(bare):
    table = bare().open()
    assert question(table, "exchange", seat=1, amount=20_000) is None
    table.clock.wait(40)
    asked = question(table, "exchange", seat=1, amount=20_000)
    assert asked == "200 was already entered for seat 1 at 12:00:00. Is this another?"
    assert question(table, "exchange", seat=2, amount=20_000) is None
    table.clock.wait(300)
    assert question(table, "exchange", seat=1, amount=20_000) is None


def test_an_amount_far_from_the_usual_asks_from_the_first_day_on(bare):
    table = bare().open()
    assert "a lot for this table" in question(table, "exchange", seat=1, amount=200_000)
    assert "a lot for this table" in question(table, "tip", seat=1, amount=5000)
    for amount in (1000, 2000, 3000):
        exchange(table, amount)
    assert question(table, "exchange", seat=2, amount=200_000) is None
    for amount in (20_000, 1_000_000):
        assert "far from the usual here, 2,000" in question(
            table, "exchange", seat=3, amount=amount
        )


def test_poker_asks_about_a_stack(bare):
    table = bare("stud").open({1: 20_000})
    assert "a lot" in question(table, "sit", seat=2, stack=2_000_000)
    assert "from 200 to 2,000" in question(table, "correct-stack", seat=1, stack=200_000)
    assert question(table, "add-chips", seat=1, amount=20_000) is None
    assert "already entered" in question(table, "add-chips", seat=1, amount=20_000)


def test_a_question_about_a_count_or_a_box_gives_no_expected_figure_away(bare):
    table = bare().open()
    exchange(table, 1000)
    count(table, "shift", 19_000, box="2")
    count_box(table, 1000)
    exchange(table, 9000)
    closer = {"approver": SUPERVISOR, "count": "closer"}
    asked = [question(table, "count", chips=chips(total), **closer) for total in (1000, 10_000)]
    assert asked == [
        f"This is {total}, and the last count was 19,000. Is it right?"
        for total in ("1,000", "10,000")
    ]
    count(table, "closer", 10_000)
    (pulled,) = table.state.books.pulled_boxes
    asked = question(
        table, "count-box", by=CASHIER, approver=AUDITOR, pulled=pulled, amount=900_000
    )
    assert asked == "9,000 is far from this table's usual box, 1,000. Is it right?"


def test_a_slip_like_one_that_is_open_asks(bare):
    table = bare().open()
    request(table, "fill", 5000)
    asked = question(table, "request-slip", by=SUPERVISOR, slip="fill", chips=chips(5000))
    assert asked == "Fill T1-1-1 of 5,000 is still open. Request another?"


@pytest.mark.parametrize("command", ["sit", "identify"])
def test_a_card_shows_whose_it_is_first(bare, command):
    table = bare().open()
    table.send("sit", seat=1, player="P7", player_name="Guest")
    if command == "identify":
        table.send("sit", seat=2)
    assert "P77 is not on the players' list" in question(table, command, seat=2, player="p77")
    asked = question(table, command, seat=2, player="p7")
    assert asked == "Card P7 is Guest (P7). They already have seat 1. Is this that player?"
