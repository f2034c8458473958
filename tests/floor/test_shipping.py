"""The floor's copy follows the journal, and is never overwritten."""

import json
import shutil
from contextlib import closing

import msgspec
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from tablemgr.journal import chain
from tablemgr.journal.entries import Entry, encode, lifecycle
from tablemgr.link import shipper, wire
from tablemgr.link.client import Connection, FloorAddress
from tablemgr.link.status import status
from tablemgr.refusal import Refusal
from tablemgr.service.folder import load_key
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import Note
from tablemgr.training.rig.staff import SUPERVISOR
from tests.floor.lost_reply import lose_the_reply
from tests.helpers.casino import dump, load


def shipment(box, after, **changes):
    """All that is sealed after a seq."""
    rows = box.rows()
    points = [wire.Point(0, chain.GENESIS), *(wire.Point(seq, digest) for seq, _, digest in rows)]
    bodies = [body.decode() for _, body, _ in rows[after:]]
    now, key = status(box.rig.state, len(rows)), box.rig.state.public_key
    sync = wire.Sync(box.id, key, "", points[-1], [], points[after], bodies, now, [], 0, 0)
    return replace(sync, **changes)


def ship(floor, box, sync, key=None):
    with closing(Connection(FloorAddress(floor.url), key or load_key(box.folder))) as link:
        nonce = link.call("sync", sync, wire.Reply).nonce
        return link.call("sync", replace(sync, nonce=nonce), wire.Reply)


def test_a_batch_that_comes_twice_or_overlaps_is_counted_once(floor):
    box = floor.box("T1").play(2)
    box.robot.crew.buy_in(min(box.rig.state.seats), 400_000)
    first = shipment(box, 0)
    assert ship(floor, box, first).seq == len(box.rows())
    once = floor.get("/board")["totals"], floor.notices()
    assert ship(floor, box, first).seq == len(box.rows())
    assert (floor.get("/board")["totals"], floor.notices()) == once
    ship(floor, box, shipment(box.play(), 5))
    assert floor.rows("T1") == box.rows()
    assert (floor.tiles()["T1"]["rounds"], floor.alarms()) == (3, set())


def test_shipping_resumes_after_a_lost_answer_and_a_restart(floor, monkeypatch):
    monkeypatch.setattr(shipper, "BATCH", 30)
    box = floor.box("T1").sync().play(3)
    lose_the_reply(box, monkeypatch)
    assert floor.tiles()["T1"]["behind"] == len(box.rows()) - len(floor.rows("T1")) > 0
    box.shipper.call()
    box.shipper.call()
    box.stop()
    box.start()
    assert box.sync().rows() == floor.rows("T1")
    assert (floor.tiles()["T1"]["rounds"], floor.alarms()) == (3, set())


def test_a_floor_that_is_put_back_to_its_backup_gets_the_rest_again(floor):
    box = floor.box("T1").play().sync()
    backup = dump(floor.database)
    box.play(2).sync()
    load(floor.database, backup)
    assert box.sync().rows() == floor.rows("T1")
    assert (floor.tiles()["T1"]["rounds"], floor.alarms()) == (3, set())


@pytest.mark.parametrize(("kind", "rounds"), [("shrunk", 0), ("fork", 1), ("fork", 5)])
def test_a_journal_that_goes_back_raises_an_alarm_and_overwrites_nothing(floor, kind, rounds):
    box = floor.box("T1").play().sync()
    box.stop()
    old = shutil.copytree(box.folder, floor.scratch / "old")
    short = shipment(box, len(box.rows()))
    box.start()
    kept = box.play(2).sync().rows()
    with pytest.raises(Refusal, match=r"journal (ends|differs)"):
        if rounds:
            floor.run(old).play(rounds).sync()
        else:
            ship(floor, box, short)
    assert (floor.rows("T1"), floor.alarms()) == (kept, {("T1", kind)})
    assert floor.tiles()["T1"]["flag"] == "Alarm"
    assert floor.cli("tables").exit_code == 1
    [clear] = next(iter(floor.notices().values()))["actions"]
    floor.press(clear, "61", note="A disk image was started")
    assert box.play().sync().rows() == floor.rows("T1")
    assert floor.alarms() == set()


