"""Each check, against a forger who has the key, so that the chain and the seals are perfect."""

from contextlib import closing

import pytest

from tablemgr.audit import audit
from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.table.inputs import Note
from tests.audit.records import forged
from tests.helpers.bare import TRAY, BareTable

NOTHING = lifecycle.FloorCalled(False)  # In place of an entry that is taken out.


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with closing(BareTable(tmp_path_factory.mktemp("checks") / "table")) as table:
        for staff, role in (("12", "dealer"), ("21", "supervisor")):
            table.happen(Note(lifecycle.StaffEvent("added", staff, "Someone", role)))
        table.open({1: 500, 2: 1000})
        table.send("exchange", seat=1, amount=10000)
        for slip in ("fill", "credit"):
            table.send("request-slip", by="21", slip=slip, chips={2500: 4})
        for by, capacity in (("31", "cashier"), ("41", "runner"), ("11", "dealer")):
            table.send("sign-slip", by=by, serial="T1-1-1", capacity=capacity)
        table.send("sign-slip", by="21", serial="T1-1-1", capacity="supervisor")
        table.send("void-slip", by="31", approver="21", serial="T1-1-2", reason="Not needed")
        table.answer("bet", seat=2, amount=100, for_dealer=True)
        table.deal("7h 9c 8d 6s")
        table.tap("Collect")
        table.rule("correct-bet", seat=2, amount=9000)
        table.tap("Stand")
        table.tap("Turn up")
        table.deal("5c")
        table.answer("paid")
        table.rule(
            "replace-card", round=1, card_id=table.entries(play.CardPlaced)[-1].card_id, card="6c"
        )
        table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
        table.deal("7c 2d 3h")
        table.tap("Collect")
        table.rule("void-round")
        table.answer("paid")
        table.send("count", approver="21", count="closer", chips=TRAY)
        pulled = next(iter(table.state.books.pulled_boxes))
        table.send("count-box", by="31", approver="51", pulled=pulled, amount=10000)
        yield table


def test_the_day_is_clean_and_its_difference_is_noted(table):
    verdict = audit(table.journal)
    assert (verdict.findings, verdict.rounds) == ([], 2)
    assert "1 of the counts differed" in verdict.notes[0]


def has(**fields):
    return lambda data: all(getattr(data, name) == value for name, value in fields.items())


@pytest.mark.parametrize(
    ("kind", "where", "changes", "why"),
    [
        (pit.SlipRequested, has(slip="credit"), {"serial": "T1-1-3"}, "where T1-1-2 is due"),
        (pit.SlipRequested, has(), {"chips": {2500: 3}}, "does not add up"),
        (pit.SlipSigned, has(capacity="runner"), {"staff": "31"}, "signed slip T1-1-1 twice"),
        (pit.SlipSigned, has(capacity="cashier"), {"capacity": "dealer"}, "out of turn"),
        (pit.SlipSigned, has(capacity="supervisor"), {"staff": "12"}, "12 (dealer) may not"),
        (pit.SlipVoided, has(), {"witness": "31"}, "Two different people"),
        (pit.Counted, has(), {"supervisor": "11"}, "Two different people"),
        (pit.Counted, has(), {"other": 100}, "do not add up"),
        (pit.Counted, has(count="closer"), {"expected": 2000000}, "expected tray"),
        (pit.BoxPulled, has(), {"cash": 1}, "cash is not the ledger's"),
        (pit.BoxCounted, has(), {"counted": 1}, "(box-count) is missing"),
        (pit.BoxCounted, has(), {"counters": ("31", "12")}, "may not count a box"),
        (pit.Exchanged, has(), NOTHING, "Nothing calls for"),
        (play.Transfer, has(reason="fill"), {"amount": 9000}, "(fill) is missing"),
        (play.Transfer, has(reason="mispay"), {"amount": 5000}, "Nothing calls for"),
        (play.Transfer, has(reason="win"), {"amount": 501}, "A Quick Seven, collected"),
        (play.Transfer, has(reason="win"), {"amount": -1}, "above zero"),
        (play.Transfer, has(reason="win"), {"source": "drop"}, "account drop"),
        (play.Transfer, has(for_dealer=True), {"amount": 700}, "(for the dealer)"),
        (
            play.Transfer,
            has(reverses=True, reason="win", for_dealer=False),
            NOTHING,
            "A total of 6 against a 6",
        ),
        (play.RoundStarted, has(), {"bets": (play.Bet(1, 700),)}, "not the one that was set"),
        (play.RoundStarted, has(), {"stakes": {1: 700}}, "in two ways"),
        (play.RoundStarted, has(), {"rules": 1}, "rules in force"),
        (play.RoundStarted, has(), {"dealer": "12"}, "not open under dealer 12"),
        (play.RoundStarted, has(round=2), {"round": 3}, "does not follow"),
        (play.RoundFinished, has(), {"house": 0}, "house's total"),
        (play.RoundFinished, has(), {"rake": 100}, "rake's total"),
        (play.RoundFinished, has(), {"wagers": {1: 500, 2: 1000}}, "wager in the round's"),
        (play.RoundFinished, has(), {"voided": True}, "whether the round is void"),
        (play.RoundAmended, has(), {"results": {1: 500, 2: 5}}, "result in the round's"),
        (play.RoundAmended, has(), NOTHING, "no new totals"),
        (play.RoundVoided, has(), {"wagers": (play.Standing(1), play.Standing(2))}, "cannot stand"),
        (play.RoundVoided, has(), {"standing": (1, 2)}, "not those of the wagers"),
        (play.RoundVoided, has(), {"standing": (), "wagers": ()}, "must stand"),
        (play.CardRead, has(card="8d"), {"card": "7d"}, "shown as another"),
        (play.CardRead, has(card="7h"), {"keyed": True}, "shoe did not read"),
        (play.CardPlaced, has(to="dealer"), {"to": "board"}, "goes elsewhere"),
        (play.Shuffled, has(), {"burns": 0}, "no burn was due"),
        (play.Decided, has(action="stand"), {"action": "collect"}, "could only hit or stand"),
        (play.Decided, has(action="stand"), {"action": "hit"}, "rules"),
        (play.Ruling, has(what="correct-bet"), {"approver": None}, "seat 2's bet needs"),
        (play.Ruling, has(what="replace-card"), {"approver": "11"}, "Two different people"),
        (play.Ruling, has(what="replace-card"), {"approver": "12"}, "may not approve"),
        (play.Ruling, has(what="mispay"), {"reason": ""}, "needs a reason"),
        (play.Ruling, has(what="void-round"), NOTHING, "A void needs"),
    ],
)
def test_a_forgery_is_named(table, kind, where, changes, why):
    findings = forged(table, kind, changes, where)
    assert any(why in finding.why for finding in findings), findings
    assert not any(card in str(findings) for card in ("3h", "3♥"))  # The hole card never shown.


def test_a_stack_must_be_the_ledgers(bare):
    table = bare("stud").open({1: 5000, 2: 5000})
    table.draw()
    findings = forged(table, play.RoundStarted, {"stakes": {1: 5000, 2: 9000}})
    assert [(one.seat, one.owed, one.recorded) for one in findings] == [(2, 5000, 9000)]
