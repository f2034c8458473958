"""How each entry about cards and rounds changes the state."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from tablemgr.games.protocol import Lineup, Move
from tablemgr.journal.accounts import POT, bet_account
from tablemgr.journal.entries import Data, Entry, play
from tablemgr.journal.wagers import Wager
from tablemgr.table.route import Route
from tablemgr.table.script import Dealt, Decision, Placement, Script
from tablemgr.table.state import Keyed, Round, Shoe, State

Item = TypeVar("Item", bound=Dealt | Decision)
# The rulings after which a held card may be due somewhere else than it was drawn for.
MOVE_CARDS = ("replace-card", "insert-card", "remove-card", "correct-decision", "undo", "rekey")
LATE_CALLS_KEPT = 20  # A program that deals by the API may never say that they are done.


def apply_play(state: State, entry: Entry[Data]) -> State:
    data = entry.data
    number = getattr(data, "round", None)
    amends = number is not None and (state.round is None or state.round.number != number)
    if amends and not isinstance(data, play.RoundStarted):
        return state
    return PLAY[type(data)](state, data, entry)


def _in_play(state: State) -> Round:
    if state.round is None:
        raise ValueError("no round is in play")
    return state.round


def _inserted(items: tuple[Item, ...], item: Item, before: int | None) -> tuple[Item, ...]:
    if before is None:
        return (*items, item)
    at = next((i for i, other in enumerate(items) if other.id == before), len(items))
    return (*items[:at], item, *items[at:])


def _without(items: tuple[Item, ...], item_id: int) -> tuple[Item, ...]:
    return tuple(item for item in items if item.id != item_id)


def _with_amount(amounts: Mapping[Wager, int], wager: Wager, amount: int) -> dict[Wager, int]:
    return {key: value for key, value in sorted({**amounts, wager: amount}.items()) if value}


def _rescripted(state: State, **changes: Any) -> State:
    round_ = _in_play(state)
    return replace(state, round=replace(round_, script=replace(round_.script, **changes)))


def _shuffled(state: State, data: play.Shuffled, entry: Entry[Data]) -> State:
    out = len(state.held) + (len(state.round.script.cards) if state.round else 0)
    shoe = Shoe(state.shoe.shuffles + 1, dealt=out, burns_due=data.burns, shows_burn=data.shown)
    shoe = replace(shoe, first_round=state.round.number if state.round else state.rounds + 1)
    return replace(state, shoe=shoe, prompt=entry.seq)


def _shuffle_due(state: State, data: play.ShuffleDue, _: Entry[Data]) -> State:
    shoe = state.shoe
    left = min(shoe.rounds_left, data.rounds) if shoe.shuffle_due else data.rounds
    tapped = data.tapped and (shoe.cut_tapped or not shoe.shuffle_due)
    shoe = replace(shoe, shuffle_due=data.why, rounds_left=left, cut_tapped=tapped)
    return replace(state, shoe=shoe)


def _shuffle_not_due(state: State, *_: object) -> State:
    return replace(state, shoe=replace(state.shoe, shuffle_due="", rounds_left=0, cut_tapped=False))


def _burns_set(state: State, data: play.BurnsSet, _: Entry[Data]) -> State:
    return replace(state, shoe=replace(state.shoe, burns_due=data.burns, shows_burn=False))


def _keying_set(state: State, data: play.KeyingSet, _: Entry[Data]) -> State:
    return replace(state, keying=data.on)


def _read(state: State, data: play.CardRead, entry: Entry[Data]) -> State:
    by_tap = data.keyed and state.keying and data.before is None and data.round is None
    dealt = Dealt(entry.seq, data.card, data.answered, inserted=data.keyed and not by_tap)
    keyed = Keyed(entry.seq, entry.actor, dealt_by_tap=True) if by_tap else None
    if state.keying and not data.keyed:  # The broken shoe's own reads are struck at once.
        keyed = state.keyed
    state = replace(state, shoe=replace(state.shoe, dealt=state.shoe.dealt + 1), keyed=keyed)
    if data.card is None and not data.keyed:
        state = replace(state, last_unread=entry.seq)
    if data.round is None:
        return replace(state, held=_inserted(state.held, dealt, data.before))
    return _rescripted(state, cards=_inserted(_in_play(state).script.cards, dealt, data.before))


def _placed(state: State, data: play.CardPlaced, entry: Entry[Data]) -> State:
    from_held = tuple(dealt for dealt in state.held if dealt.id == data.card_id)
    held = _without(state.held, data.card_id)
    if data.round is None:
        burned = state.shoe.burned + (from_held if state.books.status == "open" else ())
        shoe = replace(state.shoe, burns_due=max(state.shoe.burns_due - 1, 0), burned=burned)
        return replace(state, held=held, shoe=shoe, prompt=entry.seq)
    round_ = _in_play(state)
    script, cards = round_.script, round_.script.cards + from_held
    if data.to == "held":
        held = tuple(dealt for dealt in cards if dealt.id == data.card_id) + held
        cards = _without(cards, data.card_id)
    placement = Placement(data.to, data.seat, data.face_up, data.hand, data.moved)
    if cards != script.cards:
        script = replace(script, cards=cards)
    if data.card_id in script.veiled and data.card:
        script = replace(script, veiled=script.veiled - {data.card_id})
    elif data.card_id in script.veiled and not data.moved:
        round_ = replace(round_, displaced=round_.displaced | {data.card_id})
    if from_held and not from_held[0].inserted:
        round_ = _gone_on(round_, data.card_id)
    round_ = replace(
        round_,
        script=script,
        placed=round_.placed | {data.card_id: placement},
        shown=round_.shown | {data.card_id} if data.card else round_.shown,
        last_card=entry.seq,
    )
    return replace(state, round=round_, held=held, prompt=entry.seq)


def _gone_on(round_: Round, seq: int) -> Round:
    """A card that was drawn while play was stopped does not say that the dealer saw a call."""
    calls = round_.calls.passed(seq) if seq > round_.resumed else round_.calls
    return round_ if calls is round_.calls else replace(round_, calls=calls)


def relieved(state: State, seq: int) -> State:
    """What was called in mid-round was the last dealer's to do. A payout waits for "Paid"."""
    if (round_ := state.round) is None:
        return state
    on_felt = sum(
        amount * (way.into(POT) + way.into(bet_account(way.seat)))
        for way, amount in round_.moved.items()
    )
    return replace(state, round=_gone_on(round_, seq)) if on_felt else state


