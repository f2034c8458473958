"""The table as its screens show it. Cards reach a view only through the game, which is blind."""

from functools import lru_cache

from msgspec.structs import replace

from tablemgr.games.protocol import Felt, Hand, Payout
from tablemgr.journal.accounts import TRAY
from tablemgr.journal.entries.lifecycle import House
from tablemgr.table import flow, forms, seats, settle
from tablemgr.table.commands.dealing import describe, undoable
from tablemgr.table.prompts import prompt
from tablemgr.table.screen import Action, Device, Field, Seat, Shoe, Sign, View
from tablemgr.table.state import Round, Rules, State, game_under
from tablemgr.table.work_out import work_out


def view(state: State) -> View:
    round_, game, shoe = state.round, state.game, state.shoe
    felt = _felt(round_) if round_ else Felt(())
    hands = {hand.seat: hand for hand in felt.hands}
    rules = round_.script.rules if round_ else state.rules
    button = state.button if round_ else seats.next_button(state) if state.seats else None
    return View(
        seq=state.seq,
        sign=_sign(state.table, rules, state.house, state.training),
        round=round_.number if round_ else None,
        stage=felt.stage,
        prompt=prompt(state, felt.payouts),
        seats=tuple(_seat(state, n, hands.get(n), n == button) for n in range(1, game.seats + 1)),
        middle=felt.middle,
        pots=felt.pots,
        payouts=felt.payouts,
        held=len(state.held),
        shoe=Shoe(
            shuffles=shoe.shuffles,
            dealt=shoe.dealt - (len(work_out(round_.script).play.returned) if round_ else 0),
            size=52 * game.decks,
            shuffle_at=flow.shuffle_at(state),
            shuffle_due=bool(shoe.shuffle_due),
            keying=state.keying,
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
    return replace(
        whole,
        prompt=line,
        seats=tuple(replace(seat, player="", tap=None) for seat in whole.seats),
        devices=(),
        dealer=None,
        dealer_name="",
        tools=(),
        warnings=(),
        head=None,
    )


@lru_cache(maxsize=4)
def _sign(table: str, rules: Rules, house: House, training: bool) -> Sign:
    game = game_under(rules)
    notices = tuple(game.notices())
    return Sign(
        table, game.name, game.title, game.limits(), notices, house.currency, house.chips, training
    )


def _felt(round_: Round) -> Felt:
    felt = work_out(round_.script).play.felt()
    if round_.voided:
        movements = round_.voided.movements
        payouts = tuple(Payout(m.seat, m.verb, m.amount, m.amount, "Void") for m in movements)
        return replace(felt, pots=(), payouts=payouts, stage="Void")
    if round_.dealer_bets:
        return replace(felt, payouts=(*felt.payouts, *settle.dealer_bet_payouts(round_)))
    return felt


def _seat(state: State, number: int, hand: Hand | None, button: bool) -> Seat:
    banked, round_, who = state.game.banked, state.round, state.seats.get(number)
    name = "" if who is None else who.name or ("" if (who.player or "~")[0] == "~" else who.player)
    return Seat(
        seat=number,
        stake=hand.stake if hand else 0 if round_ else state.bets.get(number, 0),
        player=name or "",
        stack=None if banked or who is None else seats.stack(state, number),
        dealer_bet=(round_.dealer_bets if round_ else state.dealer_bets).get(number, 0),
        cards=hand.cards if hand else (),
        note=hand.note if hand else "Sitting out" if who and who.sitting_out else "",
        live=hand.live if hand else round_ is None and not (who and who.sitting_out),
        button=button,
        tap=_tap(state, number),
    )


def _tap(state: State, seat: int) -> Action | None:
    round_, stakes = state.round, state.game.stakes
    if state.books.status != "open" or state.stops:
        return None
    if not state.game.banked:
        if seat in state.seats:
            return None
        stack = forms.amount(f"Seat {seat}'s stack", "stack", step=stakes.step, least=0)
        return Action("Sit down", "sit", {"seat": seat}, (stack,))
    # A large rise turns into a ruling, which needs a reason.
    body = {"prompt": state.prompt, "seat": seat} | ({"reason": forms.REASONS[0]} if round_ else {})
    bet = (dict(round_.script.stakes) if round_ else state.bets).get(seat)
    if round_ and (bet is None or round_.voided):
        return None
    limits = (stakes.least, stakes.most, stakes.step)
    pad = Field("amount", "amount", f"Seat {seat}'s bet", False, bet, *limits, clears=not round_)
    return Action(
        "Correct the bet" if round_ else "Bet", "correct-bet" if round_ else "bet", body, (pad,)
    )


def _tools(state: State) -> tuple[Action, ...]:
    if state.books.status != "open" or state.stops:
        return ()
    tools, answer = [], {"prompt": state.prompt}
    if last := undoable(state, state.dealer):
        tools.append(Action("Undo", "undo", answer, note=describe(last.move)))
    if state.bets and not state.round:
        tools.append(Action("Clear bets", "clear-bets", answer))
    if state.game.banked and not state.shoe.shuffle_due:
        tools.append(Action("Cut card", "cut-card", {}))
    return tuple(tools)


def _warnings(state: State) -> tuple[str, ...]:
    books = state.books
    if books.status != "open":
        return ()
    warnings = []
    if state.keying:
        warnings.append("The shoe is broken: cards are keyed")
    if state.game.banked and books.balance(TRAY) < state.house.low_tray:
        warnings.append("The tray is low: call for a fill")
    if state.time >= books.shift_ends:
        warnings.append("A shift count is due")
    warnings += [
        f"{slip.request.slip.capitalize()} {serial} waits for the table's signatures"
        for serial, slip in books.open_slips.items()
        if {"dealer", "supervisor"} & set(slip.due)
    ]
    return tuple(warnings)
