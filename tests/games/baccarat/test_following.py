"""The table beside an Angel Eye: the simulator's bytes, through the real codec."""

import json
import random

import msgspec
import pytest

from drivers.shoe.protocols import make_codec
from hw_sim.baccarat import AngelEyeBaccarat
from tablemgr.audit import audit
from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.service.devices.shoe_reports import shoe_report
from tablemgr.table.inputs import ShoeReports
from tablemgr.training.rig.staff import SUPERVISOR
from tests.audit.records import forged
from tests.games.baccarat.tables import (
    BANKER_WINS,
    PLAYER_WINS,
    assert_clean,
    beads,
    bet,
    calls,
    faces,
)
from tests.helpers.bare import TRAY
from tests.helpers.casino import tablemgr

SIX_CARDS = "2h Ac 2s 2d 9c 9d"  # Player wins, 3 over 2.


class Shoe:
    """Each report reaches the table by itself, as it would at 4800 baud."""

    def __init__(self, table=None, *, withholds=True):
        self.table, self.game = table, AngelEyeBaccarat(withholds)
        self.codec, self.bytes = make_codec("angel-eye"), b""
        self.send(self.game.start())

    def send(self, frames):
        self.bytes += b"".join(frames)
        for report in self.codec.feed(b"".join(frames)) if self.table else ():
            self.table.happen(ShoeReports((shoe_report("shoe", report),)), "@shoe")

    def draw(self, cards):
        for card in cards.split():
            self.send(self.game.card(card))

    def deal(self, cards):
        self.draw(cards)
        self.send(self.game.afterwards())


@pytest.fixture
def beside(bare):
    """An open table, after the first card and its two burns. Nobody has tapped "Shuffled"."""

    def make(*, withholds=True, **rules):
        table = bare("baccarat", **rules)
        table.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
        shoe = Shoe(table, withholds=withholds)
        shoe.draw("2c")
        assert table.view.prompt.text == "Burn 2 cards"
        shoe.draw("Ks Ks")
        assert (table.view.prompt.kind, table.view.shoe.dealt) == ("ready", 3)
        return table, shoe

    return make


def test_withheld_cards_lie_face_down_where_the_shoe_puts_them(beside):
    table, shoe = beside()
    bet(table, 1, player=100)
    shoe.draw(SIX_CARDS)
    view = table.view
    assert (view.prompt.kind, view.prompt.text, view.held) == (
        "draw",
        "Deal as the shoe directs",
        0,
    )
    assert faces(view) == {"player": "? ? ?", "banker": "? ? ?"}
    shoe.deal("")
    assert faces(table.view) == {"player": "2h 2s 9c", "banker": "Ac 2d 9d"}
    assert table.view.prompt.text == "Player wins, 3 over 2"
    assert calls(table) == ["Pay seat 1, Player: 100"]
    table.tap("Paid")
    assert_clean(table)


def test_a_shoe_that_gives_each_value_has_each_draw_called(beside):
    table, shoe = beside(withholds=False)
    shoe.draw("2h Ac 2s 2d")
    assert table.view.prompt.text == "Player draws on 4"
    shoe.draw("9c")
    assert table.view.prompt.text == "Banker draws on 3"


@pytest.mark.parametrize("withholds", [True, False])
@pytest.mark.parametrize("tracked", [True, False])
def test_a_card_too_many_starts_the_next_coup(beside, withholds, tracked):
    table, shoe = beside(withholds=withholds, track_bets=tracked)
    shoe.draw(BANKER_WINS)
    shoe.send(shoe.game.overdraw("9h"))
    shoe.deal("")
    assert (table.view.prompt.text, table.view.held) == ("Banker wins, 9 over 7", 1)
    if tracked:
        table.tap("Paid")
        bet(table, 1, player=100)  # The card is unseen, so bets are still taken.
    shoe.deal("4c Kd 3c")
    assert faces(table.view) == {"player": "9h Kd", "banker": "4c 3c"}
    assert (beads(table), table.entries(play.Stopped)) == ("BP", [])
    assert_clean(table)


def test_a_card_that_the_shoe_withdraws_is_burned_by_a_ruling(beside):
    table, shoe = beside(track_bets=False)
    shoe.draw(BANKER_WINS)
    shoe.send(shoe.game.overdraw("9h", withdrawn=True))
    shoe.deal("")
    shoe.draw("9h 4c")  # The dealer does not wait.
    assert (table.view.prompt.cause, beads(table)) == ("exposed", "B")
    table.press(table.view.prompt.actions[0], reason="It was seen")
    shoe.deal("Kd 3c")
    assert (table.view.prompt.text, beads(table)) == ("Player wins, 9 over 7", "BP")
    assert_clean(table)


