"""Baccarat's answers to `tablemgr odds`."""

from collections.abc import Mapping
from math import sqrt
from typing import Any, ClassVar, cast

import msgspec

from tablemgr.games.baccarat import Baccarat
from tablemgr.odds.baccarat.coups import LONGEST, shoe_of
from tablemgr.odds.baccarat.spots import PAIRS, cached_sequences, payouts
from tablemgr.odds.calculator import Answer, Calculator, ShoeQuestion, ShowProgress
from tablemgr.odds.remaining import read_remaining
from tablemgr.odds.simulation import Trial, all_agree, first_option, reshuffled, spot_trials
from tablemgr.odds.wording import table, trials_text
from tablemgr.refusal import BadInput


class Figures(msgspec.Struct, omit_defaults=True):
    cards: int
    sequences: int
    wins: dict[str, int]
    edges: dict[str, float]
    edges_exact: dict[str, str]
    win_chances: dict[str, float]
    standard_deviations: dict[str, float]
    simulation: dict[str, Trial] | None = None


class BaccaratCalculator(Calculator):
    usual_rules: ClassVar[Mapping[str, Any]] = {
        "side_bets": {
            "player-pair": 11,
            "banker-pair": 11,
            "banker-six": [12, 20],
            "banker-seven": 40,
            "player-eight": 25,
        }
    }

    def shoe(self, question: ShoeQuestion, progress: ShowProgress) -> Answer:
        game = cast(Baccarat, question.game)
        left = read_remaining(game.decks, question.counts, question.seen)
        if left.copies.total() < LONGEST:
            raise BadInput(f"this shoe could run out within a coup: give {LONGEST} cards or more")
        offered = payouts(game, left.copies)
        paid = {spot: one for spot, one in offered.items() if left.knows_ranks or spot not in PAIRS}
        wins = dict.fromkeys(("banker", "player", "tie"), 0)
        for coup, count in cached_sequences(shoe_of(left.copies)).items():
            wins[coup.winner] += count
        found = Figures(
            cards=left.copies.total(),
            sequences=sum(wins.values()),
            wins=wins,
            edges={spot: float(one.house_edge()) for spot, one in paid.items()},
            edges_exact={spot: str(one.house_edge()) for spot, one in paid.items()},
            win_chances={spot: one.win_chance() for spot, one in paid.items()},
            standard_deviations={spot: sqrt(one.variance()) for spot, one in paid.items()},
        )
        parts = _text(found)
        if len(paid) < len(offered):
            parts.append(
                "The pairs are left out: they need 13 numbers for --shoe, one for each rank."
            )
        if rounds := question.simulate:
            shoes = progress(reshuffled(left.copies, rounds, question.seed), rounds, "Coups")
            variances = {spot: one.variance() for spot, one in paid.items()}
            found.simulation = spot_trials(game, variances, shoes, first_option)
            parts.append(trials_text(found.simulation, found.edges))
        agrees = all_agree(found.simulation, found.edges)
        return Answer("\n\n".join(parts), msgspec.json.encode(found), agrees=agrees)


def _text(found: Figures) -> list[str]:
    wins = [
        (winner.capitalize(), f"{count:,}", f"{count / found.sequences:.6f}")
        for winner, count in (found.wins | {"all": found.sequences}).items()
    ]
    spots = [
        (
            spot,
            f"{edge:.6%}",
            f"{found.win_chances[spot]:.6f}",
            f"{found.standard_deviations[spot]:.4f}",
        )
        for spot, edge in found.edges.items()
    ]
    return [
        f"Baccarat, {found.cards} cards in the shoe",
        table([("Winner", "Orders of six cards", "Chance"), *wins]),
        table([("Spot", "House edge", "Wins", "Standard deviation"), *spots]),
    ]
