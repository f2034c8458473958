"""A slice of the pit's torture."""

from collections import Counter

import pytest

from tests.floor.conftest import floor, sqlite_floor  # noqa: F401
from tests.pit_torture.run import torture

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.mark.parametrize("seed", [1])
def test_the_reports_equal_what_physically_happened(floor, seed):  # noqa: F811
    tally = Counter()
    assert torture(floor, seed, tally) == []
    assert all(tally[what] for what in ("corrections", "restores", "replacements", "reports due"))
    assert all(tally[what] for what in ("markers issued", "repayments", "markers passed", "spins"))


def test_mistakes_that_are_left_uncorrected_fail_the_checks(floor):  # noqa: F811
    faults = " ".join(torture(floor, 0, Counter(), days=1, corrects=False))
    assert all(words in faults for words in ("Unexplained", "Still raised", "of each player"))
