"""No other program takes a shoe's bytes unnoticed."""

import os
import queue
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from drivers.shoe.reader import TAKEN
from tests.drivers.listener import PATIENCE_S, Listener, listening, running
from tests.drivers.test_reader import reader_of
from tests.helpers.postgres import unprivileged

TABLE = """
import sys
from drivers.shoe.ports import SerialPort
port = SerialPort(sys.argv[1], 9600)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def another_program_opens(sim_shoe, tmp_path):
    """As an ordinary user, since nothing keeps root out."""
    device = Path(sim_shoe.port).resolve()
    device.chmod(0o666)
    user = unprivileged(tmp_path) | {"cwd": "/"}
    command = ["head", "-c", "0", device]
    return lambda: subprocess.run(command, capture_output=True, **user).returncode == 0


def test_the_port_cannot_be_opened_until_the_reader_lets_go(sim_shoe, another_program_opens):
    with listening(sim_shoe):
        assert not another_program_opens()
    for thread in threading.enumerate():
        if thread.name == sim_shoe.port:
            thread.join(PATIENCE_S)
    assert another_program_opens()


def test_a_pty_is_free_again_after_a_crash(sim_shoe, another_program_opens):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", TABLE, sim_shoe.port], **pipes) as table:
        table.stdout.readline()
        assert not another_program_opens()
        table.kill()
    assert any(another_program_opens() for _ in range(2000))


def test_a_card_taken_by_a_program_that_had_the_port_first_is_a_doubt(sim_shoe):
    """The reader is held in each commit, so that the other program is sure to get the card."""
    thief = os.open(sim_shoe.port, os.O_RDONLY | os.O_NOCTTY)
    table, commits = Listener(), queue.Queue()
    store = table.on_reports
    table.on_reports = lambda reports: store(reports) and commits.get(timeout=PATIENCE_S)
    with running(reader_of(sim_shoe.port, table)):
        assert table.link() == (True, f"{sim_shoe.port} is open.")
        for _ in range(2):
            assert sim_shoe.draw() == table.next().card
            sim_shoe.draw()
            taken = b""
            while not taken.endswith(b">"):
                taken += os.read(thief, 1)
            for _ in range(2):
                commits.put(True)
            assert table.next() == TAKEN
        sim_shoe.draw("4s")
        assert table.next().card == "4s"
        commits.put(True)
    os.close(thief)
