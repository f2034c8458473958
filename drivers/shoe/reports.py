"""What a shoe can tell the table, whatever its protocol."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["card", "unread", "doubt", "cut-card", "alarm", "notice"]
Target = Literal["player", "banker", "burn", "first-card", "burn-count"]
Winner = Literal["player", "banker", "tie", "forced-end"]
# What else a shoe that runs baccarat tells of its coups.
Event = Literal["overdraw", "drawn-outside", "carried", "withdrawn", "restart", "power-lost"]


@dataclass(frozen=True, slots=True)
class Position:
    """Where a shoe that runs baccarat says that a card goes. Player's first card is number 1."""

    target: Target
    number: int


@dataclass(frozen=True, slots=True)
class Result:
    """How a shoe that runs baccarat says that a coup ended."""

    winner: Winner
    player_pair: bool
    banker_pair: bool


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    """One thing that happened at the shoe.

    card      A card left the shoe and `card` is its value, such as "4s" or "Th". With `late`, no
              card left: this is the value of an unread one. `unread_after` is how many unread
              cards have left since that one, or None if its draw was not heard.
    unread    A card left the shoe and its value is unknown.
    doubt     A card may have been lost, doubled or garbled. None is counted unless staff say so.
              `card` is the candidate, if there is one.
    cut-card  The cut card came out.
    alarm     Trouble that needs the dealer's eye.
    notice    For the record only.

    `detail` is shown and logged while cards are face down, so it never holds a card, a code or
    any bytes of a frame.
    """

    kind: Kind
    card: str | None = None
    detail: str = ""
    late: bool = False
    unread_after: int | None = 0
    position: Position | None = None
    result: Result | None = None
    event: Event | None = None

    def __repr__(self) -> str:
        # A repr ends up in logs and tracebacks, so it keeps the secret too.
        card = None if self.card is None else "??"
        return f"Report({self.kind!r}, card={card}, detail={self.detail!r}, late={self.late})"
