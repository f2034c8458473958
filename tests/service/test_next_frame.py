"""A view is drawn while its commit waits for the disk, and shown only afterwards."""

import json
import sqlite3
import threading

import pytest

from tablemgr.refusal import Refusal
from tablemgr.service.feed import KEPT, Feed
from tablemgr.service.writer import Writer
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import ShoeReport, ShoeReports

CARD = Happening("@shoe", ShoeReports((ShoeReport("shoe", "card", "4h"),)))


class SlowDisk:
    """Its next commit lasts until a view has been drawn."""

    def __init__(self, table, *, fails):
        self.db, self.fails = table.journal.db, fails
        self.drawn, self.views, self.on_screen = threading.Event(), [], []
        self._view = table.store.view
        table.journal.db, table.store.view = self, self.view
        self.writer = Writer(table.store)
        self.drawn.clear()
        self.views.clear()

    def __getattr__(self, name):
        return getattr(self.db, name)

    def view(self, *state):
        self.views.append(view := self._view(*state))
        self.drawn.set()
        return view

    def execute(self, sql, *values):
        if sql == "COMMIT":
            assert self.drawn.wait(10)
            self.on_screen.append(self.writer.feed.latest.view)
            if self.fails:
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
        return self.db.execute(sql, *values)


def test_a_card_is_drawn_once_during_its_commit_and_shown_after_it(bare):
    table = bare().open({1: 500})
    before, disk = table.view, SlowDisk(table, fails=False)
    disk.writer.note(CARD)
    disk.writer.stop()
    assert disk.on_screen == [before]
    assert disk.views == [disk.writer.feed.latest.view]
    assert disk.writer.feed.latest.view == table.view != before


def test_a_card_whose_commit_fails_is_never_shown(bare):
    table = bare().open({1: 500})
    disk = SlowDisk(table, fails=True)
    with pytest.raises(Refusal, match="cannot be written"):
        disk.writer.note(CARD)
    disk.writer.stop()
    frames = disk.writer.feed.after(-1, 0)
    assert disk.views[0].seats[0].cards
    assert [frame.view.seats[0].cards for frame in frames] == [(), ()]
    assert frames[-1].view.prompt.cause == "storage"


def test_a_stream_that_resumes_far_back_gets_the_views_as_they_were_sent(bare):
    table = bare().open()
    feed, sent = Feed(table.view), []
    for step in range(KEPT):
        table.answer("bet", seat=1, amount=500 + 100 * step)
        feed.publish(frame := feed.next_frame(table.view))
        sent.append((frame.for_staff, frame.for_players))
    missed = feed.resume(json.loads(sent[0][0])["seq"])
    assert [(frame.for_staff, frame.for_players) for frame in missed] == sent[1:]
