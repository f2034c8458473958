"""Every card that left the shoe is used in its turn, burned by rule, or removed by a ruling."""

from collections.abc import Container
from typing import Any, NamedTuple

from tablemgr.audit.findings import Log
from tablemgr.audit.games.registry import second_opinion
from tablemgr.audit.signers import Handlers, Signers
from tablemgr.audit.tray import Tray
from tablemgr.cards import Card
from tablemgr.journal.entries import Entry, lifecycle, pit, play


class KeyedCard(NamedTuple):
    card_id: int
    by: str


class Shoe:
    def __init__(self, log: Log, signers: Signers, tray: Tray) -> None:
        self.log, self.signers, self.tray = log, signers, tray
        self.held: dict[int, Card | None] = {}  # In order: the first is the next to be placed.
        self.house = lifecycle.House()
        self.keying = False
        self.burns_due = 0
        self.shows_burn = False
        self.shown_burn: Card | None = None
        self.burns_after = second_opinion(log.verdict.game).burns_after
        self.carried = 0
        self.winners: dict[int, str] = {}  # As the shoe gave them, by each round's last card.
        self.last_keyed: KeyedCard | None = None
        self.handlers: Handlers = {
            lifecycle.HouseSet: self._house,
            pit.DealerChanged: self._dealer_changed,
            play.Shuffled: self._shuffled,
            play.BurnsSet: self._burns_set,
            play.BurnsCounted: self._burns_counted,
            play.ShoeEnded: self._shoe_ended,
            play.KeyingSet: self._keying,
            play.CardRead: self._read,
            play.CardReplaced: self._replaced,
            play.CardRemoved: self._removed,
            play.Decided: self._decided,
            play.CardsCarried: self._carried,
        }

    def take(self, card_id: int) -> Card | None:
        if card_id != next(iter(self.held), None):
            self.log.find("cards", f"Card {card_id} was not the next out of the shoe")
        return self.held.pop(card_id, None)

    def burn(self, placed: play.CardPlaced) -> None:
        """Between rounds."""
        card_id = placed.card_id
        if self.tray.is_open and not self.burns_due:
            self.log.find("cards", f"Card {card_id} was burned although no burn was due")
        self.burns_due = max(self.burns_due - 1, 0)
        card = self.take(card_id)
        if placed.card and not (self.shows_burn and placed.card == card):
            self.log.find("cards", f"Card {card_id} is not the burn card that was to be shown")
        self.shown_burn = placed.card

    def put_back(self, card_id: int, card: Card | None) -> None:
        self.held = {card_id: card} | self.held

    def check_none_left_over(self, placed: Container[int], *, drawing_ahead: bool) -> None:
        """From format 2, a card that the round never had may be drawn ahead for the next."""
        left = [one for one in self.held if one in placed or not drawing_ahead]
        if any(card_id > self.carried for card_id in left):
            self.log.find("cards", "The round ended with a card left over, and no ruling on it")

    def _decided(self, _: Entry[play.Decided]) -> None:
        self.last_keyed = None

    def _is_rekeyed(self, entry: Entry[play.CardReplaced | play.CardRemoved]) -> bool:
        """A dealer may take back their own keying, until anything else happens."""
        ruling, keyed = self.signers.ruling, self.last_keyed
        own = keyed == KeyedCard(entry.data.card_id, entry.actor)
        return own and ruling is not None and ruling.what == "rekey"

    def _read(self, entry: Entry[play.CardRead]) -> None:
        read = entry.data
        if read.keyed or not self.keying:
            self.last_keyed = KeyedCard(entry.seq, entry.actor) if read.keyed else None
        if read.keyed or read.before is not None or read.round is not None:
            routine = read.answered or (self.keying and read.before is None)
            if read.round is not None or not routine:
                self.signers.need_ruling("A card that the shoe did not read")
            if read.round is not None:
                return
        if read.before in self.held:
            cards = list(self.held.items())
            cards.insert(list(self.held).index(read.before or 0), (entry.seq, read.card))
            self.held = dict(cards)
        else:
            self.held[entry.seq] = read.card

    def _replaced(self, entry: Entry[play.CardReplaced]) -> None:
        change = entry.data
        if change.old is None and change.keyed:
            self.last_keyed = KeyedCard(change.card_id, entry.actor)
        if change.old is not None and not self._is_rekeyed(entry):
            self.signers.need_ruling("Replacing a card")
        if change.round is None:
            if self.held[change.card_id] != change.old:
                self.log.find("cards", f"Card {change.card_id} was not as its replacement says")
            self.held[change.card_id] = change.new

    def _removed(self, entry: Entry[play.CardRemoved]) -> None:
        card_id = entry.data.card_id
        # While the cards are keyed, whatever the broken shoe reads is struck at once.
        if not (self.keying and (card_id == entry.seq - 1 or self._is_rekeyed(entry))):
            self.signers.need_ruling("Removing a card")
        if entry.data.round is None:
            del self.held[card_id]

    def _carried(self, entry: Entry[play.CardsCarried]) -> None:
        self.signers.need_ruling("Carrying cards to the next round")
        self.carried = entry.seq

    def _keying(self, entry: Entry[play.KeyingSet]) -> None:
        self.keying = entry.data.on
        if self.keying:
            self.signers.need_ruling("Keying the cards")

    def _house(self, entry: Entry[lifecycle.HouseSet]) -> None:
        self.house = entry.data.house

    def _shuffled(self, entry: Entry[play.Shuffled]) -> None:
        self.shows_burn = entry.data.shown and self.burns_after is not None
        self.burns_due = self._burns(entry, 1 if self.shows_burn else self.house.burn_new_shoe)

    def _burns_set(self, entry: Entry[play.BurnsSet]) -> None:
        due = self.burns_after(self.shown_burn) if self.burns_after and self.shown_burn else 0
        if entry.data.burns != due:
            self.log.find("cards", f"The card shown calls for {due} burns, not {entry.data.burns}")
        self.burns_due, self.shows_burn, self.shown_burn = entry.data.burns, False, None

    def _burns_counted(self, entry: Entry[play.BurnsCounted]) -> None:
        if not 0 <= entry.data.left < self.burns_due:
            self.log.find(
                "cards", f"{self.burns_due} burns were due, so {entry.data.left} cannot be left"
            )
        self.burns_due, self.shows_burn = entry.data.left, False

    def _shoe_ended(self, entry: Entry[play.ShoeEnded]) -> None:
        self.winners[entry.data.card_id] = entry.data.winner

    def check_its_result(self, cards: list[int], totals: play.Outcome, *, ruled: bool) -> None:
        said = {self.winners[card_id] for card_id in cards if card_id in self.winners}
        self.winners = {one: winner for one, winner in self.winners.items() if one in self.held}
        if said - {"", totals.winner} and not ruled:
            self.log.find(
                "cards", "The shoe gave the round another result, and nobody ruled on that"
            )

    def _dealer_changed(self, entry: Entry[pit.DealerChanged]) -> None:
        self.burns_due = max(self.burns_due, self._burns(entry, self.house.burn_new_dealer))

    def _burns(self, entry: Entry[Any], usual: int) -> int:
        burns: int = entry.data.burns
        if burns not in (0, usual):
            self.log.find("cards", f"The house burns {usual}, not {burns}")
        return burns
