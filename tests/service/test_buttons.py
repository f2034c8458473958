"""Presses, from real input events to the journal."""

import time

import pytest

from drivers.input.events import Press
from drivers.input.touch import Zone
from drivers.input.wedge import Badge
from hw_sim.inputs import SimButtons
from tablemgr.journal.entries import lifecycle, play
from tablemgr.journal.reader import Journal
from tablemgr.refusal import Refusal
from tablemgr.service.devices.badges import GOOD_FOR_S, LastBadge
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.training.demo.tables import demo_table
from tablemgr.training.rig.staff import CASHIER, DEALER, MANAGER, SUPERVISOR
from tests.helpers.wired import entries, opened, wait_for_device

SEAT_KEYS = {
    "KEY_1": "1 hit",
    "KEY_2": "1 stand or discard 1",
    "KEY_3": "1 discard 2",
    "KEY_4": "2 stand or collect",
    "KEY_F": "call-floor",
}
DEALER_KEYS = {
    "KEY_ENTER": "turn-up or paid or shuffled or deal",
    "KEY_S": "stand",
    "KEY_U": "undo",
    "KEY_C": "cut-card",
    "KEY_F": "call-floor",
}
# Seat 1 may stand on five. Seat 2's four is drawn ahead, so its turn follows at once.
TWO_TURNS = "9d 8c 7h 5d 4c"


def buttons(sim, name, keys, **more):
    return InputSettings(name, "buttons", sim.device, keys=keys, guard_ms=0, **more)


def deal(rig, cards):
    for card in cards.split():
        rig.draw(card)


def press(rig, sim, key):
    """A press that the table must take."""
    rig.table.writer.read(lambda _: None)  # The writer has finished showing the last change.
    before = rig.view.seq
    sim.press(key)
    assert rig.wait_for(lambda view: view.seq > before), f"{key} did nothing"


def takes(rig, seat, action, after_ms=60_000):
    """Whether a press counts if it is made so long after the prompt appeared."""
    presses, before = rig.table.devices.presses, rig.table.writer.read(lambda k: k.state.seq)
    presses.take("pad", 300, [Press(seat, action, presses.showing.since_s + after_ms / 1000)])
    return rig.state.seq > before


def decisions(rig):
    return [(e.actor, e.data.seat, e.data.action) for e in entries(rig, play.Decided)]


def test_quick_seven_needs_no_touch_of_the_tablet(training, sim_buttons):
    with SimButtons() as keypad:
        inputs = [buttons(sim_buttons, "seats", SEAT_KEYS), buttons(keypad, "keypad", DEALER_KEYS)]
        rig = opened(training(inputs=inputs), {1: 1000, 2: 2000})
        deal(rig, "5d 7c 9h 4s")
        press(rig, sim_buttons, "KEY_3")  # Gives up the five, the second choice.
        press(rig, sim_buttons, "KEY_1")
        deal(rig, "As")
        press(rig, keypad, "KEY_S")
        press(rig, keypad, "KEY_U")
        press(rig, sim_buttons, "KEY_2")
        press(rig, sim_buttons, "KEY_4")
        press(rig, keypad, "KEY_ENTER")
        deal(rig, "6h")
        for key in ("KEY_C", "KEY_ENTER", "KEY_ENTER", "KEY_F"):
            press(rig, keypad, key)
        assert (rig.view.prompt.kind, rig.view.floor_called) == ("burn", True)
    assert entries(rig, play.RoundFinished)[0].data.results == {1: -1000, 2: 2000}
    assert entries(rig, play.Decided)[0].data.card == "5d"
    assert decisions(rig) == [
        ("@seats", 1, "discard"),
        ("@seats", 1, "hit"),
        (DEALER, 1, "stand"),
        ("@seats", 1, "stand"),
        ("@seats", 2, "collect"),
        (DEALER, 0, "turn-up"),
    ]