def test_a_key_that_is_not_enrolled_raises_an_alarm(floor):
    box, key = floor.box("T1").sync(), Ed25519PrivateKey.generate()
    kept, public = box.rows(), chain.public_hex(key)
    with pytest.raises(Refusal, match="does not fit the request"):
        ship(floor, box, shipment(box.play(), len(kept)), key)
    assert floor.alarms() == set()
    with pytest.raises(Refusal, match="not enrolled"):
        ship(floor, box, shipment(box, len(kept), public_key=public), key)
    # Nor can the enrolled key hand over to another by itself.
    epoch = lifecycle.EpochStarted(2, kept[-1][2], public, "Unannounced")
    body = encode(Entry(len(kept) + 1, box.rig.state.time, "61", epoch)).decode()
    with pytest.raises(Refusal, match="brings a key that is not enrolled"):
        ship(floor, box, shipment(box, len(kept), entries=[body]))
    assert (floor.rows("T1"), floor.alarms()) == (kept, {("T1", "key")})


def test_a_shipment_that_is_altered_or_unsealed_is_refused_whole(floor):
    box = floor.box("T1").sync()
    kept = box.rows()
    good = shipment(box.play(), len(kept))
    bodies = good.entries
    for entries, cause in (
        (bodies[:-1], "ends with a seal"),
        ([body.replace('"amount":', '"amount":1') for body in bodies], "does not fit chain"),
        (bodies[:5] + bodies[6:], "does not fit chain"),
        ([*bodies[:-2], "{", bodies[-1]], "is damaged"),
    ):
        with pytest.raises(Refusal, match=cause):
            ship(floor, box, replace(good, entries=entries))
        assert floor.rows("T1") == kept
    assert floor.alarms() == {("T1", "damaged")}


def test_a_later_format_is_refused_whole_and_named(floor):
    box = floor.box("T1").sync()
    kept = box.rows()
    good = shipment(box.play(), len(kept))
    raised = encode(Entry(0, json.loads(kept[-1][1])["time"], "@table", lifecycle.FormatRaised(3)))
    with pytest.raises(Refusal, match=r"starts format 3.*upgrade the floor"):
        ship(floor, box, replace(good, entries=[raised.decode(), *good.entries[1:]]))
    assert floor.rows("T1") == kept


def test_a_request_works_only_once(floor):
    box = floor.box("T1")
    sync = replace(shipment(box, 0), nonce=ship(floor, box, shipment(box, 0)).nonce)
    with closing(Connection(FloorAddress(floor.url), load_key(box.folder))) as link:
        first, again = (link.call("sync", sync, wire.Reply) for _ in range(2))
    assert first.heard and first.staff
    assert again == wire.Reply(first.nonce)


def test_an_alert_from_the_round_in_play_keeps_its_evidence_at_the_table(floor):
    box = floor.box("T1", "stud").play()
    while not box.rig.state.round:
        box.robot.step()
    alert = lifecycle.AlertRaised("missing", "Too many 9♣", "0.001", evidence=("9♣ again",), at=1)
    box.table.writer.note(Happening("@table", Note(alert)))
    box.sync()
    told = msgspec.json.encode(status(box.rig.state, len(box.rows()))).decode()
    assert "♣" not in told + json.dumps(floor.notices(), ensure_ascii=False)
    box.play().sync()
    [panel] = (one for title, one in floor.notices(SUPERVISOR).items() if "Too many 9♣" in title)
    floor.press(panel["actions"][-1], SUPERVISOR, box, note="Cards changed")
    assert not any("Alert" in title for title in floor.notices())
