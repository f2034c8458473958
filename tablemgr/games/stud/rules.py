"""The rules in force at a stud table."""

from typing import Literal

from msgspec import Struct

THIRD, FOURTH, FIFTH, SIXTH, SEVENTH = range(3, 8)
STREET_NAMES = {
    THIRD: "Third street",
    FOURTH: "Fourth street",
    FIFTH: "Fifth street",
    SIXTH: "Sixth street",
    SEVENTH: "Seventh street",
}


Tie = Literal["position", "suit"]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """Amounts are minor units. Journals store these fields: never rename one."""

    seats: int
    chip: int
    ante: int
    opening: Literal["bring-in", "high-card"]
    bring_in: int  # 0 with a high-card opening.
    small_bet: int  # Both bets are 0 in spread limit.
    big_bet: int
    spread: tuple[tuple[int, int], ...]  # Empty in fixed limit.
    rake_basis_points: int  # Hundredths of a percent.
    rake_cap: int | None
    rotating_button: bool
    burns: bool
    opening_tie: Tie
    board_tie: Tie
    odd_chip: Tie
    max_raises: int
    heads_up_uncapped: bool
    open_pair: bool
    community_leads: bool
    muck: bool

    def sizes(self, street: int) -> tuple[int, int]:
        """The least and the most that a wager adds, leaving the open pair aside."""
        if self.spread:
            return self.spread[street - THIRD]
        size = self.small_bet if street <= FOURTH else self.big_bet
        return size, size

    @property
    def opening_amount(self) -> int:
        return self.bring_in if self.opening == "bring-in" else self.sizes(THIRD)[0]
