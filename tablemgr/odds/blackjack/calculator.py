"""Blackjack's answers to `tablemgr odds`."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, cast

import msgspec

from tablemgr.games.blackjack import Blackjack
from tablemgr.games.blackjack.play import BlackjackPlay
from tablemgr.games.blackjack.side_bets import USUAL_ODDS
from tablemgr.games.protocol import Move, Play
from tablemgr.journal.wagers import MAIN
from tablemgr.odds.blackjack import side_bets
from tablemgr.odds.blackjack.analysis import VARIANCE, Analysis, fresh_analysis
from tablemgr.odds.blackjack.chart import UPCARDS, Chart, chart, codes_used
from tablemgr.odds.blackjack.hands import VALUE_OF, VALUES, Shoe, Situation, fresh_shoe, value_name
from tablemgr.odds.blackjack.table_rules import play_rules, shoe_of, values_of
from tablemgr.odds.calculator import Answer, Calculator, ShoeQuestion, ShowProgress
from tablemgr.odds.remaining import read_remaining
from tablemgr.odds.simulation import Trial, all_agree, first_option, reshuffled, spot_trials
from tablemgr.odds.wording import table, trials_text
from tablemgr.refusal import BadInput

# Four hands that bust on 30, and the dealer's on 26.
MOST_POINTS = 4 * 30 + 26


class Figures(msgspec.Struct, omit_defaults=True):
    cards: int
    shoe: dict[str, int]
    house_edge: float
    edges: dict[str, float]
    insurance_edge: float
    strategy: Chart
    simulation: dict[str, Trial] | None = None


class BlackjackCalculator(Calculator):
    usual_rules: ClassVar[Mapping[str, Any]] = {"side_bets": USUAL_ODDS}

    def shoe(self, question: ShoeQuestion, progress: ShowProgress) -> Answer:
        game = cast(Blackjack, question.game)
        left = read_remaining(game.decks, question.counts, question.seen)
        analysis = _analysis(game, shoe := shoe_of(left.copies))
        offers = game.side_bets if left.knows_suits else ()
        sides = {offer.spot: side_bets.payouts(offer, left.copies) for offer in offers}
        found = Figures(
            cards=sum(shoe),
            shoe=dict(zip(map(value_name, VALUES), shoe, strict=True)),
            house_edge=analysis.house_edge,
            edges={spot: float(paid.house_edge()) for spot, paid in sides.items()},
            insurance_edge=1 - 3 * shoe[-1] / (sum(shoe) - 1),
            strategy=chart(analysis),
        )
        parts = _text(found)
        if len(offers) < len(game.side_bets):
            parts.append("The side bets are left out: they need --seen, with a suit for each card.")
        edges = {MAIN: found.house_edge} | found.edges
        if rounds := question.simulate:
            shoes = progress(reshuffled(left.copies, rounds, question.seed), rounds, "Rounds")
            variances = {MAIN: VARIANCE.own + VARIANCE.shared}
            variances |= {spot: paid.variance() for spot, paid in sides.items()}
            found.simulation = spot_trials(game, variances, shoes, partial(best_move, analysis))
            parts.append(trials_text(found.simulation, edges))
        agrees = all_agree(found.simulation, edges)
        return Answer("\n\n".join(parts), msgspec.json.encode(found), agrees=agrees)


def situation(play: BlackjackPlay) -> Situation | None:
    """The hand that the table asks about, if it asks about one."""
    if play.turn is None:
        return None
    seat, hand = play.turn
    return Situation(values_of(hand.cards), VALUE_OF[play.layout.upcard], len(seat.hands))


def best_move(analysis: Analysis, play: Play) -> Move:
    """With no insurance."""
    usual, now = first_option(play), situation(cast(BlackjackPlay, play))
    return Move(usual.seat, analysis.best(now)) if now else usual


def _analysis(game: Blackjack, shoe: Shoe) -> Analysis:
    if sum(value * count for value, count in zip(VALUES, shoe, strict=True)) < MOST_POINTS:
        raise BadInput(
            "this shoe could run out within a round: give one whose cards add up to "
            f"{MOST_POINTS} or more, with aces as 1"
        )
    rules = play_rules(game)
    if shoe == fresh_shoe(game.decks):
        return fresh_analysis(rules, game.decks)
    return Analysis(rules, shoe)


def _text(found: Figures) -> list[str]:
    edges = {"Main bet, best play": found.house_edge, "Insurance": found.insurance_edge}
    sections = [
        table(
            [
                (f"{section.capitalize():5}", *(f"{value_name(up):>2}" for up in UPCARDS)),
                *((label, *cells.values()) for label, cells in rows.items()),
            ]
        )
        for section, rows in found.strategy.items()
    ]
    rows = [(spot, f"{edge:.6%}") for spot, edge in (edges | found.edges).items()]
    return [
        f"Blackjack, one seat, {found.cards} cards in the shoe",
        table([("Spot", "House edge"), *rows]),
        *sections,
        "; ".join(f"{code}: {meaning}" for code, meaning in codes_used(found.strategy).items()),
    ]
