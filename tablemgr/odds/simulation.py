"""Rounds played through the table's own rules, as a check on a calculation."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from tablemgr.cards import Card
from tablemgr.games.protocol import Draw, Game, Lineup, Move, MoveCard, Peek, Play, Reveal
from tablemgr.journal.wagers import Wager

CONFIDENCE = 0.999
BET = 1_000_000  # So large that no win is rounded to a chip.

Chooser = Callable[[Play], Move]


@dataclass(frozen=True)
class Trial:
    rounds: int
    house_edge: float
    low: float
    high: float

    def bears_out(self, house_edge: float) -> bool:
        return self.low <= house_edge <= self.high


def trial(wins: Counter[int], variance: float, bet: int = 1, trials: int = 1) -> Trial:
    """`wins` counts the house's wins on `bet`. All of so many `trials` hold with CONFIDENCE.

    The interval uses a known `variance`: a short trial's own can be zero.
    """
    rounds = wins.total()
    mean = sum(won * times for won, times in wins.items()) / rounds / bet
    margin = NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / trials) * sqrt(variance / rounds)
    return Trial(rounds, mean, mean - margin, mean + margin)


def shuffled(cards: list[Card], rng: random.Random) -> Iterator[Card]:
    """Fisher and Yates, carried only as far as cards are drawn."""
    for top in range(len(cards)):
        other = rng.randrange(top, len(cards))
        cards[top], cards[other] = cards[other], cards[top]
        yield cards[top]


def first_option(play: Play) -> Move:
    return play.options()[0].move


def play_out(play: Play, shoe: Iterator[Card], choose: Chooser = first_option) -> Play:
    dealt: list[Card] = []
    while (need := play.need) is not None:
        match need:
            case Draw(face_up=face_up):
                dealt.append(next(shoe))
                play.take(len(dealt) - 1, dealt[-1] if face_up else None)
            case Reveal(card_id=card_id):
                play.take(card_id, dealt[card_id])
            case Peek(card_id=card_id, ranks=ranks):
                play.peeked(dealt[card_id][0] in ranks)
            case MoveCard(card_id=card_id):
                play.take(card_id, None)
            case _:
                play.move(choose(play))
    return play


def house_wins_by_spot(
    game: Game, spots: Sequence[str], shoes: Iterable[Iterator[Card]], choose: Chooser
) -> dict[str, Counter[int]]:
    """One seat bets BET on every spot, for one round from each shoe."""
    seat = game.seats[0]
    lineup = Lineup((seat,), tuple((Wager(seat, spot), BET) for spot in spots))
    wins: dict[str, Counter[int]] = {spot: Counter() for spot in spots}
    for shoe in shoes:
        won = dict.fromkeys(spots, 0)
        for stake in play_out(game.start(lineup), shoe, choose).felt().stakes:
            if stake.result:
                won[stake.wager.spot] -= stake.result.net
        for spot, amount in won.items():
            wins[spot][amount] += 1
    return wins


def reshuffled(copies: Mapping[Card, int], rounds: int, seed: int) -> Iterator[Iterator[Card]]:
    rng, cards = random.Random(seed), list(Counter(copies).elements())
    return (shuffled(cards, rng) for _ in range(rounds))


def spot_trials(
    game: Game, variances: Mapping[str, float], shoes: Iterable[Iterator[Card]], choose: Chooser
) -> dict[str, Trial]:
    """A trial of each spot that `variances` names, over the same rounds."""
    wins = house_wins_by_spot(game, list(variances), shoes, choose)
    return {spot: trial(wins[spot], variances[spot], BET, len(wins)) for spot in wins}


def all_agree(trials: Mapping[str, Trial] | None, edges: Mapping[str, float]) -> bool:
    return all(played.bears_out(edges[spot]) for spot, played in (trials or {}).items())
