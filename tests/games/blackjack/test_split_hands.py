"""Every correction, ruling and amendment on split hands, and the chips that each calls."""

import pytest

from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.steps import replay
from tablemgr.table.menus.rulings import rulings_menu
from tests.audit.records import forged
from tests.games.blackjack.felt import card_id, clean, due, hands, offered, paid, taps


@pytest.fixture
def table(bare):
    """Against 18, seat 1 has split to a doubled 20, a bust and 17. Seat 2 has 19."""
    table = bare("blackjack").open({1: 1000, 2: 2000})
    table.deal("8h Kc 9s 8d 9c 9h")
    table.tap("Split")
    table.deal("8s")
    table.tap("Split")
    table.deal("2c")
    table.tap("Double")
    table.deal("Td 6c")
    table.tap("Hit")
    table.deal("Qh 9d")
    taps(table, "Stand", "Stand", "Turn up")
    assert hands(table, 1) == ["8h 2c Td", "8s 6c Qh", "8d 9d"]
    return table


def decisions(table):
    return table.state.round.script.decisions


def amend(table, command, **body):
    table.answer("paid")
    message = table.rule(command, round=1, **body).message
    clean(table)
    return message


def test_each_hand_is_called_apart(table):
    assert [(call.text, call.due) for call in table.view.calls] == [
        ("Pay seat 1, hand 1: 20", True),
        ("Take from seat 1, hand 2: 10", False),
        ("Take from seat 1, hand 3: 10", True),
        ("Pay seat 2: 20", True),
    ]
    assert paid(table) == {1: 0, 2: 2000}


def test_the_journal_and_the_replay_say_which_hand_each_decision_was_for(table):
    paid(table)
    assert [(one.action, one.hand) for one in table.entries(play.Decided) if one.seat == 1] == [
        ("split", ""),
        ("split", ""),
        ("double", ""),
        ("hit", "2"),
        ("stand", "3"),
    ]
    steps = replay([Source(table.journal)], "T1", 1).steps
    assert "Seat 1, hand 2, hits" in [step.text for step in steps]
    assert [(one.place, one.move, one.net) for one in steps[-1].hands if one.seat == 1] == [
        ("Seat 1", "double", 2000),
        ("Seat 1, hand 2", "hit", -1000),
        ("Seat 1, hand 3", "stand", -1000),
    ]
    [finding] = forged(table, play.Decided, {"hand": "3"}, lambda one: one.hand == "2")
    assert "names another hand" in finding.why


def test_a_corrected_bet_changes_every_hand_and_the_double(table):
    table.answer("correct-bet", seat=1, amount=1500)
    assert due(table)[:3] == [
        "Pay seat 1, hand 1: 30 in all (10 more, if the 20 is paid)",
        "Take from seat 1, hand 2: 15 in all (5 more, if the 10 is taken)",
        "Take from seat 1, hand 3: 15 in all (5 more, if the 10 is taken)",
    ]
    assert paid(table) == {1: 0, 2: 2000}


def test_a_bet_for_the_dealer_rides_on_every_hand(table):
    table.answer("correct-bet", seat=1, amount=300, for_dealer=True)
    assert [text for text in due(table) if "dealer" in text] == [
        "Pay the dealer's bet at seat 1, hand 1: 6",
        "Take from the dealer's bet at seat 1, hand 2: 3",
        "Take from the dealer's bet at seat 1, hand 3: 3",
    ]
    paid(table)
    assert table.state.books.balance("tips") == 1200


def test_a_wrong_read_changes_one_hand(table):
    action = offered(rulings_menu(table.state), "Wrong read")
    [pick] = [one for one in action.fields[0].picks if one.label.endswith("hand 3 (9♦)")]
    table.press(action, **pick.body, card="Ad", reason="Shoe fault")
    assert "Pay seat 1, hand 3: 10 (put the 10 back on the spot first, if it is taken)" in due(
        table
    )
    assert paid(table) == {1: 2000, 2: 2000}


def test_a_bust_that_was_really_20_stood_although_nobody_tapped_that(table):
    table.rule("replace-card", card_id=card_id(table, "Qh"), card="6h")
    assert hands(table, 1) == ["8h 2c Td", "8s 6c 6h", "8d 9d"]
    assert paid(table) == {1: 2000, 2: 2000}


