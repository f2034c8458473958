import contextlib
import json
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from drivers.shoe.protocols import PROTOCOLS
from hw_sim.cables import PtyCable
from hw_sim.codes import CODE_MAP
from hw_sim.deck import NEW_DECK
from hw_sim.encoders import ENCODERS
from hw_sim.shoe import SimShoe
from tablemgr.cli.shoe import shoe
from tablemgr.refusal import BadInput
from tablemgr.service.devices.shoe_settings import load_code_map


def run(*arguments, data=None):
    return CliRunner().invoke(shoe, list(map(str, arguments)), data, catch_exceptions=False)


@contextlib.contextmanager
def listening(*arguments):
    command = [sys.executable, "-c", "from tablemgr.cli.shoe import shoe; shoe()", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            assert process.stderr.readline().startswith("Listening")
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_listen_names_the_protocol_and_records_what_decode_reads(protocol, sim_code_map, tmp_path):
    recording = tmp_path / "shoe.bin"
    options = ["--map", sim_code_map, "--record", recording, "--count", "2"]
    with SimShoe(protocol, paced=True) as sim, listening("listen", sim.port, *options) as process:
        sim.draw("4s")
        sim.draw("Th")
        advice, *cards = process.communicate()[0].splitlines()
    assert f'protocol = "{protocol}"' in advice
    assert [line.split() for line in cards] == [["card", "4s"], ["card", "Th"]]
    assert recording.stat().st_mode & 0o077 == 0
    decoded = json.loads(run("decode", "--map", sim_code_map, recording, "--json").stdout)
    assert decoded["protocol"] == protocol
    assert [report["card"] for report in decoded["reports"] if "card" in report] == ["4s", "Th"]


@pytest.mark.sim_shoe("line")
def test_listen_shows_codes_when_there_is_no_map(sim_shoe):
    with listening("listen", sim_shoe.port, "--protocol", "line", "--count", "1") as process:
        sim_shoe.draw("Kd")
        assert process.communicate()[0].split()[:2] == ["card", "4130"]


def test_listen_says_when_the_protocol_is_wrong(sim_shoe):
    with listening("listen", sim_shoe.port, "--protocol", "line") as process:
        sim_shoe.draw()
        assert process.stdout.readline().startswith("doubt")
        assert "looks like --protocol beetek" in process.stdout.readline()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_decode_gives_one_card_each_time_that_a_value_is_learned(protocol, sim_code_map):
    encoder = ENCODERS[protocol]()
    frames = encoder.card("4s") + encoder.card("4s") + encoder.card(None) + encoder.late_card("Qc")
    data = b"".join(frames) + encoder.card("2d")[0][:4]
    result = run("decode", "--protocol", protocol, "--map", sim_code_map, "-", "--json", data=data)
    reports = json.loads(result.stdout)["reports"]
    where = {"position": {"target": "player", "number": 1}} if protocol == "angel-eye" else {}
    assert reports[0] == {"kind": "card", "card": "4s", **where}
    assert [report["card"] for report in reports if "card" in report] == ["4s", "4s", "Qc"]
    assert (reports[2]["kind"], reports[-1]["kind"]) == ("unread", "doubt")


def test_decode_says_when_the_protocol_is_wrong():
    result = run("decode", "--protocol", "angel-eye", "-", data=b"[Game]<Card:4S>")
    assert result.stdout.startswith("doubt") and "looks like beetek" in result.stderr


@pytest.mark.parametrize("sim_shoe", ["line", "ssi"], indirect=True)
def test_learn_makes_the_map_despite_double_and_failed_reads(sim_shoe, tmp_path):
    options = ["--protocol", sim_shoe.protocol, "--output", tmp_path / "codes.csv"]
    with listening("learn", sim_shoe.port, *options) as process:
        for fault in ("unreadable", "double-read"):
            sim_shoe.inject(fault)
        for card in ("As", *NEW_DECK):
            sim_shoe.draw(card)
        prompts = process.stderr.read()
    assert "not read. Draw As again" in prompts and "That is As again. Draw 2s" in prompts
    assert load_code_map(tmp_path / "codes.csv") == CODE_MAP


def test_learn_makes_the_map_of_a_scanner_that_types(sim_scanner):
    options = ["--protocol", "wedge", "--order", "As Kd"]
    with listening("learn", sim_scanner.device, *options) as process:
        for code in ("007", "A-52"):
            sim_scanner.scan(code)
        assert process.stdout.read().split() == ["code,card", "007,As", "A-52,Kd"]


@pytest.mark.sim_shoe("ssi")
def test_listen_ends_with_the_settings(sim_shoe):
    with listening("listen", sim_shoe.port, "--count", "1") as process:
        sim_shoe.draw()
        settings = tomllib.loads(process.stderr.read().split("table.toml:")[1])
    assert settings["shoe"] == {"port": sim_shoe.port, "protocol": "ssi", "code_map": "codes.csv"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("decode --protocol line -", "needs --map"),
        ("decode --protocol ssi --map {0}/none.csv -", "none.csv: cannot be read"),
        ("decode -", "no known protocol"),
        ("listen {0}/ttyUSB9 --record {0}/new.bin", "ttyUSB9 is not plugged in"),
        ("listen {0}/kept", "cannot be opened as a serial port"),
        ("listen socket://127.0.0.1", "socket://HOST:PORT"),
        ("learn {0}/ttyUSB9 --output {0}/kept", "kept: cannot be created"),
        ("learn {0}/ttyUSB9 --order As,1x", "1x is not a card"),
    ],
)
def test_refusals(arguments, message, tmp_path):
    (tmp_path / "kept").write_text("mine")
    with pytest.raises(BadInput, match=message):
        run(*arguments.format(tmp_path).split(), data=b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_listen_names_the_setting_of_a_scanner_that_sends_bare_codes():
    with contextlib.closing(PtyCable()) as cable, listening("listen", cable.port) as process:
        cable.write(b"4130")
        advice = process.stdout.readline()
    assert "suffix to Enter" in advice and "Send Packeted Decode Data" in advice
