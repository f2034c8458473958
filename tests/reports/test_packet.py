"""The daily packet, its audit, the heads that reports name, and the cuts by dealer and hour."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import pytest
from msgspec.structs import replace

from tablemgr.audit import audit
from tablemgr.audit.daily import audit_days
from tablemgr.journal import chain
from tablemgr.journal.entries import encode, lifecycle, pit, play
from tablemgr.journal.reader import Journal
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.output.exports import as_xlsx
from tablemgr.reports.query import Query
from tablemgr.training.rig.staff import AUDITOR, DEALER, RELIEF
from tablemgr.training.robot.crooks import FRAUDS, CrookedRobot
from tablemgr.training.robot.days import play_quiet_days
from tablemgr.training.robot.dealer import Robot
from tests.bench.bench_packet import leads_to
from tests.helpers.bare import BareTable
from tests.helpers.books import correct, last
from tests.helpers.casino import tablemgr
from tests.helpers.pit_work import (
    cells,
    challenge,
    collect,
    count,
    count_box,
    exchange,
    report,
    request,
    sign,
)

DAYS = [date(2026, 3, day) for day in (3, 4, 5)]


def quiet_days(table, robot, days, rounds):
    table.clock.wait(20 * 3600)
    list(play_quiet_days(robot, table.clock, days, rounds))
    (table.folder / "table.toml").touch()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with closing(BareTable(tmp_path_factory.mktemp("packet") / "T1")) as table:
        quiet_days(table, Robot(table, 1, table.clock.wait), 3, 6)
    return table.folder, table.journal.key


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "T1")


def made(folder, day, name="packet"):
    with Journal(folder) as journal:
        return run_report(name, [journal], Query(day, day))


def rewrite(folder, kind, day, change, *, key=None, rechain=True):
    """Changes the first such entry from that day on. With the key, it is sealed again too."""
    with Journal(folder) as journal:
        entries = list(journal.entries())
    target = next(e.seq for e in entries if isinstance(e.data, kind) and e.time > f"{day}T12")
    head = chain.GENESIS
    with closing(sqlite3.connect(folder / "journal.db")) as db, db:
        for entry in entries:
            data = change(entry.data) if entry.seq == target else entry.data
            if key and isinstance(data, lifecycle.Seal):
                data = lifecycle.Seal(chain.sign(key, head))
            body = encode(replace(entry, data=data))
            head = chain.link(head, body)
            db.execute("UPDATE entries SET body = ? WHERE seq = ?", (body.decode(), entry.seq))
            if rechain:
                db.execute("UPDATE entries SET hash = ? WHERE seq = ?", (head, entry.seq))
    return target


def richer(outcome):
    return replace(outcome, house=outcome.house + 100)


@pytest.mark.parametrize("game", ["quick-seven", "stud", "baccarat", "blackjack"])
def test_each_days_audit_starts_where_the_last_one_stopped(bare, game):
    table = bare(game)
    quiet_days(table, Robot(table, 1, table.clock.wait), 3, 3)
    done, full = [audit_days(table.journal, day, day) for day in DAYS], audit(table.journal)
    assert [one.verdict.findings for one in done] == [[], [], []]
    assert [bool(one.started_from) for one in done] == [False, True, True]
    assert sum(one.verdict.rounds for one in done) == full.rounds
    assert sum(one.entries for one in done) < full.entries * 1.2
    assert (done[-1].verdict.head, done[-1].verdict.fingerprints) == (full.head, full.fingerprints)


def test_a_resumed_audit_finds_what_the_full_one_does(folder, played):
    made(folder, DAYS[1])
    seq = rewrite(folder, pit.Counted, DAYS[2], lambda one: replace(one, expected=1), key=played[1])
    for newer in (folder / "checkpoints").glob("2026-03-06*"):
        newer.unlink()
    with Journal(folder) as journal:
        day, full = audit_days(journal, DAYS[2], DAYS[2]), audit(journal)
    assert day.started_from
    assert day.verdict.findings == full.findings
    assert full.findings[0].seq == seq


def test_what_one_day_leaves_open_or_wrong_is_known_to_the_next_days_audit(bare):
    table = bare().open({1: 1000})
    (table.folder / "table.toml").touch()
    exchange(table, 100)
    bought = last(table)
    collect(table)
    sign(table, serial := request(table, "fill", 500), "cashier")
    table.clock.wait(24 * 3600)
    count(table, "shift", 19_890, box="2")
    audit_days(table.journal, date(2026, 3, 2), date(2026, 3, 2))
    sign(table, serial, "runner", "dealer", "supervisor")
    correct(table, "correct-exchange", entry=bought, amount=20_000)
    count_box(table, 200)
    table.rule("void-round", "Misdeal", round=1)
    resumed = audit_days(table.journal, DAYS[0], DAYS[0])
    assert (bool(resumed.started_from), resumed.verdict.findings) == (True, [])
    [kept] = (table.folder / "checkpoints").glob("2026-03-04*")
    state = kept.read_bytes()
    shutil.rmtree(kept.parent)
    assert not audit_days(table.journal, DAYS[0], DAYS[0]).started_from
    assert kept.read_bytes() == state


def test_a_finding_of_an_earlier_day_is_not_forgotten(folder, played):
    rewrite(folder, play.RoundFinished, DAYS[0], richer, key=played[1])
    assert cells(made(folder, DAYS[0]), "audit", "verdict") == ["1 finding"]
    for _ in range(2):
        packet = made(folder, DAYS[2])
        assert cells(packet, "audit", "verdict") == ["No findings"]
        assert cells(packet, "attention", "what")[0].startswith("Findings before these days: 1.")


def test_a_past_that_was_sealed_again_has_lost_its_verified_head(folder, played):
    made(folder, DAYS[1])
    rewrite(folder, pit.BoxMounted, DAYS[0], lambda one: replace(one, box="X"), key=played[1])
    kind, what = cells(made(folder, DAYS[2]), "attention", "kind", "what")[0]
    assert (kind, "was verified before" in what) == ("altered", True)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"\xff"])
def test_a_damaged_checkpoint_only_costs_time(folder, content):
    made(folder, DAYS[1])
    for path in (folder / "checkpoints").iterdir():
        path.write_bytes(content)
    found = cells(made(folder, DAYS[2]), "audit", "verdict", "start")
    assert found == [("No findings", "The first entry")]


def test_a_sign_off_is_not_taken_on_trust(folder, played):
    def flattered(signed):
        first, *rest = signed.shifts
        return replace(signed, shifts=(replace(first, win=first.win + 500), *rest))

    assert cells(made(folder, DAYS[0]), "signatures", "status") == ["Signed, and its figures hold"]
    shutil.rmtree(folder / "checkpoints")
    rewrite(folder, pit.DaySigned, DAYS[0], flattered, key=played[1])
    packet = made(folder, DAYS[0])
    kind, what, who = cells(packet, "attention", "kind", "what", "who")[0]
    assert (kind, "the day shift's win is" in what, AUDITOR in who) == ("sign-off", True, True)
    assert cells(packet, "signatures", "status") == ["Signed with other figures"]


@pytest.mark.parametrize(("rechain", "cause"), [(False, "chain is broken"), (True, "the seal at")])
def test_a_report_names_its_head_and_warns_of_an_altered_entry(folder, rechain, cause):
    sound = made(folder, DAYS[1], "master")
    with Journal(folder) as journal:
        assert (sound.heads[0].head, sound.notes) == (audit(journal).head, [])
    rewrite(folder, play.RoundFinished, DAYS[1], richer, rechain=rechain)
    printed = tablemgr("report", folder, "--day", DAYS[1]).stdout.splitlines()
    assert printed[2].startswith("Made from the head: T1 ")
    assert printed[3].startswith("Do not rely on this")
    assert cause in printed[3]
    assert cells(made(folder, DAYS[1]), "attention", "kind")[0] == "altered"


def test_the_packet_is_one_workbook_that_starts_with_what_needs_attention(bare):
    table = bare().open({1: 1000})
    table.send("sit", seat=2, player="P2", player_name="Guest")
    exchange(table, 500, "marker", seat=2)
    collect(table)
    count(table, "closer", 19_500 - 10 - 50)
    packet = report("packet", table)
    assert cells(packet, "attention", "kind", "amount", "rounds") == [
        ("tray", -5_000, "1"),
        ("open", None, ""),
    ]
    assert cells(packet, "markers", "player", "amount") == [("P2", 50_000)]
    assert cells(packet, "signatures", "status") == ["Waits for a signature"]
    sheets = zipfile.ZipFile(io.BytesIO(as_xlsx(packet))).read("xl/workbook.xml").decode()
    places = [sheets.index(f'"{name}"') for name in ("Attention", "Audit", "Shifts", "Markers")]
    assert places == sorted(places)


def test_results_and_exceptions_are_cut_by_dealer_and_results_by_hour(bare):
    table = bare().open({1: 1000})
    collect(table)
    table.clock.wait(3600)
    count(table, "spot", 19_990)
    table.send("relieve", by=RELIEF)
    table.draw("2c")
    exchange(table, 100)
    challenge(table, wins=False)
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
    count(table, "closer", 19_990 - 100 + 10 - 30)
    count_box(table, 100)
    by_dealer = report("revenue", table, by="dealer")
    assert cells(by_dealer, "revenue", "dealer", "drop", "results", "mispays", "alone") == [
        (f"Relief dealer ({RELIEF})", 10_000, 1_000, None, -3_000),
        (f"Training dealer ({DEALER})", None, -1_000, -500, 500),
    ]
    by_hour = report("revenue", table, by="hour")
    assert cells(by_hour, "revenue", "hour", "results") == [("12:00", -1_000), ("13:00", 1_000)]
    assert cells(report("exceptions", table, dealer=DEALER), "dealers", "mispay") == [1]
    assert cells(report("exceptions", table, dealer="relief"), "exceptions", "kind") == []


def test_the_packet_leads_to_each_kind_of_planted_fraud(bare):
    table = bare()
    robot = CrookedRobot(table, 1, table.clock.wait, FRAUDS)
    quiet_days(table, robot, 1, 40)
    leads = [row.cells for row in report("packet", table).section("attention").rows]
    acts = [{key: getattr(act, key) for key in act.__struct_fields__} for act in robot.planted]
    assert {act["fraud"] for act in acts if any(leads_to(one, act) for one in leads)} == set(FRAUDS)
    stolen = sum(act["amount"] for act in acts if act["fraud"] != "late-bet")
    assert report("revenue", table).section("revenue").total["unexplained"] == -stolen
    assert audit(table.journal).findings == []


def test_simulate_plays_the_days_asked_for_and_writes_its_key(tmp_path):
    folder, key = tmp_path / "T1", tmp_path / "key.json"
    words = ("simulate", folder, "--game", "quick-seven", "--days", 2, "--rounds-a-day", 4)
    done = tablemgr(*words, "--start", "2026-03-03", "--fraud", "skim", "--answer-key", key)
    assert done.exit_code == 0, done.stderr
    with Journal(folder) as journal:
        revenue = run_report("revenue", [journal], Query(span="all"))
    assert cells(revenue, "revenue", "day") == ["2026-03-03", "2026-03-04"]
    stolen = sum(act["amount"] for act in json.loads(key.read_text())["planted"])
    assert revenue.section("revenue").total["unexplained"] == -stolen
    for options, cause in (
        (("--start", "2026-03-04"), "already runs to"),
        (("--start", "2999-01-01"), "must end in the past"),
        (("--start", "March"), "is not a day"),
        (("--fraud", "skim"), "go together"),
        (("--fraud", "skim", "--answer-key", key), "cannot be created"),
    ):
        assert cause in tablemgr(*words, *options).stderr
