"""What the detectors know of a table. It never looks at a read, so it holds no secret card."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.odds.base import Odds, SeenRound
from tablemgr.odds.registry import odds_for
from tablemgr.pit.people import is_unnamed
from tablemgr.protection.bounded import Recent
from tablemgr.protection.shown import ShownShoe
from tablemgr.refusal import BadInput

# No table takes more. The bound is for a journal that was tampered with.
MOST_DECKS = 8


class Moment(Struct, frozen=True, gc=False):
    seq: int
    time: str
    round: int


class TableContext:
    """It follows each entry before any detector does."""

    def __init__(self) -> None:
        self.table = ""
        self.house = lifecycle.House()
        self.banked = False
        self.spots: dict[str, str] = {}  # Their labels, by name.
        self.odds = Odds()
        self.odds_from: lifecycle.RulesSet | None = None
        self.decks = 1
        self.dealer = ""
        self.seated: dict[int, str] = {}
        self.round = 0
        self.players: dict[int, str] = {}  # Of the latest round.
        self.shoe = ShownShoe(1, "", "")
        self.last_shoe = self.shoe
        self.just_shown: int | None = None  # The position that the last card's entry showed.
        self._moves: dict[int, play.Decided] = {}  # The latest round's, by seq.
        self._undisturbed = False
        self._seen: SeenRound | None = None
        self._names: Recent[str, str] = Recent(2_000)

    def moment(self, entry: Entry[Data]) -> Moment:
        return Moment(entry.seq, entry.time, self.round)

    def name(self, person: str) -> str:
        name = self._names.get(person)
        return f"{name} ({person})" if name and name != person else person

    def player(self, seat: int) -> str:
        """Of the latest round."""
        return self.players.get(seat) or f"seat {seat}"

    def seen_round(self) -> SeenRound | None:
        """The latest round, once it is over. None after a ruling, which can reorder its cards."""
        if self._seen is None and self._undisturbed:
            moves: dict[int, list[play.Decided]] = {}
            for move in self._moves.values():
                moves.setdefault(move.seat, []).append(move)
            self._seen = SeenRound(self.shoe.cards_by_seat(self.round), moves)
        return self._seen

    def handlers(self) -> dict[type[Data], Callable[[Entry[Any]], None]]:
        seldom: tuple[type[Data], ...] = (
            *(lifecycle.TableCreated, lifecycle.HouseSet),
            *(lifecycle.StaffEvent, lifecycle.StaffRenamed),
            *(pit.DealerChanged, pit.SeatChanged, pit.PlayersMerged),
            *(play.BetCorrected, play.CardReplaced, play.CardRemoved),
            *(play.DecisionStruck, play.Ruling),
        )
        return dict.fromkeys(seldom, self._note) | {
            lifecycle.RulesSet: self._rules_set,
            play.CardPlaced: self._placed,
            play.CardShown: self._shown,
            play.Decided: self._decided,
            play.RoundStarted: self._started,
            play.Shuffled: self._shuffled,
        }

    def _rules_set(self, entry: Entry[lifecycle.RulesSet]) -> None:
        # If the new rules cannot be read, the old odds must not be used in their place.
        self.banked, self.odds, self.odds_from = False, Odds(), None
        game = GAMES[entry.data.game].from_journal(entry.data.rules)
        if not game.procedure(self.house).has_rounds:
            return
        if not 1 <= game.decks <= MOST_DECKS:
            raise BadInput(f"The journal's rules have {game.decks} decks")
        self.banked, self.odds, self.decks = game.banked, odds_for(game), game.decks
        self.odds_from = entry.data
        self.spots = {spot.name: spot.label for spot in game.spots}
        if not self.shoe.shown:
            self.shoe.decks = self.decks

    def _placed(self, entry: Entry[play.CardPlaced]) -> None:
        placed = entry.data
        amends = placed.round is not None and placed.round < self.round
        self.just_shown = None if amends else self.shoe.place(placed)

    def _shown(self, entry: Entry[play.CardShown]) -> None:
        self.just_shown = self.shoe.show(entry.data.card_id, entry.data.card)

    def _decided(self, entry: Entry[play.Decided]) -> None:
        if self.odds.decisions and self._undisturbed:
            self._moves[entry.seq] = entry.data
        if entry.data.action in self.odds.cleared_at_once:
            self.shoe.left_early.add((entry.data.round, entry.data.seat))

    def _started(self, entry: Entry[play.RoundStarted]) -> None:
        started = entry.data
        self.round, self.dealer, self.players = started.round, started.dealer, started.players
        self._moves, self._undisturbed, self._seen = {}, True, None

    def _shuffled(self, entry: Entry[play.Shuffled]) -> None:
        self._undisturbed = False
        if self.shoe.shown:
            self.last_shoe = self.shoe
        self.shoe = ShownShoe(self.decks, entry.time, self.dealer)

    def _note(self, entry: Entry[Data]) -> None:
        match data := entry.data:
            case lifecycle.TableCreated():
                self.table = data.table
            case lifecycle.HouseSet():
                self.house = data.house
            case lifecycle.StaffEvent() if data.name:
                self._names.put(data.staff, data.name)
            case pit.DealerChanged():
                self.dealer = data.dealer
                self._names.put(data.dealer, data.name)
            case pit.SeatChanged():
                self.seated.pop(data.seat, None)
                if data.player:
                    self.seated[data.seat] = data.player
                    self._names.put(data.player, data.name)
            case pit.PlayersMerged() if not is_unnamed(data.into):
                self._names.put(data.into, data.name)
                for seat, player in self.seated.items():
                    self.seated[seat] = data.into if player == data.player else player
            case play.BetCorrected() if data.player and data.round == self.round:
                self.players = self.players | {data.seat: data.player}
            case play.DecisionStruck():
                self._moves.pop(data.decision_id, None)
            case play.Ruling() if data.round == self.round:
                self._undisturbed = False
            case play.CardReplaced():
                self.shoe.forget(data.card_id)
            case play.CardRemoved():
                self.shoe.remove(data)
