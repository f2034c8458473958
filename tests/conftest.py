import gc
import os
from contextlib import ExitStack, closing
from itertools import count

import pytest
from argon2 import PasswordHasher
from hypothesis import HealthCheck, settings

from hw_sim.shoe import SimShoe
from tablemgr.staff import pins
from tablemgr.training.rig.full_table import training_settings, training_table
from tests.browser.chromium import chromium, visit  # noqa: F401
from tests.helpers import postgres, reference
from tests.helpers.bare import BareTable

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
# For a long run: pytest --hypothesis-profile=thorough --timeout=0
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=500)
settings.load_profile("seeded")


def pytest_collection_finish():
    """For speed. The processes that tests start keep the real cost of a PIN."""
    pins._hasher = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI a skip is a failure: everything that the tests need is installed there.

    The reference material cannot be installed, so a clone with none beside it does without.
    """
    report = yield
    in_ci = os.environ.get("CI") == "true"
    if report.skipped and in_ci and reference.NO_FOLDER not in report.longrepr[-1]:
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI=true: {report.longrepr[-1]}"
    return report


@pytest.fixture
def shoe():
    with SimShoe(seed=1) as simulated:
        yield simulated


@pytest.fixture(scope="session")
def cluster():
    if postgres.programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with postgres.cluster() as running:
        yield running


@pytest.fixture
def bare(tmp_path):
    """Makes tables without threads, pty or HTTP: `bare("stud", ante=0).open({1: 20000, ...})`."""
    with ExitStack() as stack:
        names = (f"bare-{number}" for number in count())

        def make(game="quick-seven", **options):
            return stack.enter_context(closing(BareTable(tmp_path / next(names), game, **options)))

        yield make


@pytest.fixture
def training(tmp_path):
    """Makes training tables on the whole stack, still closed: `training("stud")`."""
    with ExitStack() as stack:
        names = (f"training-{number}" for number in count())

        def make(game="quick-seven", **options):
            folder = tmp_path / next(names)
            settings = training_settings(folder, game, "T1")
            return stack.enter_context(training_table(folder, settings, **options))

        yield make
