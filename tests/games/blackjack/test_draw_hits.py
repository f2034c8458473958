"""Drawing a card is the hit, and the dealer puts a missed tap right without a supervisor."""

from itertools import cycle

import pytest

from tablemgr.journal.entries import play
from tablemgr.protection.corrections import Corrections
from tablemgr.protection.pipeline import Pipeline
from tablemgr.refusal import Refusal
from tablemgr.table.menus.mishaps import missed_tap_menu
from tests.audit.records import forged
from tests.games.blackjack.felt import clean, due, hands, offered, paid, taps


def dealt(bare, cards, **rules):
    """Three seats bet 10 each."""
    table = bare("blackjack", **{"draw_hits": True} | rules).open({1: 1000, 2: 1000, 3: 1000})
    table.deal(cards)
    return table


@pytest.fixture
def table(bare):
    """The seats have 18, 5 and 11, and the dealer 7 up and 9 down."""
    return dealt(bare, "Th 2c 5d 7s 8h 3c 6d 9s")


def missed(table, title, label):
    """The tool opens the menu, and a second tap does the rest."""
    assert "Missed tap" in [tool.label for tool in table.view.tools]
    [panel] = [one for one in missed_tap_menu(table.state).panels if one.title.startswith(title)]
    [action] = [one for one in panel.actions if one.label == label]
    assert not action.signer
    return table.press(action)


def test_without_it_a_card_is_held_until_the_tap(bare):
    table = dealt(bare, "Th 2c 5d 7s 8h 3c 6d 9s 4d", draw_hits=False)
    assert (table.view.held, hands(table, 1)) == (1, ["Th 8h"])
    assert [one.note for one in table.view.prompt.actions[:2]] == ["Stays held", "Seat 1's card"]
    taps(table, "Stand", "Hit")
    assert hands(table, 2) == ["2c 3c 4d"]
    assert "Missed tap" not in [tool.label for tool in table.view.tools]


def test_a_hand_costs_one_tap_at_most(table):
    table.tap("Stand")
    table.deal("4d 9c")
    table.tap("Stand")
    table.deal("Kd")
    assert hands(table, 0) == ["7s ?"]
    table.deal("Qc")
    assert hands(table, 0) == ["7s 9s Qc"]
    assert paid(table) == {1: 1000, 2: 1000, 3: 1000}
    tapped = [one.action for one in table.entries(play.Decided) if not one.drawn]
    assert tapped == ["stand", "stand"]


def test_a_card_drawn_while_insurance_is_open_waits_and_is_then_the_hit(bare):
    table = dealt(bare, "4h 2c 5d As 8h 3c 6d 9s 5s")
    assert table.view.held == 1
    table.tap("Close")
    assert hands(table, 1) == ["4h 8h 5s"]


def test_a_split_ace_that_cannot_hit_is_not_given_a_drawn_card(bare):
    table = dealt(bare, "Ah 2c 5d 7s Ad 3c 6d 9s", resplit_aces=True)
    table.tap("Split")
    table.deal("Ac 5s")
    assert (hands(table, 1), table.view.held) == (["Ah Ac", "Ad"], 1)


def test_a_missed_stand_gives_the_card_to_the_next_hand_and_takes_the_bust_back(table):
    table.deal("9c")
    assert due(table) == ["Take from seat 1: 10"]
    table.deal("4d")
    missed(table, "Seat 1 has 18, and got the 9♣", "Stand")
    assert (hands(table, 1), hands(table, 2)) == (["Th 8h"], ["2c 3c 9c 4d"])
    assert due(table) == ["Withdrawn for seat 1 (put the 10 back on the spot, if it is taken)"]
    assert [(one.what, one.approver) for one in table.entries(play.Ruling)] == [
        ("missed-tap", None)
    ]
    table.restart()
    taps(table, "The felt matches", "Stand", "Stand")
    table.deal("Qc")
    assert paid(table) == {1: 1000, 2: 1000, 3: 1000}


def test_two_missed_stands_are_put_right_in_turn(table):
    table.deal("2d")
    missed(table, "Seat 1", "Stand")
    missed(table, "Seat 2", "Stand")
    assert hands(table, 3) == ["5d 6d 2d"]
    clean(table)


def test_after_the_last_seats_missed_stand_the_hole_card_waits_for_a_tap(table):
    taps(table, "Stand", "Stand")
    table.deal("2d")
    missed(table, "Seat 3", "Stand")
    assert (hands(table, 0), table.view.held) == (["7s ?"], 1)
    table.tap("Turn up")
    assert hands(table, 0) == ["7s 9s 2d"]
    assert paid(table) == {1: 0, 2: -1000, 3: -1000}


def test_a_double_that_was_tapped_too_late(table):
    taps(table, "Stand", "Stand")
    table.deal("9c")
    missed(table, "Seat 3 has 11", "Double")
    table.deal("Qc")
    assert paid(table) == {1: 1000, 2: 1000, 3: 2000}


def test_a_split_that_was_tapped_too_late_and_a_missed_stand_on_its_first_hand(bare):
    table = dealt(bare, "8h 2c 5d 7s 8d 3c 6d 9s Th")
    missed(table, "Seat 1 has 16", "Split")
    table.deal("3h")
    assert hands(table, 1) == ["8h Th 3h", "8d"]
    missed(table, "Seat 1, hand 1 has 18", "Stand")
    assert (hands(table, 1), table.view.prompt.text) == (
        ["8h Th", "8d 3h"],
        "Seat 1, hand 2 has 11",
    )
    clean(table)


