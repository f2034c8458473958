"""The table as its screens show it. Cards reach a view only through the game, which is blind."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Felt, Hand, Payout, Spot, Stake
from tablemgr.games.wording import describe
from tablemgr.journal.entries.lifecycle import House
from tablemgr.journal.wagers import MAIN
from tablemgr.table import commission, flow, forms, no_rounds, seats, shared_hands, stops
from tablemgr.table.call_wording import late_calls, round_calls
from tablemgr.table.commands.dealing import undoable
from tablemgr.table.commands.keying import changeable_peek, rekeyable
from tablemgr.table.commands.mishaps import drawn_hits
from tablemgr.table.menus.seat import buy_in
from tablemgr.table.prompts import MISSED_TAP, prompt
from tablemgr.table.screen import Action, Device, Seat, SeatWager, Shoe, Sign, View
from tablemgr.table.script import Rules, game_under
from tablemgr.table.state import Round, State
from tablemgr.table.work_out import work_out


def view(state: State) -> View:
    round_, game, shoe = state.round, state.game, state.shoe
    felt = _felt(round_) if round_ else Felt(())
    shared = state.procedure.scoreboard is not None
    if shared:
        felt = shared_hands.as_it_lies(state, felt)
    hands: dict[int, list[Hand]] = defaultdict(list)
    for hand in felt.hands:
        hands[hand.seat].append(hand)
    wagers = _wagers(state, felt)
    withheld = stops.withhold_calls(state)
    calls = round_calls(state, round_, felt) if round_ and not withheld else []
    owed = commission.owed(state)
    rules = round_.script.rules if round_ else state.rules
    button = state.button if round_ else seats.next_button(state) if state.seats else None
    return View(
        seq=state.seq,
        sign=_sign(state.table, rules, state.house, state.training),
        round=round_.number if round_ else None,
        stage=felt.stage,
        prompt=prompt(state, calls, felt.ending),
        seats=tuple(
            _seat(state, n, hands[n], wagers.get(n, _Staked()), n == button, owed.get(n, 0))
            for n in game.seats
        ),
        middle=hands[DEALER][0] if hands[DEALER] else None,
        hands=tuple(hands[DEALER]) if len(hands[DEALER]) > 1 else (),
        pots=felt.pots,
        payouts=() if withheld else felt.payouts,
        calls=(*calls, *late_calls(state)),
        late_calls_done=_late_calls_done(state),
        held=shared_hands.off_the_felt(state, felt) if shared else len(state.held),
        scoreboard=shared_hands.scoreboard(state, felt.ending) if shared else None,
        betting=shared_hands.betting(state) if shared else None,
        shoe=Shoe(
            shuffles=shoe.shuffles,
            dealt=shoe.dealt - (len(work_out(round_.script).play.returned) if round_ else 0),
            size=52 * game.decks,
            shuffle_at=state.procedure.shuffle_at,
            shuffle_due=bool(shoe.shuffle_due),
            keying=state.keying,
            rounds_left=shoe.rounds_left,
        ),
        devices=tuple(Device(one.device, one.up, one.detail) for one in state.devices.values()),
        dealer=state.dealer,
        dealer_name=state.dealer_name,
        floor_called=state.floor_called,
        tools=_tools(state),
        warnings=_warnings(state),
    )


def for_players(whole: View) -> View:
    """Without actions, names, or anything that is the staff's business."""
    line = replace(whole.prompt, actions=(), detail="", cause="")
    if line.kind == "stopped":
        line = replace(line, text="One moment, please")
    # With no rounds, a seat has nothing on it but its player and their rating.
    shown = whole.seats if whole.sign.has_rounds else ()
    if line.kind == "open":
        line = replace(line, text="The table is open")
    return replace(
        whole,
        prompt=line,
        seats=tuple(replace(seat, player="", tap=None, owes=0) for seat in shown),
        devices=(),
        dealer=None,
        dealer_name="",
        tools=(),
        # A call for a finished round may name a player's card.
        calls=tuple(
            replace(call, repeated=False) if call.repeated else call
            for call in whole.calls
            if call.of_round is None
        ),
        late_calls_done=None,
        betting=None,
        warnings=(),
        cut_off=False,
        head=None,
    )


@lru_cache(maxsize=4)
def _sign(table: str, rules: Rules, house: House, training: bool) -> Sign:
    game = game_under(rules)
    notices = tuple(game.notices())
    return Sign(
        table,
        game.name,
        game.title,
        game.limits(),
        notices,
        house.currency,
        house.chips,
        training,
        tuple(game.spots),
        game.procedure(house).tracks_bets,
        most_hands=game.procedure(house).most_hands,
        has_rounds=game.procedure(house).has_rounds,
    )


def _felt(round_: Round) -> Felt:
    felt = work_out(round_.script).play.felt()
    if round_.voided:
        movements = round_.voided.movements
        payouts = tuple(Payout(m.seat, m.verb, m.amount, m.amount, "Void") for m in movements)
        hands = felt.hands
        if not game_under(round_.script.rules).banked:  # Their notes may say who won the pot.
            hands = tuple(replace(hand, note="") for hand in hands)
        return replace(felt, hands=hands, pots=(), payouts=payouts, stage="Void", ending=None)
    return felt


class _Staked(NamedTuple):
    wagers: tuple[SeatWager, ...] = ()
    own: int = 0
    for_dealer: int = 0


def _wagers(state: State, felt: Felt) -> Mapping[int, _Staked]:
    """By seat: those on the felt, or between rounds those for the next."""
    if state.round:
        return _by_seat(felt.stakes)
    return _by_seat(tuple(Stake(wager, (("bet", bet),)) for wager, bet in state.bets.items()))


