from datetime import datetime, timedelta

import pytest

from tablemgr.journal.entries import lifecycle
from tablemgr.refusal import Refusal
from tablemgr.table.alerts import CLOSED_KEPT
from tablemgr.table.commands.alerts import Detected
from tablemgr.table.menus.pit import pit_menu
from tablemgr.training.rig.staff import AUDITOR, DEALER, MANAGER, STAFF, SUPERVISOR


def raise_alert(table, people=("p1",), at=None):
    alert = lifecycle.AlertRaised(
        "counting", "Bets follow", "0.01", people, at=at or table.state.seq
    )
    return next((entry.seq for entry in table.happen(Detected(alert), "@watch")), None)


def offered(table, staff):
    panels = pit_menu(table.state, STAFF[staff]).panels
    return [[action.label for action in p.actions] for p in panels if "Bets follow" in str(p)]


def test_an_alert_is_acknowledged_and_closed_with_a_note_and_all_is_journaled(bare):
    table = bare().open()
    alert = raise_alert(table)
    assert offered(table, AUDITOR) == [["Acknowledge", "Close"]]
    assert not table.state.stops
    table.send("acknowledge-alert", by=SUPERVISOR, alert=alert)
    table.restart()
    assert offered(table, AUDITOR) == [["Close"]]
    with pytest.raises(Refusal, match="with a note"):
        table.send("close-alert", by=AUDITOR, alert=alert, note=" ")
    table.send("close-alert", by=AUDITOR, alert=alert, note="Backed off")
    assert offered(table, MANAGER) == [[]]
    assert table.entries(lifecycle.AlertHandled) == [
        lifecycle.AlertHandled(alert, closed=False),
        lifecycle.AlertHandled(alert, closed=True, note="Backed off"),
    ]
    with pytest.raises(Refusal, match="not open"):
        table.send("close-alert", by=AUDITOR, alert=alert, note="Again")


def test_nobody_sees_or_closes_an_alert_while_dealing_or_if_it_names_them(bare):
    table = bare().open()
    alert = raise_alert(table, people=("p1", MANAGER))
    table.send("relieve", by=SUPERVISOR)
    assert "Bets follow" not in str(table.view)
    for staff in (DEALER, SUPERVISOR, MANAGER):
        assert offered(table, staff) == []
        with pytest.raises(Refusal):
            table.send("close-alert", by=staff, alert=alert, note="Nothing to see")
    assert offered(table, AUDITOR) == [["Acknowledge", "Close"]]


def test_an_alert_that_is_found_again_is_not_raised_again(bare):
    table = bare()
    assert raise_alert(table, at=2)
    assert raise_alert(table, at=2) is None


def test_only_the_latest_closed_alerts_stay_in_the_state(bare):
    table = bare()
    first, *others = [raise_alert(table) for _ in range(CLOSED_KEPT + 3)]
    for alert in others:
        table.send("close-alert", by=AUDITOR, alert=alert, note="Seen")
    assert list(table.state.alerts.listed) == [first, *others[-CLOSED_KEPT:]]


def test_an_alert_is_handled_in_the_houses_own_time(bare):
    table = bare(house=lifecycle.House(time_zone="Asia/Tokyo")).open()
    table.send("acknowledge-alert", by=SUPERVISOR, alert=raise_alert(table))
    at = datetime.fromisoformat(table.state.time) + timedelta(hours=9)
    lines = [line for one in pit_menu(table.state, STAFF[AUDITOR]).panels for line in one.lines]
    assert f"Acknowledged by {SUPERVISOR}, {at:%Y-%m-%d %H:%M:%S} JST" in lines
