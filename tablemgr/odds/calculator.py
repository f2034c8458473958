"""What `tablemgr odds` asks of a game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, TypeVar

from tablemgr.games.protocol import Game
from tablemgr.refusal import BadInput

T = TypeVar("T")


class ShowProgress(Protocol):
    def __call__(self, work: Iterable[T], total: int, what: str) -> Iterable[T]: ...


@dataclass(frozen=True)
class ShoeQuestion:
    game: Game
    counts: str | None  # As typed for --shoe. It takes the place of the game's decks.
    seen: str  # As typed for --seen.
    simulate: int | None  # How many rounds to play as a check.
    seed: int


@dataclass(frozen=True)
class Answer:
    text: str
    json: bytes
    chart: str = ""  # SVG.
    agrees: bool = True  # False if a simulation missed the exact figure.


class Calculator:
    usual_rules: ClassVar[Mapping[str, Any]] = {}  # Beyond the game's defaults, without --rules.

    def shoe(self, question: ShoeQuestion, progress: ShowProgress) -> Answer:
        """All the figures for one shoe."""
        raise NotImplementedError

    def counting(self, game: Game, samples: int, seed: int, progress: ShowProgress) -> Answer:
        """A counter's win at each depth of the cut card, with a chart."""
        raise BadInput(f"--counting is not worked out for {game.title}")
