"""A gaming day's figures at one table, as an auditor is shown them and signs them."""

import hashlib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tablemgr.journal.entries.pit import SignedShift


class DayFigures(Struct, frozen=True):
    shifts: tuple[SignedShift, ...] = ()
    boxes: tuple[str, ...] = ()  # Those with the day's cash that are not counted.
    hidden: tuple[str, ...] = ()  # The shifts whose cash is in them.
    unfinished: bool = False  # A restore cut the day's last play off from its count.
    adjustments: int = 0  # How many are dated on this day. They are in no shift.

    def digest(self) -> str:
        """Tells whether these are what the auditor saw. No hidden figure goes into it."""
        shown = [
            replace(one, drop=0, win=0) if one.shift in self.hidden else one for one in self.shifts
        ]
        return hashlib.sha256(msgspec.json.encode((shown, self.boxes))).hexdigest()[:16]
