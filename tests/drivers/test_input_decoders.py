import pytest

from drivers.input import events as ev
from drivers.input.buttons import KEY_CODES, Buttons, key_code, key_name
from drivers.input.events import DeviceState, Event, Press
from drivers.input.touch import Mounting, Touch, Zone
from drivers.input.wedge import Badge, BadgeWedge, CardWedge
from tests.drivers.fifos import Points

TRIGGER = 0x120
HALVES = [Zone("hit", [0, 0, 50, 100]), Zone("4 stand", [50, 0, 100, 100])]


def feed(decoder, *events):
    return [heard for event in events for heard in decoder.feed(Event(*event))]


def presses(decoder, *edges):
    """Each edge is a time in milliseconds and a key value."""
    heard = feed(decoder, *((ms / 1000, ev.EV_KEY, TRIGGER, value) for ms, value in edges))
    return [round(press.at_s * 1000) for press in heard]


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([(0, 1), (80, 0), (160, 1), (240, 0)], [0, 160]),
        ([(0, 1), (2, 0), (3, 1), (5, 0), (6, 1), (90, 0)], [0]),
        ([(0, 1), (900, 0), (904, 1), (905, 0)], [0]),
        ([(0, 1), (20, 0), (40, 1), (60, 0), (80, 1), (100, 0)], [0]),
        ([(0, 1), (250, 2), (283, 2), (9000, 2)], [0]),
        ([(0, 2), (10, 0), (500, 1)], [500]),
    ],
    ids=["two", "bounce down", "bounce up", "chatter", "repeats", "starts held"],
)
def test_one_press_for_each_push_of_a_finger(edges, expected):
    assert presses(Buttons({"BTN_TRIGGER": "hit"}), *edges) == expected


def test_a_button_is_free_again_if_its_release_was_lost():
    buttons = Buttons({"BTN_TRIGGER": "hit"})
    presses(buttons, (0, 1))
    buttons.reset(DeviceState())
    assert presses(buttons, (500, 1)) == [500]


def test_a_binding_may_name_its_own_seat():
    buttons = Buttons({"btn_trigger": "Hit", "289": "5 stand"}, seat=3)
    keys = [(0, ev.EV_KEY, code, 1) for code in (TRIGGER, TRIGGER + 1, TRIGGER + 2)]
    assert feed(buttons, *keys) == [Press(3, "hit"), Press(5, "stand")]


def test_every_key_has_a_name_that_reads_back():
    assert [key_code(key_name(code)) for code in KEY_CODES] == list(KEY_CODES)
    assert key_name(TRIGGER) == "BTN_TRIGGER"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Buttons({"BTN_TRIGER": "hit"}), "Did you mean BTN_TRIGGER"),
        (lambda: Buttons({"BTN_TRIGGER": "hit", "BTN_JOYSTICK": "stand"}), "bound twice"),
        (lambda: Buttons({"BTN_TRIGGER": "3"}), "A binding is an action"),
        (lambda: Buttons({}), "need keys"),
        (lambda: Zone("hit", [50, 0, 10, 100]), "left, top, right, bottom"),
        (lambda: Touch([*HALVES, Zone("paid", [40, 40, 45, 45])]), "hit and paid overlap"),
        (lambda: Mounting(x_range=(9, 9)), "lowest, highest"),
    ],
)
def test_wrong_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def frame(at_s, **axes):
    codes = {
        "slot": ev.ABS_MT_SLOT,
        "id": ev.ABS_MT_TRACKING_ID,
        "x": ev.ABS_MT_X,
        "y": ev.ABS_MT_Y,
    }
    return [*((at_s, ev.EV_ABS, codes[name], n) for name, n in axes.items()), (at_s, 0, 0, 0)]


@pytest.mark.parametrize(
    ("mounting", "expected"),
    [
        (Mounting(), (10, 75)),
        (Mounting(swap=True), (75, 10)),
        (Mounting(invert_x=True), (90, 75)),
        (Mounting(swap=True, invert_y=True), (75, 90)),
        (Mounting(x_range=(300, 400), y_range=(0, 40)), (0, 100)),
    ],
)
def test_ranges_and_mounting(mounting, expected):
    panel = Points(mounting)
    panel.reset(DeviceState(ranges={ev.ABS_MT_X: (100, 1100), ev.ABS_MT_Y: (-100, 100)}))
    assert feed(panel, *frame(0, id=1, x=200, y=50)) == [expected]


def test_sliding_a_second_finger_and_a_flicker_are_no_presses():
    assert feed(
        Touch(HALVES, seat=3),
        *frame(0, id=1, x=100, y=100),
        *frame(1, slot=1, id=2, x=200, y=100),
        *frame(2, x=4000),
        *frame(3, id=-1),
        *frame(4, slot=0, id=-1),
        *frame(4.01, id=3),
        *frame(5, slot=1, id=4, x=4095),
    ) == [Press(3, "hit"), Press(4, "stand")]


def test_a_panel_without_multitouch():
    down = [(0, ev.EV_KEY, ev.BTN_TOUCH, 1), (0, ev.EV_ABS, ev.ABS_X, 3000), (0, ev.EV_ABS, 1, 9)]
    assert feed(Touch(HALVES), *down, (0, 0, 0, 0)) == [Press(4, "stand")]


def test_a_touch_at_an_unknown_place_is_not_guessed_at():
    assert feed(Touch(HALVES), *frame(0, id=1, y=100)) == []


def typed(*names):
    return [(0, ev.EV_KEY, key_code(f"KEY_{name}"), value) for name in names for value in (1, 0)]


def test_a_wedge_types_with_shift_the_keypad_and_tab():
    shift_down, shift_up = typed("RIGHTSHIFT")
    events = [*typed("CAPSLOCK", "B"), shift_down, *typed("B", "3"), shift_up, *typed("KP7", "TAB")]
    assert feed(BadgeWedge(), *events, *typed("ENTER")) == [Badge("bB#7")]
    assert "bB#7" not in repr(Badge("bB#7"))


def test_the_end_of_a_code_after_an_overflow_is_never_a_card():
    wedge = CardWedge({"2": "2s", "12": "Qs"})
    reports = wedge.overflowed() + feed(wedge, *typed("2", "ENTER", "1", "2", "ENTER"))
    assert [(r.kind, r.card) for r in reports] == [("doubt", None), ("doubt", None), ("card", "Qs")]


@pytest.mark.parametrize("keys", [["1", "F5", "2"], ["1"] * 1000])
def test_a_damaged_badge_is_dropped(keys):
    assert feed(BadgeWedge(), *typed(*keys, "ENTER", "7", "ENTER")) == [Badge("7")]