def _shown(state: State, data: play.CardShown, entry: Entry[Data]) -> State:
    round_ = _in_play(state)
    round_ = replace(round_, shown=round_.shown | {data.card_id}, last_card=entry.seq)
    state = replace(state, round=round_, prompt=entry.seq)
    if data.card_id not in round_.script.veiled:
        return state
    return _rescripted(state, veiled=round_.script.veiled - {data.card_id})


def _peeked(state: State, data: play.Peeked, entry: Entry[Data]) -> State:
    round_ = replace(_in_play(state), last_card=entry.seq)
    state = replace(state, round=round_, prompt=entry.seq)
    return _rescripted(state, peeks=(*round_.script.peeks, data))


def _exposed(state: State, data: play.CardExposed, _: Entry[Data]) -> State:
    """A held card now belongs to this round, so it cannot start the next."""
    round_ = _in_play(state)
    placed = {data.card_id: Placement("held")} | round_.placed
    round_ = replace(round_, placed=placed, exposed=round_.exposed | {data.card_id})
    return replace(state, round=round_)


def _replaced(state: State, data: play.CardReplaced, entry: Entry[Data]) -> State:
    def mended(cards: tuple[Dealt, ...]) -> tuple[Dealt, ...]:
        return tuple(
            replace(one, card=data.new) if one.id == data.card_id else one for one in cards
        )

    state = replace(state, held=mended(state.held))
    if data.round is None:
        return state
    round_ = _in_play(state)
    already_keyed = state.keyed and state.keyed.card_id == data.card_id
    if data.keyed and data.old is None and not already_keyed:
        state = replace(state, keyed=Keyed(data.card_id, entry.actor, dealt_by_tap=False))
    # Whoever keys a card has it face up before them.
    veiled = round_.script.veiled - {data.card_id} if data.keyed else round_.script.veiled
    # The new value has yet to be shown, and to be checked for too many copies.
    round_ = replace(
        round_,
        shown=round_.shown - {data.card_id},
        allowed_copies=round_.allowed_copies - {data.card_id},
    )
    state = replace(state, round=round_)
    return _rescripted(state, cards=mended(round_.script.cards), veiled=veiled)


