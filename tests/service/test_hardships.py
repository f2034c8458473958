"""A real table under a clock that jumps, and beside tablets that stall or vanish."""

import ctypes
import socket
import struct
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from hw_sim.shoe import SimShoe
from tablemgr.journal.entries import play
from tablemgr.journal.reader import Journal
from tablemgr.training.rig.staff import MANAGER, PIN, SUPERVISOR
from tablemgr.training.robot.dealer import Robot
from tablemgr.web.table import server, stream
from tests.helpers.bare import TRAY
from tests.helpers.casino import tablemgr
from tests.helpers.served import Events, check_audit, served, wired_folder

SO_ATTACH_FILTER = 26


def test_the_clock_jumps_both_ways_in_mid_round_and_dealing_goes_on(tmp_path):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        pytest.skip("libfaketime is not installed")
    (offset := tmp_path / "offset").write_text("+0")
    faked = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(offset)}
    faked |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    faked |= {"FAKETIME_FORCE_MONOTONIC_FIX": "0"}  # Or every wait with a time limit spins.
    jumps = ("+9h", "-30h", "+400d", "-9000d", "+0")
    with SimShoe(seed=1) as shoe, served(wired_folder(tmp_path / "table", shoe), **faked) as table:
        table.open(shoe, {1: 1000, 2: 2500})
        for jump in jumps:
            table.draw(shoe)
            (draft := tmp_path / "draft").write_text(jump)
            draft.replace(offset)
            table.sign_in_again()  # A jump forward ends a sign-in, as time does.
            while table.step(shoe) != "paid":
                pass
        table.send("count", count="closer", chips=TRAY, approval={"staff": SUPERVISOR, "pin": PIN})
    with Journal(tmp_path / "table") as journal:
        days = [one.time[:10] for one in journal.marked(play.RoundFinished)]
    assert len(set(days)) >= 4
    assert check_audit(tmp_path / "table").rounds == len(jumps)
    report = tablemgr("report", "master", tmp_path / "table", "--span", "all")
    assert f"Rounds: {len(jumps)}" in report.stdout


def stall(tablet):
    """It reads nothing, so its small window fills."""


def vanish(tablet):
    """Its own socket drops every packet, as if it had left the network."""
    drop_all = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
    program = struct.pack("HP", 1, ctypes.addressof(drop_all))
    tablet.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)


@pytest.mark.parametrize("mishap", [stall, vanish])
def test_tablets_that_never_close_delay_no_card_and_lose_their_places(
    training, monkeypatch, mishap
):
    monkeypatch.setattr(server, "STALLED_MS", 1000)
    monkeypatch.setitem(stream.CAPS, "staff", 3)
    table = training(seed=1)
    robot, token, address = (
        Robot(table, 1, lambda _: None),
        table.client(MANAGER).token,
        urlsplit(table.url),
    )
    request = f"GET /api/v1/stream HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    tablets = [socket.socket() for _ in range(stream.CAPS["staff"])]
    try:
        for tablet in tablets:
            tablet.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            tablet.connect((address.hostname, address.port))
            tablet.sendall(f"{request}\r\n".encode())
            assert tablet.recv(12) == b"HTTP/1.1 200"
            mishap(tablet)
        with closing(Events(table.url, token)) as one_more:
            assert one_more.response.status == 503
        while table.app.extensions["streams"].open["staff"]:
            robot.play_round()
        with closing(Events(table.url, token)) as one_more:
            assert one_more.raw()
    finally:
        for tablet in tablets:
            tablet.close()
    assert check_audit(table.table.folder).rounds == table.state.rounds > 0
