import json
import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from drivers.shoe.code_map import format_code_map
from hw_sim.codes import CODE_MAP
from tablemgr.cli import main
from tablemgr.journal.entries import Entry, lifecycle
from tablemgr.journal.writer import JournalWriter
from tablemgr.ops.doctor import device_checks, folder_checks
from tablemgr.service.folder import KEY_NAME, create_key, load_key
from tablemgr.training.rig.full_table import training_settings
from tests.helpers.wired import served, table_folder, wait_for_device


@pytest.fixture(autouse=True)
def any_disk(monkeypatch):
    """The machine that runs the tests may be busy, or nearly full."""
    monkeypatch.setattr(folder_checks, "SLOW_COMMIT_MS", float("inf"))
    monkeypatch.setattr(folder_checks, "LEAST_FREE_BYTES", 0)


@pytest.fixture
def folder(tmp_path, sim_shoe, sim_buttons):
    devices = f"""[shoe]
        port = "{sim_shoe.port}"
        [[input]]
        name = "pad"
        kind = "buttons"
        device = "{sim_buttons.device}"
        keys = {{ KEY_1 = "hit" }}
        stuck_ms = 100
    """
    return table_folder(tmp_path / "t", devices)


def doctor(folder, *options):
    return CliRunner().invoke(main, ["doctor", str(folder), *options], catch_exceptions=False)


def faults(folder):
    result = doctor(folder, "--json")
    report = json.loads(result.stdout)
    found = [check for check in report["checks"] if check["verdict"] == "fault"]
    assert (result.exit_code, report["ok"]) == (bool(found), not found)
    assert all(check["fix"] for check in found)
    return {check["subject"]: f"{check['found']} {check['fix']}" for check in found}


def edit(folder, old, new):
    path = folder / "table.toml"
    path.write_text(path.read_text().replace(old, new))


def test_a_code_map_that_lacks_a_card(folder):
    (folder / "codes.csv").write_text(format_code_map(CODE_MAP).replace("1010,As\n", ""))
    edit(folder, "[shoe]", '[shoe]\nprotocol = "line"\ncode_map = "codes.csv"')
    assert "no code for: As." in faults(folder)["shoe"]


def test_a_sound_table(folder):
    journal = (folder / "journal.db").read_bytes()
    result = doctor(folder)
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "No faults.")
    for subject in ("settings", "permissions", "clock", "shoe", "pad", "disk", "commit time"):
        assert f" {subject}: " in result.output
    assert (folder / "journal.db").read_bytes() == journal
    assert not list(folder.glob(".*"))


def test_missing_devices(folder, sim_shoe, sim_buttons):
    sim_shoe.unplug()
    sim_buttons.unplug()
    found = faults(folder)
    assert list(found) == ["shoe", "pad"]
    assert "is not plugged in. Check the cable" in found["shoe"]
    assert "tablemgr buttons list" in found["pad"]


def test_bad_settings_do_not_hide_other_faults(folder):
    edit(folder, '"hit"', '"hot"')
    folder.chmod(0o755)
    found = faults(folder)
    assert "input[1].keys.KEY_1" in found["settings"]
    assert "chmod" in found["permissions"]


def test_another_tables_settings_and_key(folder):
    edit(folder, '"T1"', '"T2"')
    (folder / KEY_NAME).unlink()
    create_key(folder)
    found = faults(folder)
    assert 'Set table = "T1"' in found["settings"]
    assert "another key" in found["journal"]


def test_the_index_under_its_format_1_name_is_sound(folder):
    with closing(sqlite3.connect(folder / "journal.db")) as db:
        db.execute("ALTER TABLE marked RENAME TO marks")
    assert doctor(folder).exit_code == 0


def test_a_journal_of_a_later_format(folder):
    with closing(JournalWriter(folder, load_key(folder))) as journal:
        time = journal.entry(journal.seq).time
        raised = Entry(journal.seq + 1, time, "@table", lifecycle.FormatRaised(3))
        journal.append([raised], seal=True)
    found = faults(folder)["journal"]
    assert "upgrade tablemgr" in found


def test_a_damaged_journal(folder):
    (folder / "journal.db").write_bytes(b"rubbish" * 1000)
    assert "restore a backup" in faults(folder)["journal"]


def test_a_clock_behind_the_journal(tmp_path):
    training_settings(tmp_path / "t", "stud", "T1", datetime.now(UTC) + timedelta(days=1))
    edit(tmp_path / "t", "/dev/ttyUSB0", str(tmp_path / "no-shoe"))
    edit(tmp_path / "t", "port = 8000", "port = 0")
    assert "behind the journal" in faults(tmp_path / "t")["clock"]


def test_a_full_slow_disk_and_a_web_port_in_use(folder, monkeypatch):
    monkeypatch.setattr(folder_checks, "LEAST_FREE_BYTES", shutil.disk_usage(folder).total + 1)
    monkeypatch.setattr(folder_checks, "SLOW_COMMIT_MS", 0)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        edit(folder, "port = 0", f"port = {taken.getsockname()[1]}")
        assert list(faults(folder)) == ["web", "disk", "commit time"]


def test_a_running_table_is_asked_and_left_alone(folder, sim_buttons, monkeypatch):
    with served(folder) as rig:
        rig.wait_for_shoe()
        wait_for_device(rig, "pad")
        monkeypatch.delattr(device_checks, "ports")  # So it has no way to open a device.
        monkeypatch.delattr(device_checks, "input_devices")
        monkeypatch.setattr(device_checks, "_shoe_fix", str)
        seq = rig.state.seq
        assert faults(folder) == {}
        assert rig.state.seq == seq
        sim_buttons.hold("KEY_1")
        wait_for_device(rig, "pad", up=False)
        assert "stuck down. Free the button" in faults(folder)["pad"]


def test_a_folder_that_is_no_tables(tmp_path):
    result = doctor(tmp_path)
    assert (result.exit_code, "tablemgr init" in result.output) == (2, True)


@pytest.mark.parametrize("running", [False, True])
def test_another_program_that_has_the_shoes_port_is_named(folder, sim_shoe, running):
    with ExitStack() as stack:
        port = os.open(sim_shoe.port, os.O_RDONLY | os.O_NOCTTY)
        other = stack.enter_context(subprocess.Popen(["sleep", "600"], stdin=port))
        stack.callback(other.kill)
        os.close(port)
        if running:
            stack.enter_context(served(folder)).wait_for_shoe()
        assert faults(folder)["shoe"].startswith(f"sleep (process {other.pid}) has {sim_shoe.port}")


def test_a_port_named_by_id_gets_advice(folder, sim_shoe):
    edit(folder, sim_shoe.port, "/dev/serial/by-id/usb-1a86_USB_Serial-if00-port0")
    checks = json.loads(doctor(folder, "--json").stdout)["checks"]
    [advice] = [one for one in checks if (one["subject"], one["verdict"]) == ("shoe", "note")]
    assert "may share the name" in advice["found"]
    assert "/dev/serial/by-path" in advice["fix"]
