"""Journals in memory, to tamper with."""

from contextlib import closing

from msgspec.structs import replace

from tablemgr.audit import audit
from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, encode, lifecycle
from tablemgr.journal.record import LAST, Record
from tablemgr.training.robot.croupier import robot_for
from tablemgr.training.robot.days import play_days
from tests.helpers.bare import BareTable


class Rows(Record):
    """It has no index of marks, and the audit must not ask for one."""

    name = "rows"

    def __init__(self, rows):
        self.all = rows

    def rows(self, first=1, last=LAST):
        return (row for row in self.all if first <= row[0] <= last)

    def newest_rows(self):
        return reversed(self.all)

    def marked_rows(self, *_):
        raise AssertionError("the index was asked")

    among_rows = round_rows = marked_rows


def play(table, rounds, seed=1):
    for _ in play_days(robot_for(table, seed, table.clock.wait), table.clock, rounds):
        pass
    return table


def played_folder(folder, game, rounds, **rules):
    with closing(BareTable(folder, game, **rules)) as table:
        play(table, rounds)
    return folder


def chained(bodies):
    rows, head = [], chain.GENESIS
    for seq, body in enumerate(bodies, 1):
        head = chain.link(head, body)
        rows.append((seq, body, head))
    return rows


def forged(table, kind, changes, where=lambda data: True):
    """The findings once the first such entry is changed by someone who has the table's key."""
    rows, head, done = [], chain.GENESIS, False
    for entry in table.journal.entries():
        data = entry.data
        if isinstance(data, lifecycle.Seal):
            data = lifecycle.Seal(chain.sign(table.journal.key, head))
        elif isinstance(data, kind) and where(data) and not done:
            data, done = replace(data, **changes) if isinstance(changes, dict) else changes, True
        body = encode(Entry(entry.seq, entry.time, entry.actor, data))
        head = chain.link(head, body)
        rows.append((entry.seq, body, head))
    assert done, f"there is no such {kind.kind}"
    verdict = audit(Rows(rows))
    assert not verdict.altered
    return verdict.findings
