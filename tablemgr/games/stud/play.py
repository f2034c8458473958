"""A hand as the table drives it: each move is checked before anything changes."""

from collections.abc import Sequence

from tablemgr.games.protocol import DEALER, Choice, Felt, Interruption, Move, Option
from tablemgr.games.stud import choices, felt, interruptions
from tablemgr.games.stud.hand import StudHand
from tablemgr.journal.entries.play import Opening
from tablemgr.refusal import Refusal


class StudPlay(StudHand):
    @property
    def returned(self) -> Sequence[int]:
        return self.deck.returned

    def move(self, move: Move) -> None:
        opened = len(self.opened)
        if move.card is not None:
            raise Refusal("No move in stud names a card: send it without one", "invalid")
        if self.need is None and move.action not in interruptions.AFTER_THE_END:
            raise Refusal("The hand is over: start the next one")
        if move.action in interruptions.BY_ACTION:
            interruptions.interrupt(self, move)
        elif not isinstance(self.need, Choice):
            raise Refusal(f"No seat acts now. {self.prompt()}")
        elif self.need.seat == DEALER:
            self._reshuffle(move)
        else:
            self._seat_move(self.need.seat, move)
        if move.action != "tip":
            self.acted_on = opened

    def openings(self) -> Sequence[Opening]:
        return self.opened[: self.acted_on]

    def peeked(self, found: bool) -> None:
        raise NotImplementedError("Nobody peeks in stud")

    def prompt(self) -> str:
        return choices.prompt(self)

    def options(self) -> Sequence[Option]:
        return choices.options(self)

    def interruptions(self) -> Sequence[Interruption]:
        return interruptions.available(self)

    def felt(self) -> Felt:
        return felt.felt(self)

    def _reshuffle(self, move: Move) -> None:
        if move != Move(DEALER, "reshuffle"):
            raise Refusal("The dealer must shuffle the burns back into the stub")
        self.deck.reshuffle()
        self.advance()

    def _seat_move(self, seat: int, move: Move) -> None:
        player, betting = self.at[seat], self.betting
        if betting and move.seat == seat and betting.allows(player, move):
            self.act(betting, player, move)
        elif not betting and move == Move(seat, "show"):
            self.show(player)
        elif not betting and move == Move(seat, "muck") and self.may_muck(player):
            self.drop_out(player, "mucked")
        else:
            who = f"Seat {seat}" if move.seat == seat else f"It is seat {seat}'s turn: it"
            raise Refusal(f"{who} must {choices.expected(choices.options(self))}")
        self.advance()
