"""Rehearsal files. docs/rehearsals.md has the format."""

import re
from dataclasses import dataclass
from pathlib import Path

from tablemgr.cards import Card, parse_card, parse_cards
from tablemgr.files import Section, read_toml
from tablemgr.games.protocol import Game, Move
from tablemgr.games.registry import GAMES, games_with_rounds
from tablemgr.journal.wagers import Wager
from tablemgr.money import MAX_AMOUNT, parse_amount
from tablemgr.refusal import BadInput

_STEP = re.compile(r"(!?)\s*([0-9]{1,2})\s+([a-z-]+)(?:\s+(\S+))?")
_KEYS = ("name", "rules", "cards", "actions", "net", "rake")


@dataclass(frozen=True)
class Step:
    text: str
    move: Move
    must_be_refused: bool


@dataclass(frozen=True)
class ScriptedRound:
    name: str
    game: Game
    stakes: dict[Wager, int]  # Bets, or stacks in poker.
    button: int | None
    cards: list[Card]
    steps: list[Step]
    net: dict[int, int]
    net_by_spot: dict[Wager, int]
    rake: int | None


def rules_rehearsal(game: str) -> Path:
    """A game's own file. The wheel has these inside the package, and a checkout beside it."""
    if game not in games_with_rounds():
        raise BadInput(f"The game {game} has no rounds to rehearse")
    package = Path(__file__).parents[2]
    home = package if (package / "rehearsals").is_dir() else package.parent
    return home / "rehearsals" / f"{game}-rules.toml"


def read_rehearsal(path: Path) -> list[ScriptedRound]:
    top = Section(read_toml(path), str(path)).only("game", "rules", "round")
    kind = GAMES[top.choice("game", games_with_rounds())]
    if not (rounds := top.sections("round")):
        raise top.wrong("round", "is missing: each round starts with a line [[round]]")
    shared = top.section("rules")
    return [_round(kind, shared, section, n) for n, section in enumerate(rounds, 1)]


def _round(kind: type[Game], shared: Section, section: Section, number: int) -> ScriptedRound:
    stakes_key = "bets" if kind.banked else "stacks"
    section.only(*_KEYS, stakes_key, *(() if kind.banked else ("button",)))
    own = section.section("rules")
    prefix = own.prefix if own.values else shared.prefix
    game = kind.from_settings(Section(shared.values | own.values, section.where, prefix))
    plain, on_spots = _by_seat(section.section(stakes_key), game, least=0)
    stakes = {Wager(seat): amount for seat, amount in plain.items()} | on_spots
    net, net_by_spot = _by_seat(section.section("net"), game, least=-MAX_AMOUNT * 4)
    if game.fewest_seats and not stakes:
        raise section.wrong(stakes_key, "is missing: it must be like { 1 = 10, 3 = 25 }")
    try:
        cards = parse_cards(_cards_text(section))
    except BadInput as error:
        raise section.wrong("cards", f"is wrong: {error}") from None
    return ScriptedRound(
        name=section.text("name", f"round {number}"),
        game=game,
        stakes=stakes,
        button=section.integer("button", 1, max(game.seats)) if "button" in section else None,
        cards=cards,
        steps=[_step(section, game, text) for text in section.items("actions", ())],
        net=net,
        net_by_spot=net_by_spot,
        rake=section.amount("rake") if "rake" in section else None,
    )


def _cards_text(section: Section) -> str:
    cards = section.values.get("cards")
    if not isinstance(cards, str | list):
        raise BadInput('it must be text, like "7h 6c 9d"')
    return cards if isinstance(cards, str) else " ".join(map(str, cards))


def _by_seat(table: Section, game: Game, least: int) -> tuple[dict[int, int], dict[Wager, int]]:
    """The plain amounts, and those that are given spot by spot."""
    table.only(*map(str, game.seats))
    plain: dict[int, int] = {}
    on_spots: dict[Wager, int] = {}
    for seat in sorted(table.values, key=int):
        if game.spots and isinstance(table.values[seat], dict):
            spots = table.section(seat)
            on_spots |= {Wager(int(seat), spot): spots.amount(spot, least) for spot in spots.values}
        else:
            plain[int(seat)] = table.amount(seat, least)
    return plain, on_spots


def _step(section: Section, game: Game, text: object) -> Step:
    def wrong(problem: str) -> BadInput:
        return section.wrong("actions", f"has {str(text)[:40]!r}, but {problem}")

    match = _STEP.fullmatch(text.strip().lower()) if isinstance(text, str) else None
    if not match:
        raise wrong('an action is a seat and a word, like "1 stand" or "!2 raise 40"')
    refused, seat, action, argument = match.groups()
    if action not in game.actions:
        raise wrong(f"the actions of {game.title} are {', '.join(game.actions)}")
    move = Move(int(seat), action)
    if argument:
        try:
            if argument[-1].isdigit():
                move = Move(move.seat, action, amount=parse_amount(argument))
            else:
                move = Move(move.seat, action, card=parse_card(argument))
        except BadInput as error:
            raise wrong(str(error)) from None
    return Step(match.string, move, bool(refused))
