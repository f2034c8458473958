"""A correction changes a fact. It undoes no betting, and shows no card."""

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import SUPERVISOR
from tests.audit.records import forged
from tests.table.test_corrections import card_id, cards, guided

STREETS = ("2s 4d Th", "2h 6s Jc", "2d 8c 4h", "5s Qd 7c")


@pytest.fixture
def hand(bare):
    """Seat 1 brings in with a 3♣ against a 3♦, and seat 2 leads from then on."""
    table = bare("stud").open({1: 20000, 2: 20000})
    table.deal("As Ks Ad Kd 3c 3d")
    for label in ("Bring", "Complete", "Call"):
        table.tap(label)
    for street in STREETS:
        table.deal(street)
        table.tap("Bet")
        table.tap("Call")
    return table


def show_down(table):
    table.tap("Show")
    table.tap("Show")
    assert table.view.prompt.text == "Pay seat 1: 322"


@pytest.mark.parametrize(("index", "card"), [(2, "3h"), (3, "Qh")], ids=["door", "fourth"])
def test_a_card_corrected_at_the_showdown_changes_no_bet(hand, index, card):
    effects = guided(hand, "Wrong read", [f"Seat 1's card {index + 1}"], card=card)
    assert "The betting stands" in effects
    assert not hand.entries(play.DecisionStruck)
    show_down(hand)
    hand.tap("Paid")
    assert audit(hand.journal).findings == []


def test_it_changes_who_wins_after_paid_too(hand):
    show_down(hand)
    door = card_id(hand, 2, 2)
    hand.tap("Paid")
    receipt = hand.rule("replace-card", round=1, card_id=door, card="Kc")
    assert receipt.message == "Take from seat 1: 322. Pay seat 2: 322"
    assert audit(hand.journal).findings == []


def test_an_open_pair_that_was_never_there_leaves_its_big_bet_standing(bare):
    table = bare("stud").open({1: 20000, 2: 20000})
    table.deal("As Ks Ad Kd 3c 9d")
    table.tap("Bring")
    table.tap("Call")
    table.deal("2s 4d 9h")
    table.tap("Bet 40")
    table.rule("replace-card", card_id=card_id(table, 2, 3), card="8h")
    assert table.view.prompt.text == "Seat 1 to act: 40 to call"
    assert audit(table.journal).findings == []


@pytest.mark.parametrize(
    ("kind", "changes", "why"),
    [
        (play.Ruling, {"what": "play-on"}, "only under a ruling on a card"),
        (play.BettingKept, {"openings": (play.Opening(3, 2),)}, "did not begin that way"),
        (play.BettingKept, {"openings": ()}, "acted when it was the turn of"),
    ],
)
def test_the_audit_accepts_kept_betting_under_its_ruling_and_only_then(hand, kind, changes, why):
    hand.rule("replace-card", card_id=card_id(hand, 1, 2), card="3h")
    show_down(hand)
    hand.tap("Paid")
    assert any(why in finding.why for finding in forged(hand, kind, changes))


def test_once_its_betting_is_struck_a_street_goes_by_the_cards_again(bare):
    table = bare("stud").open({1: 20000, 2: 20000})
    table.deal("As Ks Ad Kd 3c 3d")
    table.tap("Bring")
    table.rule("replace-card", card_id=card_id(table, 1, 2), card="3h")
    guided(table, "Strike a decision", ["Seat 1"])
    assert table.view.prompt.text == "Seat 2 to bring in for 5"
    assert table.view.prompt.detail == "At once: Return to seat 1: 5 (only if it was put in)"


def test_the_betting_and_its_chips_wait_for_a_card_that_a_correction_leaves_missing(hand):
    stacks = [seat.stack for seat in hand.view.seats]
    hand.rule("remove-card", card_id=card_id(hand, 2, 6), how="struck")
    assert "Its betting stands" in hand.view.prompt.detail
    assert [seat.stack for seat in hand.view.seats] == stacks
    assert audit(hand.journal).findings == []
    hand.deal("7d")
    show_down(hand)


def test_no_tap_shows_a_downcard_while_a_hand_is_entered_again(bare):
    table = bare("stud", burns=False).open({1: 20000, 2: 20000, 3: 20000})
    table.deal("As Ad Ah Ks Kd Kh 2s 3c 9d")
    for label in ("Bring", "Call", "Fold"):
        table.tap(label)
    for street in ("4s 5d", "6h 7s", "8c Th"):
        table.deal(street)
        table.tap("Check")
        table.tap("Check")
    table.deal("Qd Jc")
    guided(table, "Strike a decision", ["Seat 3 folds"])
    # Call is the wrong tap: with three seats in, the seventh cards would be sixth ones.
    while table.view.prompt.kind == "choice":
        table.press(table.view.prompt.actions[0])
    assert table.view.prompt.text == "Turn up seat 1's card 6"
    assert not {"Qd", "Jc"} & {*cards(table, 1), *cards(table, 2)}


@pytest.mark.parametrize(("label", "bet"), [("A seat was missed", 1000), ("A seat has no bet", 0)])
def test_a_missed_seat_keeps_its_repeating_bet(bare, label, bet):
    table = bare().open({1: 1000, 2: 500})
    table.deal("4h")
    guided(table, label, ["Seat 1"])
    table.deal("5c 3d 9s")
    table.tap("Paid")
    assert table.view.seats[0].stake == bet


def test_new_limits_bind_a_bet_that_is_corrected_under_the_old_ones(bare):
    table = bare().open({1: 1000})
    table.deal("4h")
    table.send("change-rules", by=SUPERVISOR, rules={"min_bet": 100, "max_bet": 500})
    assert "needs a new bet" in table.answer("correct-bet", seat=1, amount=1500).message
    table.deal("5c 3d 9s")
    table.tap("Paid")
    assert table.view.prompt.text == "Place the bets"


def test_new_rules_bind_seats_and_stacks_while_the_hand_goes_on(bare):
    table = bare("stud", chip=5, ante=5).open({1: 20000, 2: 20000})
    table.deal("As")
    table.send(
        "change-rules", by=SUPERVISOR, rules=table.game.to_settings() | {"seats": 6, "chip": 1}
    )
    with pytest.raises(Refusal, match="From the next round there is no seat 8"):
        table.send("sit", seat=8, stack=5000)
    table.send("sit", seat=6, stack=5100)
    with pytest.raises(Refusal, match="From the next round there is no seat 7"):
        table.send("move-seat", seat=6, to=7)
