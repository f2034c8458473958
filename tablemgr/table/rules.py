"""A change of limits or rules. A round in play keeps those that it started with."""

from tablemgr.games.protocol import Game
from tablemgr.journal.entries import lifecycle, play
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import seats
from tablemgr.table.draft import Draft
from tablemgr.table.state import game_under


def set_rules(draft: Draft, game: Game, approver: str | None) -> None:
    state, stakes = draft.state, game.stakes
    for seat in state.seats:
        if seat > game.seats:
            raise Refusal(f"rules.seats: seat {seat} is taken; move that player first")
    if not game.banked and state.rules_seq:
        old_step = game_under(state.rules).stakes.step
        odd = any(seats.stack(state, seat) % stakes.step for seat in state.seats)
        if odd or (state.round and old_step % stakes.step):
            raise Refusal(f"rules.chip: not every stack is a multiple of {money(stakes.step)}")
    draft.add(lifecycle.RulesSet(game.name, game.to_journal(), approver))
    if state.rules_seq and game_under(state.rules).decks != game.decks:
        draft.add(play.ShuffleDue("The number of decks has changed"))
    for seat, bet in state.bets.items():
        if not stakes.least <= bet <= stakes.most:
            draft.add(play.BetSet(seat, 0))
