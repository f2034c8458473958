"""Evidence from the floor's copies."""

import json

from tablemgr.training.rig.staff import AUDITOR, PIN
from tests.evidence.making import audited


def test_by_command_and_from_the_page_it_is_unsigned_and_the_log_has_its_digest(floor, tmp_path):
    floor.box("T1", "stud").open().play(2).sync()
    words = ("T1", "--round", "2", "-o", str(file := tmp_path / "2.json"))
    assert "add --auditor" in floor.cli("evidence", *words).stderr
    told = floor.cli("evidence", *words, "--auditor", AUDITOR, input=f"{PIN}\n")
    assert "not signed as a whole" in told.stdout
    saved = floor.request("POST", "/rounds/T1/1/evidence", AUDITOR).json
    lines = floor.get("/menus/log?find=evidence")["panels"][0]["lines"]
    for line, made in zip(lines, (saved, json.loads(file.read_text())), strict=True):
        assert (audited(made).ok, audited(made).rounds, made["signature"]) == (True, 1, "")
        assert f"51: Made evidence of round {made['round']} at table T1" in line
        assert made["digest"] in line
    assert floor.request("POST", "/rounds/T9/1/evidence", AUDITOR).status_code == 404
