"""Rulings on the shoe, on stops and on what was paid. They change no card, bet or decision."""

from typing import ClassVar

from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.table import flow, stops
from tablemgr.table.commands.base import Seq, check_open
from tablemgr.table.commands.corrections import Correction, in_play
from tablemgr.table.commands.dealing import open_stop
from tablemgr.table.draft import Draft
from tablemgr.table.state import State


class TableRuling(Correction, frozen=True, kw_only=True):
    amends = False
    category: ClassVar[play.RulingCategory] = "ruling"


def can_carry(state: State) -> bool:
    round_ = state.round
    return (
        round_ is not None
        and bool(state.held)
        and not stops.of(state, "must-void")
        and round_.is_over
        and not state.procedure.fresh_each_round
        and not state.shoe.must_shuffle
        and not any(dealt.id in round_.placed for dealt in state.held)
    )


class CarryCards(TableRuling, frozen=True, kw_only=True):
    """Cards left over, and unseen, are the next round's first."""

    name = "carry-cards"

    def correct(self, draft: Draft) -> None:
        if not can_carry(draft.state):
            raise Refusal(
                "Only unseen cards left over in a shoe that goes on are carried: burn them"
            )
        self.rule(draft, "The cards left over are the next round's first")
        draft.add(play.CardsCarried())


class BurnHeld(TableRuling, frozen=True, kw_only=True):
    """Burn every held card."""

    name = "burn-held"

    def correct(self, draft: Draft) -> None:
        held = draft.state.held
        if not held:
            raise Refusal("No card is held")
        self.rule(
            draft, "The held card is burned" if len(held) == 1 else "The held cards are burned"
        )
        for dealt in held:
            draft.add(play.CardRemoved(dealt.id, "burned"))


class ReturnHeld(TableRuling, frozen=True, kw_only=True):
    """Cards were dealt before the betting ended: they go back, and the stub is shuffled."""

    name = "return-held"

    def correct(self, draft: Draft) -> str:
        state, procedure = draft.state, draft.state.procedure
        in_play(draft)
        if not procedure.fresh_each_round or state.game.banked:
            raise Refusal("Cards go back only into a deck that is shuffled for each hand")
        # The street's burn card stays out, and is its burn when it is dealt again.
        early = state.held[1:] if procedure.burns_each_street else state.held
        if not early:
            raise Refusal("No card is held, other than the burn card")
        cards = "1 card" if len(early) == 1 else f"{len(early)} cards"
        self.rule(draft, f"Dealt before the betting ended: {cards}")
        for dealt in early:
            draft.add(play.CardRemoved(dealt.id, "returned"))
        burn = " The burn card stays out: burn no other." if procedure.burns_each_street else ""
        return f"Put the {cards} back and shuffle the stub. Finish the betting, then deal.{burn}"


class PlayOn(TableRuling, frozen=True, kw_only=True):
    """Lift a stop for too many cards ahead, too many copies, or a suspect or differing shoe."""

    name = "play-on"
    category = "override"
    stop: Seq

    def correct(self, draft: Draft) -> None:
        stop = open_stop(draft.state, self.stop)
        if stop.cause not in ("overdrawn", "copies", "suspect", "disagrees"):
            raise Refusal(f"This stop is not lifted by playing on: {stop.text}")
        self.rule(draft, f"Play goes on after this: {stop.text}")
        draft.add(play.Resumed(self.stop, draft.supervisor()))
        if stop.cause in ("copies", "suspect") and not draft.state.procedure.fresh_each_round:
            draft.add(play.ShuffleDue("The cards are in doubt: check or change them"))


class ShuffleDiscards(TableRuling, frozen=True, kw_only=True):
    """The shoe ran out in a round: the discards are shuffled to finish it."""

    name = "shuffle-discards"

    def correct(self, draft: Draft) -> None:
        in_play(draft)
        if draft.state.procedure.fresh_each_round or draft.state.procedure.void_if_empty:
            raise Refusal("This game has its own rule for running out of cards")
        self.rule(draft, "The discards are shuffled to finish the round")
        draft.add(play.Shuffled())
        draft.add(play.ShuffleDue("The shoe ran out"))


class DealOn(TableRuling, frozen=True, kw_only=True):
    """A round was begun although a shuffle was due: it is dealt from the held cards."""

    name = "deal-on"
    category = "override"

    def correct(self, draft: Draft) -> None:
        state = draft.state
        enough = flow.has_enough_seats(state)
        if state.round or state.stops or not (state.held and state.shoe.must_shuffle and enough):
            raise Refusal("No round is waiting on a shuffle that was missed")
        self.rule(draft, "One more round is dealt before the shuffle")
        flow.start_round(draft)


class SetKeying(TableRuling, frozen=True, kw_only=True):
    """The shoe is broken, and the dealer keys the cards; or it works again."""

    name = "set-keying"
    category = "keyed-card"
    on: bool

    def correct(self, draft: Draft) -> None:
        check_open(draft.state)
        if self.on == draft.state.keying:
            raise Refusal("Cards are already keyed" if self.on else "The shoe is already in use")
        text = "The shoe is broken: cards are keyed" if self.on else "The shoe is back in use"
        self.rule(draft, text, alone=not self.on)
        draft.add(play.KeyingSet(self.on))
