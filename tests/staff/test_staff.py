from contextlib import closing

import pytest

from tablemgr.pit.roles import Person
from tablemgr.refusal import Refusal
from tablemgr.staff.database import Staff
from tablemgr.staff.sign_in import LOCKOUT_S, SESSION_S, TRIES


@pytest.fixture
def clock():
    return [1_000_000.0]


@pytest.fixture
def staff(tmp_path, clock):
    with closing(Staff(tmp_path, lambda: clock[0])) as book:
        book.roster.add(Person("m1", "Manager", "manager"), "80417", "@console")
        book.roster.add(Person("D1", "Dealer", "dealer"), "90210", "m1")
        yield book


def lock_out(staff):
    for _ in range(TRIES):
        with pytest.raises(Refusal, match="id or the PIN is wrong"):
            staff.credentials.check_pin("d1", "0000")
    with pytest.raises(Refusal, match="Too many wrong PINs"):
        staff.credentials.check_pin("d1", "90210")


def test_a_lockout_ends_with_time_or_a_reset(staff, clock):
    lock_out(staff)
    clock[0] += LOCKOUT_S
    assert staff.credentials.check_pin("D1", "90210").role == "dealer"
    lock_out(staff)
    staff.roster.reset_pin("d1", "5555", "m1")
    assert staff.credentials.check_pin("d1", "5555").id == "d1"


def test_no_credential_is_stored_as_typed(staff, tmp_path):
    staff.roster.set_badge("d1", "BADGE-77", "m1")
    token, _ = staff.credentials.sign_in("d1", "90210")
    with pytest.raises(Refusal):
        staff.credentials.check_pin("80417", "m1")  # The two fields mixed up.
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not [
        secret for secret in ("90210", "80417", "BADGE-77", token) if secret.encode() in stored
    ]
    assert staff.credentials.check_badge("BADGE-77").id == "d1"


@pytest.mark.parametrize("ending", ["time", "disabled", "reset", "signed-out"])
def test_a_session_ends(staff, clock, ending):
    token, person = staff.credentials.sign_in("d1", "90210")
    assert staff.credentials.signed_in(token) == person
    match ending:
        case "time":
            clock[0] += SESSION_S
        case "disabled":
            staff.roster.set_enabled("d1", False, "m1")
        case "reset":
            staff.roster.reset_pin("d1", "4444", "m1")
        case _:
            staff.credentials.sign_out(token)
    assert staff.credentials.signed_in(token) is None


def test_the_last_manager_stays(staff):
    with pytest.raises(Refusal, match="last manager"):
        staff.roster.set_role("m1", "dealer", "m1")
    assert staff.credentials.check_pin("m1", "80417").role == "manager"


def test_guessing_badges_turns_them_off(staff):
    staff.roster.set_badge("m1", "BADGE-01", "m1")
    for number in range(TRIES):
        with pytest.raises(Refusal, match="not known"):
            staff.credentials.check_badge(f"GUESS-{number}")
    with pytest.raises(Refusal, match="use an id and a PIN"):
        staff.credentials.check_badge("BADGE-01")


def test_a_disk_that_cannot_count_a_guess_does_not_judge_it(staff):
    staff._db.execute("PRAGMA query_only = ON")
    for pin in ("0000", "90210"):
        with pytest.raises(Refusal, match="cannot be written"):
            staff.credentials.check_pin("d1", pin)
