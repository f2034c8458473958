"""What a player's own decisions cost, in a game where the odds can price them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import CARDS
from tablemgr.cards import Card
from tablemgr.journal.entries import Data, Entry, lifecycle, play
from tablemgr.journal.wagers import MAIN
from tablemgr.odds.base import DecisionOdds, Price, SeenRound
from tablemgr.odds.registry import odds_for
from tablemgr.refusal import BadInput
from tablemgr.reports.reading.played import PlayedRound
from tablemgr.reports.reading.source import Source
from tablemgr.reports.sheet import Cells, Row, Section, added, columns, rounded

OWN_COLUMNS = (
    *columns("money", own_theoretical="Own theoretical loss"),
    *columns("count", decisions="Decisions", mistakes="Mistakes"),
)
HABIT_COLUMNS = (
    *columns("text", player="Player", name="Name", habit="Habit"),
    *columns("count", times="Times"),
    *columns("money", cost="Cost"),
)
HABITS_LISTED = 5
NOTE = (
    "Own theoretical loss = theoretical loss + the cost of each recorded decision, which is what "
    "the best play for the cards in the hand is worth more, off the top of a shoe. A counter's "
    f"departures are priced as mistakes. Each player's {HABITS_LISTED} costliest are listed."
)


@dataclass
class OwnPlay:
    """One player's, in one game."""

    priced: bool = False
    decisions: int = 0
    times: Counter[str] = field(default_factory=Counter)  # By habit.
    costs: dict[str, float] = field(default_factory=dict)

    def add(self, prices: Iterable[Price], bet: int) -> None:
        self.priced = True
        for cost, habit in prices:
            self.decisions += 1
            if habit:
                self.times[habit] += 1
                self.costs[habit] = self.costs.get(habit, 0.0) + cost * bet

    def cells(self, theoretical: Fraction) -> Cells:
        if not self.priced:
            return dict.fromkeys(column.key for column in OWN_COLUMNS)
        return {
            "own_theoretical": rounded(theoretical + Fraction(sum(self.costs.values()))),
            "decisions": self.decisions,
            "mistakes": self.times.total(),
        }

    def habits(self, rated: Row) -> list[Row]:
        who = {key: rated.cells[key] for key in ("player", "name")}
        costliest = sorted(self.costs, key=self.costs.__getitem__, reverse=True)[:HABITS_LISTED]
        return [
            Row(who | {"habit": one, "times": self.times[one], "cost": round(self.costs[one])})
            for one in costliest
        ]


def habits_sections(by_player: Iterable[list[Row]]) -> list[Section]:
    """One, or none if nobody made a mistake. The player whose habits cost most comes first."""
    ranked = sorted(by_player, key=lambda rows: -int(added(rows, "cost")["cost"] or 0))
    rows = [row for own in ranked for row in own]
    return [Section("habits", "Costliest habits", HABIT_COLUMNS, rows, note=NOTE)] if rows else []


class Pricer:
    """It reads a round's cards only when one of its seats is to be priced."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._odds: dict[int, DecisionOdds | None] = {}  # By the seq of the rules.
        self._read: PlayedRound | None = None
        self._seen = SeenRound({}, {})

    def price(self, round_: PlayedRound, bets: Iterable[play.WagerResult], into: OwnPlay) -> None:
        """`bets` are one seat's."""
        main = next((one for one in bets if one.spot == MAIN and one.bet), None)
        if main is None or (odds := self._odds_of(round_.started.data)) is None:
            return
        if self._read is not round_:
            self._read, self._seen = round_, _seen(round_)
        into.add(odds.prices(self._seen, main.seat, main.bet), main.bet)

    def _odds_of(self, started: play.RoundStarted) -> DecisionOdds | None:
        if started.rules not in self._odds:
            banked = self._source.banked
            found = odds_for(self._source.game_of(started)).decisions if banked else None
            self._odds[started.rules] = found
        return self._odds[started.rules]


def _seen(played: PlayedRound) -> SeenRound:
    """As the round now stands, after any corrections."""
    record, started = played.source.record, played.started
    entries: Iterable[Entry[Data]] = record.entries(started.seq, played.finished.seq)
    if played.rulings:
        entries = record.round_entries(started.data.round)
    round_ = Round(started, lifecycle.RulesSet(played.source.game, {}))
    faces: dict[int, Card] = {}
    for entry in entries:
        data = entry.data
        if isinstance(data, play.Transfer) or getattr(data, "round", None) != round_.number:
            continue
        try:
            round_.see(entry)
        except ValueError:
            raise BadInput(
                f"{record.name}: round {round_.number} cannot be followed: run tablemgr audit"
            ) from None
        if isinstance(data, play.CardPlaced | play.CardShown) and data.card in CARDS:
            faces[data.card_id] = data.card
    return _by_seat(round_, faces)


def _by_seat(round_: Round, faces: Mapping[int, Card]) -> SeenRound:
    cards: dict[int, list[Card]] = {}
    moves: dict[int, list[play.Decided]] = {}
    for card_id in round_.order:
        place = round_.placed.get(card_id)
        if place and place.to in ("seat", "dealer") and card_id in faces:
            cards.setdefault(place.seat, []).append(faces[card_id])
    for decided in round_.decisions:
        moves.setdefault(decided.data.seat, []).append(decided.data)
    return SeenRound(cards, moves)
