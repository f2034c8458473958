import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from drivers.input import devices
from drivers.input import events as ev
from drivers.input.events import Press
from tablemgr.cli.buttons import buttons
from tablemgr.refusal import BadInput
from tablemgr.service.settings import read_settings
from tests.drivers.conftest import machine as machine
from tests.drivers.fifos import SYNC, keys, send
from tests.drivers.listener import reading


def learn(arguments, act, moves, verb="learn", setup=""):
    """Makes one move after each prompt."""
    command = [
        sys.executable,
        "-c",
        f"{setup}from tablemgr.cli.buttons import buttons; buttons()",
        verb,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, *arguments], text=True, **pipes) as process:
        try:
            prompts = ""
            for move in moves:
                prompts += process.stderr.readline()
                act(move)
            settings, errors = process.communicate(timeout=10)
            return settings, prompts + errors
        finally:
            process.kill()


def test_buttons_are_bound_by_pressing_them(sim_buttons):
    arguments = ["--device", sim_buttons.device, "--seat", "3", "hit", "4 stand"]
    settings, _ = learn(arguments, sim_buttons.press, ["BTN_TRIGGER", "BTN_TRIGGER", "KEY_KP1"])
    assert tomllib.loads(settings)["input"] == [
        {
            "name": "seat 3 buttons",
            "kind": "buttons",
            "device": sim_buttons.device,
            "seat": 3,
            "keys": {"BTN_TRIGGER": "hit", "KEY_KP1": "4 stand"},
        }
    ]


def test_zones_are_marked_out_on_a_panel_mounted_sideways(sim_touch):
    seen_by_player = [(2, 2), (98, 2), (2, 98), (0, 10), (40, 90), (100, 100), (60, 0)]
    arguments = ["--device", sim_touch.device, "--touch"]
    settings, _ = learn(arguments, lambda at: sim_touch.tap(at[1], 100 - at[0]), seen_by_player)
    (panel,) = tomllib.loads(settings)["input"]
    assert (panel["swap"], panel["invert_x"], "invert_y" in panel) == (True, True, False)
    assert panel["zones"] == [
        {"action": "hit", "box": [0, 10, 40, 90]},
        {"action": "stand", "box": [60, 0, 100, 100]},
    ]


def test_a_scanner_is_found_without_showing_the_badge(sim_scanner):
    arguments = ["badges", "--device", sim_scanner.device]
    settings, errors = learn(arguments, sim_scanner.scan, ["B-1042"], "scanner")
    (reader,) = tomllib.loads(settings)["input"]
    assert (reader["device"], reader["reads"]) == (sim_scanner.device, "badges")
    assert "B-1042" not in settings + errors


def test_a_misspelt_action_is_refused_before_any_press():
    with pytest.raises(BadInput, match='"stnad" is not one of hit, stand'):
        CliRunner().invoke(buttons, ["learn", "hit", "stnad"], catch_exceptions=False)


def test_three_touches_in_one_place_are_no_corners(sim_touch):
    arguments = ["--device", sim_touch.device, "--touch"]
    settings, errors = learn(arguments, lambda at: sim_touch.tap(at, at), [10, 11, 12])
    assert not settings and "not three corners" in errors


def test_with_nothing_plugged_in(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "SYSFS", tmp_path)
    assert "No input device" in CliRunner().invoke(buttons, ["list"]).stdout
    for arguments, message in ([], "No input device"), (["--device", f"{tmp_path}/x"], "plugged"):
        with pytest.raises(BadInput, match=message):
            CliRunner().invoke(buttons, ["learn", *arguments], catch_exceptions=False)


def test_list_prefers_the_name_that_survives_a_reboot(machine):
    machine.plug(4, "usb-2/input0", link="usb-2-event")
    assert CliRunner().invoke(buttons, ["list"]).stdout.splitlines() == [
        "Encoder",
        f'  device = "{machine.nodes}/by-path/usb-2-event"',
        '  phys = "usb-2/input0"',
    ]
    machine.plug(3, "usb-2/input0")
    assert CliRunner().invoke(buttons, ["list"]).stdout.count("  node = ") == 2


def learn_on(machine, arguments, moves, verb="learn"):
    """Each move is a FIFO and what it sends."""
    setup = (
        "from pathlib import Path; from drivers.input import devices; "
        f"devices.SYSFS, devices.NODES = Path('{machine.sysfs}'), Path('{machine.nodes}'); "
    )
    return learn(arguments, lambda move: send(*move), moves, verb, setup)[0]


