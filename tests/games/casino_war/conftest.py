import pytest

from tablemgr.audit.games.registry import SECOND_OPINIONS
from tablemgr.games.registry import GAMES
from tests.games.casino_war.game import CasinoWar
from tests.games.casino_war.second_opinion import OPINION
from tests.helpers.bare import RULES


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """A game in the package has a line in each of the two registries instead."""
    monkeypatch.setitem(GAMES, CasinoWar.name, CasinoWar)
    monkeypatch.setitem(SECOND_OPINIONS, CasinoWar.name, OPINION)
    monkeypatch.setitem(RULES, CasinoWar.name, CasinoWar.examples[0])  # For the `bare` fixture.
