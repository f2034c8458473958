import msgspec
import pytest

from tablemgr.audit import audit
from tablemgr.audit.games.registry import SECOND_OPINIONS
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import SUPERVISOR
from tests.audit.records import forged
from tests.audit.records import play as play_by_robot
from tests.games.toy.game import Toy
from tests.games.toy.second_opinion import OPINION
from tests.helpers.bare import RULES, TRAY
from tests.helpers.casino import tablemgr

REHEARSAL = """
game = "toy"

[[round]]
bets = { 1 = 10, 12 = 20 }
cards = "2h 7s  9c 3d 9d 4d  5s"
actions = ["12 insure", "1 insure", "1 split"]
net = { 1 = { main = 20, insurance = -10 }, 12 = -40 }

[[round]]
cards = "2h 7s"
"""


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(GAMES, "toy", Toy)
    monkeypatch.setitem(SECOND_OPINIONS, "toy", OPINION)
    monkeypatch.setitem(RULES, "toy", {})


@pytest.fixture
def table(bare):
    return bare("toy").open({1: 1000, 12: 2000})


@pytest.fixture
def shuffled(bare):
    table = bare("toy")
    table.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
    table.answer("shuffle")
    return table


def faces(hands):
    return {hand.name: [one.card for one in hand.cards] for hand in hands}


def paid(table):
    """Ends the round, which the audit passes before and after. Returns each seat's result."""
    assert audit(table.journal).findings == []
    table.answer("paid")
    assert audit(table.journal).findings == []
    return table.entries(play.RoundFinished)[-1].results


def free_round(table):
    table.deal("2h 7s")
    table.tap("Close")
    return paid(table)


def split_nines(table):
    """Seat 1 has insured, and its second hand waits for a card."""
    table.deal("2h 7s 9c 3d 9d 4d")
    table.tap("Insure 1")
    table.tap("Close")
    table.tap("Split")


def test_hands_that_are_no_seats_are_dealt_with_no_bets(bare):
    table = bare("toy").open()
    assert (table.view.prompt.kind, table.view.prompt.hand) == ("ready", "left")
    table.deal("2h 7s")
    assert faces(table.view.hands) == {"left": ["2h"], "right": [None]}
    table.tap("Close")
    assert faces(table.view.hands) == {"left": ["2h"], "right": ["7s"]}
    assert table.view.prompt.text == "There are no bets to settle"
    assert paid(table) == {}


def test_the_seats_are_the_games_own(table):
    assert [seat.seat for seat in table.view.seats] == [1, 2, 3, 5, 12]
    with pytest.raises(Refusal, match="There is no seat 4: the seats are 1, 2, 3, 5, 12"):
        table.answer("bet", seat=4, amount=1000)


def test_in_a_window_any_seat_acts_in_any_order(table):
    table.deal("2h As 9c 3d 8d 4d")
    assert table.view.prompt.window
    table.answer("decide", seat=12, action="insure")
    table.answer("decide", seat=1, action="insure")
    assert [action.label for action in table.view.prompt.actions] == ["Close"]
    table.answer("undo")
    table.tap("Close")
    assert paid(table) == {1: -1000, 12: 2000}


def test_a_peek_gives_away_one_bit(bare):
    def seen(down):
        table = bare("toy").open({1: 1000})
        table.deal(f"2h {down} 9c 9d")
        table.tap("Insure 1")
        table.tap("Close")
        assert faces(table.view.hands)["right"] == [None]
        return msgspec.json.encode((table.view, table.entries(play.Peeked)))

    assert seen("7s") == seen("Kd") != seen("As") == seen("Ad")


def test_the_dealer_peeks_at_a_card_that_failed_to_read(table):
    table.deal("2h ? 9c 3d 8d 4d")
    table.tap("Insure 1")
    table.tap("Close")
    assert (table.view.prompt.kind, table.view.prompt.text) == ("peek", "Is it an ace?")
    table.tap("Yes")
    table.answer("key-in", card="As")
    assert paid(table) == {1: 1000, 12: -2000}


def test_cards_drawn_ahead_wait_for_the_peek_and_the_split(table):
    table.deal("2h 7s 9c 3d 9d 4d 5s")
    table.tap("Close")
    assert table.view.prompt.actions[0].note == "Seat 1's card for hand 2"
    table.tap("Split")
    assert paid(table) == {1: 2000, 12: -2000}


