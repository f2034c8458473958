"""Money is an integer of minor units, a hundred to the major unit that people type and read.

That holds for yen and won too, so that no stored amount depends on a setting.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from tablemgr.refusal import BadInput

MINOR = 100
# Ten trays of a million million. In minor units it is below 2**53, so a browser holds it exactly.
MAX_AMOUNT = 10**13 * MINOR
HUNDRED_PERCENT = 10_000  # In basis points.

_AMOUNT = re.compile(r"([-+−]?)([0-9]{1,18})(?:[.,]([0-9]{1,2}))?")


def parse_amount(value: object) -> int:
    """Minor units from major ones: 10, "2.50" or "2,50". "1,000" is ambiguous, and refused."""
    typed = str(value).strip() if isinstance(value, int | str | Decimal) else ""
    match = _AMOUNT.fullmatch(typed)
    if not match:
        raise BadInput(
            f"{str(value)[:30]!r} is not an amount: write it like 10 or 2.50, "
            "with no currency sign and no thousands separator"
        )
    sign, whole, cents = match.groups("")
    amount = int(whole) * MINOR + int(cents.ljust(2, "0"))
    if amount > MAX_AMOUNT:
        raise BadInput(f"{typed} is above the largest amount, {money(MAX_AMOUNT)}")
    return -amount if sign in ("-", "−") else amount


def money(amount: int) -> str:
    """An amount as people read it: "1,500", "2.50"."""
    whole, cents = divmod(abs(amount), MINOR)
    sign = "−" if amount < 0 else ""
    return f"{sign}{whole:,}.{cents:02}" if cents else f"{sign}{whole:,}"


def all_whole(amounts: Iterable[int]) -> bool:
    return not any(amount % MINOR for amount in amounts)


def brief(amount: int) -> str:
    """For a chart's axis: "1,500", "2.5M". It may round."""
    for letter, size in (("T", 10**12), ("B", 10**9), ("M", 10**6)):
        if abs(amount) >= size * MINOR:
            return re.sub(r"(\.\d)0$", r"\1", money(round(Fraction(amount, size)))) + letter
    return money(amount)


def typed_amount(amount: int) -> str:
    """An amount as it is written in a file: "1500", "2.50"."""
    return money(amount).replace(",", "")
