"""One dealer at two tables, or one drop box on two. No table can know that by itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row

from tablemgr.floor import logbook
from tablemgr.floor.pit.table_status import EnrolledTable, table_statuses
from tablemgr.link.status import Status
from tablemgr.pit.register import tidy_number
from tablemgr.table.screen import Panel

_ADVICE = {
    "dealer": "Whoever really deals at each must take the table over, under their own id.",
    "box": "Check the numbers on the boxes. A shift count mounts another.",
}


class Clash(NamedTuple):
    what: Literal["dealer", "box"]
    name: str
    tables: Sequence[EnrolledTable]

    @property
    def text(self) -> str:
        where = ", ".join(table.id for table in self.tables)
        if self.what == "box":
            return f"Drop box {self.name} is on {where}"
        return f"{self.name} is the dealer at {where}"

    @property
    def is_practice(self) -> bool:
        """Trainees all sign in as the same few people."""
        return self.what == "dealer" and all(table.row.training for table in self.tables)

    def panel(self) -> Panel:
        count = "two" if len(self.tables) == 2 else len(self.tables)
        title = f"One dealer at {count} tables"
        if self.what == "box":
            title = f"One drop box on {count} tables"
        lines = [f"{self.text}.", _ADVICE[self.what]]
        if away := [table.id for table in self.tables if table.cut_off]:
            lines.append(f"Cut off, so this may be out of date: {', '.join(away)}.")
        return Panel(title, tuple(lines))


class _Holdings(Struct):
    """Just this much of a stored status."""

    dealer: str | None = None
    box: str | None = None


_HOLDINGS = msgspec.json.Decoder(_Holdings)


def clashes(heard: Sequence[EnrolledTable]) -> Iterator[Clash]:
    dealers, boxes, names = defaultdict(list), defaultdict(list), {}
    for table in heard:
        if (status := table.status) is None or status.status == "closed" or table.apart:
            continue
        if status.dealer:
            dealers[status.dealer].append(table)
            names[status.dealer] = f"{status.dealer_name} ({status.dealer})"
        if status.box:
            boxes[_box_number(status.box)].append(table)
    yield from (Clash("dealer", names[id_], at) for id_, at in dealers.items() if len(at) > 1)
    yield from (Clash("box", box, at) for box, at in boxes.items() if len(at) > 1)


def _box_number(typed: str) -> str:
    """However it was keyed: "b 7" is B7, and 007 is 7."""
    return tidy_number(typed).lstrip("0") or "0"


def log_new(db: Connection, before: Row[Any], status: Status) -> None:
    """Once the table's new status is stored. A notice goes when its cause does, and this stays."""
    old = _HOLDINGS.decode(before.status or "{}")
    changed = {"dealer": status.dealer != old.dealer, "box": status.box != old.box}
    for clash in clashes(table_statuses(db)) if any(changed.values()) else ():
        here = any(table.id == before.id for table in clash.tables)
        if here and changed[clash.what] and not clash.is_practice:
            logbook.note(db, logbook.ACTOR, clash.text)
