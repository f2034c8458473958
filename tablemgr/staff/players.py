"""A player on the floor's list, and those who held the card before."""

import msgspec
from msgspec import Struct


class FormerHolder(Struct, frozen=True, array_like=True):
    name: str
    until: str  # When they were removed, as a timestamp.


class Player(Struct, frozen=True, array_like=True):
    card: str
    name: str  # Empty once the player is removed.
    former: tuple[FormerHolder, ...] = ()
    tier: str = ""
    credit_limit: int | None = None
    excluded: bool = False  # Why stays on the floor.

    @classmethod
    def stored(cls, card: str, name: str, former: str = "[]") -> "Player":
        return cls(card, name, msgspec.json.decode(former, type=tuple[FormerHolder, ...]))

    @property
    def former_json(self) -> str:
        return msgspec.json.encode(self.former).decode()

    def name_at(self, time: str) -> str:
        """A card may be given to someone else once its holder is removed."""
        return next((one.name for one in self.former if time < one.until), self.name)