def _removed(state: State, data: play.CardRemoved, _: Entry[Data]) -> State:
    on_felt = state.round.script.cards if state.round else ()
    gone = tuple(dealt for dealt in on_felt + state.held if dealt.id == data.card_id)
    if data.how == "burned":
        shoe = replace(state.shoe, burned=state.shoe.burned + gone)
    else:
        shoe = replace(state.shoe, dealt=max(state.shoe.dealt - 1, 0))
    keyed = None if state.keyed and state.keyed.card_id == data.card_id else state.keyed
    state = replace(state, held=_without(state.held, data.card_id), shoe=shoe, keyed=keyed)
    return _rescripted(state, cards=_without(on_felt, data.card_id)) if state.round else state


def _carried(state: State, _: play.CardsCarried, entry: Entry[Data]) -> State:
    return replace(state, carried=entry.seq)


def _bet_set(state: State, data: play.BetSet, _: Entry[Data]) -> State:
    return replace(state, bets=_with_amount(state.bets, data.wager, data.amount))


def _button_moved(state: State, data: play.ButtonMoved, _: Entry[Data]) -> State:
    return replace(state, moved_button=data.seat)


def _started(state: State, data: play.RoundStarted, entry: Entry[Data]) -> State:
    amounts = data.amounts()
    lineup = Lineup(tuple(sorted(data.players)), tuple(sorted(amounts.items())), data.button)
    return replace(
        state,
        round=Round(
            data.round, Script(state.rules, lineup), data.players, amounts, started=entry.seq
        ),
        rounds=data.round,
        button=data.button,
        moved_button=None,
        untracked_play=state.untracked_play or data.untracked,
        bets={wager: bet for wager, bet in state.bets.items() if not wager.for_dealer},
        shoe=replace(state.shoe, rounds_left=max(state.shoe.rounds_left - 1, 0)),
        prompt=entry.seq,
    )


def _decided(state: State, data: play.Decided, entry: Entry[Data]) -> State:
    round_ = _in_play(state)
    script = round_.script
    move = Move(data.seat, data.action, data.amount, data.card)
    undo_by = None if data.ruled else entry.actor
    decision = Decision(entry.seq, move, data.cards, undo_by, data.hand, data.drawn)
    # A seat's own button may be pressed before the dealer has looked up. A card that makes a
    # decision may have been held since before the call, so its placing is what counts.
    if not (data.ruled or data.drawn or entry.actor.startswith("@")):
        round_ = _gone_on(round_, entry.seq)
    return _rescripted(
        replace(state, round=round_, prompt=entry.seq, keyed=None),
        decisions=_inserted(script.decisions, decision, data.before),
        # A card that lies where it always did is turned up by the move that calls for it.
        veiled=script.veiled if data.ruled else script.veiled & round_.displaced,
    )


def _decision_struck(state: State, data: play.DecisionStruck, entry: Entry[Data]) -> State:
    decisions = _without(_in_play(state).script.decisions, data.decision_id)
    return _rescripted(replace(state, prompt=entry.seq), decisions=decisions)


def _bet_corrected(state: State, data: play.BetCorrected, _: Entry[Data]) -> State:
    round_ = _in_play(state)
    if data.ruled:
        round_ = replace(round_, approved_bets=round_.approved_bets | {data.wager: data.new})
    if data.player:
        round_ = replace(round_, players=round_.players | {data.seat: data.player})
    lineup = round_.script.lineup
    amounts = _with_amount(dict(lineup.amounts), data.wager, data.new)
    seats = {*lineup.seats, data.seat}
    if not (data.player or any(one.seat == data.seat and not one.for_dealer for one in amounts)):
        seats.remove(data.seat)
    kept = tuple((wager, amount) for wager, amount in amounts.items() if wager.seat in seats)
    state = replace(state, round=round_)
    if seats != set(lineup.seats):
        state = _held_veiled(state)
    return _rescripted(state, lineup=replace(lineup, seats=tuple(sorted(seats)), amounts=kept))


def _betting_kept(state: State, data: play.BettingKept, _: Entry[Data]) -> State:
    lineup = replace(_in_play(state).script.lineup, openings=data.openings)
    return _rescripted(state, lineup=lineup)


def _transferred(state: State, data: play.Transfer, _: Entry[Data]) -> State:
    if data.round is None:
        return state
    round_ = _in_play(state)
    moved = dict(round_.moved)
    if data.reverses:
        ends, change = (data.destination, data.source), -data.amount
    else:
        ends, change = (data.source, data.destination), data.amount
    route = Route(*ends, data.reason, data.wager, data.hand)
    moved[route] = moved.get(route, 0) + change
    if not moved[route]:
        del moved[route]
    calls = round_.calls.transferred(route, change)
    return replace(state, round=replace(round_, moved=moved, calls=calls))


