"""Detectors that stop and resume conclude what they would have without stopping."""

import pickle
from collections import deque
from itertools import cycle

import msgspec
import pytest

from tablemgr.journal.summaries import checksummed, if_whole
from tablemgr.protection.follow import Follower
from tablemgr.protection.pipeline import STATISTICAL, Pipeline
from tablemgr.protection.resuming import ResumingFollower, Saved
from tablemgr.table.commands.alerts import Detected
from tests.helpers.pit_work import count, robot_days


def read(follower, last=None):
    return [alert for progress in follower.catch_up(last) for alert in progress.alerts]


def saved(journal, last=None):
    follower = ResumingFollower(journal)
    alerts = read(follower, last)
    follower.save_if_due(after=1)
    return alerts


def known(value):
    """As plain data. The odds are made anew, so only their kind is compared."""
    if isinstance(value, dict):
        return [(key, known(one)) for key, one in value.items()]
    if isinstance(value, list | tuple | deque):
        return [*map(known, value)]
    if isinstance(value, msgspec.Struct):
        return known(msgspec.structs.astuple(value))
    if type(value).__module__.startswith("tablemgr.odds"):
        return type(value)
    return known(vars(value)) if hasattr(value, "__dict__") else value


@pytest.mark.parametrize("game", ["quick-seven", "baccarat", "blackjack", "stud"])
def test_they_know_the_same_after_stopping_anywhere(bare, game):
    journal = robot_days(bare(game), 8).journal
    straight = Follower(journal, Pipeline(STATISTICAL))
    read(straight)
    for last in (*range(3, straight.seq, 61), straight.seq):
        saved(journal, last)
    resumed = ResumingFollower(journal)
    assert resumed.seq == straight.seq
    assert known(resumed.pipeline.detectors) == known(straight.pipeline.detectors)


def test_evidence_adds_up_across_stops_and_an_alert_that_was_not_stored_is_told_again(bare):
    table, alerts, tray = bare().open({1: 2500}), [], 20_000
    hands = cycle(f"7{suit} 7{suit}" for suit in "hcds")
    while not alerts and tray > 10_000:
        table.deal(next(hands))
        table.answer("decide", seat=1, action="collect")
        table.answer("decide", seat=0, action="turn-up")
        table.answer("paid")
        count(table, "spot", tray := tray - 225)
        alerts = saved(table.journal)
    assert [one.detector for one in alerts] == ["short-tray"]
    assert alerts == read(Follower(table.journal, Pipeline(STATISTICAL)))
    assert list(ResumingFollower(table.journal).resumed().alerts) == alerts
    table.happen(Detected(alerts[0]), "@watch")
    saved(table.journal)
    assert ResumingFollower(table.journal).resumed().alerts == ()


@pytest.mark.parametrize(
    "change", [{"hash": "0" * 64}, {"seq": 10**6}, {"made_by": ""}, {"pipeline": pickle.dumps(len)}]
)
def test_a_memory_that_does_not_fit_is_not_used(bare, change):
    table = bare().open({1: 2500})
    saved(table.journal)
    assert ResumingFollower(table.journal).seq == table.state.seq
    path = table.folder / "summaries" / "detectors"
    whole = path.read_bytes()
    other = msgspec.structs.replace(msgspec.json.decode(if_whole(whole), type=Saved), **change)
    for content in (checksummed(msgspec.json.encode(other)), whole[:-5]):
        path.write_bytes(content)
        assert ResumingFollower(table.journal).seq == 0
