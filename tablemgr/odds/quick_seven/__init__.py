"""Exact figures for Quick Seven, by enumeration without replacement. docs/odds.md is the manual."""

from fractions import Fraction
from functools import cache

from tablemgr.odds.quick_seven.basic import Outcomes, outcomes
from tablemgr.odds.quick_seven.shoe import fresh_shoe


@cache
def fresh_outcomes(decks: int) -> Outcomes:
    return outcomes(fresh_shoe(decks))


@cache
def house_edge(decks: int) -> Fraction:
    """What one seat loses for each unit bet, off the top of a shoe, under basic strategy."""
    return fresh_outcomes(decks).house_edge()


@cache
def variance(decks: int) -> Fraction:
    """Of that seat's result, in bets squared."""
    return fresh_outcomes(decks).variance()