def _called(state: State, _: play.Called, entry: Entry[Data]) -> State:
    round_ = _in_play(state)
    return replace(state, round=replace(round_, calls=round_.calls_at(entry.seq)))


def _late_called(state: State, data: play.LateCalled, entry: Entry[Data]) -> State:
    waiting = [*state.late_calls.items(), (entry.seq, data)]
    return replace(state, late_calls=dict(waiting[-LATE_CALLS_KEPT:]))


def _late_calls_done(state: State, data: play.LateCallsDone, _: Entry[Data]) -> State:
    waiting = {seq: late for seq, late in state.late_calls.items() if seq > data.through}
    return replace(state, late_calls=waiting)


def _veiled(state: State) -> State:
    round_ = state.round
    return _rescripted(state, veiled=round_.script.veiled | round_.face_down) if round_ else state


def _held_veiled(state: State) -> State:
    round_ = _in_play(state)
    unseen = {dealt.id for dealt in state.held if not dealt.inserted} - round_.shown
    state = replace(state, round=replace(round_, displaced=round_.displaced | unseen))
    return _rescripted(state, veiled=round_.script.veiled | unseen)


def _ruled(state: State, data: play.Ruling, entry: Entry[Data]) -> State:
    round_ = state.round and replace(state.round, last_ruling=entry.seq)
    keyed = None if data.approver else state.keyed
    state = _veiled(replace(state, round=round_, prompt=entry.seq, keyed=keyed))
    # No card moves up when one goes that the shoe itself has put out of play.
    exposed = any(stop.cause == "exposed" for stop in state.stops.values())
    return _held_veiled(state) if round_ and data.what in MOVE_CARDS and not exposed else state


def _voided(state: State, data: play.RoundVoided, _: Entry[Data]) -> State:
    return replace(state, round=replace(_in_play(state), voided=data))


def _finished(state: State, _: play.RoundFinished, entry: Entry[Data]) -> State:
    round_ = _in_play(state)
    shown, unshown = dict(state.shoe.shown), dict(state.shoe.unshown)
    for dealt in round_.script.cards + state.shoe.burned:
        if dealt.card:
            copies = shown if dealt.id in round_.shown else unshown
            copies[dealt.card] = copies.get(dealt.card, 0) + 1
    shoe = replace(state.shoe, shown=shown, unshown=unshown, burned=())
    return replace(state, round=None, shoe=shoe, prompt=entry.seq, keyed=None)


def _stopped(state: State, data: play.Stopped, entry: Entry[Data]) -> State:
    state = replace(state, stops=state.stops | {entry.seq: data})
    return _veiled(state) if data.cause == "must-void" else state


def _resumed(state: State, data: play.Resumed, entry: Entry[Data]) -> State:
    stops = dict(state.stops)
    stop = stops.pop(data.stop, None)
    if stop and state.round and data.approver:
        allowed = state.round.allowed_copies | set(stop.card_ids)
        state = replace(state, round=replace(state.round, allowed_copies=allowed))
    return replace(
        state, stops=stops, round=state.round and replace(state.round, resumed=entry.seq)
    )


PLAY: dict[type[Data], Callable[[State, Any, Entry[Data]], State]] = {
    play.Shuffled: _shuffled,
    play.ShuffleDue: _shuffle_due,
    play.ShuffleNotDue: _shuffle_not_due,
    play.BettingKept: _betting_kept,
    play.Called: _called,
    play.LateCalled: _late_called,
    play.LateCallsDone: _late_calls_done,
    play.BurnsSet: _burns_set,
    play.Peeked: _peeked,
    play.CardExposed: _exposed,
    play.KeyingSet: _keying_set,
    play.CardRead: _read,
    play.CardPlaced: _placed,
    play.CardShown: _shown,
    play.CardReplaced: _replaced,
    play.CardRemoved: _removed,
    play.CardsCarried: _carried,
    play.BetSet: _bet_set,
    play.ButtonMoved: _button_moved,
    play.RoundStarted: _started,
    play.Decided: _decided,
    play.DecisionStruck: _decision_struck,
    play.BetCorrected: _bet_corrected,
    play.Transfer: _transferred,
    play.Ruling: _ruled,
    play.RoundVoided: _voided,
    play.RoundFinished: _finished,
    play.Stopped: _stopped,
    play.Resumed: _resumed,
}
