"""What a shoe that runs the game itself has said of the cards in play."""

from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from tablemgr.games.protocol import Ending
from tablemgr.journal.entries import play


class Position(NamedTuple):
    hand: str
    number: int = 0


OPENS_A_ROUND = Position("player", 1)
# In place of a hand.
FIRST_CARD, BURN, BURN_COUNT = "first-card", "burn", "burn-count"
OUTSIDE, WITHDRAWN = "outside", "withdrawn"  # A card too many, and one that is out of the game.
NO_HANDS = (FIRST_CARD, BURN, OUTSIDE, WITHDRAWN)
ABANDONED = Ending("")


class ShoeSays(Struct, frozen=True):
    """By card id. It is secret, as an ending may tell of cards that are face down."""

    positions: dict[int, Position] = field(default_factory=dict)
    endings: dict[int, Ending] = field(default_factory=dict)  # By the round's last card.
    in_round: tuple[int, ...] = ()  # The cards of the shoe's own round, until it ends that.
    withheld: frozenset[int] = frozenset()  # Their values are still to come.
    gives_values: bool = False  # The last card came with its value.
    overruled: int = 0  # The round in which a supervisor has ruled against the shoe.

    def hand(self, card_id: int) -> str:
        return self.positions[card_id].hand if card_id in self.positions else ""

    def is_for_a_hand(self, card_id: int) -> bool:
        return self.hand(card_id) not in ("", *NO_HANDS)

    def placed(self, data: play.ShoePlaced, *, has_value: bool) -> "ShoeSays":
        position, card_id = Position(data.hand, data.number), data.card_id
        now = replace(self, positions=self.positions | {card_id: position})
        if position == OPENS_A_ROUND or position.hand == FIRST_CARD:
            now = replace(now, in_round=(), withheld=frozenset())
        if position.hand in NO_HANDS:
            return now
        withheld = now.withheld if has_value or self.gives_values else now.withheld | {card_id}
        return replace(
            now, in_round=(*now.in_round, card_id), withheld=withheld, gives_values=has_value
        )

    def ended(self, data: play.ShoeEnded) -> "ShoeSays":
        endings = self.endings | {data.card_id: Ending(data.winner, data.marks)}
        return replace(self, endings=endings, in_round=(), withheld=frozenset())

    def only(self, card_ids: set[int]) -> "ShoeSays":
        """Once a round is finished, only the cards that are held matter."""
        return replace(
            self,
            positions={key: value for key, value in self.positions.items() if key in card_ids},
            endings={key: value for key, value in self.endings.items() if key in card_ids},
        )
