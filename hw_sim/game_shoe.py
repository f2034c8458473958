"""A simulated Angel Eye that runs baccarat, as the real one does."""

from collections.abc import Iterable
from typing import Any

from hw_sim.baccarat import AngelEyeBaccarat
from hw_sim.encoders import Encoder
from hw_sim.faults import BACCARAT_FAULTS, SHOE_FAULTS
from hw_sim.shoe import SimShoe

BEHIND_THE_CUT_CARD = 14


class GameShoe(SimShoe):
    """It takes the options of SimShoe. With `withhold`, values come once the coup is drawn.

    After a shuffle, the first card sets the burn. The cut card comes out by itself.
    """

    protocol = "angel-eye"
    known_faults = SHOE_FAULTS | BACCARAT_FAULTS

    def __init__(
        self, decks: int = 8, seed: int | None = None, *, withhold: bool = True, **options: Any
    ) -> None:
        self._game = AngelEyeBaccarat(withhold)
        self._withdraws = self._cut = False
        super().__init__(self.protocol, decks, seed, **options)

    @property
    def in_coup(self) -> bool:
        return self._game.in_coup

    def draw(self, card: str | None = None) -> str:
        with self._lock:
            if self.remaining <= BEHIND_THE_CUT_CARD and not self._cut:
                self.cut_card()
            card = super().draw(card)
            if self.last_fault == "unplug":
                self._game.afterwards()  # Whatever followed the card was sent with the cable out.
            if self._withdraws and self._game.coup_is_drawn and len(self.last_cards) == 1:
                self._withdraws, self.last_cards = False, (card, self._stack.draw())
                self._send(self._game.overdraw(self.last_cards[1], withdrawn=True))
            self._send(self._game.afterwards())
            return card

    def cut_card(self) -> None:
        self._cut = True
        super().cut_card()

    def force_end(self) -> None:
        """End the coup in play with no result, as the key on the real shoe does."""
        with self._lock:
            self._send(self._game.force_end())

    def restart(self) -> None:
        """Switch the shoe off and on, which abandons the coup in play."""
        with self._lock:
            self._send(self._game.start())

    def shuffle(self) -> None:
        with self._lock:
            super().shuffle()
            self._game.shuffled()
            self._cut = False

    def take_out(self, cards: Iterable[str]) -> None:
        with self._lock:
            before = self.remaining
            super().take_out(cards)
            if self.remaining < before:
                self._game.part_dealt()

    def _make_encoder(self) -> Encoder:
        return self._game

    def _frames(self, card: str, fault: str | None) -> list[bytes]:
        if fault == "wrong-result":
            self._game.lies_next = True
        elif fault == "exposed-overdraw":
            self._withdraws = True
        return super()._frames(card, fault)
