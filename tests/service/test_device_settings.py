import re
from pathlib import Path

import pytest

from drivers.input.touch import Mounting, Zone
from tablemgr.games.registry import GAMES
from tablemgr.refusal import BadInput
from tablemgr.service.folder import settings_text
from tablemgr.service.settings import read_settings

ROOT = Path(__file__).parents[2]
TOP = 'table = "T1"\ngame = "quick-seven"\nrules = { min_bet = 5, max_bet = 500 }\n'
SHOE = '[shoe]\nport = "/dev/ttyUSB0"\n'
PAD = '[[input]]\nname = "pad"\nkind = "buttons"\ndevice = "/dev/input/event3"\n'
HIT = 'keys = { KEY_1 = "hit" }\n'
NODE = PAD.replace('device = "/dev/input/event3"', 'phys = "usb-1"\nnode = 2')
PANEL = PAD.replace("buttons", "touch")
SCANNER = PAD.replace("buttons", "scanner")


def read(folder, text):
    (folder / "table.toml").write_text(text)
    return read_settings(folder)


@pytest.mark.parametrize("game", GAMES)
def test_the_templates_examples_work_once_uncommented(tmp_path, game):
    text = settings_text(game, "T1")
    assert read(tmp_path, text).inputs == ()
    keys = "name|kind|device|phys|seat|keys|reads"
    inputs = read(tmp_path, re.sub(rf"(?m)^# (\[\[input|(?:{keys}) = )", r"\1", text)).inputs
    seats = [] if game in ("baccarat", "other") else [("buttons", 3)]
    assert [(one.kind, one.seat) for one in inputs] == [
        *seats,
        ("buttons", None),
        ("scanner", None),
    ]


def test_the_manuals_examples_work(tmp_path):
    examples = re.findall(
        r"```toml\n(\[\[input.*?)```", (ROOT / "docs/hardware.md").read_text(), re.S
    )
    assert read(tmp_path, TOP + SHOE + "".join(examples)).inputs


def test_a_touch_panel(tmp_path):
    zones = 'zones = [{ action = "Hit", seat = 3, box = [0, 0, 33.5, 100] }]'
    text = f"{TOP}{SHOE}{PANEL}swap = true\nx_range = [10, 900]\nguard_ms = 150\n{zones}"
    (panel,) = read(tmp_path, text).inputs
    assert panel.zones == (Zone("Hit", [0, 0, 33.5, 100], 3),)
    assert (panel.mounting, panel.guard_ms) == (Mounting(swap=True, x_range=(10, 900)), 150)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAD + 'keys = { KEY_1 = "fold" }', r"keys.KEY_1 is wrong: .*Allowed: hit, stand.*undo"),
        (PAD + 'seat = 2\nkeys = { KEY_1 = "paid" }', r"not an action of a seat.*decline$"),
        (PAD + 'keys = { KEY_1 = "8 hit" }', "seats are 1 to 7"),
        (PAD + 'keys = { KEY_1 = "hit, stand" }', '"check or call"'),
        (PAD + 'keys = { BTN_TRIGER = "hit" }', "Did you mean BTN_TRIGGER"),
        (PAD + "keys = { KEY_1 = 3 }", "must be text"),
        (PAD, r"input\[1\].keys is wrong: Buttons need keys"),
        (PAD + HIT + "seat = 8", "seat must be a whole number from 1 to 7"),
        (PAD + HIT + "zones = []", "zones is not a setting"),
        (PAD + HIT + 'phys = "usb-1"', "not both"),
        (PAD + HIT + PAD + HIT, r"input\[2\].name must be its own"),
        (PAD + HIT + PAD.replace("pad", "two") + HIT, 'device is also that of "pad"'),
        (PAD.replace("pad", "Shoe") + HIT, "name must be"),
        (PAD.replace("buttons", "mouse"), "kind must be one of buttons, touch, scanner"),
        (PANEL + 'zones = [{ action = "hit", box = [0, 0, 101, 9] }]', r"zones\[1\].box is wrong"),
        (PANEL + 'zones = [{ action = "hit", box = ["a"] }]', "must be four numbers"),
        (PANEL + "zones = [" + '{ action = "hit", box = [0, 0, 9, 9] },' * 2 + "]", "overlap"),
        (PANEL + "x_range = [5, 5]", "x_range must be two whole numbers"),
        (PANEL + 'x_axis = "ABS_Z"', "y_axis is missing"),
        (PANEL + 'x_axis = "Z"\ny_axis = "ABS_RX"', "x_axis is wrong: Z is not an axis, such as"),
        (PANEL + 'x_axis = "ABS_Z"\ny_axis = "abs_z"', "y_axis must be another axis"),
        (PAD + HIT + "node = 2", "node goes with phys"),
        (NODE + HIT + NODE.replace("pad", "two") + HIT, "phys is also that of .*phys and node"),
        (SCANNER, "reads is missing: it must be one of cards, badges"),
        (SCANNER + 'reads = "cards"', "code_map is missing"),
        (SCANNER + 'reads = "cards"\ncode_map = "none.csv"', "code_map is wrong"),
        ('[input]\nname = "pad"', r"each headed \[\[input\]\]"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, text, message):
    with pytest.raises(BadInput, match=f"table.toml: input.*{message}|table.toml: {message}"):
        read(tmp_path, TOP + SHOE + text)


def test_a_table_needs_a_source_of_cards(tmp_path):
    with pytest.raises(BadInput, match=r'shoe is missing.*reads = "cards"'):
        read(tmp_path, TOP + SCANNER + 'reads = "badges"')
