"""What the package knows of a game is in that game's folders, behind the registries."""

import re
from pathlib import Path

import pytest

import tablemgr
from tablemgr.audit.games.registry import SECOND_OPINIONS
from tablemgr.games.registry import GAMES
from tablemgr.odds.registry import ODDS

PACKAGE = Path(tablemgr.__file__).parent
HOMES = ("games", "audit/games", "odds")
SOURCES = (".py", ".js", ".css", ".html", ".in")


def test_each_game_has_a_second_opinion():
    assert set(SECOND_OPINIONS) == set(GAMES)
    for name, game in GAMES.items():
        assert SECOND_OPINIONS[name].poker != game.banked
        assert set(SECOND_OPINIONS[name].interrupting) == game.interrupting


def test_odds_are_only_of_games_that_exist():
    assert set(ODDS) <= set(GAMES)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_named_only_in_its_own_folders_and_the_registries(game):
    # As in "Quick Seven", quick_seven, QuickSevenPlay and _stud, but not in "study".
    named = re.compile(rf"(?<![a-z])(?i:{game.replace('-', '[-_ ]?')})(?![a-z])")
    if game == "other":  # The word itself is everywhere.
        named = re.compile(r"OtherGame|(games|odds)\.other|(game|name) [=!]= \"other\"")
    folder = game.replace("-", "_")
    own = tuple(f"{home}/{folder}{end}" for home in HOMES for end in ("/", ".py"))
    allowed = (*own, *(f"{home}/registry.py" for home in HOMES))
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*")
        if path.suffix in SOURCES and named.search(path.read_text("utf-8"))
    }
    assert "games/registry.py" in naming
    assert sorted(path for path in naming if not path.startswith(allowed)) == []
