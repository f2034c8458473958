"""Rehearsal files, through the table and then the audit, without the pty."""

from pathlib import Path

import pytest

from tablemgr.audit import audit
from tablemgr.training.rehearse.runner import play_scripted
from tablemgr.training.rehearse.script import read_rehearsal
from tests.helpers.reference import reference

OWN = Path(__file__).parents[3] / "rehearsals/blackjack-rules.toml"


def problems(table, paths):
    rounds = [one for path in paths for one in read_rehearsal(path)]
    found = [play_scripted(table, table.journal, one).problem for one in rounds]
    assert audit(table.journal).findings == []
    return found


@pytest.fixture
def table(bare):
    return bare("blackjack").open()


def test_each_rule(table):
    assert problems(table, [OWN]) == [None] * 19


def test_every_reference_round(table):
    assert problems(table, reference("cases").glob("blackjack-*.toml")) == [None] * 154
