"""The view's parts for a game in which every seat bets on the same hands."""

from msgspec.structs import replace

from tablemgr.games.protocol import Ending, Felt, FeltCard, Lineup
from tablemgr.games.scoreboard import Scoreboard
from tablemgr.table import forms, shoe_checks, stops
from tablemgr.table.screen import Action
from tablemgr.table.shoe_says import OPENS_A_ROUND
from tablemgr.table.state import State


def as_it_lies(state: State, felt: Felt) -> Felt:
    """With empty hands between rounds, and the backs of the cards whose values are withheld."""
    if state.round is None:
        return Felt(state.game.start(Lineup((), ())).felt().hands)
    if stops.of(state, "disagrees"):
        return replace(
            felt, stage="", ending=None, hands=tuple(replace(one, live=True) for one in felt.hands)
        )
    if not shoe_checks.waits_for_values(state):
        return felt
    hands, shoe_says = {hand.name: hand for hand in felt.hands}, state.shoe_says
    laid = {card.id for hand in felt.hands for card in hand.cards}
    for at, dealt in enumerate(state.cards):
        if at and shoe_says.positions.get(dealt.id) == OPENS_A_ROUND:
            break
        if dealt.id not in laid and (hand := hands.get(shoe_says.hand(dealt.id))):
            hands[hand.name] = replace(hand, cards=(*hand.cards, FeltCard(dealt.id, None)))
    return replace(felt, hands=tuple(hands.values()))


def off_the_felt(state: State, felt: Felt) -> int:
    """How many held cards the felt does not draw."""
    laid = {card.id for hand in felt.hands for card in hand.cards}
    return sum(dealt.id not in laid for dealt in state.held)


def scoreboard(state: State, latest: Ending | None) -> Scoreboard | None:
    """`latest` is the ending of the round in play, once its cards are shown."""
    if (lay_out := state.procedure.scoreboard) is None:
        return None
    endings = tuple(ending for ending in state.shoe.endings.values() if ending)
    return lay_out((*endings, replace(latest, call="")) if latest else endings)


def betting(state: State) -> Action | None:
    round_ = state.round
    closed = state.books.status != "open" or state.stops or (round_ and round_.voided)
    if closed or not state.procedure.tracks_bets:
        return None
    if round_ is None:
        return Action("Bet", "bet", {"prompt": state.prompt})
    body = {"prompt": state.prompt, "reason": forms.REASONS[0]}
    return Action("Correct the bet", "correct-bet", body)
