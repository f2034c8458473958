"""The game whose odds are asked for: from a file's [rules], or with the usual ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tablemgr.files import Section, read_toml
from tablemgr.games.protocol import Game
from tablemgr.games.registry import GAMES
from tablemgr.odds.registry import CALCULATORS, DEFAULT_GAME
from tablemgr.refusal import BadInput

# The odds do not depend on these, so a file may leave them out.
AMOUNTS = ("min_bet", "max_bet", "side_min", "side_max", "chip")
ANY_LIMITS = {"min_bet": 10, "max_bet": 10}


def game_with_usual_rules(name: str, decks: int | None) -> Game:
    rules = {**CALCULATORS[name].usual_rules, **({"decks": decks} if decks else {})}
    return _game(name, rules, "the usual rules")


def game_from_file(path: Path, name: str | None) -> Game:
    """A file that names its game needs no `name`."""
    top = Section(read_toml(path), str(path))
    if "rules" not in top:
        raise BadInput(f"{path}: has no [rules]")
    named = top.choice("game", list(CALCULATORS), name or DEFAULT_GAME)
    if name and name != named:
        raise BadInput(f"{path}: has the rules of {named}, not of {name}")
    return _game(named, top.section("rules").values, str(path))


def _game(name: str, rules: Mapping[str, Any], where: str) -> Game:
    kept = {key: value for key, value in rules.items() if key not in AMOUNTS}
    return GAMES[name].from_settings(Section(kept | ANY_LIMITS, where, "rules."))
