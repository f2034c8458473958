"""The hole card gives away one bit, and that only once insurance is closed."""

import re

import msgspec
import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import play
from tablemgr.link.status import status
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay
from tablemgr.table.menus import rulings, seat
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import SUPERVISOR
from tests.games.blackjack.felt import SIDE_BETS, clean, hands, paid, taps

HEX = re.compile(r"[0-9a-f]{32,}")  # Each table has its own key.


def everything_seen(table):
    """All that can be had from a running table, by anyone, without opening its journal."""
    state = table.state
    upcard = table.view.middle.cards[0].id
    previews = [table.preview("replace-card", card_id=upcard, card=c) for c in ("Ac", "Tc", "5c")]
    verdict = audit(table.journal)
    seen = [
        table.view,
        for_players(table.view),
        rulings.rulings_menu(state),
        seat.seat_menu(state, 1),
        previews,
        table.preview("void-round"),
        status(state, sealed=0),
        replay([Source(table.journal)], "T1", 1),
        (verdict.findings, verdict.notes),
    ]
    return HEX.sub("", msgspec.json.encode(seen).decode())


def watched(bare, upcard, hole, steps, **rules):
    """What is seen after the deal, and after each step: a tap, or cards."""
    table = bare("blackjack", side_bets=SIDE_BETS, **rules).open({1: 1000, 2: 2000})
    table.answer("bet", seat=1, spot="three-card", amount=500)
    table.deal(f"8h As {upcard} 8d Kd {hole}")
    seen = [everything_seen(table)]
    for step in steps:
        (table.tap if step[0].isupper() and len(step) > 2 else table.deal)(step)
        seen.append(everything_seen(table))
    return seen


PLAY = ["Split", "3c", "Double", "9c", "Qs", "Stand"]


@pytest.mark.parametrize(
    ("upcard", "holes", "steps"),
    [
        ("Ah", ("2s", "9d", "Ad"), ["Insure", "Close", *PLAY]),
        ("Qh", ("2s", "9d", "Ks"), PLAY),
        ("6h", ("2s", "Ks", "Ad"), PLAY),
    ],
)
def test_hole_cards_that_make_no_blackjack_look_alike_until_turned_up(bare, upcard, holes, steps):
    first, *others = (watched(bare, upcard, hole, [*steps, "Turn up"]) for hole in holes)
    for other in others:
        assert other[:-1] == first[:-1]
        assert other[-1] != first[-1]


def test_any_two_look_alike_until_insurance_closes(bare):
    steps = ["Insure", "Even money", "5c", "Close"]
    seven, king, ten = (watched(bare, "Ah", hole, steps) for hole in ("7s", "Kc", "Ts"))
    assert seven[:-1] == king[:-1]
    assert seven[-1] != king[-1]
    assert king == ten


@pytest.fixture
def unread(bare):
    table = bare("blackjack").open({1: 1000})
    table.deal("6h Ad 5s ?")
    table.tap("Insure")
    assert table.view.prompt.window
    table.tap("Close")
    assert (table.view.prompt.kind, table.view.prompt.text) == ("peek", "Peek: is it a blackjack?")
    return table


def test_closing_insurance_cannot_be_undone_once_the_table_has_peeked(bare):
    table = bare("blackjack").open({1: 1000})
    table.deal("6h Ad 5s Kc")
    table.tap("Close")
    assert table.view.prompt.text == "Blackjack: turn up the hole card"
    assert hands(table, 0) == ["Ad ?"]
    with pytest.raises(Refusal):
        table.answer("undo")
    with pytest.raises(Refusal, match="The dealer must turn up the hole card"):
        table.answer("decide", seat=1, action="insure")


def test_the_dealer_peeks_at_a_hole_card_that_failed_to_read(unread):
    taps(unread, "Yes", "Turn up")
    unread.answer("key-in", card="Kc")
    assert paid(unread) == {1: 0}
    assert [one.keyed for one in unread.entries(play.Peeked)] == [True]


def test_a_blackjack_that_the_dealer_missed_takes_only_the_first_bet(unread):
    taps(unread, "No", "Double")
    unread.deal("Th")
    unread.tap("Turn up")
    with pytest.raises(Refusal, match="The K♣ is not what the peek found"):
        unread.answer("key-in", card="Kc")
    unread.answer("key-in", card="Kc", approver=SUPERVISOR)
    assert "Return to seat 1: 10" in unread.view.prompt.detail
    unread.tap("Turn up")
    unread.rule("burn-held")
    assert paid(unread) == {1: 0}


def test_a_blackjack_that_the_dealer_called_wrongly_lets_the_seats_play(unread):
    taps(unread, "Yes", "Turn up")
    unread.answer("key-in", card="9c", approver=SUPERVISOR)
    assert unread.view.prompt.text == "Seat 1 has 11"
    clean(unread)
    unread.tap("Hit")
    unread.deal("Th")
    unread.tap("Turn up")
    assert paid(unread) == {1: 500}


@pytest.mark.parametrize(
    ("wrong", "then"), [("Yes", "Seat 1 has 11"), ("No", "Blackjack: turn up the hole card")]
)
def test_a_wrong_tap_at_the_peek_is_undone_with_the_hole_card_still_down(unread, wrong, then):
    unread.tap(wrong)
    unread.press(next(tool for tool in unread.view.tools if tool.label == "Undo"))
    assert (unread.view.prompt.text, hands(unread, 0)) == (then, ["Ad ?"])
    clean(unread)


def test_the_answer_to_a_peek_stands_once_play_has_gone_on(unread):
    taps(unread, "No", "Hit")
    with pytest.raises(Refusal, match="No peek is due"):
        unread.answer("peek", found=True)


def test_the_tables_own_peek_cannot_be_answered(bare):
    table = bare("blackjack").open({1: 1000})
    table.deal("6h Kd 5s 9c")
    with pytest.raises(Refusal, match="No peek is due"):
        table.answer("peek", found=True)


def test_an_answer_that_was_undone_does_not_count_against_the_card(unread):
    unread.tap("Yes")
    unread.press(next(tool for tool in unread.view.tools if tool.label == "Undo"))
    taps(unread, "Stand", "Turn up")
    with pytest.raises(Refusal, match="not what the peek found"):
        unread.answer("key-in", card="Kc")
    unread.answer("key-in", card="8c")
    assert paid(unread) == {1: -1500}