def test_a_bust_that_is_corrected_at_once_is_asked_again(bare):
    table = bare("blackjack").open({1: 1000, 2: 2000})
    table.deal("8h Kc 9s 7d 9c 9h")
    table.tap("Hit")
    table.deal("Qh")
    table.rule("replace-card", card_id=card_id(table, "Qh"), card="Ah")
    assert table.view.prompt.text == "Seat 1 has 16"


def test_a_decision_never_passes_to_another_hand(table):
    table.rule("correct-decision", decision_id=decisions(table)[2].id, seat=1, action="stand")
    assert hands(table, 1) == ["8h 2c", "8s Td 6c", "8d Qh"]
    assert [(one.move.action, one.hand) for one in decisions(table)[2:]] == [
        ("stand", ""),
        ("hit", "2"),
        ("stand", "3"),
        ("stand", ""),
        ("turn-up", ""),
    ]
    table.rule("correct-decision", decision_id=decisions(table)[3].id)
    assert table.view.prompt.text == "Seat 1, hand 2 has 18"
    clean(table)


def test_a_split_that_is_ruled_out_gives_the_card_and_the_stake_back(table):
    table.rule("correct-decision", decision_id=decisions(table)[1].id, seat=1, action="stand")
    assert hands(table, 1) == ["8h 8s", "8d 2c"]
    assert "Return to seat 1, hand 3: 10" in " ".join(due(table))
    clean(table)


def test_a_missed_card_and_a_read_with_no_card(table):
    table.rule("insert-card", before=card_id(table, "6c"), card="4s")
    assert hands(table, 1) == ["8h 2c Td", "8s 4s 6c", "8d"]
    clean(table)
    table.rule("remove-card", card_id=card_id(table, "4s"), how="struck")
    assert hands(table, 1) == ["8h 2c Td", "8s 6c Qh", "8d 9d"]
    taps(table, "Stand", "Stand", "Turn up")
    assert paid(table) == {1: 0, 2: 2000}


def test_a_void_seat_gets_every_stake_back(table):
    table.rule("correct-decision", seat=1, action="void")
    assert [(one.hand, one.verb, one.amount) for one in table.view.calls if one.seat == 1] == [
        ("", "return", 2000),
        ("2", "return", 1000),
        ("3", "return", 1000),
    ]
    assert paid(table) == {1: 0, 2: 2000}


def test_in_a_void_round_only_the_bust_stands(table):
    table.rule("void-round")
    assert [(one.hand, one.verb) for one in table.view.calls if one.seat == 1] == [
        ("", "return"),
        ("2", "take"),
        ("3", "return"),
    ]
    assert paid(table) == {1: -1000, 2: 0}


@pytest.mark.parametrize(
    ("read", "real", "message"),
    [
        ("9d", "Ad", "Pay seat 1, hand 3: 20"),
        ("Qh", "6h", "Pay seat 1, hand 2: 20"),  # No tap says that it stood.
        ("9c", "Ac", "Pay seat 2: 10"),  # A blackjack, so its Stand was needless.
    ],
)
def test_a_wrong_read_is_amended(table, read, real, message):
    assert message in amend(table, "replace-card", card_id=card_id(table, read), card=real)
    assert [call.text for call in table.view.calls] == [message]


def test_a_double_for_less_is_amended(table):
    double = {"decision_id": decisions(table)[2].id, "seat": 1, "action": "double", "amount": 500}
    assert "Take from seat 1: 5" in amend(table, "correct-decision", **double)


def test_a_bet_and_a_void_are_amended(table):
    assert "Take from seat 1, hand 3: 5" in amend(table, "correct-bet", seat=1, amount=1500)
    assert "Pay seat 1, hand 3: 15" in table.rule("void-round", round=1).message
    clean(table)


def test_an_amendment_that_leaves_a_hand_without_its_cards_is_refused(table):
    with pytest.raises(Refusal, match="could not have ended that way"):
        amend(table, "remove-card", card_id=card_id(table, "Td"), how="struck")
