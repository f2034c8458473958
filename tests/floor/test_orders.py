"""An order runs only while all that allowed it still holds."""

import pytest
from sqlalchemy import update

from tablemgr.floor import schema
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import CASHIER, PIN, RUNNER
from tests.floor.lost_reply import lose_the_reply
from tests.floor.restoring import backed_up, restored
from tests.helpers.pit_work import request

VOID = {"id": "v", "serial": "T1-1-1", "reason": "No", "approval": {"staff": RUNNER, "pin": PIN}}


@pytest.fixture
def box(floor):
    """A void waits for it."""
    box = floor.box("T1").sync().open()
    request(box.rig, "fill", 500)
    box.sync()
    assert outcome(floor)["state"] == "queued"
    return box


def outcome(floor):
    return floor.command("void-slip/T1", CASHIER, **VOID)


def lapse(floor):
    with floor.database.writing() as db:
        db.execute(update(schema.orders).values(lapses=0))


@pytest.mark.parametrize("sent", [False, True])
@pytest.mark.parametrize(
    "change", [{"enabled": False}, {"role": "dealer"}, {"pin": "97531864"}, {"badge": "B-12345678"}]
)
@pytest.mark.parametrize("backend", ["sqlite"])
def test_it_does_not_run_once_its_approver_has_changed(floor, box, monkeypatch, sent, change):
    if sent:
        lose_the_reply(box, monkeypatch)

    floor.command("change-staff", staff=RUNNER, **change)

    assert "T1-1-1" in box.sync().rig.state.books.open_slips
    with pytest.raises(Refusal, match="of Training runner has changed"):
        outcome(floor)


def test_one_whose_delivery_failed_lapses_too(floor, box, monkeypatch):
    lose_the_reply(box, monkeypatch)
    lapse(floor)

    assert "T1-1-1" in box.sync().rig.state.books.open_slips
    with pytest.raises(Refusal, match="lapsed"):
        outcome(floor)


def test_one_that_ran_in_time_is_done_although_its_answer_was_lost(floor, box):
    box.shipper.call()
    box.stop()
    lapse(floor)
    box.start()

    assert box.sync().rig.state.books.open_slips == {}
    assert outcome(floor)["state"] == "done"


def test_one_that_was_meant_for_a_lost_branch_does_not_run_on_the_next(floor):
    backup = backed_up(floor, floor.box("T1").sync().open(), with_key=True)
    first = restored(floor, backup).open()
    serial = request(first.rig, "fill", 500)
    first.sync().stop()
    floor.command("sign-slip/T1", CASHIER, id="s", serial=serial, capacity="cashier")

    # The same key, and the same place for its epoch: enrolment cannot tell it from the first.
    restored(floor, backup)

    with pytest.raises(Refusal, match="was restored: nothing changed"):
        floor.command("sign-slip/T1", CASHIER, id="s", serial=serial, capacity="cashier")
