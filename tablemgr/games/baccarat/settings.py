"""Baccarat's rules as people write them in a table's [rules]."""

from typing import Any

from msgspec.structs import asdict

from tablemgr.files import Section
from tablemgr.games.baccarat.rules import SIDE_BETS, BankerPays, Rules, SideBet
from tablemgr.games.banked import LONGEST_ODDS
from tablemgr.money import HUNDRED_PERCENT, money, typed_amount

HIGHEST_SEAT, MOST_SEATS = 14, 9
USUAL_SEATS = (1, 2, 3, 4, 5, 6, 7)
USUAL_CHIP, USUAL_COMMISSION_PERCENT, USUAL_TIE_PAYS = 25, 5, 8

_BANKER_PAYS: tuple[BankerPays, ...] = ("commission", "six-pays-half", "seven-pushes")
_AMOUNTS = ("min_bet", "max_bet", "side_min", "side_max", "chip")
_KEYS = tuple(key.replace("basis_points", "percent") for key in Rules.__struct_fields__)

TEMPLATE = """\
decks = 8
seats = [1, 2, 3, 5, 6, 7, 8]  # Up to nine numbers from 1 to 14.
# The limits on Player and Banker, and those on Tie and each side bet.
min_bet = 20
max_bet = 2000
side_min = 5
side_max = 100
# The smallest chip. Every bet is a multiple of it, and wins are rounded to it.
chip = 1
round_wins = "down"
banker_pays = "commission"  # Or "six-pays-half" or "seven-pushes".
commission_percent = 5
commission_due = "at-once"  # With "shoe-end", wins are paid in full and the commission is owed.
tie_pays = 8
# Also banker-six = [12, 20], banker-seven = 40 and player-eight = 25, which may need a licence.
side_bets = { player-pair = 11, banker-pair = 11 }
both_sides = true  # Whether a seat may bet on Player and Banker at once.
dealt = "face-up"  # Or "face-down", for players to squeeze.
# With false nobody keys a bet: the table calls the cards, and the win comes from counts.
track_bets = true
"""


def read_rules(section: Section) -> Rules:
    section.only(*_KEYS)
    chip = section.amount("chip", least=1, default=USUAL_CHIP)

    def limit(key: str, least: int, default: int | None = None) -> int:
        return section.in_chips(key, section.amount(key, least, default), chip)

    min_bet = limit("min_bet", chip)
    max_bet = limit("max_bet", min_bet)
    side_min = limit("side_min", chip, min_bet)
    side_max = limit("side_max", chip, max_bet)
    if side_max < side_min:
        problem = f"must be at least side_min, {money(side_min)}, not {money(side_max)}"
        raise section.wrong("side_max", problem)
    return Rules(
        decks=section.integer("decks", 1, 8, 8),
        seats=_seats(section),
        min_bet=min_bet,
        max_bet=max_bet,
        side_min=side_min,
        side_max=side_max,
        banker_pays=section.choice("banker_pays", _BANKER_PAYS, "commission"),
        commission_basis_points=section.basis_points(
            "commission_percent", HUNDRED_PERCENT // 2, USUAL_COMMISSION_PERCENT * 100
        ),
        commission_due=section.choice("commission_due", ("at-once", "shoe-end"), "at-once"),
        tie_pays=section.integer("tie_pays", 1, LONGEST_ODDS, USUAL_TIE_PAYS),
        side_bets=_side_bets(section.section("side_bets")),
        chip=chip,
        round_wins=section.choice("round_wins", ("down", "up"), "down"),
        both_sides=section.flag("both_sides", True),
        dealt=section.choice("dealt", ("face-up", "face-down"), "face-up"),
        track_bets=section.flag("track_bets", True),
    )


def write_rules(rules: Rules) -> dict[str, Any]:
    """The opposite of `read_rules`."""
    settings = dict(zip(_KEYS, asdict(rules).values(), strict=True))
    settings |= {key: typed_amount(settings[key]) for key in _AMOUNTS}
    settings["commission_percent"] = typed_amount(rules.commission_basis_points)
    settings["seats"] = list(rules.seats)
    settings["side_bets"] = {
        one.spot: list(one.odds) if len(one.odds) > 1 else one.odds[0] for one in rules.side_bets
    }
    return settings


def _seats(section: Section) -> tuple[int, ...]:
    seats = section.items("seats", USUAL_SEATS)
    numbers = {seat for seat in seats if type(seat) is int and 1 <= seat <= HIGHEST_SEAT}
    if len(numbers) != len(seats) or not 1 <= len(seats) <= MOST_SEATS:
        allowed = f"up to {MOST_SEATS} different numbers from 1 to {HIGHEST_SEAT}"
        raise section.wrong("seats", f"must list {allowed}, like [1, 2, 3, 5, 6, 7]")
    return tuple(sorted(numbers))


def _side_bets(offered: Section) -> tuple[SideBet, ...]:
    offered.only(*SIDE_BETS)
    return tuple(SideBet(spot, _odds(offered, spot)) for spot in SIDE_BETS if spot in offered)


def _odds(offered: Section, spot: str) -> tuple[int, ...]:
    if spot != "banker-six" or not isinstance(offered.values[spot], list):
        return (offered.integer(spot, 1, LONGEST_ODDS),)
    odds = offered.items(spot)
    if len(odds) != 2 or not all(type(one) is int and 1 <= one <= LONGEST_ODDS for one in odds):
        raise offered.wrong(spot, "must be its odds with two cards and with three, like [12, 20]")
    return tuple(odds)
