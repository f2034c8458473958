"""A table with no shoe and no rules."""

import json

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import pit
from tablemgr.refusal import BadInput, Refusal
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.service.folder import settings_text
from tablemgr.service.settings import read_settings
from tablemgr.table.menus.pit import pit_menu
from tablemgr.table.view import for_players
from tablemgr.training.rig.staff import CASHIER, RUNNER, STAFF, SUPERVISOR
from tests.audit.records import forged
from tests.helpers.bare import RULES, BareTable
from tests.helpers.casino import tablemgr


@pytest.fixture
def craps(tmp_path):
    table = BareTable(tmp_path / "table", "other")
    count(table, "opener", 20_000, box="7")
    yield table
    table.close()


def count(table, kind, total, **more):
    chips = {10000: total // 100}
    return table.send("count", approver=SUPERVISOR, count=kind, chips=chips, **more).message


def slip(table, kind, total):
    table.send("request-slip", by=SUPERVISOR, slip=kind, chips={10000: total // 100})
    signers = {"cashier": CASHIER, "runner": RUNNER, "supervisor": SUPERVISOR, "dealer": None}
    told = set()
    while slips := table.state.books.open_slips:
        ((serial, open_),) = slips.items()
        told.add(table.view.prompt.text)
        table.send("sign-slip", by=signers[open_.due[0]], serial=serial, capacity=open_.due[0])
    assert f"Check {kind} {serial}: {total:,}" in told


def report(table, name):
    return run_report(name, [table.journal], Query())


def test_the_win_comes_from_counts_and_nothing_is_unexplained(craps):
    assert craps.view.prompt.text == "The table is open"
    craps.send("exchange", seat=3, amount=800_000)
    slip(craps, "fill", 5_000)
    slip(craps, "credit", 1_000)
    assert "Play changed the tray by 1,500" in count(craps, "closer", 17_500)
    figures = {one.label: one.value for one in report(craps, "master").headlines}
    assert (figures["Win"], figures["Hold"], figures["Unexplained"]) == (150_000, 1875, 0)
    assert craps.state.differences == {}
    assert audit(craps.journal).findings == []
    assert "whether every bet" in str(
        forged(craps, pit.Counted, {"untracked": False}, lambda one: one.untracked)
    )


def test_an_opener_is_still_compared_with_the_last_closer(craps):
    count(craps, "closer", 21_000)
    assert "500 short" in count(craps, "opener", 20_500, box="8")
    assert len(craps.state.differences) == 1
    assert audit(craps.journal).findings == []


def test_a_rating_goes_by_the_set_pace_and_edge_and_is_kept_from_the_display(craps):
    craps.send("sit", seat=2, player="P1")
    craps.send("open-rating", by=SUPERVISOR, seat=2, average_bet=5000)
    assert craps.view.seats[1].note == "Rated at 50"
    assert for_players(craps.view).seats == ()
    craps.clock.wait(150 * 60)
    craps.send("leave", seat=2)
    craps.send("change-rules", by=SUPERVISOR, rules=RULES["other"] | {"pace": 100})
    ratings = report(craps, "ratings")
    (row,) = ratings.section("by-hand").rows
    figures = [row.cells[key] for key in ("game", "minutes", "rounds", "wagers", "theoretical")]
    assert figures == ["Craps", 150, 120, 600_000, 9_000]
    headlines = {one.label: one.value for one in ratings.headlines}
    assert (headlines["Players"], headlines["Theoretical loss"]) == (1, 9_000)


def test_it_refuses_cards_and_bets_and_a_new_title(craps):
    for command, body in (("shuffle", {}), ("bet", {"seat": 1, "amount": 500}), ("deal", {})):
        with pytest.raises(Refusal, match="Craps has no cards, bets or rounds"):
            craps.answer(command, **body)
    with pytest.raises(Refusal, match='title must stay "Craps"'):
        craps.send("change-rules", by=SUPERVISOR, rules=RULES["other"] | {"title": "Sic bo"})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Roulette"', '" "', "rules.title must be 1 to 30"),
        ("5.26", "51", "rules.edge_percent must be from 0 to 50"),
        ("pace = 35", "", "rules.pace is missing"),
        ("[house]", '[shoe]\nport = "x"\nprotocol = "beetek"\n[house]', "shoe reads cards"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, old, new, cause):
    (tmp_path / "table.toml").write_text(settings_text("other", "R1").replace(old, new))
    with pytest.raises(BadInput, match=cause):
        read_settings(tmp_path)


def test_simulate_plays_a_whole_day(tmp_path):
    assert "Give --days" in tablemgr("simulate", tmp_path, "--game", "other", "--rounds", 5).stderr
    assert "Played 1 day." in tablemgr("simulate", tmp_path, "--game", "other", "--days", 1).stdout
    assert tablemgr("audit", tmp_path).exit_code == 0
    shifts = json.loads(tablemgr("report", "master", tmp_path, "--json").stdout)["sections"][0]
    rows = [row["cells"] for row in shifts["rows"]]
    assert [(row["shift"], row["status"]) for row in rows] == [
        (shift, "Signed off") for shift in ("day", "swing", "grave")
    ]
    assert all(row["drop"] > 0 for row in rows)


def test_a_table_that_never_opened_has_no_low_tray(bare):
    lines = pit_menu(bare("other").state, STAFF[SUPERVISOR]).panels[0].lines
    assert "Expected tray: 0" in lines
