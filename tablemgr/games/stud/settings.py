"""Stud's rules as people write them in a table's [rules]."""

from typing import Any

from msgspec.structs import asdict

from tablemgr.files import Section
from tablemgr.games.stud.rules import Rules, Tie
from tablemgr.money import HUNDRED_PERCENT, MINOR, money, typed_amount

_PRESETS = ("classic", "cardroom", "tournament")
_BY_PRESET: dict[str, tuple[Any, Any, Any]] = {
    "rotating_button": (True, False, False),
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
_AMOUNTS = ("chip", "ante", "bring_in", "small_bet", "big_bet", "rake_cap")
_KEYS = ("preset", "seats", "opening", *_AMOUNTS, "spread", "rake_percent", *_BY_PRESET)
_TIES: tuple[Tie, ...] = ("position", "suit")

TEMPLATE = """\
preset = "classic"    # Or "cardroom" or "tournament". docs/stud.md lists what each one sets.
seats = 8
chip = 1              # The smallest chip. Every amount is a multiple of it.
ante = 1
opening = "bring-in"  # The lowest upcard opens. With "high-card", the highest must bet.
bring_in = 5
small_bet = 20        # Third and fourth street.
big_bet = 40          # Fifth street on.
# For spread limit, replace both bets with the least and the most for each street:
# spread = [[5, 20], [5, 20], [5, 40], [5, 40], [5, 40]]
rake_percent = 0
# rake_cap = 5
"""


def read_rules(section: Section) -> Rules:
    section.only(*_KEYS)
    column = _PRESETS.index(section.choice("preset", _PRESETS, "classic"))
    preset = {key: values[column] for key, values in _BY_PRESET.items()}
    chip = section.amount("chip", least=1, default=MINOR)

    def chips(key: str, least: int, default: int | None = None) -> int:
        return section.in_chips(key, section.amount(key, least, default), chip)

    spread = _spread(section, chip)
    small_bet = 0 if spread else chips("small_bet", chip)
    big_bet = 0 if spread else chips("big_bet", small_bet)
    high_card = section.choice("opening", ("bring-in", "high-card"), "bring-in") == "high-card"
    bring_in = 0 if high_card else chips("bring_in", chip)
    smallest = spread[0][0] if spread else small_bet
    if bring_in > smallest:
        raise section.wrong(
            "bring_in",
            f"must be at most third street's smallest bet, {money(smallest)}, "
            f"not {money(bring_in)}",
        )
    return Rules(
        seats=section.integer("seats", 2, 8, 8),
        chip=chip,
        ante=chips("ante", 0, 0),
        opening="high-card" if high_card else "bring-in",
        bring_in=bring_in,
        small_bet=small_bet,
        big_bet=big_bet,
        spread=spread,
        rake_basis_points=section.basis_points("rake_percent", HUNDRED_PERCENT, default=0),
        rake_cap=chips("rake_cap", 0) if "rake_cap" in section else None,
        rotating_button=section.flag("rotating_button", preset["rotating_button"]),
        burns=section.flag("burns", preset["burns"]),
        opening_tie=section.choice("opening_tie", _TIES, preset["opening_tie"]),
        board_tie=section.choice("board_tie", _TIES, preset["board_tie"]),
        odd_chip=section.choice("odd_chip", _TIES, preset["odd_chip"]),
        max_raises=section.integer("max_raises", 0, 99, preset["max_raises"]),
        heads_up_uncapped=section.flag("heads_up_uncapped", preset["heads_up_uncapped"]),
        open_pair=section.flag("open_pair", preset["open_pair"]),
        community_leads=section.flag("community_leads", preset["community_leads"]),
        muck=section.flag("muck", preset["muck"]),
    )


def write_rules(rules: Rules) -> dict[str, Any]:
    """The opposite of `read_rules`. Every key that applies is given, so no preset is needed."""
    settings = asdict(rules)
    settings["rake_percent"] = typed_amount(settings.pop("rake_basis_points"))
    settings["spread"] = [[typed_amount(least), typed_amount(most)] for least, most in rules.spread]
    unused = ["small_bet", "big_bet"] if rules.spread else ["spread"]
    if rules.opening == "high-card":
        unused.append("bring_in")
    if rules.rake_cap is None:
        unused.append("rake_cap")
    return {
        key: typed_amount(value) if key in _AMOUNTS else value
        for key, value in settings.items()
        if key not in unused
    }


def _spread(section: Section, chip: int) -> tuple[tuple[int, int], ...]:
    if "spread" not in section:
        return ()
    for key in ("small_bet", "big_bet"):
        if key in section:
            raise section.wrong("spread", f"cannot be given with {key}: remove one of them")
    pairs = section.items("spread")
    if len(pairs) != 5 or not all(isinstance(one, list | tuple) and len(one) == 2 for one in pairs):
        raise section.wrong("spread", "must be five [least, most] pairs, third street to seventh")
    spread = []
    for pair in pairs:
        least, most = (
            section.in_chips("spread", section.to_amount("spread", value, chip), chip)
            for value in pair
        )
        if least > most:
            raise section.wrong(
                "spread", f"must give the least first, not [{money(least)}, {money(most)}]"
            )
        spread.append((least, most))
    return tuple(spread)
