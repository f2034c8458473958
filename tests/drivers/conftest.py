import os

import pytest

from hw_sim.outlets import INPUT_EVENT
from tests.drivers.fifos import Machine
from tests.drivers.listener import reading, until_unplugged


@pytest.fixture
def replay(tmp_path):
    def replay(decoder, events):
        os.mkfifo(tmp_path / "fifo")
        with (
            (tmp_path / "fifo").open("r+b", buffering=0) as fifo,
            reading(decoder, device=str(tmp_path / "fifo")) as table,
        ):
            fifo.write(b"".join(INPUT_EVENT.pack(*event) for event in events))
            fifo.close()
            return until_unplugged(table)

    return replay


@pytest.fixture
def machine(tmp_path, monkeypatch):
    made = Machine(tmp_path, monkeypatch)
    yield made
    made.reboot()
