"""The detectors beside a real table, and over its real journal."""

import random
import subprocess
import sys
import threading

import msgspec
import pytest
from click.testing import CliRunner

from hw_sim.deck import NEW_DECK
from tablemgr.cli import main
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.odds.quick_seven.basic import outcomes
from tablemgr.odds.quick_seven.shoe import VALUE_OF, fresh_shoe, without
from tablemgr.odds.registry import ODDS
from tablemgr.protection import follow
from tablemgr.protection.pipeline import Pipeline
from tablemgr.refusal import Refusal
from tablemgr.service.workers import detector_process, detector_runner
from tablemgr.training.rig.full_table import PATIENCE_S, training_settings, training_table
from tablemgr.training.rig.staff import AUDITOR, DEALER, MANAGER, SUPERVISOR
from tablemgr.training.robot.dealer import Robot
from tests.helpers.bare import TRAY


def warnings(entries):
    pipeline = Pipeline()
    return [alert for entry in entries for alert in pipeline.see(entry)]


def running(folder, game="quick-seven"):
    settings = training_settings(folder, game, "T1")
    return training_table(folder, settings, seed=1, detectors=True)


def open_table(rig):
    rig.send("count", approver=SUPERVISOR, count="opener", chips=TRAY, box="1")
    rig.answer("shuffle")
    rig.draw("2c")
    rig.answer("bet", seat=1, amount=500)


def play_cards(rig, cards):
    """Under basic strategy, until they are all dealt or play stops."""
    for card in cards:
        while rig.view.prompt.kind in ("choice", "pay"):
            rig.press(rig.view.prompt.actions[0])
        rig.draw(card)
        assert rig.table.detectors.catch_up(PATIENCE_S)
        if rig.state.stops:
            return


def short_counts(rig, times):
    """Each follows one round, which the player wins with a Quick Seven."""
    for _ in range(times):
        rig.draw("7s")
        rig.draw()
        while rig.state.round:
            rig.press(rig.view.prompt.actions[0])
        left = rig.state.books.balance("tray") - 10_000
        rig.send("count", approver=SUPERVISOR, count="spot", chips={}, other=left)
        rig.answer("shuffle")
        rig.draw()


def raised(folder):
    with Journal(folder) as journal:
        return [entry.data for entry in journal.marked(lifecycle.AlertRaised)]


def pit_text(rig, staff):
    return msgspec.json.encode(rig.client(staff).request("GET", "/menus/pit")).decode()


def test_an_unshuffled_shoe_stops_play_until_a_supervisor_rules_and_a_restart_adds_nothing(
    tmp_path,
):
    with running(tmp_path) as rig:
        open_table(rig)
        play_cards(rig, NEW_DECK[:15])
        assert (rig.view.prompt.kind, rig.view.prompt.cause) == ("stopped", "suspect")
        assert "rising, suit by suit" in pit_text(rig, SUPERVISOR)
        for path in ("/view", "/display/view", "/menus/rulings", "/menus/table"):
            assert "suit by suit" not in str(rig.client(DEALER).request("GET", path))
        rig.rule("play-on", stop=next(iter(rig.state.stops)))
    with running(tmp_path) as rig:
        assert rig.table.detectors.catch_up(PATIENCE_S)
        assert "suspect" not in [stop.cause for stop in rig.state.stops.values()]
    assert [alert.detector for alert in raised(tmp_path)] == ["unshuffled"]


def test_a_card_wakes_the_order_detectors_by_itself(tmp_path):
    with running(tmp_path) as rig:
        open_table(rig)
        for seat in range(2, 8):
            rig.answer("bet", seat=seat, amount=500)
        for card in NEW_DECK[:13]:
            rig.draw(card)
        assert rig.wait_for(lambda view: view.prompt.cause == "suspect")


def test_evidence_outlives_a_restart_and_the_audit_finds_the_same_alert(tmp_path):
    with running(tmp_path) as rig:
        open_table(rig)
        short_counts(rig, 5)
    for more in (4, 0):
        with running(tmp_path) as rig:
            for stop in list(rig.state.stops):  # A card was due when the table started.
                rig.send("resume", stop=stop)
            short_counts(rig, more)
            assert rig.table.detectors.catch_up(PATIENCE_S)
    (alert,) = raised(tmp_path)
    assert (alert.detector, alert.people) == ("short-tray", (DEALER,))
    with Journal(tmp_path) as journal:
        assert list(warnings(journal.entries())) == [alert]


def test_the_pit_sees_the_exact_edge_unless_it_is_dealing(tmp_path, monkeypatch):
    solved, store = threading.Event(), detector_runner.DetectorRunner._store

    def noting(watcher, name, progress):
        store(watcher, name, progress)
        if progress.edge and progress.edge.unseen == 310:
            solved.set()

    monkeypatch.setattr(detector_runner.DetectorRunner, "_store", noting)
    with running(tmp_path) as rig:
        open_table(rig)
        play_cards(rig, ["7s", "7h"])
        while rig.state.round:
            rig.press(rig.view.prompt.actions[0])
        assert solved.wait(PATIENCE_S)
        edge = outcomes(without(fresh_shoe(6), (VALUE_OF["7s"],) * 2)).house_edge()
        assert f"House edge: {float(edge):+.2%}" in pit_text(rig, AUDITOR)
        rig.send("relieve", by=SUPERVISOR)
        assert "House edge" not in pit_text(rig, SUPERVISOR)
        card = rig.app.test_client().get("/strategy")
        assert '"/strategy"' in pit_text(rig, MANAGER)
        assert "2.63%" in card.text
        assert "detector for this game" not in pit_text(rig, MANAGER)
        assert rig.app.test_client().get("/strategy.css").mimetype == "text/css"


