"""From the fields of one hand to a history. What cannot be read is refused by hand and action."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec

from tablemgr.audit.games.stud.rules import Rules
from tablemgr.cards import Card, parse_card
from tablemgr.files import Section
from tablemgr.money import MAX_AMOUNT, MINOR
from tablemgr.refusal import BadInput

UNKNOWN_STACK = 1000 * MAX_AMOUNT
PRESETS = ("classic", "cardroom", "tournament")
BY_PRESET: dict[str, tuple[Any, Any, Any]] = {
    "burns": (False, True, True),
    "opening_tie": ("position", "suit", "suit"),
    "board_tie": ("position", "position", "suit"),
    "odd_chip": ("position", "suit", "suit"),
    "max_raises": (3, 3, 4),
    "heads_up_uncapped": (False, True, False),
    "open_pair": (False, True, False),
    "community_leads": (False, True, False),
    "muck": (False, True, True),
}
USUAL = {"opening": "bring-in", "spread": [], "rake_basis_points": 0, "rake_cap": None, "ante": 0}
FORMS = "d dh p1 CARDS, d db CARD, or a player and pb, cbr AMOUNT, cc, f or sm"
ACTION = re.compile(
    r"d (?P<deal>dh p(?P<to>\d{1,2})|db) (?P<dealt>\S+)"
    r"|p(?P<by>\d{1,2}) (?:(?P<verb>pb|cc|f|sm)|cbr (?P<amount>\S+)|sm (?P<shown>\S+))"
)


class Action(NamedTuple):
    number: int
    label: str  # For messages: "action 7 (p2 cbr 20)". Cards are left out.
    verb: str  # PHH's own, and "muck" for a bare sm.
    player: int  # From 1, or 0 for the board.
    cards: list[Card | None]
    amount: int


class History(NamedTuple):
    number: int
    rules: Rules
    antes: list[int]
    stacks: list[int]
    actions: list[Action]
    finishing_stacks: list[int]
    winnings: list[int]
    interrupted: bool
    training: bool
    antes_trimmed: bool  # Whether a player wins no more of each ante than their own.
    rake_known: bool  # Whether `rules` has the house's rake, as those of an export do.


def read_history(number: int, hand: Section, preset: str | None, chip: int | None) -> History:
    if (variant := hand.text("variant")).upper() != "F7S":
        raise hand.wrong("variant", f"is {variant[:20]}: only Seven-Card Stud, F7S, is audited")
    players = len(hand.items("starting_stacks"))
    if not 2 <= players <= 8:
        raise hand.wrong("starting_stacks", f"must list 2 to 8 players, not {players}")
    stacks, antes = _amounts(hand, "starting_stacks", players), _amounts(hand, "antes", players)
    if not all(stacks):
        raise hand.wrong("starting_stacks", "must all be above 0")
    finishing, winnings = (
        _amounts(hand, key, players) if key in hand else []
        for key in ("finishing_stacks", "winnings")
    )
    lines = enumerate(hand.items("actions"), 1)
    actions = [action for n, line in lines if (action := _action(hand, n, line, players))]
    limits = {key: _limit(hand, key) for key in ("bring_in", "small_bet", "big_bet")}
    amounts = [
        *stacks,
        *antes,
        *finishing,
        *winnings,
        *limits.values(),
        *(one.amount for one in actions),
    ]
    values: dict[str, Any] = USUAL | {"chip": 1 if any(a % MINOR for a in amounts) else MINOR}
    values |= {key: row[PRESETS.index(preset or "tournament")] for key, row in BY_PRESET.items()}
    if preset is None:
        values |= hand.section("_rules").values
    rules = _rules(hand, values | limits | ({"chip": chip} if chip else {}))
    if any(amount % rules.chip for amount in (*antes, *limits.values())):
        raise hand.wrong("antes", "and the limits must be multiples of the smallest chip")
    antes = antes[::-1] if players == 2 else antes
    return History(
        number,
        rules,
        antes,
        stacks,
        actions,
        finishing,
        winnings,
        interrupted=hand.flag("_interrupted", False),
        training=hand.flag("_training", False),
        antes_trimmed=hand.flag("ante_trimming_status", False),
        rake_known=preset is None and "rake_basis_points" in hand.section("_rules"),
    )


def _rules(hand: Section, values: dict[str, Any]) -> Rules:
    try:
        rules = msgspec.convert(values, Rules)
    except msgspec.ValidationError as error:
        raise hand.wrong("_rules", f"is wrong: {error}") from None
    spread = len(rules.spread) in (0, 5) and all(0 < low <= high for low, high in rules.spread)
    if rules.chip < 1 or not spread:
        raise hand.wrong("_rules", "needs a chip above 0, and a spread of none or five ranges")
    if not (rules.bring_in <= rules.small_bet and rules.small_bet and rules.big_bet):
        raise hand.wrong("small_bet", "and big_bet must be above 0, and no less than bring_in")
    return rules


def _limit(hand: Section, key: str) -> int:
    if key not in hand:
        raise hand.wrong(key, "is missing: it must be an amount")
    return _amount(hand, key, hand.values[key])


def _amounts(hand: Section, key: str, players: int) -> list[int]:
    values = hand.items(key)
    if len(values) != players:
        raise hand.wrong(key, f"has {len(values)} amounts for {players} players")
    unknown = Decimal("inf") if key.endswith("_stacks") else ...
    return [UNKNOWN_STACK if value == unknown else _amount(hand, key, value) for value in values]


def _amount(hand: Section, key: str, value: object) -> int:
    """Programs write 20 as 20.000 or 2e1, too."""
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 20:
        value = f"{value.normalize():f}"
    return hand.to_amount(key, value)


def _action(hand: Section, number: int, line: object, players: int) -> Action | None:
    text = " ".join(str(line).partition("#")[0].split())
    if not text:
        return None
    key = f"action {number} ({text[:40]})"
    if not (match := ACTION.fullmatch(text.lower())):
        raise hand.wrong(key, f"is not an action of stud. Expected {FORMS}")
    player, cards = int(match["to"] or match["by"] or 0), match["dealt"] or match["shown"] or "-"
    if match["deal"] != "db" and not 1 <= player <= players:
        raise hand.wrong(key, f"names nobody: the players are p1 to p{players}")
    words = [] if cards == "-" and not match["deal"] else re.findall("10.|..?", cards)
    try:
        dealt = [None if "?" in word else parse_card(word) for word in words]
    except BadInput as error:
        raise hand.wrong(key, f"is wrong: {error}") from None
    if match["deal"] or match["shown"]:
        verb = match["deal"][:2] if match["deal"] else "sm"
        key = f"action {number} ({text.rpartition(' ')[0]})"
    else:
        verb = {"sm": "muck", None: "cbr"}.get(match["verb"], match["verb"])
    amount = hand.to_amount(key, match["amount"]) if match["amount"] else 0
    return Action(number, key, verb, player, dealt, amount)