def test_a_wrong_result_stops_play_and_calls_no_chips_until_a_ruling(beside):
    table, shoe = beside()
    bet(table, 1, banker=100)
    shoe.game.lies_next = True
    shoe.deal(BANKER_WINS)
    assert table.view.prompt.text == "The shoe says Player, but the cards say Banker"
    assert (calls(table), beads(table), table.view.stage) == ([], "", "")
    table.restart()
    table.press(table.view.prompt.actions[-1], reason="The cards were checked")
    table.tap("The felt matches")
    assert (calls(table), beads(table)) == (["Pay seat 1, Banker: 95"], "B")
    table.tap("Paid")
    assert_clean(table)


def test_a_wrong_result_after_the_payout_stops_play_too(beside):
    table, shoe = beside(withholds=False)
    shoe.game.lies_next = True
    shoe.draw(BANKER_WINS)
    table.tap("Paid")
    shoe.deal("")
    assert table.view.prompt.text == "The shoe gives round 1 another result: call the floor"


@pytest.mark.parametrize(
    ("sent", "result", "why"),
    [
        ("81:4h 91:9c 82:3d 92:Kc 83:2s", 0xC0, "The shoe gave Player a card that is not due"),
        ("81:2h 91:7c 82:2d 92:Kc", 0xC0, "The shoe ended the round, but Player is due a card"),
        ("81:2h 91:7c 82:2d 92:Kc 93:2s", 0xC0, "The shoe does not have this as Player's card 3"),
        (
            "81:4h 91:9c 82:3d 92:Kc",
            0xC1,
            "The shoe says Banker and Player pair, but the cards say Banker",
        ),
        ("81:4h 91:9c", 0xF0, "The shoe has abandoned the round"),
    ],
)
def test_the_table_works_the_coup_out_for_itself(beside, sent, result, why):
    table, shoe = beside(track_bets=False)
    for position, card in (word.split(":") for word in sent.split()):
        shoe.send(shoe.game._report("D", int(position, 16), shoe.game._value(card)))
    shoe.send(shoe.game._report("G", result))
    assert (table.view.prompt.cause, table.view.prompt.text) == ("disagrees", why)


def test_a_corrected_read_overrules_the_shoe_with_one_ruling(beside):
    table, shoe = beside()
    shoe.deal(BANKER_WINS)
    table.rule("replace-card", card_id=table.view.hands[0].cards[0].id, card="6h")
    assert table.view.prompt.text == "Tie at 9"


def test_a_shoe_that_is_overruled_is_not_waited_for(beside):
    table, shoe = beside()
    shoe.deal(BANKER_WINS)
    table.rule("replace-card", card_id=table.view.hands[1].cards[0].id, card="5c")
    shoe.draw("As")  # To the shoe, this is the next coup's first card.
    assert table.view.prompt.text == "The banker's card 3 was not read"
    table.answer("key-in", card="As")
    shoe.send(shoe.game.force_end())
    table.tap("Paid")
    shoe.deal(BANKER_WINS)
    assert (beads(table), table.entries(play.Stopped)) == ("PB", [])
    assert_clean(table)


def test_a_restart_of_the_shoe_matters_only_in_a_coup(beside):
    table, shoe = beside(track_bets=False)
    shoe.deal(BANKER_WINS)
    shoe.send(shoe.game.start())
    shoe.draw("2h 3h")
    assert table.entries(play.Stopped) == []
    shoe.send(shoe.game.start())
    assert table.view.prompt.text == "The shoe has abandoned the round"
    table.rule("void-round")
    shoe.deal(PLAYER_WINS)
    assert beads(table) == "BP"
    assert_clean(table)


def test_values_find_their_cards_after_the_table_restarts(beside):
    table, shoe = beside()
    shoe.draw(SIX_CARDS)
    table.restart()
    shoe.codec = make_codec("angel-eye")
    shoe.deal("")
    table.tap("The felt matches")
    assert table.view.prompt.text == "Player wins, 3 over 2"


def test_a_value_that_never_comes_is_keyed_and_checked_against_the_result(beside):
    table, shoe = beside()
    shoe.draw("4h")
    shoe.send(shoe.game.unreadable("9c"))
    table.tap("The felt matches")
    shoe.deal("3d Kc")
    assert table.view.prompt.text == "The banker's card 1 was not read"
    table.answer("key-in", card="6c")
    assert table.view.prompt.cause == "disagrees"


def test_the_next_coup_may_be_drawn_before_the_last_is_paid(beside):
    table, shoe = beside()
    bet(table, 1, player=100)
    shoe.deal(BANKER_WINS)
    shoe.deal(SIX_CARDS)
    assert calls(table) == ["Take from seat 1, Player: 100"]
    table.tap("Paid")
    assert calls(table) == ["Pay seat 1, Player: 100"]
    assert table.entries(play.Stopped) == []