def test_one_that_is_noticed_some_taps_later_holds_the_cards_after_them(table):
    table.deal("2d")
    table.tap("Stand")  # Meant for seat 2.
    table.deal("9c")
    missed(table, "Seat 1", "Stand")
    assert (hands(table, 2), table.view.held) == (["2c 3c 2d"], 1)
    taps(table, "Stand", "Hit")
    assert hands(table, 3) == ["5d 6d 9c"]
    clean(table)


def test_a_card_that_is_left_over_through_a_second_missed_stand_needs_no_supervisor(bare):
    table = bare("blackjack", draw_hits=True, hole_card=False).open({1: 1000, 2: 1000})
    table.deal("2c Th 6s 3c 9h")
    table.deal("6c Ad 2d 3d")  # The dealer's cards: both seats had stood.
    missed(table, "Seat 1 has 5", "Stand")
    missed_again = table.view.prompt.actions[0]
    assert (table.view.prompt.text, missed_again.label) == ("A card is left over", "Missed tap")
    table.press(offered(missed_tap_menu(table.state), "Stand"))
    assert hands(table, 0) == ["6s 6c Ad 2d 3d"]
    assert paid(table) == {1: -1000, 2: 1000}


def test_a_hit_that_was_tapped_or_that_a_ruling_followed_needs_a_supervisor(table):
    table.tap("Hit")
    table.deal("2d")
    tapped = table.state.round.script.decisions[-1]
    table.tap("Stand")
    table.deal("4d")
    drawn = table.state.round.script.decisions[-1]
    with pytest.raises(Refusal, match="call the floor"):
        table.answer("missed-tap", decision_id=tapped.id, action="stand")
    with pytest.raises(Refusal, match="Seat 2 must stand, hit or double"):
        table.answer("missed-tap", decision_id=drawn.id, action="split")
    table.rule("correct-decision", seat=3, action="void")
    with pytest.raises(Refusal, match="call the floor"):
        table.answer("missed-tap", decision_id=drawn.id, action="stand")
    assert missed_tap_menu(table.state).panels == ()


@pytest.mark.parametrize(("setting", "held"), [("burn", 0), ("next-hand", 1)])
def test_a_card_that_nobody_asked_for_is_no_hit(bare, setting, held):
    table = dealt(bare, "Th 2c 5d 7s 8h 3c 6d 9s 9c", exposed_card=setting)
    table.press(offered(missed_tap_menu(table.state), "A card too many"), reason="Dealer's error")
    assert (hands(table, 1), table.view.held) == (["Th 8h"], held)
    taps(table, "Stand", "Hit")
    assert hands(table, 2) == ["2c 3c 9c" if held else "2c 3c"]
    clean(table)


def test_the_audit_lets_the_dealer_strike_only_a_hit_that_a_card_made(table):
    table.deal("2d")
    missed(table, "Seat 1", "Stand")
    [finding] = forged(table, play.Decided, {"drawn": False})
    assert finding.why.startswith("A missed tap replaces a drawn hit")


def test_the_audit_finds_a_drawn_hit_where_the_rules_have_none(bare):
    table = dealt(bare, "Th 2c 5d 7s 8h 3c 6d 9s 9c", draw_hits=False)
    taps(table, "Hit", "Stand", "Stand", "Turn up")
    table.deal("Qc")
    paid(table)
    assert [one.why for one in forged(table, play.Decided, {"drawn": True})] == [
        "Seat 1's hit needed a tap"
    ]


@pytest.mark.parametrize(
    ("hands_and_cards", "alerts"),
    [
        (["T 9 8", "T 8 7", "T 3 2", "9 9 K", "T 4 9", "T 7 Q"], False),
        (["T 6 9", "T 5 Q", "9 7 8"], True),
    ],
    ids=["hands that stand", "weak hands, and only when they bust"],
)
def test_missed_stands_raise_an_alert_only_where_they_rescue_weak_hands(
    bare, hands_and_cards, alerts
):
    table = bare("blackjack", draw_hits=True, continuous=True).open({1: 1000})
    for number, ranks in zip(range(60), cycle(hands_and_cards)):
        first, second, extra = (rank + "cdhs"[number % 4] for rank in ranks.split())
        table.deal(f"{first} 6s {second} Th {extra}")
        missed(table, "Seat 1", "Stand")
        table.tap("Turn up")
        table.tap("Paid")
    pipeline = Pipeline([Corrections])
    assert any(pipeline.see(entry) for entry in table.journal.entries()) == alerts


def test_a_hit_that_was_held_through_a_stop_does_not_pass_the_call_before_it(bare):
    table = bare("blackjack", draw_hits=True).open({1: 1000, 2: 2000})
    table.deal("Th 4d 9c 6h 5d 8c Kh")
    table.restart()
    table.deal("2d")
    table.tap("The felt matches")
    assert table.view.prompt.text == "Seat 2 has 11"
    assert table.view.prompt.detail.startswith("At once: Take from seat 1: 10")


def test_a_hit_goes_when_a_correction_takes_the_card_that_made_it(bare):
    table = bare("blackjack", draw_hits=True).open({1: 2500, 2: 1000})
    table.deal("9d 4d 4d 6c 8s 3s Ks")  # The second 4d is a double read.
    table.rule("remove-card", card_id=table.view.middle.cards[0].id, how="struck")
    while table.view.prompt.kind == "key-in":
        table.tap("It is face up")
    assert table.view.prompt.text == "Seat 1 has 17"
    taps(table, "Stand", "Stand", "Turn up")
    table.deal("Th")
    assert paid(table) == {1: 2500, 2: 1000}
