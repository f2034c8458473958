"""No length of round stops shipping, and whatever does stop it raises an alarm."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import select

from tablemgr.floor import schema
from tablemgr.journal.entries import lifecycle
from tablemgr.link import shipper, wire
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import Note
from tablemgr.web.table.server import table_app
from tests.floor.lost_reply import lose_the_reply
from tests.floor.restoring import replaced
from tests.helpers.postgres import until


def long_round(box, notes, size):
    """A shoe that chatters while cards are on the felt."""
    while not box.rig.state.round:
        box.robot.step()
    for _ in range(notes):
        box.table.writer.note(Happening("@shoe", Note(lifecycle.DeviceNoted("shoe", '"' * size))))
    return box.play()


@contextmanager
def shipping(box, monkeypatch):
    monkeypatch.setattr(shipper, "RETRY_S", (0.01,))
    thread = threading.Thread(target=box.shipper.run)
    thread.start()
    try:
        yield
    finally:
        box.shipper.stop()
        thread.join()


def test_a_round_that_is_larger_than_any_request_ships_and_is_fetched(floor):
    box = long_round(floor.box("T1").sync(), notes=90, size=50_000)
    assert sum(len(body) for _, body, _ in box.rows()) > wire.MAX_BODY_BYTES

    assert box.sync().rows() == floor.rows("T1")
    assert replaced(floor, "T1").rig.state.rounds == 1
    with floor.database.reading() as db:
        assert db.execute(select(schema.pieces)).all() == []


def test_pieces_stay_out_of_the_copy_and_survive_a_lost_answer(floor, monkeypatch):
    monkeypatch.setattr(shipper, "BATCH_BYTES", 4000)
    box = long_round(floor.box("T1").sync(), notes=10, size=1000)

    while not box.shipper._held:
        box.shipper.call()
    box.shipper.call()
    assert b'"kind":"seal"' in floor.rows("T1")[-1][1]
    lose_the_reply(box, monkeypatch)

    assert box.sync().rows() == floor.rows("T1")
    assert (floor.tiles()["T1"]["rounds"], floor.alarms()) == (1, set())


@pytest.mark.parametrize("cause", ["proxy", "entry"])
@pytest.mark.parametrize("backend", ["sqlite"])
def test_an_alarm_says_why_shipping_has_stopped_until_it_goes_on(floor, monkeypatch, cause):
    box = floor.box("T1").sync().sync()
    seq, body, _ = box.play().rows()[len(floor.rows("T1")) + 5]

    def store(text):
        with closing(sqlite3.connect(box.folder / "journal.db")) as db, db:
            db.execute("UPDATE entries SET body = ? WHERE seq = ?", (text, seq))

    if cause == "proxy":
        monkeypatch.setattr(wire, "MAX_BODY_BYTES", 5000)
    else:
        store("{")
    why = "larger than the limit" if cause == "proxy" else f"entry {seq} is damaged"
    with shipping(box, monkeypatch):
        until(floor.alarms)
        assert why in floor.notices()["T1 · Shipping has stopped"]["lines"][0]
        assert why in table_app(box.table).test_client().get("/api/v1/health").json["shipping"]

        monkeypatch.setattr(wire, "MAX_BODY_BYTES", 1 << 20)
        store(body.decode())
        until(lambda: not floor.alarms())

    assert box.rows() == floor.rows("T1")
