import re

import pytest

from hw_sim.deck import NEW_DECK
from tablemgr.cards import DECK
from tablemgr.journal.entries import play
from tests.protection import frauds
from tests.protection.fast_table import Floor


def detectors(floor):
    return [alert.detector for alert in floor.alerts]


def first_alert(order):
    floor = frauds.Watched(1)
    floor.stack.cards = list(order)
    floor.until_alert(10)
    return floor.alerts[0], floor.shown_at_alert


@pytest.mark.parametrize("seats", [1, 3, 7])
def test_new_decks_are_caught_within_fifteen_shown_cards_and_only_once(seats):
    for seed in range(10):
        floor, shown = frauds.unshuffled(seed, seats)
        floor.run(3)
        assert shown <= 15
        assert detectors(floor) == ["unshuffled"]


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (NEW_DECK[::-1] * 6, "falling, suit by suit"),
        (sorted(DECK, key=lambda card: DECK.index(card) % 13) * 6, "rising, rank by rank"),
        (["9c", "2h", "Kd", "5s", "Jh"] * 6 + list(DECK), "a repeat of those 5 cards before"),
    ],
)
def test_other_factory_orders(order, words):
    alert, shown = first_alert(order)
    assert shown <= 15
    assert words in alert.evidence[1]


def test_an_unshuffled_deck_is_caught_in_the_first_hand_of_stud():
    floor, _ = frauds.unshuffled(1, 6, "stud")
    assert (detectors(floor), floor.round) == (["unshuffled"], 1)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("gather", [frauds.as_dealt, frauds.as_picked_up])
def test_a_slug_is_caught_by_its_twelfth_card(gather, reverse):
    for seed, seats in enumerate((1, 3, 7) * 2):
        floor, shown = frauds.slug(seed, seats, gather, reverse)
        assert shown <= 12
        assert len(floor.alerts) == 1
        assert ("reversed" in floor.alerts[0].evidence[1]) == reverse


def test_a_slug_in_stud_is_found_between_the_downcards():
    floor, _ = frauds.slug(1, 7, game="stud")
    assert len(floor.alerts) == 1


def test_the_last_shoe_again_from_its_top_is_an_unshuffled_shoe():
    floor = Floor(1)
    floor.run(10)
    floor.stack.crooked = "unshuffled"
    floor.shuffle()
    floor.run(3)
    assert detectors(floor) == ["unshuffled"]
    assert floor.alerts[0].people == ("d1",)


def test_an_alert_gives_the_table_the_time_and_the_chance_but_no_card():
    alert = frauds.slug(2, 3)[0].alerts[0]
    words = " ".join((alert.text, *alert.evidence))
    assert words.count("2026-03-01 20:00:00 UTC") == 2
    assert "Table T1" in words
    assert "Dee (d1)" in words
    assert 0 < float(alert.chance) < 1e-4
    assert not re.search(r"[♣♦♥♠]|\b[2-9TJQKA][cdhs]\b", words)


def test_cards_that_are_read_but_never_shown_raise_nothing():
    floor = Floor(1)
    for card in NEW_DECK:
        floor.add(play.CardPlaced(floor.add(play.CardRead(card)), "burn"))
    assert floor.alerts == []
    assert floor.pipeline.context.shoe.shown == 0


def test_corrections_leave_each_shown_card_counted_once():
    floor = Floor(1)
    for card_id, card in ((101, "7s"), (102, "5d"), (103, "9h")):
        floor.add(play.CardPlaced(card_id, "seat", 1, 1, True, card))
    floor.add(play.CardPlaced(101, "seat", 1, 2, True, "7s"))
    floor.add(play.CardReplaced(102, "5d", "6d", keyed=True, round=1))
    floor.add(play.CardShown(1, 102, "6d"))
    floor.add(play.CardRemoved(103, "struck", 1))
    shoe = floor.pipeline.context.shoe
    assert [slot.card for slot in shoe.slots] == [None, "7s", "6d"]
    assert (shoe.shown, +shoe.copies) == (2, {"7s": 1, "6d": 1})
