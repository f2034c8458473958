"""A floor that is restored lets no box in until someone has said that it is still the house's."""

import secrets
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tablemgr.link import client
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import CASHIER, MANAGER, PIN
from tests.floor.conftest import shared_floor
from tests.helpers import postgres
from tests.helpers.casino import Casino, tablemgr


class Copies:
    """Backs a database up and restores it in place, as its own tools do."""

    def __init__(self, where, scratch):
        self.where, self.path = where, scratch / "floor.backup"

    def back_up(self, database):
        database.close()
        if "://" in self.where:
            self._run("pg_dump", "--format=custom", "--file", self.path)
        else:
            shutil.copy(self.where, self.path)

    def restore(self, database):
        database.close()
        if "://" in self.where:
            self._run("pg_restore", "--clean", "--single-transaction", self.path)
        else:
            shutil.copy(self.path, self.where)

    def _run(self, program, *words):
        subprocess.run([postgres.programs() / program, "--dbname", self.where, *words], check=True)


@pytest.fixture
def own_floor(request, backend, tmp_path):
    where = str(tmp_path / "floor.db")
    if backend == "postgresql":
        where = request.getfixturevalue("cluster").create(f"own_{secrets.token_hex(4)}")
    with shared_floor(where) as (_, shared), ExitStack() as stack:
        yield Casino(*shared, tmp_path, stack)


def test_a_revoked_box_gets_nothing_from_a_floor_that_has_forgotten(own_floor, tmp_path):
    floor, copies = own_floor, Copies(own_floor.where, tmp_path)
    stolen, honest = floor.box("T1").sync(), floor.box("T2").sync()
    copies.back_up(floor.database)
    floor.cli("revoke", "T1", "--reason", "Stolen")
    copies.restore(floor.database)

    for box in (stolen, honest):
        with pytest.raises(Refusal, match=r"restored, and refuses this table until a manager"):
            box.sync()
    assert floor.cli("tables").exit_code == 1
    floor.cli("reset", CASHIER, "--ask-pin", input="97531864\n" * 2)
    floor.cli("revoke", "T1", "--reason", "Stolen")
    declined = floor.cli("confirm", "--manager", MANAGER, input="n\n")
    assert ("PINs: T2\n" in declined.stdout, floor.alarms()) == (True, {("T2", "restored")})
    assert "Confirmed 1 table" in floor.cli("confirm", "--manager", MANAGER, input="y\n").stdout

    assert honest.sync().play().sync().rows() == floor.rows("T2")
    assert honest.table.staff.credentials.check_pin(CASHIER, "97531864")
    with pytest.raises(Refusal, match="revoked"):
        stolen.sync()
    assert stolen.table.staff.credentials.check_pin(CASHIER, PIN)


def test_a_restore_that_leaves_no_sign_is_declared_and_confirmed_on_the_pit_page(floor):
    box, spare = floor.box("T1").sync(), floor.folder("T2")
    code = floor.code("T2")

    assert "until they are confirmed: T1." in floor.cli("restored").stdout

    with pytest.raises(Refusal, match="wrong, used or expired"):
        client.enrol(spare, client.FloorAddress(floor.url), code)
    with pytest.raises(Refusal, match="Sign in"):
        floor.notices()
    assert "does not wait" in floor.cli("confirm", "T2", "--manager", MANAGER).stderr
    assert "not a manager" in floor.cli("confirm", "T1", "--manager", CASHIER).stderr
    signed_in = floor.api("POST", "/session", None, {"staff": MANAGER, "pin": PIN})
    floor.tokens[MANAGER] = signed_in["token"]
    floor.press(floor.notices()["T1 · Waits to be confirmed"]["actions"][0], MANAGER, note="Seen")
    assert box.play().sync().rows() == floor.rows("T1")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_file_that_is_restored_on_another_host_is_noticed(own_floor, tmp_path):
    own_floor.box("T1").sync()
    own_floor.database.close()
    moved = shutil.copy(own_floor.where, tmp_path / "moved.db")

    assert "was restored" in tablemgr("floor", "tables", "--database", moved).stdout
    assert own_floor.cli("tables").exit_code == 0
