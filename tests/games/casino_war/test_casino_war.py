"""The game deals, rehearses, audits and reports, and the package has never heard of it."""

import json
from pathlib import Path

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries.play import Decided, RoundFinished
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import SUPERVISOR
from tests.audit.records import play as play_by_robot
from tests.games.casino_war import play
from tests.helpers.casino import tablemgr


@pytest.fixture
def table(bare):
    """Seat 1 bets 10, and 5 on a tie. Seat 2 bets 20."""
    table = bare("casino-war").open({1: 1000, 2: 2000})
    table.answer("bet", seat=1, spot="tie", amount=500)
    return table


def lose_a_war(table):
    table.deal("8h Kd 8s")
    table.tap("Go to war")
    table.deal("2c 3c 4c 5h 9s")


def printed(*words):
    result = tablemgr(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_dealer_is_led_through_a_war(table):
    table.deal("8h Kd 8s")
    assert table.view.prompt.text == "Seat 1 ties: war or surrender?"
    table.tap("Go to war")
    on_the_felt = {wager.spot: wager.amount for wager in table.view.seats[0].wagers}
    assert on_the_felt == {"main": 2000, "tie": 500}
    assert table.view.prompt.text == "Burn a card"
    table.deal("2c 3c 4c 5h 9s")
    assert [(one.seat, one.spot, one.verb, one.amount) for one in table.view.payouts] == [
        (1, "main", "take", 2000),
        (1, "tie", "pay", 5000),
        (2, "main", "pay", 2000),
    ]


def test_the_tie_bet_has_its_own_limits_and_needs_a_main_bet(table):
    with pytest.raises(Refusal, match="A bet on Tie must be from 1 to 50"):
        table.answer("bet", seat=1, spot="tie", amount=5100)
    with pytest.raises(Refusal, match="A bet on Tie needs one on Bet"):
        table.answer("bet", seat=3, spot="tie", amount=500)
    table.answer("bet", seat=1, amount=0)
    assert table.view.seats[0].stake == 0


def test_it_rehearses():
    rounds = printed("rehearse", Path(__file__).with_name("rehearsal.toml"))["rounds"]
    assert [one["problem"] for one in rounds] == [None] * 5
    assert rounds[-1]["spots"] == {"1": {"main": -2000, "tie": 5000}}


def test_a_robots_day_audits_clean(bare):
    table = play_by_robot(bare("casino-war"), 60)
    assert "war" in {move.action for move in table.entries(Decided)}
    assert "tie" in {one.spot for end in table.entries(RoundFinished) for one in end.by_wager}
    verdict = printed("audit", table.folder)
    assert (verdict["rounds"], verdict["findings"]) == (60, [])


def test_corrections_and_bets_for_the_dealer_audit_clean(table):
    table.answer("bet", seat=1, spot="tie", amount=100, for_dealer=True)
    table.deal("8h 8d 8s")
    table.answer("correct-bet", seat=1, spot="tie", amount=200)
    table.tap("Go to war")
    table.rule("correct-decision", seat=2, action="void")
    assert audit(table.journal).findings == []
    table.deal("2c 3c 4c 5h 9s")
    war_card = table.view.seats[0].cards[-1]
    table.answer("paid")
    receipt = table.rule("replace-card", round=1, card_id=war_card.id, card="Ah")
    assert receipt.message == "Pay seat 1: 30"
    assert table.state.books.balance("tips") == 1100
    assert audit(table.journal).findings == []


def test_the_audit_names_the_wager_that_a_wrong_rule_paid(table, monkeypatch):
    monkeypatch.setattr(play, "TIE_PAYS", 11)
    lose_a_war(table)
    table.answer("paid")
    [finding] = audit(table.journal).findings
    assert (finding.seat, finding.owed, finding.recorded) == (1, 5000, 5500)
    assert finding.why.endswith("(on tie)")


def test_it_reports(table):
    lose_a_war(table)
    table.answer("paid")
    left = {2500: 398, 10000: 100}  # The tray has paid out 50.
    table.send("count", approver=SUPERVISOR, count="closer", chips=left)
    reports = {name: printed("report", name, table.folder, "--span", "all") for name in REPORTS}
    headlines = {one["label"]: one["value"] for one in reports["master"]["headlines"]}
    assert (headlines["Win"], headlines["Unexplained"]) == (-5000, 0)
    rated = [row["cells"] for row in reports["ratings"]["sections"][0]["rows"]]
    assert [(one["wagers"], one["result"]) for one in rated] == [(1500, 3000), (2000, 2000)]
    # It has no line in the registry of odds, and borrows no other game's.
    assert [one["theoretical"] for one in rated] == [None, None]
    assert "No odds are known for Casino War" in reports["ratings"]["notes"][0]
