"""Real `input_event` structs, through a FIFO and evdev's own reader."""

import subprocess
import sys
import time

from drivers.input import events as ev
from drivers.input.buttons import Buttons
from drivers.input.events import Press
from drivers.input.reader import InputReader
from drivers.input.touch import Mounting, Touch, Zone
from drivers.input.wedge import Badge, BadgeWedge, CardWedge
from hw_sim.codes import CODE_MAP
from tests.drivers.fifos import Points, keys, recording, send
from tests.drivers.listener import Listener, reading, running, until_unplugged

KEYS = {"BTN_TRIGGER": "hit", "BTN_THUMB": "stand"}
HIT, STAND = Press(3, "hit"), Press(3, "stand")
HALVES = [Zone("hit", [0, 0, 50, 100]), Zone("stand", [50, 0, 100, 100])]
ATMEL = Mounting(x_range=(0, 799), y_range=(0, 479))


def test_a_real_button_pad(replay):
    pad = Buttons({f"BTN_{n}": f"button {n}" for n in range(10)})
    heard = replay(pad, recording("button-pad"))
    assert [press.action for press in heard] == [f"button {n}" for n in (8, 0, 1, 3, 2)]


def test_a_real_keyboard_that_starts_with_a_release_and_repeats(replay):
    keypad = Buttons({"KEY_ENTER": "paid", "KEY_LEFTCTRL": "hit", "KEY_C": "stand"})
    assert replay(keypad, recording("keyboard")) == [Press(None, "hit"), Press(None, "stand")]


def test_real_taps_that_send_only_what_changed(replay):
    taps = [
        (round(x * 7.99), round(y * 4.79))
        for x, y in replay(Points(ATMEL), recording("touch-taps"))
    ]
    assert [x for x, _ in taps] == [340, 354, 357, 364, 364, 345, 349, 349, 373]
    assert [y for _, y in taps] == [242, 228, 239, 255, 251, 251, 250, 264, 252]


def test_real_taps_are_nine_presses(replay):
    assert replay(Touch(HALVES, 3, ATMEL), recording("touch-taps")) == [HIT] * 9


def test_two_real_fingers_are_one_press_each(replay):
    assert replay(Touch(HALVES, 3, ATMEL), recording("touch-two-fingers")) == [STAND, HIT]


def test_the_broken_frame_after_an_overflow_is_dropped(replay):
    sync, hit, stand = (0, 0, 0), (ev.EV_KEY, 0x120, 1), (ev.EV_KEY, 0x121, 1)
    events = [hit, sync, (0, ev.SYN_DROPPED, 0), stand, sync, hit, sync]
    assert replay(Buttons(KEYS, 3), [(n, 0, *e) for n, e in enumerate(events)]) == [HIT, HIT]


def test_a_bounce_and_a_stuck_button_are_one_press_each(sim_buttons):
    with reading(Buttons(KEYS, 3), device=sim_buttons.device) as table:
        start = time.monotonic()
        sim_buttons.inject("bounce")
        sim_buttons.inject("stuck-button")
        for key in ("BTN_THUMB", "BTN_TRIGGER", "BTN_TRIGGER", "BTN_THUMB"):
            sim_buttons.press(key)
        sim_buttons.release("BTN_TRIGGER")
        sim_buttons.press("BTN_TRIGGER")
        sim_buttons.unplug()
        heard = until_unplugged(table)
    assert heard == [STAND, HIT, STAND, HIT]
    assert start - 0.001 < heard[0].at_s < time.monotonic()


def test_taps(sim_touch):
    with reading(Touch(HALVES, 3), device=sim_touch.device) as table:
        sim_touch.tap(75, 10)
        sim_touch.tap(100, 100)
        sim_touch.inject("stuck-button")
        sim_touch.tap(25, 50)
        sim_touch.touch(30, 50, finger=1)
        sim_touch.unplug()
        assert until_unplugged(table) == [STAND, STAND, HIT]


def test_hot_plugging(sim_buttons):
    table = Listener()
    sim_buttons.unplug()
    reader = InputReader(
        Buttons(KEYS, 3), table.on_reports, table.on_link, device=sim_buttons.device
    )
    with running(reader):
        assert table.link() == (False, f"{sim_buttons.device} is not plugged in.")
        for _ in range(2):
            sim_buttons.plug()
            assert table.link()[0]
            sim_buttons.hold("BTN_TRIGGER")
            assert table.next() == HIT
            sim_buttons.unplug()
            assert not table.link()[0]


def test_presses_from_before_the_start_are_discarded(sim_buttons):
    sim_buttons.press("BTN_TRIGGER")
    with reading(Buttons(KEYS, 3), device=sim_buttons.device) as table:
        sim_buttons.press("BTN_THUMB")
        assert table.next() == STAND


def test_a_wedge_as_a_card_source(sim_scanner):
    with reading(CardWedge(CODE_MAP, double_read_ms=60_000), device=sim_scanner.device) as table:
        for code in ("]C04130", "4130", "NR"):
            sim_scanner.scan(code)
        sim_scanner.scan("10", end="")
        sim_scanner.unplug()
        heard = [(report.kind, report.card) for report in until_unplugged(table)]
    assert heard == [("card", "Kd"), ("doubt", "Kd"), ("unread", None), ("doubt", None)]


def test_a_scan_that_falls_silent_is_a_doubt(sim_scanner):
    with reading(CardWedge(CODE_MAP), device=sim_scanner.device, silence_s=0.01) as table:
        sim_scanner.scan("1", end="")
        assert table.next().kind == "doubt"


def test_a_wedge_as_a_badge_source(sim_scanner):
    with reading(BadgeWedge(), device=sim_scanner.device) as table:
        sim_scanner.scan("Pit-0042")
        assert table.next() == Badge("Pit-0042")


def test_identical_devices_are_told_apart_by_their_sockets(machine):
    """The first is another seat's; the second is a side of the same plug that has no buttons."""
    machine.plug(0, "usb-1")
    machine.plug(1, "usb-2", keys="0")
    buttons = machine.plug(2, "usb-2")
    with reading(Buttons(KEYS, 3), phys="usb-2") as table:
        send(buttons, *keys("BTN_TRIGGER"))
        assert table.next() == HIT


def test_a_file_is_no_input_device(tmp_path):
    (tmp_path / "notes").touch()
    table = Listener()
    path = str(tmp_path / "notes")
    with running(InputReader(Buttons(KEYS), table.on_reports, table.on_link, device=path)):
        assert table.link() == (False, f"{path} is not an input device.")


def test_evdev_is_not_imported_until_it_is_needed():
    modules = "drivers.input.reader, drivers.input.touch, drivers.input.wedge, hw_sim.cli"
    code = f"import sys, {modules}; print('evdev' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
