"""A round's rules, lineup, cards and decisions: all that its outcome depends on."""

from functools import lru_cache

import msgspec
from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.games.protocol import Game, Lineup, Move, Procedure
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import play
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import ONLY_HAND


class Rules(Struct, frozen=True, cache_hash=True):
    game: str
    json: bytes  # As text, so that it can be a cache key.


@lru_cache(maxsize=16)
def game_under(rules: Rules) -> Game:
    return GAMES[rules.game].from_journal(msgspec.json.decode(rules.json))


@lru_cache(maxsize=16)
def procedure_under(rules: Rules, house: House) -> Procedure:
    return game_under(rules).procedure(house)


class Dealt(Struct, frozen=True):
    """A card out of the shoe. `card` is None if it failed to read."""

    id: int
    card: Card | None
    answered: bool = False
    inserted: bool = False  # By a ruling.

    def __repr__(self) -> str:
        return f"Dealt({self.id})"  # Keeps the value out of logs and tracebacks.


class Decision(Struct, frozen=True):
    id: int
    move: Move
    cards: int  # How many were on the felt.
    undo_by: str | None = None
    hand: str = ONLY_HAND
    drawn: bool = False


class Script(Struct, frozen=True, dict=True):
    """What a round is a function of. `work_out` keeps its result in the script's __dict__."""

    rules: Rules
    lineup: Lineup
    cards: tuple[Dealt, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # Cards that were face down at a correction. If it moves one to where it would be seen, that
    # waits for the dealer to turn it up.
    veiled: frozenset[int] = frozenset()
    peeks: tuple[play.Peeked, ...] = ()

    def card(self, card_id: int) -> Dealt:
        return next(dealt for dealt in self.cards if dealt.id == card_id)

    def wrong_peeks(self) -> list[play.Peeked]:
        """Those whose card has since been keyed in or corrected, and says otherwise."""
        latest = {(peeked.card_id, peeked.ranks): peeked for peeked in self.peeks}
        values = {dealt.id: dealt.card for dealt in self.cards} if latest else {}
        return [
            peeked
            for peeked in latest.values()
            if (card := values.get(peeked.card_id)) and (card[0] in peeked.ranks) != peeked.found
        ]


class Placement(Struct, frozen=True):
    to: play.Place
    seat: int = 0
    face_up: bool = False
    hand: str = ONLY_HAND
    moved: bool = False