def test_a_call_that_a_seats_press_leaves_standing_is_told_apart_from_the_next(training):
    rig = opened(training(), {1: 1000, 2: 2000, 3: 500})
    deal(rig, "7h 7d 4h 5c")
    assert takes(rig, 1, "collect")
    assert takes(rig, 2, "collect")
    assert rig.view.prompt.detail == "At once: Pay seat 2: 20. Only if not done yet: Pay seat 1: 10"


def test_a_seat_acts_only_for_itself_on_its_turn(training):
    rig = opened(training(), {1: 1000, 2: 1000})
    assert not takes(rig, 1, "stand")
    deal(rig, TWO_TURNS)
    assert not takes(rig, 2, "stand")
    assert not takes(rig, 1, "collect")
    assert takes(rig, 1, "stand")
    assert not takes(rig, 1, "stand")
    assert takes(rig, 2, "stand")
    assert not takes(rig, None, "undo")  # It was the player's decision, not the dealer's tap.
    assert not takes(rig, 2, "turn-up")


def test_a_press_is_ignored_just_after_a_prompt_appears_or_a_stop_is_lifted(training):
    rig = opened(training(), {1: 1000, 2: 1000})
    deal(rig, TWO_TURNS)
    assert not takes(rig, None, "stand", after_ms=-1)
    assert not takes(rig, None, "stand", after_ms=299)
    assert takes(rig, None, "stand", after_ms=301)
    presses = rig.table.devices.presses
    shown_s = presses.showing.since_s
    assert takes(rig, None, "call-floor", after_ms=0)
    assert presses.showing.since_s == shown_s
    rig.shoe.inject("power-cycle")
    rig.draw("2c")
    assert not takes(rig, 2, "stand")
    lifted_s = time.monotonic()
    rig.press(rig.view.prompt.actions[0])
    assert presses.showing.since_s > lifted_s
    assert not takes(rig, 2, "stand", after_ms=299)
    assert takes(rig, 2, "stand", after_ms=301)


def test_a_double_press_on_the_keypad_is_not_the_next_seats(training):
    rig = opened(training(), {1: 1000, 2: 1000})
    deal(rig, TWO_TURNS)
    rig.table.writer.read(lambda _: None)
    now_s = time.monotonic()
    rig.table.devices.presses.take("keypad", 0, [Press(None, "stand", now_s)] * 2)
    assert decisions(rig) == [(DEALER, 1, "stand")]


def test_a_bounce_is_one_decision(training, sim_buttons):
    keypad = buttons(sim_buttons, "keypad", DEALER_KEYS, debounce_ms=1000)
    rig = opened(training(inputs=[keypad]), {1: 1000, 2: 1000})
    deal(rig, TWO_TURNS)
    sim_buttons.inject("bounce")
    press(rig, sim_buttons, "KEY_S")
    sim_buttons.press("KEY_F")
    assert rig.wait_for(lambda view: view.floor_called)
    assert decisions(rig) == [(DEALER, 1, "stand")]


def test_a_stuck_or_unplugged_button_shows_and_is_journaled(training, sim_buttons):
    rig = training(inputs=[buttons(sim_buttons, "seats", SEAT_KEYS, stuck_ms=100)])
    opened(rig, {1: 1000})
    deal(rig, "9d 7h 2d")
    sim_buttons.inject("stuck-button")
    press(rig, sim_buttons, "KEY_1")
    wait_for_device(rig, "seats", up=False)
    health = rig.client(DEALER).request("GET", "/health")
    stuck = 'The button for "hit" at seat 1 is stuck down.'
    assert (health["ok"], health["problem"]) == (False, f"seats: {stuck}")
    deal(rig, "2c")
    sim_buttons.hold("KEY_1")
    for mend, up in ((lambda: sim_buttons.release("KEY_1"), True), (sim_buttons.unplug, False)):
        mend()
        wait_for_device(rig, "seats", up)
    sim_buttons.plug()
    wait_for_device(rig, "seats")
    press(rig, sim_buttons, "KEY_2")
    assert [action for _, _, action in decisions(rig)] == ["hit", "stand"]
    changes = [e.data for e in entries(rig, lifecycle.DeviceChanged) if e.actor == "@seats"]
    assert [change.up for change in changes[:5]] == [True, False, True, False, True]
    assert changes[1].detail == stuck