@lru_cache(maxsize=4)  # Most cards change no stake.
def _by_seat(stakes: tuple[Stake, ...]) -> Mapping[int, _Staked]:
    by_seat = defaultdict(list)
    for stake in stakes:
        seat, spot, for_dealer = stake.wager
        by_seat[seat].append(SeatWager(spot, stake.amount, for_dealer, stake.hand))
    return {
        seat: _Staked(
            tuple(wagers),
            own=sum(one.amount for one in wagers if not one.for_dealer),
            for_dealer=sum(one.amount for one in wagers if one.for_dealer),
        )
        for seat, wagers in by_seat.items()
    }


def _seat(
    state: State, number: int, hands: list[Hand], staked: _Staked, button: bool, owes: int
) -> Seat:
    banked, round_, who = state.game.banked, state.round, state.seats.get(number)
    sitting_out = who is not None and who.sitting_out
    first = hands[0] if hands else Hand(number, (), "Sitting out" if sitting_out else "")
    wagers = staked.wagers
    plain = len(wagers) == 1 and wagers[0].spot == MAIN
    if hands:
        live = any(hand.live for hand in hands)
    else:
        live = bool(wagers) if round_ else not sitting_out
    name = seats.plate_name(who) if who else ""
    if hands and seats.changed_hands(state, number):
        name = "Player left"  # A newcomer's name would make these cards look like theirs.
    return Seat(
        seat=number,
        stake=staked.own if banked else first.stake,
        player=name,
        stack=None if banked or who is None else seats.stack(state, number),
        dealer_bet=staked.for_dealer,
        cards=first.cards,
        note=first.note if state.procedure.has_rounds else no_rounds.note(state, number),
        live=live,
        button=button,
        sitting_out=sitting_out,
        taken=who is not None,
        owes=owes,
        tap=_tap(state, number),
        hands=tuple(hands) if len(hands) > 1 else (),
        wagers=() if plain else wagers,
    )


def _tap(state: State, seat: int) -> Action | None:
    game, round_ = state.game, state.round
    if state.books.status != "open" or state.stops:
        return None
    if not state.procedure.has_rounds:
        return buy_in(state, seat)
    if not game.banked:
        if not seats.is_free(state, seat):
            return None
        stack = forms.amount(f"Seat {seat}'s stack", "stack", step=game.chip, least=0)
        return Action("Sit down", "sit", {"seat": seat}, (stack,), asks=True, brief=True)
    if not state.procedure.tracks_bets:
        return _in_or_out(state, seat) if seats.deals_to_the_seated(state) else None
    spot = _tapped_spot(round_.script.rules if round_ else state.rules)
    if spot is None or (round_ and (seat not in round_.seats or round_.voided)):
        return None
    if seats.changed_hands(state, seat):
        return None
    return forms.bet(state, seat, spot)


@lru_cache(maxsize=4)
def _tapped_spot(rules: Rules) -> Spot | None:
    """Where the other spots are side bets, the main one is nearly always meant."""
    first, *others = game_under(rules).spots
    return first if all(spot.needs for spot in others) else None


def _in_or_out(state: State, seat: int) -> Action:
    if (who := state.seats.get(seat)) is None:
        return Action("Deal in", "sit", {"seat": seat})
    label = "Deal back in" if who.sitting_out else "Sit out"
    return Action(label, "sit-out", {"seat": seat, "out": not who.sitting_out})


def _tools(state: State) -> tuple[Action, ...]:
    if state.books.status != "open" or state.stops or not state.procedure.has_rounds:
        return ()
    tools, answer = [], {"prompt": state.prompt}
    if last := undoable(state, state.dealer):
        tools.append(
            Action("Undo", "undo", answer, note=describe(state.game.phrases, last.move, last.hand))
        )
    elif keyed := rekeyable(state):
        fields = () if keyed.dealt_by_tap else (forms.CARD,)
        note = "The keyed card" if keyed.dealt_by_tap else "Key the card again"
        tools.append(Action("Undo", "rekey", answer, fields, note))
    elif peeked := changeable_peek(state):
        note = f"Answer {'No' if peeked.found else 'Yes'} to the peek"
        tools.append(Action("Undo", "peek", answer | {"found": not peeked.found}, note=note))
    if drawn_hits(state):
        tools.append(MISSED_TAP)
    if state.bets and not state.round:
        sure = forms.confirmation("Clear every bet?", "Clear them all")
        tools.append(Action("Clear bets", "clear-bets", answer, (sure,)))
    if not (state.procedure.fresh_each_round or state.shoe.shuffle_due):
        tools.append(Action("Cut card", "cut-card", {}))
    elif state.shoe.cut_tapped and not flow.too_deep(state):
        sure = forms.confirmation("Was it tapped in error?", "The cut card is not out")
        tools.append(Action("Cut card is out", "cut-card", {"out": False}, (sure,)))
    return tuple(tools)


def _late_calls_done(state: State) -> Action | None:
    if not state.late_calls:
        return None
    # The ruling's receipt gave these calls too, and they outlast a restart.
    through = {"through": max(state.late_calls)}
    return Action("Moved", "late-calls-done", through, note="Move them only once")


def _warnings(state: State) -> tuple[str, ...]:
    books = state.books
    if books.status != "open":
        return ()
    warnings = []
    if state.keying:
        warnings.append("The shoe is broken: cards are keyed")
    if state.tray_is_low:
        warnings.append("The tray is low: call for a fill")
    if state.time >= books.shift_ends:
        warnings.append("A shift count is due")
    warnings += [
        f"{slip.request.slip.capitalize()} {serial} waits for the table's signatures"
        for serial, slip in books.open_slips.items()
        if slip.waits_for_the_table
    ]
    return tuple(warnings)