def inputs_of(folder, settings):
    top = 'table = "T1"\ngame = "quick-seven"\nrules = { min_bet = 5, max_bet = 500 }\n'
    (folder / "table.toml").write_text(f'{top}[shoe]\nport = "{folder}/shoe"\n{settings}')
    return read_settings(folder).inputs


def opened(one):
    return reading(one.decoder(), device=one.device, phys=one.phys, node=one.node)


@pytest.mark.parametrize("at_once", [True, False])
def test_a_two_player_encoder_opens_after_a_reboot_that_swaps_its_names(machine, tmp_path, at_once):
    players = [machine.plug(4, "usb-2/input0"), machine.plug(5, "usb-2/input0", link="usb-2")]
    actions = [["1 hit", "1 stand"], ["2 hit", "2 stand"]]
    moves = [[(one, *keys(key)) for key in ("BTN_TRIGGER", "BTN_THUMB")] for one in players]
    if at_once:
        settings = learn_on(machine, actions[0] + actions[1], moves[0] + moves[1])
    else:
        settings = "".join(learn_on(machine, *one) for one in zip(actions, moves, strict=True))
    machine.reboot()
    players = [machine.plug(7, "usb-2/input0", link="usb-2"), machine.plug(2, "usb-2/input0")]
    inputs = inputs_of(tmp_path, settings)
    assert [one.name for one in inputs] == ["seat 1 buttons", "seat 2 buttons"]
    for seat, (one, player) in enumerate(zip(inputs, players, strict=True), 1):
        with opened(one) as table:
            send(player, *keys("BTN_THUMB"))
            assert table.next() == Press(seat, "stand")


@pytest.mark.parametrize("link", ["usb-2", None])
def test_an_event_number_is_never_printed(machine, tmp_path, link):
    pad = machine.plug(4, "usb-2/input0", link=link)
    settings = learn_on(machine, ["--device", pad.name, "hit"], [(pad, *keys("BTN_TRIGGER"))])
    machine.reboot()
    pad = machine.plug(6, "usb-2/input0", link=link)
    with opened(*inputs_of(tmp_path, settings)) as table:
        send(pad, *keys("BTN_TRIGGER"))
        assert table.next() == Press(None, "hit")


def on_odd_axes(x, y):
    place = [(ev.EV_ABS, axis, percent * 40) for axis, percent in ((2, x), (3, y))]
    return [(ev.EV_KEY, ev.BTN_TOUCH, 1), *place, SYNC, (ev.EV_KEY, ev.BTN_TOUCH, 0), SYNC]


def without_slots(x, y):
    place = [(ev.EV_ABS, ev.ABS_MT_X, x * 40), (ev.EV_ABS, ev.ABS_MT_Y, y * 40)]
    end = [(ev.EV_SYN, ev.SYN_MT_REPORT, 0), SYNC]
    return [*place, *end, *end]


@pytest.mark.parametrize("tap", [on_odd_axes, without_slots])
def test_odd_panels_are_learned_and_then_read(machine, tmp_path, tap):
    """Each is mounted sideways, and has an X and a Y that never move."""
    panel = machine.plug(4, "usb-2/input0", keys="400 0 0 0 0 0")
    still = [(ev.EV_ABS, ev.ABS_X, 42), (ev.EV_ABS, ev.ABS_Y, 42)]
    seen_by_player = [(2, 2), (98, 2), (2, 98), (0, 0), (40, 100), (60, 0), (100, 100)]
    moves = [(panel, *still, *tap(y, 100 - x)) for x, y in seen_by_player]
    settings = learn_on(machine, ["--touch", "--seat", "3"], moves)
    assert ('x_axis = "ABS_Z"\ny_axis = "ABS_RX"' in settings) == (tap is on_odd_axes)
    with opened(*inputs_of(tmp_path, settings)) as table:
        send(panel, *tap(50, 100 - 80), *tap(50, 100 - 20))
        assert [table.next(), table.next()] == [Press(3, "stand"), Press(3, "hit")]


def test_a_scanner_with_no_ending_is_told_which_setting_to_change(sim_scanner):
    ends = iter(["", None, "\n"])

    def scan(code):
        if (end := next(ends)) is not None:
            sim_scanner.scan(code, end)

    arguments = ["badges", "--device", sim_scanner.device]
    settings, errors = learn(arguments, scan, ["B-1042"] * 3, "scanner")
    assert 'reads = "badges"' in settings
    assert "set its suffix to Enter" in errors and "B-1042" not in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--name", "shoe"], "--name must be"), (["hit", "fold"], "No one game has all of fold, hit")],
)
def test_what_no_table_would_take_is_refused_before_any_press(arguments, message):
    with pytest.raises(BadInput, match=message):
        CliRunner().invoke(buttons, ["learn", *arguments], catch_exceptions=False)
