"""Quick Seven's answers to `tablemgr odds`."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec

from tablemgr.cards import parse_card
from tablemgr.games.protocol import Game
from tablemgr.odds.calculator import Answer, Calculator, ShoeQuestion, ShowProgress
from tablemgr.odds.quick_seven.chart import chart
from tablemgr.odds.quick_seven.depths import depths, percents
from tablemgr.odds.quick_seven.figures import figures
from tablemgr.odds.quick_seven.shoe import HIGH, NAMES, VALUE_OF, Shoe, fresh_shoe, without
from tablemgr.odds.quick_seven.trial import house_wins
from tablemgr.odds.quick_seven.wording import depths_json, depths_text, figures_text
from tablemgr.odds.remaining import is_bare_rank, words
from tablemgr.odds.simulation import trial
from tablemgr.refusal import BadInput


class QuickSevenCalculator(Calculator):
    usual_rules: ClassVar[Mapping[str, Any]] = {"decks": 6}

    def shoe(self, question: ShoeQuestion, progress: ShowProgress) -> Answer:
        counts = question.counts
        shoe = fresh_shoe(question.game.decks) if counts is None else _parse_counts(counts)
        shoe = _remove(shoe, question.seen)
        found = figures(shoe)
        if rounds := question.simulate:
            wins = Counter(progress(house_wins(shoe, rounds, question.seed), rounds, "Rounds"))
            found.simulation = trial(wins, found.standard_deviation**2)
        return Answer(figures_text(found), msgspec.json.encode(found), agrees=found.agrees())

    def counting(self, game: Game, samples: int, seed: int, progress: ShowProgress) -> Answer:
        decks = game.decks
        rows = list(progress(depths(decks, samples, seed), len(percents(decks)), "Depths"))
        return Answer(depths_text(rows), depths_json(rows), chart(decks, rows))


def _parse_counts(text: str) -> Shoe:
    typed = words(text)
    if len(typed) != 10 or not all(re.fullmatch("[0-9]{1,3}", word) for word in typed):
        raise BadInput(
            "--shoe takes ten whole numbers below 1000: the cards left that count 1 (A, J, Q, K), "
            "2, 3 and so on to 10. One deck is 16,4,4,4,4,4,4,4,4,4"
        )
    counts = [int(word) for word in typed]
    return (*counts[: HIGH - 1], sum(counts[HIGH - 1 :]))


def _remove(shoe: Shoe, seen: str) -> Shoe:
    for word in words(seen):
        value = VALUE_OF[parse_card(word + "s" if is_bare_rank(word) else word)]
        if not shoe[value - 1]:
            raise BadInput(f"--seen has more cards of {NAMES[value]} than the shoe holds")
        shoe = without(shoe, (value,))
    return shoe
