"""Backing a table up, restoring it and replacing it, by the commands that the manual gives."""

from itertools import count

from tablemgr.cards import parse_cards
from tablemgr.journal import chain
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.ops.backup import back_up
from tablemgr.training.rig.staff import MANAGER, PIN
from tests.helpers.casino import tablemgr

_numbers = count()


def backed_up(floor, box, *, with_key=False):
    path = floor.scratch / f"backup-{next(_numbers)}.db"
    back_up(box.folder, path, with_key=with_key)
    return path


def restored(floor, backup):
    """A running box, enrolled and in step with the floor."""
    folder = floor.scratch / f"box-{next(_numbers)}"
    words = ["--manager", MANAGER, "--reason", "The disk died"]
    with Journal(backup) as journal:
        table = journal.created().table
        for epoch in journal.marked(lifecycle.EpochStarted):
            words += ["--fingerprint", chain.fingerprint(epoch.data.public_key)]
    done = tablemgr("restore", backup, folder, *words, input=f"{PIN}\n")
    assert done.exit_code == 0, done.output
    floor.enrol(folder, floor.code(table))
    return floor.run(folder).sync()


def replaced(floor, table, *options):
    folder = floor.scratch / f"box-{next(_numbers)}"
    code = floor.cli("code", table, *options).stdout.strip()
    words = ("--floor", floor.url, "--code", code, "--reason", "The box died")
    done = tablemgr("floor", "replace", folder, *words)
    assert done.exit_code == 0, done.output
    return floor.run(folder).sync()


def one_round(floor):
    """A new table, at which seat 1 alone has bet 10 and won it."""
    box = floor.box("T1").sync().open()
    rig = box.rig
    rig.answer("shuffle")
    while rig.state.shoe.burns_due:
        rig.draw()
    rig.answer("bet", seat=1, amount=1000)
    for card in parse_cards("7h 7c"):
        rig.draw(card)
    rig.answer("decide", seat=1, action="collect")
    rig.answer("decide", seat=0, action="turn-up")
    rig.answer("paid")
    return box.sync()