def test_touch_zones_act_for_their_seats(training, sim_touch):
    zones = (Zone("stand", [0, 0, 50, 100], 1), Zone("hit", [50, 0, 100, 100], 1))
    panel = InputSettings("panel", "touch", sim_touch.device, zones=zones, guard_ms=0)
    rig = opened(training(inputs=[panel]), {1: 1000})
    deal(rig, "9d 7h 2d")
    rig.table.writer.read(lambda _: None)
    sim_touch.tap(75, 50)
    assert rig.wait_for(lambda view: view.prompt.kind == "draw")
    assert decisions(rig) == [("@panel", 1, "hit")]


def test_stud_is_played_on_three_buttons_a_seat(training):
    rig = training("stud")
    rig.send("count", count="opener", chips={}, box="1", approver=SUPERVISOR)
    for seat in (1, 2):
        rig.send("sit", seat=seat, stack=50_000)
    while rig.view.prompt.kind != "choice":
        rig.draw()
    assert takes(rig, rig.view.prompt.seat, "open or check or call")
    assert takes(rig, rig.view.prompt.seat, "bet or raise")
    assert not takes(rig, 3 - rig.view.prompt.seat, "fold or muck")
    assert takes(rig, rig.view.prompt.seat, "fold or muck")
    assert takes(rig, None, "paid")
    assert [action for _, _, action in decisions(rig)] == ["open", "raise", "fold"]


def test_buttons_do_nothing_without_a_dealer(training):
    rig = training()
    assert not takes(rig, None, "call-floor")
    opened(rig, {1: 1000})
    rig.table.staff.roster.set_enabled(DEALER, False, by=MANAGER)
    rig.table.journal_staff_events()
    assert not takes(rig, None, "cut-card")


def test_a_scanned_badge_approves_once(training, sim_scanner):
    reader = InputSettings("badges", "scanner", sim_scanner.device, reads="badges")
    rig = opened(training(inputs=[reader]), {1: 1000})
    rig.table.staff.roster.set_badge(SUPERVISOR, "B-1042-7731", by=MANAGER)
    count = {"count": "spot", "chips": {}, "approval": {"scanned": True}}
    sim_scanner.scan("B-1042-7731")
    sim_scanner.unplug()  # Which the table hears of after the scan.
    wait_for_device(rig, "badges", up=False)
    with pytest.raises(Refusal, match="no badge reader here"):
        rig.send("count-box", by=CASHIER, pulled=1, amount=0, approval={"scanned": True})
    assert rig.send("count", **count).seq
    with pytest.raises(Refusal, match="Scan the badge"):
        rig.send("count", **count)
    with Journal(rig.table.folder) as journal:
        assert not any(b"1042-7731" in body for _, body, _ in journal.rows())


def test_an_old_scan_approves_nothing():
    badge = LastBadge(iter([0, GOOD_FOR_S + 1]).__next__)
    badge.scanned([Badge("B-1")])
    assert badge.take() is None


def test_the_demo_offers_crooked_shoes_and_button_faults(tmp_path):
    with demo_table(tmp_path / "demo", "quick-seven", "T1", 0, seed=1) as demo:
        rig = demo.rig
        wait_for_device(rig, "button box")

        def inject(fault):
            return rig.client(DEALER).request("POST", "/demo/fault", {"fault": fault})["faults"]

        assert {"honest-shoe", "bounce", "noise"} <= set(inject("slug"))
        assert rig.shoe.crooked == "slug"
        assert "honest-shoe" not in inject("honest-shoe")
        with pytest.raises(Refusal, match="until a seat has to decide"):
            inject("bounce")
        while rig.view.prompt.kind != "choice":
            rig.draw()
        assert "free-the-button" in inject("stuck-button")
        wait_for_device(rig, "button box", up=False)
        assert "stuck-button" in inject("free-the-button")
        wait_for_device(rig, "button box")
