"""The next state, from a state and an entry. No rule of any game runs here."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, play
from tablemgr.pit import differences
from tablemgr.pit.books import books_after
from tablemgr.pit.people import is_unnamed
from tablemgr.table import apply_shoe
from tablemgr.table.apply_play import PLAY, apply_play, relieved
from tablemgr.table.script import Rules
from tablemgr.table.state import Round, State

NAMES_KEPT = 200
CLOSED_RATINGS_KEPT = 12


def apply(state: State, entry: Entry[Data]) -> State:
    data = entry.data
    state = replace(state, seq=entry.seq, time=entry.time)
    if type(data) in apply_shoe.KINDS:
        state = apply_shoe.apply_shoe(state, data)
    if type(data) in PLAY:
        state = apply_play(state, entry)
        if not isinstance(data, play.Transfer):
            return state
    elif not data.routine:
        state = _apply_to_table(state, entry)
        # Format 1 had no way to answer one, so an upgrade must not raise years of them again.
        if state.format > 1 and isinstance(data, differences.KINDS):
            state = replace(
                state, differences=differences.after(state.differences, state.house, entry)
            )
    else:
        return state
    state = replace(state, books=books_after(state.books, state.house, entry))
    if isinstance(data, differences.CORRECTIONS):
        item = state.books.entered.named_by(data)
        raised = differences.corrected(state.differences, state.house, item, entry.time)
        state = replace(state, differences=raised)
    return state


def recall(number: int, entries: Iterable[Entry[Data]]) -> Round | None:
    """A finished round as it stands, from `Journal.round_entries`."""
    state = State()
    for entry in entries:
        data = entry.data
        if isinstance(data, play.Mispaid) and state.round and data.round == number:
            round_ = replace(state.round, mispaid=(*state.round.mispaid, data))
            state = replace(state, round=round_)
        elif isinstance(data, play.RoundFinished | play.RoundStarted):
            if isinstance(data, play.RoundStarted) and data.round == number:
                state = apply(state, entry)
        elif type(data) in PLAY or isinstance(data, lifecycle.RulesSet):
            state = apply(state, entry)
    return state.round


def _apply_to_table(state: State, entry: Entry[Data]) -> State:
    match data := entry.data:
        case lifecycle.TableCreated():
            return replace(
                state, table=data.table, training=data.training, public_key=data.public_key
            )
        case lifecycle.FormatRaised():
            return replace(state, format=data.format)
        case lifecycle.EpochStarted():
            # It closes the table with no count, so play that nobody keyed is still in the tray.
            state = replace(state, untracked_play=not state.knows_tray)
            return replace(state, epoch=data.epoch, public_key=data.public_key, dealer=None)
        case lifecycle.RulesSet():
            rules = Rules(data.game, msgspec.json.encode(data.rules))
            file_rules = state.file_rules if data.approver else rules
            return replace(state, rules=rules, rules_seq=entry.seq, file_rules=file_rules)
        case lifecycle.HouseSet():
            same_money = data.house.currency == state.house.currency
            planned = state.planned_limits if same_money else {}
            return replace(state, house=data.house, planned_limits=planned)
        case lifecycle.LimitsPlanned():
            planned = state.planned_limits | {data.shift: data.limits}
            return replace(state, planned_limits={key: one for key, one in planned.items() if one})
        case lifecycle.Started():
            return replace(state, devices={})
        case lifecycle.DeviceChanged():
            return replace(state, devices=state.devices | {data.device: data})
        case lifecycle.AlertRaised() | lifecycle.AlertHandled():
            return replace(state, alerts=state.alerts.after(entry, state.house))
        case lifecycle.FloorCalled():
            return replace(state, floor_called=data.calling)
        case pit.DealerChanged():
            shoe = replace(state.shoe, burns_due=max(state.shoe.burns_due, data.burns))
            state = replace(state, dealer=data.dealer, dealer_name=data.name, shoe=shoe)
            return relieved(state, entry.seq)
        case pit.Counted(count="closer"):
            return replace(state, dealer=None, dealer_name="", untracked_play=False)
        case pit.Counted():
            return replace(state, untracked_play=False)
        case pit.Rated():
            ratings = state.ratings | {data.rating: data}
            closed = [rating for rating, rated in ratings.items() if rated.closed]
            old = set(closed[:-CLOSED_RATINGS_KEPT]) - {data.rating}
            return replace(state, ratings={n: one for n, one in ratings.items() if n not in old})
        case pit.SeatChanged():
            others = {seat: who for seat, who in state.seats.items() if seat != data.seat}
            return replace(state, seats=others | {data.seat: data} if data.player else others)
        case lifecycle.StaffRenamed(event="renamed") if data.staff == state.dealer:
            return replace(state, dealer_name=data.name)
        case pit_corrections.PlayerCorrected():
            return replace(state, wrong_cards=(*state.wrong_cards, data)[-NAMES_KEPT:])
        case pit.PlayersMerged() if not is_unnamed(data.into):
            seats = {
                seat: replace(who, player=data.into, name=data.name)
                for seat, who in state.seats.items()
                if who.player == data.player
            }
            named = [*state.named_later.items(), (data.player, data.into)][-NAMES_KEPT:]
            return replace(state, seats=state.seats | seats, named_later=dict(named))
    return state
