"""Saying who a player was: joining an unnamed one to another, undoing that, and a wrong card."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tablemgr.journal.entries import pit, pit_corrections
from tablemgr.pit import entered
from tablemgr.pit.people import Join, Visit, is_unnamed, player_label
from tablemgr.pit.roles import DEALERS
from tablemgr.refusal import Refusal
from tablemgr.table import seats, typos
from tablemgr.table.cash_flags import flag_cash
from tablemgr.table.commands.base import Ask, Command, Name, Seq, Text
from tablemgr.table.commands.entered import Countersigned, Signed
from tablemgr.table.commands.players import PlayerId, name_for
from tablemgr.table.draft import Draft
from tablemgr.table.state import State

AnyPlayer = Annotated[
    str,
    Meta(
        pattern=r"^~?[A-Za-z0-9][A-Za-z0-9._-]*(?!\n)$",
        max_length=64,
        description="A card number, or an unnamed player's id",
    ),
]


def _tidied(player: str) -> str:
    return player if is_unnamed(player) else player.upper()


def _may_be_forgotten(state: State) -> bool:
    """Whether the floor may know more of this table's players than the table now does."""
    return state.epoch > 1 or state.books.people.is_full


def _check_from_here(state: State, unnamed: str) -> None:
    here = unnamed.startswith(f"~{state.table}-")
    if not (here and (state.books.people.knows(unnamed) or _may_be_forgotten(state))):
        raise Refusal(f"{unnamed} is not an unnamed player of table {state.table}", "not-found")


def _flag_each_day(draft: Draft, before: State, player: str) -> list[str]:
    days = {item.data.day for item in before.books.entered.all(entered.Exchange)}
    return [told for day in sorted(days) for told in flag_cash(draft, before, player, day)]


class JoinPlayers(Command, frozen=True, kw_only=True):
    """A supervisor says that someone `unnamed` is `player`, also after they have left."""

    name = "join-players"
    by_dealer = False
    unnamed: AnyPlayer
    player: AnyPlayer
    reason: Text
    player_name: Name = ""
    ask: Ask = False

    def run(self, draft: Draft) -> str:
        before, into, reason = draft.state, _tidied(self.player), self.reason.strip()
        people, identities = before.books.people, before.books.identities()
        _check_from_here(before, self.unnamed)
        if not reason:
            raise Refusal("Say how it is known that they are the same person", "invalid")
        one, other = identities.of(self.unnamed), identities.of(into)
        if one == other:
            raise Refusal("They are one person in the cash log already")
        if not (is_unnamed(one) or is_unnamed(other)):
            raise Refusal(f"{self.unnamed} is already {people.label(one)}: undo that first")
        if self.ask and not is_unnamed(into):
            typos.ask(typos.about_card(draft, into))
        name = "" if is_unnamed(into) else name_for(draft, into, self.player_name)
        draft.add(pit.PlayersMerged(self.unnamed, into, name, reason, draft.acting_supervisor()))
        told = f"{people.label(self.unnamed)} is {player_label(into, name or people.name(into))}."
        return " ".join([told, *_flag_each_day(draft, before, into)])


class PartPlayers(Countersigned, frozen=True, kw_only=True):
    """Undo a join, or the naming of an unnamed player: each has their own cash and play again."""

    name = "part-players"
    roles = DEALERS
    unnamed: AnyPlayer
    player: AnyPlayer

    def correct(self, draft: Draft) -> list[str]:
        state, into, signed = draft.state, _tidied(self.player), self.signed(draft)
        people = state.books.people
        _check_from_here(state, self.unnamed)
        if Join(self.unnamed, into) not in people.joins and not _may_be_forgotten(state):
            raise Refusal(f"{self.unnamed} is not joined to {into}", "not-found")
        draft.add(pit_corrections.PlayersParted(self.unnamed, into, **signed))
        for visit in people.visits.values():
            if (visit.unnamed_as, visit.player) == (self.unnamed, into):
                _reassign(draft, visit, self.unnamed, visit.description, signed)
        return [f"{people.label(self.unnamed)} and {people.label(into)} are two people again."]


class CorrectPlayer(Countersigned, frozen=True, kw_only=True):
    """A visit had the wrong card or name. All of it becomes `player`'s, or someone unnamed's.

    `visit` is the seq at which they sat down.
    """

    name = "correct-player"
    visit: Seq
    player: PlayerId | None = None
    player_name: Name = ""
    ask: Ask = False

    def correct(self, draft: Draft) -> list[str]:
        before, people = draft.state, draft.state.books.people
        if (visit := people.visits.get(self.visit)) is None:
            raise Refusal(f"Nobody is known to have sat down at entry {self.visit}", "not-found")
        if self.player:
            new = self.player.upper()
            name = name_for(draft, new, self.player_name)
        else:
            new = visit.unnamed_as or seats.unnamed(before)
            name = self.player_name.strip() or visit.description
        if (new, name) == (visit.player, visit.name):
            raise Refusal(f"That is what is recorded already: {player_label(new, name)}")
        if self.ask and self.player and new != visit.player:
            typos.ask(typos.about_card(draft, new))
        signed = self.signed(draft)
        if visit.unnamed_as and new != visit.player:
            if visit.player != visit.unnamed_as:
                draft.add(pit_corrections.PlayersParted(visit.unnamed_as, visit.player, **signed))
            if self.player:  # Whoever was joined to them while they were unnamed follows.
                draft.add(pit.PlayersMerged(visit.unnamed_as, new, name))
        _reassign(draft, visit, new, name, signed)
        was = player_label(visit.player, visit.name)
        told = f"This visit is now {player_label(new, name)}, not {was}."
        return [told, *_flag_each_day(draft, before, new)]


def _reassign(draft: Draft, visit: Visit, new: str, name: str, signed: Signed) -> None:
    for seat, first, last in visit.stints:
        stint = (seat, first, min(last, draft.state.seq))
        draft.add(pit_corrections.PlayerCorrected(*stint, visit.player, new, name, **signed))
    if visit.seat:
        draft.add(replace(draft.state.seats[visit.seat], player=new, name=name, moved_from=0))
