from tablemgr.odds.registry import ODDS
from tests.helpers.pit_work import cells, collect, report


def test_ratings_say_when_a_game_has_no_odds_and_borrow_none(bare, monkeypatch):
    table = bare().open({1: 10_000})
    collect(table)
    assert not any("No odds" in note for note in report("ratings", table).notes)
    monkeypatch.delitem(ODDS, "quick-seven")
    ratings = report("ratings", table)
    assert cells(ratings, "players", "wagers", "theoretical") == [(10_000, None)]
    assert any("No odds are known for Quick Seven" in note for note in ratings.notes)
