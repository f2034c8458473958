"""The register: each marker, coupon and amount of cash as it now stands, at whichever table.

The floor keeps it and every table has a copy, so both judge a marker by the same rules.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field

from tablemgr.journal.entries import pit
from tablemgr.money import money

CAGE = "the cage"  # In place of a table's id, which has no space.
ISSUED, COUPON = "marker", "coupon"
PASSED, REPAID_AT_CAGE = "marker-passed", "marker-repaid-cage"
REPAID = ("marker-repaid-chips", "marker-repaid-cash", REPAID_AT_CAGE)
OF_MARKERS = (ISSUED, PASSED, *REPAID)
ON_PAPER = (COUPON, *OF_MARKERS)


class Line(Struct, frozen=True):
    """One exchange, or one step at the cage. A void one has an amount of 0."""

    table_id: str
    time: str
    place: int  # Among its table's lines of that millisecond.
    tender: str
    amount: int
    currency: str
    day: str
    player: str
    person: str  # Who the player turned out to be.
    number: str
    signer: str

    @property
    def where(self) -> str:
        return f"at {self.table_id} on {self.day}"


def tidy_number(typed: str) -> str:
    """However it was keyed: "m 7" is M7."""
    return "".join(typed.upper().split())


def line_of(
    exchange: pit.Exchanged, table: str, time: str, currency: str, person: str, place: int = 0
) -> Line:
    return Line(
        table_id=table,
        time=time,
        place=place,
        tender=exchange.tender,
        amount=exchange.amount,
        currency=currency,
        day=exchange.day,
        player=exchange.player,
        person=person,
        number=tidy_number(exchange.reference) if exchange.tender in ON_PAPER else "",
        signer=exchange.approver or "",
    )


class Marker(NamedTuple):
    number: str
    lines: tuple[Line, ...] = ()  # In the order of their times. None is void.

    @property
    def issues(self) -> list[Line]:
        return [line for line in self.lines if line.tender == ISSUED]

    @property
    def repayments(self) -> list[Line]:
        return [line for line in self.lines if line.tender in REPAID]

    @property
    def passed(self) -> Line | None:
        """To the cage, where it is still owed."""
        return next((line for line in self.lines if line.tender == PASSED), None)

    @property
    def issued(self) -> int:
        return sum(line.amount for line in self.issues)

    @property
    def repaid(self) -> int:
        return sum(line.amount for line in self.repayments)

    @property
    def owed(self) -> int:
        return max(self.issued - self.repaid, 0)

    def debts(self) -> list["Debt"]:
        """One for each issue that is not repaid. A number issued twice is two debts."""
        left = [line.amount for line in self.issues]
        for paid in self.repayments:
            amount = paid.amount
            places = range(len(left))
            for at in sorted(places, key=lambda at: self.issues[at].person != paid.person):
                taken = min(amount, left[at])
                left[at], amount = left[at] - taken, amount - taken
        return [Debt(self, one, owed) for one, owed in zip(self.issues, left, strict=True) if owed]

    def faults(self) -> dict[pit.Doubt, str]:
        """What is wrong with it, each as a sentence."""
        name, issues, found = f"Marker {self.number}", self.issues, dict[pit.Doubt, str]()
        if not issues:
            if self.lines:
                yet = f", but {money(self.repaid)} is repaid on it" if self.repaid else ""
                found["unknown"] = f"{name} is not in the register as issued{yet}."
            return found
        if len(issues) > 1:
            each = " and ".join(f"{money(one.amount)} {one.where}" for one in issues)
            found["issued-twice"] = f"{name} is issued more than once: {each}."
        if self.repaid > self.issued:
            amounts = f"{money(self.issued)}, and {money(self.repaid)} is repaid"
            found["overpaid"] = f"{name} is for {amounts}."
        for paid in self.repayments:
            found |= self._faults_of(paid)
        return found

    def _faults_of(self, paid: Line) -> dict[pit.Doubt, str]:
        name, first, found = f"Marker {self.number}", self.issues[0], dict[pit.Doubt, str]()
        if paid.person not in {one.person for one in self.issues}:
            whose = f"player {first.person}'s, and is repaid by {paid.person}"
            found["other-player"] = f"{name} is {whose} {paid.where}."
        if paid.currency != first.currency:
            both = f"{first.currency}, and is repaid in {paid.currency}"
            found["other-currency"] = f"{name} is in {both} {paid.where}."
        if self.passed and paid.table_id != CAGE and paid.time >= self.passed.time:
            found["at-cage"] = f"{name} is with the cage, but has a repayment {paid.where}."
        return found


class Debt(NamedTuple):
    marker: Marker
    issue: Line
    owed: int


def markers(lines: Iterable[Line]) -> dict[str, Marker]:
    found = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.time):
        if line.amount and line.tender in OF_MARKERS:
            found[line.number].append(line)
    return {number: Marker(number, tuple(own)) for number, own in found.items()}


def debts(lines: Iterable[Line], person: str, currency: str) -> list[Debt]:
    """The oldest first."""
    every = (debt for marker in markers(lines).values() for debt in marker.debts())
    return [one for one in every if (one.issue.person, one.issue.currency) == (person, currency)]


def coupon_fault(lines: Iterable[Line], number: str) -> str | None:
    uses = [one for one in lines if one.amount and (one.tender, one.number) == (COUPON, number)]
    if not number or len(uses) < 2:
        return None
    each = " and ".join(one.where for one in sorted(uses, key=lambda one: one.time)[:3])
    return f"Coupon {number} is good once, and is used {len(uses)} times: {each}."


class Standing(Struct, frozen=True):
    credit_limit: int | None = None
    excluded: bool = False


class Known(Struct, frozen=True):
    """What a table last heard from the floor, as far as it bears on one command."""

    has_floor: bool = False
    cut_off_since: str = ""  # The time of the last contact, if there is none now.
    lines: tuple[Line, ...] = ()
    standings: dict[str, Standing] = field(default_factory=dict)  # By card.
