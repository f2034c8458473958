"""A table's copy of the floor's register, and of each player's limit and exclusion."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import msgspec

from tablemgr.pit.register import ON_PAPER, Line, Standing
from tablemgr.staff.players import Player

TABLES = (
    "CREATE TABLE register (key TEXT PRIMARY KEY, player TEXT NOT NULL, person TEXT NOT NULL,"
    " number TEXT NOT NULL, lapses TEXT, line BLOB NOT NULL) STRICT",
    *(
        f"CREATE INDEX register_by_{column} ON register ({column})"
        for column in ("player", "person", "number", "lapses")
    ),
    "CREATE TABLE register_version (version INTEGER NOT NULL) STRICT",
    "CREATE TABLE standings"
    " (card TEXT PRIMARY KEY, credit_limit INTEGER, excluded INTEGER NOT NULL) STRICT",
)
_LINE = msgspec.json.Decoder(Line)
_LISTED = "(SELECT value FROM json_each(?))"


class RegisterCopy:
    """It writes in its caller's transaction."""

    def __init__(self, query: Callable[..., list[Any]]) -> None:
        self._query = query

    def version(self) -> int:
        return int(self._query("SELECT coalesce(max(version), 0) FROM register_version")[0][0])

    def forget(self) -> None:
        self._query("DELETE FROM register")
        self._query("DELETE FROM register_version")

    def put_lines(self, lines: Sequence[Line], version: int, first_day: str) -> None:
        """Cash from before `first_day` is dropped. Markers and coupons stay."""
        for line in lines:
            key = f"{line.table_id} {line.time} {line.place}"
            lapses = None if line.tender in ON_PAPER else line.day
            values = (key, line.player, line.person, line.number, lapses, msgspec.json.encode(line))
            self._query("REPLACE INTO register VALUES (?, ?, ?, ?, ?, ?)", *values)
        self._query("DELETE FROM register WHERE lapses < ?", first_day)
        self._query("DELETE FROM register_version")
        self._query("INSERT INTO register_version VALUES (?)", version)

    def put_standings(self, players: Sequence[Player]) -> None:
        for one in players:
            values = (one.card, one.credit_limit, one.excluded)
            self._query("REPLACE INTO standings VALUES (?, ?, ?)", *values)

    def lines(self, players: Collection[str], numbers: Collection[str]) -> tuple[Line, ...]:
        """All of these people's, under whichever ids, and every line of their papers and these."""
        people = {*players, *self._column("person", "player", players)}
        papers = {*numbers, *self._column("number", "person", people)} - {""}
        sql = f"SELECT line FROM register WHERE person IN {_LISTED} OR number IN {_LISTED}"
        return tuple(_LINE.decode(row[0]) for row in self._query(sql, _json(people), _json(papers)))

    def standings(self, cards: Collection[str]) -> dict[str, Standing]:
        rows = self._query(f"SELECT * FROM standings WHERE card IN {_LISTED}", _json(cards))
        return {card: Standing(limit, bool(excluded)) for card, limit, excluded in rows}

    def _column(self, wanted: str, by: str, values: Collection[str]) -> list[str]:
        sql = f"SELECT DISTINCT {wanted} FROM register WHERE {by} IN {_LISTED}"
        return [row[0] for row in self._query(sql, _json(values))]


def _json(values: Collection[str]) -> str:
    return msgspec.json.encode(list(values)).decode()