def test_a_new_shoe_clears_the_roads_and_an_uncounted_burn_is_made_up(beside):
    table, shoe = beside(track_bets=False)
    shoe.deal(BANKER_WINS)
    shoe.game.shuffled()
    shoe.draw("3c")
    assert (beads(table), table.view.prompt.text) == ("", "Burn 3 cards")
    shoe.game._burns_left = 0  # This shoe says nothing of its burns.
    shoe.deal(PLAYER_WINS)
    assert (beads(table), table.view.shoe.dealt) == ("P", 8)
    assert_clean(table)


def test_the_shoes_result_gives_no_face_down_hand_away(beside):
    def seen(cards, lies):
        table, shoe = beside(dealt="face-down")
        bet(table, 1, banker=100)
        shoe.game.lies_next = lies
        shoe.deal(cards)
        preview = table.preview("correct-bet", seat=1, spot="banker", amount=500)
        return msgspec.json.encode((table.view, preview))

    assert seen(BANKER_WINS, False) == seen(PLAYER_WINS, False) == seen("8h 8c 8d 9s", True)


def test_the_audit_finds_a_result_that_differed_without_a_ruling(beside):
    table, shoe = beside()
    shoe.deal(BANKER_WINS)
    table.tap("Paid")
    [finding] = forged(table, play.ShoeEnded, {"winner": "tie"})
    assert finding.why == "The shoe gave the round another result, and nobody ruled on that"


def test_a_whole_shoe_needs_no_tap_but_for_cards_that_were_exposed(training):
    rig = training("baccarat", protocol="angel-eye", seed=3)
    rules = rig.state.game.to_settings() | {"track_bets": False}
    rig.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
    rig.send("change-rules", by=SUPERVISOR, rules=rules)
    rig.answer("shuffle")
    shuffled, rng = rig.state.seq, random.Random(1)
    while rig.view.prompt.detail != "That was the shoe's last round.":
        assert rig.shoe.remaining
        if rig.view.prompt.cause == "exposed":
            rig.press(rig.view.prompt.actions[0], reason="It was seen")
        if rig.shoe.remaining > 30 and rig.state.rounds and (roll := rng.random()) < 0.11:
            rig.shoe.inject("exposed-overdraw" if roll < 0.01 else "overdraw")
        rig.draw()
    rig.press(rig.view.prompt.actions[0])

    with Journal(rig.table.folder) as journal:
        entries = [entry.data for entry in journal.entries(shuffled + 1)]
        verdict = audit(journal)

    def of(kind):
        return [data for data in entries if isinstance(data, kind)]

    hands = [placed.hand for placed in of(play.ShoePlaced)]
    exposed = hands.count("withdrawn")
    assert hands.count("outside") > exposed > 0
    assert [one.command for one in of(lifecycle.Accepted)] == ["remove-card"] * exposed + ["paid"]
    assert (verdict.findings, verdict.rounds) == ([], len(of(play.ShoeEnded)))
    assert verdict.rounds == rig.view.scoreboard.rounds > 70
    assert rig.view.shoe.dealt == 416 - rig.shoe.remaining
    assert len(of(lifecycle.Seal)) > verdict.rounds - hands.count("outside")


@pytest.mark.parametrize("withholds", [True, False])
def test_a_recording_gives_its_coups(tmp_path, withholds):
    shoe = Shoe(withholds=withholds)
    shoe.draw(f"Ac Ks {BANKER_WINS}")
    shoe.send(shoe.game.overdraw("2h"))
    shoe.deal("")
    shoe.game.lies_next = True
    shoe.deal("Ac 2s 2d 9c 9d")
    shoe.draw("5h 5d")
    shoe.send(shoe.game.start())
    shoe.draw("6h 6d")
    shoe.send(shoe.game.force_end())
    shoe.draw("7h")
    (tmp_path / "bytes").write_bytes(shoe.bytes)
    printed = tablemgr("shoe", "decode", tmp_path / "bytes", "--game", "baccarat", "--json")
    assert json.loads(printed.stdout)["coups"] == [
        {"player": ["4h", "3d"], "banker": ["9c", "Kc"], "winner": "banker", "agrees": True},
        {
            "player": ["2h", "2s", "9c"],
            "banker": ["Ac", "2d", "9d"],
            "winner": "player",
            "agrees": False,
        },
    ]
    words = tablemgr("shoe", "decode", tmp_path / "bytes", "--game", "baccarat").stdout
    assert "player 4h 3d, banker 9c Kc: banker, and the shoe agrees" in words


def test_another_shoes_recording_goes_by_the_order_of_the_cards(tmp_path):
    (tmp_path / "bytes").write_text(
        "".join(f"[Game]<Card:{c.upper()}>" for c in f"{SIX_CARDS} 4h".split())
    )
    printed = tablemgr("shoe", "decode", tmp_path / "bytes", "--game", "baccarat", "--json")
    [coup] = json.loads(printed.stdout)["coups"]
    assert (coup["winner"], coup["agrees"]) == ("player", None)
    refused = tablemgr("shoe", "decode", tmp_path / "bytes", "--game", "stud")
    assert refused.exit_code == 2
    assert "the cards alone do not tell a round" in refused.output
