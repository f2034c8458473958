"""What a floor's register knows, and no table's journal does."""

from typing import NamedTuple, Protocol

from tablemgr.pit.register import Line


class Clash(NamedTuple):
    """Something that is still wrong with a marker, a coupon or a player's credit."""

    text: str
    answered: bool
    lines: list[Line]  # The steps that it is about.


class Filing(NamedTuple):
    """A cash report that the cash desk has recorded as filed."""

    day: str
    person: str
    name: str
    currency: str
    tables: list[str]  # Empty if none of the cash is left.
    reference: str
    stands: bool  # False if the amounts or the person have changed since.


class Register(Protocol):
    def marker_lines(self, first_day: str) -> list[Line]:
        """Every step of each marker that is owed now, or has had a step since that day began."""

    def clashes(self) -> list[Clash]: ...

    def filings(self, first_day: str, last_day: str) -> list[Filing]: ...
