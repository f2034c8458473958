"""A table with a simulated shoe and its staff, as rehearsals and the robot dealer work it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import msgspec

from hw_sim.deck import Stack
from hw_sim.shoe import SimShoe
from tablemgr.cards import Card
from tablemgr.refusal import Refusal
from tablemgr.service.running import Table
from tablemgr.table.commands import COMMANDS
from tablemgr.table.commands.base import Command
from tablemgr.table.screen import Action, Receipt, View
from tablemgr.table.script import Dealt
from tablemgr.table.state import State
from tablemgr.table.work_out import work_out
from tablemgr.training.rig.staff import DEALER, RELIEF, STAFF, SUPERVISOR


class Rig(ABC):
    """It looks at the state, secrets and all: it stands for the people who hold the real cards."""

    shoe: SimShoe | Stack

    def __init__(self) -> None:
        self.real_cards: dict[int, Card] = {}  # What each card of this round really is.
        self.people = dict(STAFF)
        self._shuffles = -1
        self._put_back: set[int] = set()

    @property
    @abstractmethod
    def state(self) -> State: ...

    @property
    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def post(self, by: str, command: str, body: Mapping[str, Any], approver: str | None) -> Receipt:
        """Send a command as a member of the training staff. Raises Refusal."""

    @abstractmethod
    def _draw(self, card: Card | None) -> tuple[Card, ...]:
        """Returns the cards that left the shoe, once the table has heard all that it will."""

    def send(
        self, command: str, /, *, by: str | None = None, approver: str | None = None, **body: Any
    ) -> Receipt:
        """From the dealer, unless `by` says otherwise."""
        return self.post(by or self.state.dealer or DEALER, command, body, approver)

    def relieve(self) -> None:
        """The other of the two dealers takes the table."""
        self.send("relieve", by=RELIEF if self.state.dealer == self.people[DEALER].id else DEALER)

    def answer(self, command: str, /, **body: Any) -> Receipt:
        return self.send(command, prompt=self.state.prompt, **body)

    def rule(self, command: str, /, reason: str = "The felt governs", **body: Any) -> Receipt:
        """A ruling on the round in play, or on the finished one that `round` names."""
        return self.answer(command, approver=SUPERVISOR, reason=reason, **body)

    def press(self, action: Action, /, **answers: Any) -> Receipt:
        approver = SUPERVISOR if action.signer else None
        return self.send(action.command, approver=approver, **(action.body | answers))

    def draw(self, card: Card | None = None) -> tuple[Card, ...]:
        """Draw the next card, or that very card. Returns those that really left the shoe."""
        self._follow_shuffles()
        before = self.state.seq
        try:
            left = self._draw(card)
        except IndexError:
            raise Refusal("The simulated shoe is empty: shuffle") from None
        self.real_cards.update(zip(self.counted_since(before), left, strict=False))
        return left

    def reset_shoe(self) -> None:  # noqa: B027
        """Make a shoe that runs the game itself give its round up."""

    def cards(self) -> tuple[Dealt, ...]:
        """Burned before this round, on the felt, and held."""
        state = self.state
        return state.shoe.burned + state.cards

    def counted_since(self, seq: int) -> list[int]:
        return [dealt.id for dealt in self.cards() if dealt.id > seq]

    def _follow_shuffles(self) -> None:
        """Do with the simulated cards what the table was told has been done."""
        state = self.state
        out = {dealt.id: self.real_cards.get(dealt.id, dealt.card) for dealt in self.cards()}
        self.real_cards = {
            card_id: card for card_id, card in self.real_cards.items() if card_id in out
        }
        if state.shoe.shuffles != self._shuffles:
            self._shuffles, self._put_back = state.shoe.shuffles, set()
            self.shoe.load(state.game.decks)
            self.shoe.shuffle()
            # A run that carries on finds a shoe already part dealt.
            for copies in (state.shoe.shown, state.shoe.unshown):
                self.shoe.take_out(card for card, count in copies.items() for _ in range(count))
            self.shoe.take_out(card for card in out.values() if card)
        returned = set(work_out(state.round.script).play.returned) if state.round else set()
        if new := sorted(returned - self._put_back):
            self._put_back |= returned
            self.shoe.put_back(card for card_id in new if (card := out[card_id]))


class RunningRig(Rig):
    """A rig whose table has its writer running."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table

    @property
    def state(self) -> State:
        return self.table.writer.state

    @property
    def view(self) -> View:
        return self.table.writer.feed.latest.view


def decode_command(command: str, body: Mapping[str, Any]) -> Command:
    """As the API would, for a rig that has none."""
    try:
        return msgspec.json.decode(msgspec.json.encode(body), type=COMMANDS[command])
    except msgspec.ValidationError as error:
        raise Refusal(str(error), "invalid") from None
