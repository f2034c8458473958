"""Seat buttons and a touch panel make every decision, from real input events."""

import threading

from drivers.input.events import Press
from drivers.input.touch import Zone
from tablemgr.journal.entries import play
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.training.rig.staff import SUPERVISOR
from tests.helpers.wired import entries, opened

KEYS = {
    "KEY_1": "1 insure",
    "KEY_2": "1 split",
    "KEY_3": "1 double",
    "KEY_4": "1 hit",
    "KEY_5": "1 stand",
    "KEY_ENTER": "close-insurance or turn-up or paid",
}
ZONES = (Zone("even-money", [0, 0, 50, 100], 2), Zone("surrender", [50, 0, 100, 100], 3))


def taken(rig, press, *where):
    rig.table.writer.read(lambda _: None)  # The writer has finished showing the last change.
    before = rig.view.seq
    press(*where)
    assert rig.wait_for(lambda view: view.seq > before), f"{where} did nothing"


def deal(rig, cards):
    for card in cards.split():
        rig.draw(card)


def test_a_round_needs_no_touch_of_the_tablet(training, sim_buttons, sim_touch):
    inputs = [
        InputSettings("box", "buttons", sim_buttons.device, keys=KEYS, guard_ms=0, debounce_ms=0),
        InputSettings("panel", "touch", sim_touch.device, zones=ZONES, guard_ms=0, debounce_ms=0),
    ]
    rig = opened(training("blackjack", inputs=inputs), {1: 1000, 2: 2000, 3: 3000})
    rig.send(
        "change-rules", by=SUPERVISOR, rules=rig.state.game.to_settings() | {"surrender": True}
    )
    deal(rig, "8h As Tc Ad 8d Kd 6c 7s")
    taken(rig, sim_touch.tap, 25, 50)
    for key, cards in (
        ("1", ""),
        ("ENTER", ""),
        ("2", "3c"),
        ("3", "9c 2d"),
        ("4", "7c"),
        ("5", ""),
    ):
        taken(rig, sim_buttons.press, f"KEY_{key}")
        deal(rig, cards)
    taken(rig, sim_touch.tap, 75, 50)
    for _ in ("turn-up", "paid"):
        taken(rig, sim_buttons.press, "KEY_ENTER")
    assert entries(rig, play.RoundFinished)[0].data.results == {1: 500, 2: 2000, 3: -1500}
    by_seats = {one.data.action for one in entries(rig, play.Decided) if one.actor.startswith("@")}
    assert by_seats == {"insure", "even-money", "split", "double", "hit", "stand", "surrender"}


def test_seats_that_insure_at_the_same_moment_all_count(training):
    seats = range(1, 8)
    rig = opened(training("blackjack"), dict.fromkeys(seats, 1000))
    deal(rig, "2c 3c 4c 5c 6c 7c 8c As 2d 3d 4d 5d 6d 7d 8d 9d")
    rig.table.writer.read(lambda _: None)
    presses, together = rig.table.devices.presses, threading.Barrier(len(seats))

    def press(seat):
        together.wait()
        presses.take(f"seat {seat}", 300, [Press(seat, "insure", presses.showing.since_s + 1)])

    threads = [threading.Thread(target=press, args=(seat,)) for seat in seats]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(one.data.seat for one in entries(rig, play.Decided)) == list(seats)
