"""All the figures for one shoe, in the form that `tablemgr odds --json` prints."""

from fractions import Fraction
from math import sqrt

from msgspec import Struct

from tablemgr.odds.quick_seven.basic import effects_of_removal, outcomes
from tablemgr.odds.quick_seven.best import best_play
from tablemgr.odds.quick_seven.hands import ENDINGS, Chances
from tablemgr.odds.quick_seven.shoe import NAMES, VALUES, Shoe
from tablemgr.odds.simulation import Trial


class Play(Struct):
    cards: tuple[int, ...]
    total: int
    plays: dict[str, float]
    basic: str
    best: str


class Figures(Struct, omit_defaults=True):
    cards: int
    shoe: dict[str, int]
    house_edge: float
    house_edge_exact: str
    standard_deviation: float
    results: dict[str, float]
    player: dict[str, float]
    dealer: dict[str, float]
    challenge: float | None
    hazard: float | None
    best_play_house_edge: float
    effects_of_removal: dict[str, float]
    decisions: list[Play]
    simulation: Trial | None = None

    def agrees(self) -> bool:
        """Whether the simulation, if there was one, bears out the exact edge."""
        played = self.simulation
        return played is None or played.bears_out(self.house_edge)


def figures(shoe: Shoe) -> Figures:
    basic, best = outcomes(shoe), best_play(shoe)
    results = basic.results()
    return Figures(
        cards=sum(shoe),
        shoe={NAMES[v]: shoe[v - 1] for v in VALUES},
        house_edge=float(basic.house_edge()),
        house_edge_exact=str(basic.house_edge()),
        standard_deviation=sqrt(basic.variance()),
        results={"win": float(results[1]), "push": float(results[0]), "lose": float(results[-1])},
        player=_named(basic.player()),
        dealer=_named(basic.dealer()),
        challenge=_number(best.worth("challenge")),
        hazard=_number(best.worth("hazard")),
        best_play_house_edge=float(best.house_edge),
        effects_of_removal={NAMES[v]: float(e) for v, e in effects_of_removal(shoe).items()},
        decisions=[
            Play(d.cards, d.total, {k: float(v) for k, v in d.plays.items()}, d.basic, d.best)
            for d in best.decisions
        ],
    )


def _named(chances: Chances) -> dict[str, float]:
    return {ENDINGS[ending]: float(chance) for ending, chance in chances.items()}


def _number(worth: Fraction | None) -> float | None:
    return None if worth is None else float(worth)
