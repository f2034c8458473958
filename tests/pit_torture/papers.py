"""Markers and numbered coupons, which go from table to table with their players."""

from tablemgr.journal.entries import pit
from tablemgr.pit.people import is_unnamed
from tablemgr.refusal import Refusal
from tablemgr.training.rig.staff import CASHIER, PIN, SUPERVISOR

COUPON = 25


def _named_seats(table):
    return [
        seat
        for seat, person in sorted(table.felt.seats.items())
        if person.card and not is_unnamed(table.state.seats[seat].player)
    ]


def _key(table, kind, **right):
    keyed = right
    if table.blunders(kind):
        wrongs = [{"amount": right["amount"] + 9000}, {"reference": f"X{table.world.step}"}]
        keyed = right | table.luck.choice(wrongs)
    table.send("exchange", approver=SUPERVISOR, **keyed)
    if keyed != right:
        table.later(kind, "correct-exchange", entry=table.last(pit.Exchanged).seq, **right)


def issue(table):
    if not (seats := _named_seats(table)) or (table.banked and table.least_tray() < 15_000):
        return
    felt, seat, number = table.felt, table.luck.choice(seats), f"M{table.world.step}"
    felt.seats[seat].markers[number] = amount = table.luck.choice((500, 1000, 2000))
    if table.banked:
        felt.tray, felt.markers = felt.tray - amount, felt.markers + amount
    table.world.tally["markers issued"] += 1
    _key(table, "marker", seat=seat, tender="marker", amount=amount * 100, reference=number)


def repay(table):
    felt = table.felt
    owed = [(seat, number) for seat in _named_seats(table) for number in +felt.seats[seat].markers]
    if not owed:
        return
    seat, number = table.luck.choice(owed)
    markers = felt.seats[seat].markers
    amount = table.luck.choice((100, markers[number]))
    markers[number] -= amount
    in_chips = table.banked and table.luck.random() < 0.5
    if in_chips:
        felt.tray += amount
    else:
        table.take_cash(seat, amount)
    if table.banked:
        felt.markers -= amount
        felt.boxes[felt.mounted] += 0 if in_chips else amount
    table.world.tally["repayments"] += 1
    tender = "marker-repaid-chips" if in_chips else "marker-repaid-cash"
    _key(table, "repayment", seat=seat, tender=tender, amount=amount * 100, reference=number)


def coupon(table):
    """Every other one is a copy. A table that has not heard of the first takes it."""
    world, felt = table.world, table.felt
    if not felt.seats or (table.banked and table.least_tray() < 10_000):
        return
    used = sorted(world.coupons)
    number = table.luck.choice(used) if used and table.luck.random() < 0.5 else f"C{world.step}"
    body = {"seat": table.any_seat(), "tender": "coupon", "amount": COUPON * 100}
    try:
        table.send("exchange", **body, reference=number, ask=True)
    except Refusal as refusal:
        if refusal.code != "needs-confirmation":
            assert number in used, refusal.message
            world.tally["coupons refused"] += 1
            return
        table.send("exchange", **body, reference=number)
    world.coupons[number] += 1
    if table.banked:
        felt.tray, felt.coupons = felt.tray - COUPON, felt.coupons + COUPON


def pass_to_cage(world):
    """At the end, half of what is owed goes to the cage, and some of that is repaid there."""
    second = {"staff": SUPERVISOR, "pin": PIN}
    for person in world.people if world.corrects else ():
        for number in list(+person.markers)[::2]:
            world.floor.command("pass-marker", CASHIER, number=number, approval=second)
            world.floor.command("repay-marker", CASHIER, number=number, amount=10_000)
            person.markers[number] -= 100
            world.tally["markers passed"] += 1
