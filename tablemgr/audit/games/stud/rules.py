"""The rules of a hand, as the journal stores them. Amounts are minor units."""

from typing import Literal

from msgspec import Struct

Tie = Literal["position", "suit"]


class Rules(Struct, frozen=True, kw_only=True):
    chip: int
    ante: int
    opening: Literal["bring-in", "high-card"]
    bring_in: int
    small_bet: int
    big_bet: int
    spread: tuple[tuple[int, int], ...]
    rake_basis_points: int
    rake_cap: int | None
    burns: bool
    opening_tie: Tie
    board_tie: Tie
    odd_chip: Tie
    max_raises: int
    heads_up_uncapped: bool
    open_pair: bool
    community_leads: bool
    muck: bool