def test_a_split_moves_a_card_and_each_hand_is_settled_apart(table):
    split_nines(table)
    assert faces(table.view.seats[0].hands) == {"": ["9c"], "2": ["9d"]}
    assert (table.view.prompt.seat, table.view.prompt.hand) == (1, "2")
    table.restart()
    table.tap("The felt matches")
    table.deal("5s")
    assert [(one.spot, one.hand, one.verb) for one in table.view.payouts if one.seat == 1] == [
        ("main", "", "pay"),
        ("main", "2", "pay"),
        ("insurance", "", "take"),
    ]
    assert paid(table) == {1: 1000, 12: -2000}


def test_a_split_that_is_ruled_out_moves_the_card_back(table):
    split_nines(table)
    split = table.state.round.script.decisions[-1]
    table.rule("correct-decision", decision_id=split.id, seat=1, action="stand")
    assert [one.card for one in table.view.seats[0].cards] == ["9c", "9d"]
    table.tap("It is face up")
    assert paid(table) == {1: 0, 12: -2000}


def test_in_a_void_round_one_wager_of_a_seat_stands_and_the_others_go_back(table):
    split_nines(table)
    table.rule("void-round")
    assert paid(table) == {1: -1000, 12: 0}


def test_a_peek_follows_a_card_that_is_corrected(table):
    table.deal("2h 7s 9c 3d 8d 4d")
    table.tap("Insure 1")
    table.tap("Close")
    [right] = table.view.hands[1].cards
    table.rule("replace-card", card_id=right.id, card="As")
    assert paid(table) == {1: 1000, 12: -2000}


def test_a_card_keyed_in_overrules_the_dealers_peek_under_a_supervisor(table):
    table.deal("2h ? 9c 3d 8d 4d")
    table.tap("Insure 1")
    table.tap("Close")
    table.tap("No")
    with pytest.raises(Refusal, match="The A♠ is not what the peek found"):
        table.answer("key-in", card="As")
    table.answer("key-in", card="As", approver=SUPERVISOR)
    assert paid(table) == {1: 1000, 12: -2000}


@pytest.mark.parametrize(
    ("kind", "changes", "where", "why"),
    [
        (play.Peeked, {"found": True}, lambda _: True, "does not agree with the card"),
        (play.CardPlaced, {"hand": ""}, lambda placed: placed.moved, "goes elsewhere"),
        (play.Transfer, {"hand": ""}, lambda moved: moved.reason == "split", "(hand 2)"),
        (play.BurnsSet, {"burns": 2}, lambda _: True, "calls for 1 burns, not 2"),
    ],
)
def test_the_audit_finds_a_forgery(table, kind, changes, where, why):
    split_nines(table)
    table.deal("5s")
    paid(table)
    assert why in " ".join(finding.why for finding in forged(table, kind, changes, where))


def test_the_first_card_sets_the_burn(shuffled):
    assert shuffled.view.prompt.text == "Show the first card: it sets the burn"
    shuffled.deal("Qh")
    assert shuffled.view.prompt.text == "Burn 3 cards"
    shuffled.deal("2c 3c 4c")
    assert free_round(shuffled) == {}


def test_a_first_card_that_failed_to_read_is_keyed_in(shuffled):
    shuffled.deal("?")
    shuffled.press(shuffled.view.prompt.actions[0], card="5h")
    assert shuffled.view.prompt.text == "Burn a card"
    shuffled.deal("2c")
    assert free_round(shuffled) == {}


def test_one_more_round_follows_the_cut_card(bare):
    table = bare("toy").open()
    table.deal("2h")
    table.send("cut-card")
    table.deal("7s")
    table.tap("Close")
    paid(table)
    assert (table.view.prompt.kind, table.view.shoe.shuffle_due) == ("ready", True)
    free_round(table)
    assert table.view.prompt.kind == "shuffle"


def test_it_rehearses(tmp_path):
    (tmp_path / "toy.toml").write_text(REHEARSAL)
    assert "2 of 2 rounds pass" in tablemgr("rehearse", tmp_path / "toy.toml").output


def test_a_robots_day_audits_clean_and_reports(bare):
    table = play_by_robot(bare("toy"), 40)
    assert {"insure", "split"} <= {move.action for move in table.entries(play.Decided)}
    assert "40 rounds" in (audited := tablemgr("audit", table.folder)).output
    assert audited.exit_code == 0, audited.output
    for name in REPORTS:
        assert tablemgr("report", name, table.folder, "--span", "all").exit_code == 0, name
