"""Panels and scanners as the field has them, through a FIFO and the production reader."""

import pytest

from drivers.input import events as ev
from drivers.input.events import DeviceState, Event, Press
from drivers.input.reader import InputReader
from drivers.input.touch import Axes, Mounting, Touch, Zone, axis_code
from drivers.input.wedge import Badge, BadgeWedge, CardWedge
from hw_sim.codes import CODE_MAP
from tests.drivers.fifos import SYNC, keys, recording, send
from tests.drivers.listener import Listener, reading, running

HIT, STAND = Press(3, "hit"), Press(3, "stand")
HALVES = [Zone("hit", [0, 0, 50, 100]), Zone("stand", [50, 0, 100, 100])]
LEFT, RIGHT = 500, 3500
NEXT_FINGER = (ev.EV_SYN, ev.SYN_MT_REPORT, 0)


def timed(changes):
    """A tenth of a second apart."""
    return [(n // 10, n % 10 * 100_000, *change) for n, change in enumerate(changes)]


def test_a_real_panel_with_odd_axes(replay):
    """Its two touches land at 1909 and 3689 of 4095 across."""
    mounting = Mounting(axes=Axes(axis_code("ABS_Z"), axis_code("abs_rx")))
    assert replay(Touch(HALVES, 3, mounting), recording("touch-odd-axes")) == [HIT, STAND]


def test_with_its_axes_not_set_it_presses_nothing_and_names_the_setting(machine):
    fifo, panel = machine.plug(0, "usb-1"), Touch(HALVES, 3)
    # As the kernel gives them: the axes that are never sent still have a value.
    declared = DeviceState(positions={(0, ev.ABS_X): 0, (0, ev.ABS_Y): 0})
    with reading(panel, device=fifo.name) as table:
        panel.reset(declared)
        send(fifo, *(event[2:] for event in recording("touch-odd-axes")))
        up, detail = table.link()
    assert not up and "Set x_axis and y_axis" in detail
    assert table.heard.empty()


def fingers(*places, **more):
    """One frame from a panel without slots. `more` gives other axes, a value for each finger."""
    codes = {"ids": ev.ABS_MT_TRACKING_ID, "pressures": ev.ABS_MT_PRESSURE}
    changes = []
    for n, x in enumerate(places):
        changes += [(ev.EV_ABS, codes[name], values[n]) for name, values in more.items()]
        changes += [(ev.EV_ABS, ev.ABS_MT_X, x), (ev.EV_ABS, ev.ABS_MT_Y, 900), NEXT_FINGER]
    return [*(changes or [NEXT_FINGER]), SYNC]


TOUCH_DOWN, TOUCH_UP = ([(ev.EV_KEY, ev.BTN_TOUCH, value)] for value in (1, 0))


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ([fingers(LEFT), fingers(LEFT, RIGHT), fingers(RIGHT), fingers()], [HIT, STAND]),
        ([fingers(LEFT, RIGHT), fingers(RIGHT + 9, LEFT + 9), fingers(LEFT)], [HIT, STAND]),
        ([fingers(LEFT), fingers(1900), fingers(2200), fingers(RIGHT)], [HIT]),
        ([fingers(LEFT), fingers(), fingers(LEFT)], [HIT, HIT]),
        ([TOUCH_DOWN, fingers(LEFT), TOUCH_UP, [SYNC], TOUCH_DOWN, fingers(LEFT)], [HIT, HIT]),
        ([fingers(LEFT), keys("MENU"), fingers(LEFT)], [HIT]),
        ([fingers(LEFT, ids=[7]), fingers(RIGHT, ids=[8])], [HIT, STAND]),
        ([fingers(LEFT, pressures=[pressure]) for pressure in (9, 0, 9)], [HIT, HIT]),
    ],
    ids=["second", "reordered", "slide", "again", "BTN_TOUCH", "key", "ids", "pressure"],
)
def test_a_panel_without_slots(replay, frames, expected):
    changes = [change for frame in frames for change in frame]
    assert replay(Touch(HALVES, 3), timed(changes)) == expected


@pytest.mark.parametrize(
    "state", [DeviceState(keys_down=frozenset({ev.BTN_TOUCH})), DeviceState(at_s=4.99)]
)
def test_a_finger_that_already_rests_on_such_a_panel_is_no_press(state):
    panel = Touch(HALVES, 3)
    panel.reset(state)
    changes = fingers(LEFT) + fingers(LEFT, RIGHT)
    assert [press for change in changes for press in panel.feed(Event(5, *change))] == [STAND]


def test_such_a_panel_is_found_though_it_has_no_keys(machine):
    fifo = machine.plug(0, "usb-1", keys="0", axes=f"{1 << ev.ABS_MT_X | 1 << ev.ABS_MT_Y:x}")
    with reading(Touch(HALVES, 3), phys="usb-1") as table:
        send(fifo, *fingers(RIGHT))
        assert table.next() == STAND


def test_a_phys_that_fits_two_devices_names_the_setting(machine):
    for event in (0, 1):
        machine.plug(event, "usb-1", keys="10000000")
    table = Listener()
    with running(InputReader(BadgeWedge(), table.on_reports, table.on_link, phys="usb-1")):
        assert "add the node =" in table.link()[1]


def alt_codes(text, digits=3):
    return ["LEFTALT " + " ".join(f"KP{n}" for n in f"{ord(sign):0{digits}}") for sign in text]


@pytest.mark.parametrize(
    "chords",
    [
        [*"4130", "ENTER", "LEFTCTRL J"],
        [*"4130", "ENTER", "DOWN"],
        [*"4130", "RIGHTCTRL M"],
        ["LEFTCTRL B", *"4130", "LEFTCTRL C"],
        [*alt_codes("4130"), "ENTER"],
        ["NUMLOCK", *alt_codes("4130\r\n", digits=4), "NUMLOCK"],
        alt_codes("]C04130\t", digits=2),
    ],
    ids=["Ctrl+J", "Down", "Ctrl+M", "STX and ETX", "Alt", "Alt endings", "Alt and AIM"],
)
def test_each_way_that_a_wedge_types_a_card(replay, chords):
    heard = replay(CardWedge(CODE_MAP, double_read_ms=0), timed(keys(*chords * 2)))
    assert [(report.kind, report.card) for report in heard] == [("card", "Kd")] * 2


def test_a_badge_in_alt_codes_keeps_its_letter_case(replay):
    assert replay(BadgeWedge(), timed(keys(*alt_codes("Pit-7\r")))) == [Badge("Pit-7")]


@pytest.mark.parametrize(
    ("chords", "advice"),
    [
        ([*"4130"], "set its suffix to Enter"),
        (["F2", *"4130", "ENTER"], "with no prefix"),
        ([*"41", "RIGHTALT 3", "0", "ENTER"], "keyboard country to US"),
        ([*"41", "LEFTCTRL 3", "0", "ENTER"], "keyboard country to US"),
        ([*"41", "LEFTALT KP2 KP0 KP0", "ENTER"], "keyboard country to US"),
    ],
)
def test_a_wedge_that_is_set_up_wrongly_gives_one_doubt_that_names_the_setting(
    replay, chords, advice
):
    [report] = replay(CardWedge(CODE_MAP), timed(keys(*chords)))
    assert (report.kind, report.card) == ("doubt", None)
    assert advice in report.detail
