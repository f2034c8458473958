"""What physically happens. Amounts are major units, and nothing here reads a journal."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(eq=False)
class Person:
    card: str | None
    cash: Counter = field(default_factory=Counter)  # In, by gaming day.
    markers: Counter = field(default_factory=Counter)  # What they owe, by number.
    rounds: int = 0
    first_id: str = ""  # What the cash log first called them, if they have no card.


@dataclass
class Felt:
    """One table's chips and boxes."""

    tray: int = 60_000
    mounted: str = ""
    boxes: dict = field(default_factory=dict)  # The cash in each that was ever mounted.
    seats: dict = field(default_factory=dict)
    coupons: int = 0
    markers: int = 0  # Issued here, less what was repaid here.
    fills: int = 0
    credits: int = 0
    tips: int = 0
    win: int = 0  # What the players lost to the house.

    def mount(self):
        self.mounted = f"B{len(self.boxes)}"
        self.boxes[self.mounted] = 0
        return self.mounted

    @property
    def drop(self):
        return sum(self.boxes.values()) + self.coupons + self.markers
