"""The `sim_table` fixture. pytest loads this wherever tablemgr is installed.

The table is imported only on use, so that other test runs pay nothing for it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from tablemgr.refusal import Refusal

if TYPE_CHECKING:
    from tablemgr.training.sim_table import SimTable

__all__ = ["Refusal", "sim_table"]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "sim_table(game, rules=None, protocol='beetek', seed=0): the table to run"
    )


@pytest.fixture
def sim_table(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[SimTable]:
    """An open training table. Mark the test `sim_table(game)`, or parametrize indirectly."""
    from tablemgr.training.sim_table import open_table

    marker = request.node.get_closest_marker("sim_table") or pytest.mark.sim_table.mark
    game = (request.param,) if hasattr(request, "param") else marker.args
    with open_table(tmp_path_factory.mktemp("sim-table"), *game, **marker.kwargs) as table:
        yield table
