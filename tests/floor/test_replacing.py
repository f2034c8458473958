"""A dead box is replaced from the floor's copy, or restored from an older backup."""

import json
import shutil

import pytest

from tablemgr.ops.backup import back_up
from tablemgr.refusal import Refusal
from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import AUDITOR, MANAGER, PIN
from tests.helpers.casino import tablemgr


def replace_box(floor, folder, code):
    words = ("--floor", floor.url, "--code", code, "--reason", "The disk died")
    return tablemgr("floor", "replace", folder, *words)


def restored(floor, backup, name):
    words = ("--manager", MANAGER, "--reason", "The disk died")
    done = tablemgr("restore", backup, floor.scratch / name, *words, input=f"{PIN}\n")
    assert done.exit_code == 0, done.output
    return floor.scratch / name


def backed_up(floor, box, name):
    back_up(box.folder, floor.scratch / name, with_key=True)
    return floor.scratch / name


def test_a_new_box_carries_on_from_the_floors_copy_and_the_old_one_is_refused(floor):
    old = floor.box("T1").play(3).sync()
    shipped, folder = old.rows(), floor.scratch / "new"
    assert replace_box(floor, folder, "AAAA").exit_code == 2
    assert not folder.exists()
    code = floor.code("T1")
    assert "Restored 3 rounds" in replace_box(floor, folder, code).stdout
    assert replace_box(floor, floor.scratch / "third", code).exit_code == 2
    assert (folder / "table.toml").read_text() == (old.folder / "table.toml").read_text()
    new = floor.run(folder).sync()
    assert new.table.staff.credentials.check_pin(MANAGER, PIN).role == "manager"
    assert new.play(2).sync().rows() == floor.rows("T1")
    assert floor.rows("T1")[: len(shipped)] == shipped
    with pytest.raises(Refusal, match="key that is not enrolled"):
        old.play().sync()
    audit = json.loads(floor.cli("audit", "--json").stdout)
    assert (audit["ok"], audit["rounds"], len(audit["sources"][0]["fingerprints"])) == (True, 5, 2)


@pytest.mark.parametrize("game", ["quick-seven", "stud"])
def test_a_restore_from_an_old_backup_keeps_both_branches_and_counts_each_round_once(floor, game):
    old = floor.box("T1", game).play(2).sync()
    backup = backed_up(floor, old, "backup.db")
    lost = old.play(2).sync().rows()
    before = {number: floor.get(f"/reports/rounds/T1/{number}") for number in (2, 3)}
    folder = restored(floor, backup, "new")
    shutil.copy(old.folder / "floor.toml", folder)
    new = floor.run(folder)
    with pytest.raises(Refusal, match="enrol it again"):
        new.sync()
    assert floor.rows("T1") == lost
    floor.enrol(folder, floor.code("T1"))
    new.play(3).robot.close()
    assert (new.sync().rows(), lost) == (floor.rows("T1"), floor.rows("T1", 0))

    numbers = [row["round"] for row in floor.report("rounds", "rounds")]
    assert sorted(numbers) == [1, 2, 3, 4, 5, 100_000_003, 100_000_004]
    for was, now in ((2, 2), (3, 100_000_003)):
        replay = floor.get(f"/reports/rounds/T1/{now}")
        assert replay["seats"] == before[was]["seats"]
        evidence = floor.request("POST", f"/rounds/T1/{now}/evidence", AUDITOR).json
        assert evidence["round"] == was
        assert (evidence["as_of"] == f"{lost[-1][0]}:{lost[-1][2]}") == (was != now)
        assert replay["steps"][-1]["pot"] == before[was]["steps"][-1]["pot"]
        assert len(replay["steps"]) == len(before[was]["steps"])
    assert all(floor.get(f"/reports/{name}")["tables"] == ["T1"] for name in REPORTS)
    audit = json.loads(floor.cli("audit", "--json").stdout)
    assert (audit["ok"], audit["rounds"], floor.tiles()["T1"]["rounds"]) == (True, 7, 7)


def test_one_enrolment_allows_one_branch(floor):
    box = floor.box("T1").play().sync()
    older, newer = backed_up(floor, box, "1.db"), backed_up(floor, box.play(), "2.db")
    box.play().sync()
    first, second = restored(floor, newer, "first"), restored(floor, older, "second")
    floor.enrol(first, floor.code("T1"))
    kept = floor.run(first).sync().rows()
    shutil.copy(first / "floor.toml", second)
    again = floor.run(second)
    with pytest.raises(Refusal, match="enrol it again"):
        again.sync()
    assert floor.rows("T1") == kept
    floor.enrol(second, floor.code("T1"))
    assert again.play().sync().rows() == floor.rows("T1")
    assert len(floor.report("rounds", "rounds")) == 4
    assert json.loads(floor.cli("audit", "--json").stdout)["rounds"] == 4
