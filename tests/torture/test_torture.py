"""A slice of the torture run."""

import re
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.torture import chips
from tests.torture.luck import Luck
from tests.torture.run import hurried_luck, torture


@pytest.mark.parametrize("seed", range(8))
def test_each_game_on_each_protocol_keeps_every_guarantee(tmp_path, seed):
    tally = Counter()
    state = torture(tmp_path / "table", seed, tally)
    assert state.rounds == tally["paid"] > 0


@pytest.mark.parametrize("seeds", [(0, 2, 4), (1, 3)], ids=["quick-seven", "stud"])
def test_a_dealer_who_is_late_or_ahead_but_makes_no_error_needs_no_supervisor(tmp_path, seeds):
    tally = Counter()
    for seed in seeds:
        torture(tmp_path / str(seed), seed, tally, hurried_luck(seed, tally))
    assert tally["draws-ahead"] > 0
    assert tally["rulings"] == 0


def test_the_dealer_who_moves_the_chips_imports_nothing_from_the_table():
    imports = re.findall(r"^(?:from|import) (\w+)", Path(chips.__file__).read_text(), re.M)
    assert "tests" in imports
    assert "tablemgr" not in imports


def test_a_seed_gives_the_same_run_again(tmp_path):
    tallies = Counter(), Counter()
    first, second = (torture(tmp_path / str(n), 5, tallies[n], rounds=3) for n in (0, 1))
    assert replace(first, public_key="") == replace(second, public_key="")
    assert tallies[0] == tallies[1]


class Once(Luck):
    """Nothing goes wrong, but for one mishap at one commit."""

    def __init__(self, mishap, commit, tally):
        super().__init__(0, tally)
        self.mishap, self.commits = mishap, count(-commit)

    def has(self, name):
        happens = name == self.mishap and next(self.commits) == 0
        self.tally[name] += happens
        return happens


@pytest.mark.parametrize("mishap", ["crash-before", "crash-after", "failed-write"])
def test_a_day_of_one_round_survives_a_mishap_at_each_commit_in_turn(tmp_path, mishap):
    for commit in count():
        tally = Counter()
        torture(tmp_path / str(commit), 0, tally, Once(mishap, commit, tally), rounds=1)
        if not tally[mishap]:
            break
    assert commit > 25


@pytest.mark.parametrize("seed", range(0, 6, 2))
def test_baccarat_keeps_every_guarantee(tmp_path, seed):
    tally = Counter()
    state = torture(tmp_path / "table", seed, tally, rounds=15, game="baccarat")
    assert state.rounds == tally["paid"] > 0


@pytest.mark.parametrize("seed", range(4))
def test_blackjack_keeps_every_guarantee(tmp_path, seed):
    tally = Counter()
    state = torture(tmp_path / "table", seed, tally, rounds=10, game="blackjack")
    assert state.rounds == tally["paid"] > 0


def test_a_hurried_blackjack_dealer_needs_no_supervisor(tmp_path):
    tally = Counter()
    for seed in (0, 4, 7):  # The last two have draw_hits.
        luck = hurried_luck(seed, tally, "blackjack")
        torture(tmp_path / str(seed), seed, tally, luck, rounds=10, game="blackjack")
    assert tally["missed-tap"] > 0
    assert tally["rulings"] == 0
