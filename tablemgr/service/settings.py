"""table.toml."""

import re
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from tablemgr.files import Section, read_toml
from tablemgr.games.protocol import Game
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries.lifecycle import House, Shift
from tablemgr.service.devices.input_settings import InputSettings, read_inputs
from tablemgr.service.devices.shoe_settings import ShoeSettings, read_shoe

FILE_NAME = "table.toml"
TABLE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,23}")
TABLE_ID_RULE = "1 to 24 letters, digits, - or _"
_AMOUNTS = ("low_tray", "count_tolerance", "cash_log", "cash_report", "bet_rise")


@dataclass(frozen=True)
class WebSettings:
    listen: str = "127.0.0.1"
    port: int = 8000
    hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    table: str
    game: Game
    house: House
    shoe: ShoeSettings | None  # None where a wedge scanner reads the cards, or there are none.
    web: WebSettings
    inputs: tuple[InputSettings, ...] = ()


def read_settings(folder: Path) -> Settings:
    path = folder / FILE_NAME
    top = Section(read_toml(path), str(path)).only(
        "table", "game", "rules", "shoe", "input", "house", "web"
    )
    table = top.text("table")
    if not TABLE_ID.fullmatch(table):
        raise top.wrong("table", f"must be {TABLE_ID_RULE}")
    game = GAMES[top.choice("game", list(GAMES))].from_settings(top.section("rules"))
    house, web = _house(top.section("house")), read_web(top.section("web"))
    inputs = read_inputs(top, folder, game)
    shoe = read_shoe(top.section("shoe"), folder) if "shoe" in top else None
    reads_cards = shoe is not None or any(one.reads == "cards" for one in inputs)
    has_cards = game.procedure(house).has_rounds
    if reads_cards and not has_cards:
        problem = f"reads cards, and this table of {game.title} has none: remove it"
        raise top.wrong("shoe" if shoe else "input", problem)
    if has_cards and not reads_cards:
        problem = 'is missing: cards need a [shoe], or an [[input]] scanner with reads = "cards"'
        raise top.wrong("shoe", problem)
    return Settings(table, game, house, shoe, web, inputs)


def _house(section: Section) -> House:
    section.only(*House.__struct_fields__)
    usual = House()
    day_starts = section.integer("day_starts", 0, 23, usual.day_starts)
    amounts = {key: section.amount(key, default=getattr(usual, key)) for key in _AMOUNTS}
    return House(
        currency=section.text("currency", usual.currency),
        chips=_chips(section) if "chips" in section else usual.chips,
        time_zone=_time_zone(section, usual.time_zone),
        day_starts=day_starts,
        shifts=_shifts(section, day_starts),
        low_tray=amounts["low_tray"],
        count_tolerance=amounts["count_tolerance"],
        cash_log=amounts["cash_log"],
        cash_report=amounts["cash_report"],
        cash_report_days=section.integer("cash_report_days", 0, 365, usual.cash_report_days),
        bet_rise=amounts["bet_rise"],
        settled_hands_stand=section.flag("settled_hands_stand", usual.settled_hands_stand),
        burn_new_shoe=section.integer("burn_new_shoe", 0, 8, usual.burn_new_shoe),
        burn_new_dealer=section.integer("burn_new_dealer", 0, 8, usual.burn_new_dealer),
        shuffle_at_percent=section.integer("shuffle_at_percent", 1, 95, usual.shuffle_at_percent),
    )


def _chips(section: Section) -> tuple[int, ...]:
    chips = sorted(section.to_amount("chips", chip, least=1) for chip in section.items("chips"))
    if not 1 <= len(chips) <= 20 or len(set(chips)) != len(chips):
        raise section.wrong("chips", "must list 1 to 20 different denominations")
    return tuple(chips)


def _time_zone(section: Section, default: str) -> str:
    name = section.text("time_zone", default)
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise section.wrong(
            "time_zone", f'must be a zone like "America/New_York" or "UTC", not "{name}"'
        ) from None
    return name


def _shifts(section: Section, day_starts: int) -> tuple[Shift, ...]:
    if "shifts" not in section:
        names = [shift.name for shift in House().shifts]
        return tuple(Shift(name, (day_starts + 8 * n) % 24) for n, name in enumerate(names))
    table = section.section("shifts")
    shifts = [Shift(name, table.integer(name, 0, 23)) for name in table.values]
    hours = {shift.starts for shift in shifts}
    if day_starts not in hours or len(hours) != len(shifts):
        problem = f"must start at different hours, one of them at day_starts ({day_starts})"
        raise section.wrong("shifts", problem)
    return tuple(sorted(shifts, key=lambda shift: (shift.starts - day_starts) % 24))


def read_web(section: Section) -> WebSettings:
    section.only("listen", "port", "hosts")
    usual, hosts = WebSettings(), section.items("hosts", ())
    if not all(isinstance(host, str) and re.fullmatch(r"[\w.-]+", host) for host in hosts):
        raise section.wrong("hosts", 'must list names without a port, like ["table-7.pit"]')
    listen, port = (
        section.text("listen", usual.listen),
        section.integer("port", 0, 65535, usual.port),
    )
    if not listen:
        raise section.wrong("listen", 'must be an address, like "127.0.0.1"')
    return WebSettings(listen, port, tuple(host.lower() for host in hosts))
