from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablemgr.cards import parse_cards
from tablemgr.money import MAX_AMOUNT, money, parse_amount
from tablemgr.refusal import BadInput


@pytest.mark.parametrize("typed", ["2.50", "2.5", " 2,50 ", Decimal("2.50")])
def test_amounts_as_people_type_them(typed):
    assert parse_amount(typed) == 250


@pytest.mark.parametrize(
    "typed", ["1,000", "1.234", "$5", "", True, 2.5, "1e3", Decimal("NaN"), 10**13 + 1]
)
def test_an_amount_that_is_unclear_or_too_large_is_refused(typed):
    with pytest.raises(BadInput):
        parse_amount(typed)


@given(st.integers(-MAX_AMOUNT, MAX_AMOUNT))
def test_an_amount_reads_back(amount):
    assert parse_amount(money(amount).replace(",", "")) == amount


def test_cards_as_people_type_them():
    assert parse_cards("10h, TH\nt♥;a♠️") == ["Th", "Th", "Th", "As"]
    with pytest.raises(BadInput, match="'1h' is not a card"):
        parse_cards("Ah 1h")