@pytest.mark.parametrize("game", ["stud", "quick-seven"])
def test_the_pit_is_told_what_a_game_without_odds_lacks(tmp_path, monkeypatch, game):
    monkeypatch.delitem(ODDS, "quick-seven")
    with running(tmp_path, game) as rig:
        text = pit_text(rig, MANAGER)
        assert "No counting detector for this game" in text
        assert "No results detector for this game" in text
        assert "/strategy" not in text
        page = rig.app.test_client().get("/strategy")
        assert page.status_code == 404
        assert "has no strategy card" in page.text


def test_a_child_that_dies_is_started_again(tmp_path, monkeypatch):
    monkeypatch.setattr(detector_runner, "RESTART_S", 0)
    with running(tmp_path) as rig:
        watcher = rig.table.detectors
        assert watcher.catch_up(PATIENCE_S)
        first = watcher.child
        first.kill()
        open_table(rig)
        assert watcher.catch_up(PATIENCE_S)
        second = watcher.child
    assert second.pid != first.pid
    assert second.poll() is not None


def test_the_child_ends_when_its_parent_goes(bare):
    command = [sys.executable, "-m", detector_process.__name__, bare().folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        told = (msgspec.json.decode(line, type=follow.Progress) for line in child.stdout)
        assert any(progress.seq > 0 for progress in told)
        child.stdin.close()
        assert child.wait(PATIENCE_S) == 0


def test_the_order_detectors_start_in_mid_journal_and_still_know_the_last_shoe(bare):
    table = bare().open(dict.fromkeys(range(1, 8), 500))
    robot = Robot(table, 1, lambda _: None)
    for _ in range(4):
        table.answer("shuffle")
        robot.play_round()
        robot.play_round()
    with Journal(table.folder) as journal:
        table.shoe.crooked = "unshuffled"
        table.answer("shuffle")
        follower = follow.order_follower(journal)
        robot.play_round()
        robot.play_round()
        found = [alert for progress in follower.catch_up() for alert in progress.alerts]
        assert [alert.detector for alert in found] == ["unshuffled"]
        assert found == list(warnings(journal.entries()))


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_a_day_of_honest_slips_raises_nothing_and_a_jumble_of_it_breaks_nothing(bare, game):
    table = bare(game)
    robot = Robot(table, 1, lambda _: None)
    for _ in range(60):
        robot.play_round()
    entries = list(table.journal.entries())
    assert list(warnings(entries)) == []
    # The audit also hands over journals that were tampered with.
    for seed in range(5):
        mangled = random.Random(seed).choices(entries, k=len(entries))
        assert all(0 < float(alert.chance) < 1 for alert in warnings(entries[:9] + mangled))


@pytest.mark.parametrize("late", ["raised", "mispaid", "amended"])
def test_the_real_tables_corrections_are_weighed(bare, late):
    table = bare().open({1: 500})
    for number in range(1, 21):
        table.answer("shuffle")
        table.deal("2c 7s 5d")
        table.tap("Collect")
        if late == "raised":
            table.answer("correct-bet", seat=1, amount=500 + 100 * number)
        table.tap("Turn up")
        table.answer("paid")
        if late == "mispaid":
            table.rule("mispay", round=number, seat=1, what="overpaid", amount=500)
        elif late == "amended":
            table.rule("correct-bet", round=number, seat=1, amount=1_000)
    alerts = [one for one in warnings(table.journal.entries()) if one.detector == "corrections"]
    assert [one.people[1] for one in alerts] == [DEALER if late == "raised" else SUPERVISOR]


@pytest.mark.parametrize("long", [0, 10**9], ids=["beside", "afterwards"])
def test_the_audit_lists_warnings_apart_and_still_passes(bare, monkeypatch, long):
    monkeypatch.setattr("tablemgr.cli.audit.LONG", long)
    if not long:  # Or a child that fails would go unnoticed.
        monkeypatch.delattr("tablemgr.cli.audit.fraud_warnings")
    table = bare().open({1: 500})
    for card in NEW_DECK[:15]:
        while table.view.prompt.kind in ("choice", "pay"):
            table.press(table.view.prompt.actions[0])
        table.draw(card)
    text = CliRunner().invoke(main, ["audit", str(table.folder)])
    report = msgspec.json.decode(
        CliRunner().invoke(main, ["audit", str(table.folder), "--json"]).stdout
    )
    assert (text.exit_code, report["ok"], report["findings"]) == (0, True, [])
    assert [(one["detector"], one["table"]) for one in report["warnings"]] == [("unshuffled", "T1")]
    assert "The shoe does not look shuffled" in text.stdout


def test_only_oversight_may_ask_for_the_pit_menu(training):
    rig = training()
    with pytest.raises(Refusal, match="not for a dealer"):
        pit_text(rig, DEALER)
