import re

import pytest

from tablemgr.games.registry import GAMES
from tablemgr.journal.entries.lifecycle import House
from tablemgr.refusal import BadInput
from tablemgr.service.folder import settings_text
from tablemgr.service.settings import read_settings

TEXT = settings_text("quick-seven", "T1")


def read(folder, content):
    (folder / "table.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_settings(folder)


@pytest.mark.parametrize("game", GAMES)
def test_a_new_file_spells_out_the_defaults(tmp_path, game):
    settings = read(tmp_path, settings_text(game, "T1"))
    assert (settings.game.name, settings.house, settings.web.listen) == (game, House(), "127.0.0.1")


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("min_bet = 5", 'MIN_BET = "5.00"').replace('"beetek"', '"BeeTek"').encode(),
    ],
)
def test_how_it_was_saved_changes_nothing(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("decks = 6", "decks = 9", "rules.decks must be a whole number from 1 to 8, not 9"),
        ("decks = 6", "decks = true", "rules.decks must be a whole number from 1 to 8"),
        ("min_bet = 5", "min_bett = 5", "rules.min_bett is not a setting. Did you mean min_bet?"),
        ("min_bet = 5", "", "rules.min_bet is missing: it must be an amount"),
        ("max_bet = 500", "max_bet = 4", "rules.max_bet must be at least 5, not 4"),
        ("max_bet = 500", 'max_bet = "1,000"', "no thousands separator"),
        ('game = "quick-seven"', 'game = "craps"', "game must be one of quick-seven, stud"),
        ('"beetek"\n', '"morse"\n', "shoe.protocol must be one of beetek, line, ssi, angel-eye"),
        ('"UTC"', '"Mars/Base"', "house.time_zone must be a zone like"),
        ("day_starts = 6", "day_starts = 5", "house.shifts must start at different hours"),
        ("[1, 2.50", "[1, 1, 2.50", "house.chips must list"),
        ("[web]", "[webb]", "webb is not a setting. Did you mean web?"),
        ("hosts = []", 'hosts = ["a:80"]', "web.hosts must list names without a port"),
        ("decks = 6", "decks 6", "is not valid TOML"),
    ],
)
def test_a_wrong_setting_names_the_file_the_key_and_what_is_allowed(tmp_path, old, new, message):
    assert old in TEXT
    with pytest.raises(BadInput, match=r"table\.toml: .*" + re.escape(message)):
        read(tmp_path, TEXT.replace(old, new))
