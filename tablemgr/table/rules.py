"""A change of limits or rules. A round in play keeps those that it started with."""

from tablemgr.games.protocol import Game
from tablemgr.journal.entries import lifecycle, play
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import bets, seats
from tablemgr.table.draft import Draft
from tablemgr.table.script import game_under
from tablemgr.table.state import State


def set_rules(draft: Draft, game: Game, approver: str | None) -> None:
    state = draft.state
    if state.books.last_count and game.title.casefold() != state.game.title.casefold():
        why = "the reports name its past days so. Another game needs a new table"
        raise Refusal(f'rules.title must stay "{state.game.title}": {why}')
    for seat in state.seats:
        if seat not in game.seats:
            raise Refusal(f"rules.seats: seat {seat} is taken; move that player first")
    if not game.banked and state.rules_seq:
        odd = any(seats.stack(state, seat) % game.chip for seat in state.seats)
        if odd or (state.round and state.game.chip % game.chip):
            raise Refusal(f"rules.chip: not every stack is a multiple of {money(game.chip)}")
    draft.add(lifecycle.RulesSet(game.name, game.to_journal(), approver))
    if state.rules_seq and game_under(state.rules).decks != game.decks:
        draft.add(play.ShuffleDue("The number of decks has changed"))
    elif state.rules_seq and _is_fresh(game_under(state.rules), state) != _is_fresh(game, state):
        draft.add(play.ShuffleDue("The way of shuffling has changed"))
    clear_bets_not_allowed(draft)


def _is_fresh(game: Game, state: State) -> bool:
    return game.procedure(state.house).fresh_each_round


def clear_bets_not_allowed(draft: Draft) -> None:
    """By the next round's rules."""
    state = draft.state
    game = game_under(state.rules)
    kept = bets.allowed(game, state.bets) if game.procedure(state.house).tracks_bets else {}
    for wager in state.bets:
        if wager not in kept:
            draft.set_bet(wager, 0)
