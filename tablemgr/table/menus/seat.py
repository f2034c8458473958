"""What can be done for one seat."""

from collections.abc import Iterator

from tablemgr.money import money
from tablemgr.pit.people import is_unnamed
from tablemgr.table import commission, forms, seats
from tablemgr.table.menus import entered
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick
from tablemgr.table.script import game_under
from tablemgr.table.state import State
from tablemgr.table.work_out import work_out

_WHO = (
    Field("player", "text", "Player's card number", optional=True),
    Field("player_name", "text", "Name, or a description", optional=True),
)


def seat_menu(state: State, seat: int) -> Menu:
    seats.check_seat(state, seat)
    who = state.seats.get(seat)
    lines: tuple[str, ...] = ("Empty",)
    if who and who.player:
        lines = (seats.occupant_label(who),)
        if not state.game.banked:
            lines += (f"Stack {money(seats.stack(state, seat))}",)
        elif seats.is_playing(state, seat):
            lines += ("Their bet is in play. If they have gone, tap Leave after it is settled.",)
        elif seats.changed_hands(state, seat):
            lines += ("Enter their bet after Paid. The hand here is the last player's.",)
    panels = (
        Panel("In this round", actions=tuple(_in_round(state, seat))),
        Panel("Bets", actions=tuple(_bets(state, seat))),
        Panel("Chips and cash", actions=tuple(_money(state, seat))),
        Panel("Player", lines, tuple(_player(state, seat))),
        *entered.seat_panels(state, seat),
    )
    usable = state.books.status != "closed"
    offered = tuple(panel for panel in panels if panel.actions and usable)
    if not offered and seats.changed_hands(state, seat):
        offered = (Panel("Player", ("The player has left. Seat the next one after this hand.",)),)
    return Menu(f"Seat {seat}", offered)


def _in_round(state: State, seat: int) -> Iterator[Action]:
    """The seat's interruptions that need no supervisor."""
    round_ = state.round
    if (
        round_ is None
        or round_.voided
        or state.stops
        or (worked := work_out(round_.script)).blocked
    ):
        return
    if seat not in state.seats and not seats.is_playing(state, seat):
        return  # Its player has left, with their stack.
    for interruption in worked.play.interruptions():
        for option in interruption.options:
            if option.move.seat == seat and not interruption.needs_supervisor:
                body = forms.move_body(option.move) | {"prompt": state.prompt}
                fields = forms.option_fields(option)
                note = "" if fields else option.label
                yield Action(interruption.title, "decide", body, fields, note, preview=bool(fields))


def _bets(state: State, seat: int) -> Iterator[Action]:
    """With only one spot, a tap on the seat is enough."""
    round_, spots = state.round, state.game.spots
    can_bet = state.books.status == "open" and not (state.stops or (round_ and round_.voided))
    if seats.changed_hands(state, seat):
        return
    if can_bet and len(spots) > 1 and state.procedure.tracks_bets:
        yield from (forms.bet(state, seat, spot) for spot in spots)


def _money(state: State, seat: int) -> Iterator[Action]:
    banked, who, at = state.game.banked, state.seats.get(seat), {"seat": seat}
    if not banked and (seats.is_playing(state, seat) or not (who or seats.is_free(state, seat))):
        return
    if owed := commission.owed(state).get(seat):
        yield Action("Collect the commission", "collect-commission", at, note=money(owed))
        why = Field("reason", "text", "Why?", suggestions=("The player has gone",))
        yield Action("Write it off", "waive-commission", at, (why,), signer=forms.SUPERVISOR)
    step = game_under(state.rules).chip
    amount = forms.amount("How much?", step=step)
    whose = _whose(state, seat)
    yield buy_in(state, seat)
    coupon = Field("reference", "text", "Coupon number", optional=True)
    yield Action(
        "Coupon", "exchange", at | {"tender": "coupon"}, (*whose, amount, coupon), asks=True
    )
    if who and not is_unnamed(who.player or "~"):
        kinds = {
            "Issued": "marker",
            "Repaid in chips": "marker-repaid-chips",
            "Repaid in cash": "marker-repaid-cash",
        }
        kind = forms.pick("Marker", [Pick(label, {"tender": t}) for label, t in kinds.items()])
        fields = (kind, amount, Field("reference", "text", "Marker number"))
        yield Action("Marker", "exchange", at, fields, signer=forms.SUPERVISOR, asks=True)
    if banked:
        ends = [
            Pick("It lost, and is dropped", {"tender": "money-play"}),
            Pick("It won or pushed", {"tender": "money-play-kept"}),
        ]
        bet = (forms.pick("The cash that was bet", ends), amount)
        yield Action("Money play", "exchange", at, (*whose, *bet), asks=True)
    if banked or who:
        given = Field("given", "amount", "Cash given, if it differs", optional=True, least=1)
        foreign = Field("reference", "text", "Foreign cash, like 500 EUR", optional=True)
        change = (forms.amount("Cash taken"), given, foreign)
        yield Action("Change cash", "change-cash", at, change, asks=True)
        yield Action("Tip", "tip", at, (amount,), asks=True)
    if state.bets_of(seat) and not (state.round or state.stops):
        body = at | {"prompt": state.prompt, "for_dealer": True}
        spots = [Pick(spot.label, {"spot": spot.name}) for spot in state.game.spots]
        spot = (forms.pick("On which spot?", spots),) if len(spots) > 1 else ()
        yield Action("Bet for the dealer", "bet", body, (*spot, forms.amount("How much?", least=0)))
    if who and not banked:
        yield Action("Add chips", "add-chips", at, (amount,), asks=True, brief=True)
        stack = forms.amount("The stack on the felt", "stack", step=step, least=0)
        yield Action("Correct the stack", "correct-stack", at, (stack,), asks=True, brief=True)
        yield Action("Cash out", "exchange", at | {"tender": "cash-out"}, (amount,), asks=True)


def buy_in(state: State, seat: int) -> Action:
    cash = forms.amount("Cash", step=game_under(state.rules).chip)
    return Action("Buy-in", "exchange", {"seat": seat}, (*_whose(state, seat), cash), asks=True)


def _whose(state: State, seat: int) -> tuple[Field, ...]:
    """A seat with no bet out may have changed hands, and its cash must not pass to a stranger."""
    who = state.seats.get(seat)
    has_bet = seats.is_playing(state, seat) if seats.in_round(state, seat) else state.bets_of(seat)
    if who is None or not state.game.banked or has_bet:
        return ()
    visit = state.books.people.visits[state.books.people.seated[seat]]
    same = f"{seats.occupant_label(who)}, here since {entered.when(state, visit.time)}"
    return (forms.pick("Who is it?", [Pick(same, {}), Pick("Someone new", {"new_player": True})]),)


def _player(state: State, seat: int) -> Iterator[Action]:
    game, who, at = state.game, state.seats.get(seat), {"seat": seat}
    if who is None and not game.banked and seats.in_round(state, seat):
        return
    if who is None:
        stack = forms.amount("Stack", "stack", step=game.chip, least=0)
        fields = _WHO if game.banked else (stack, *_WHO)
        yield Action("Sit down", "sit", at, fields, asks=True, brief=True)
        return
    if is_unnamed(who.player or "~"):
        yield Action("Name the player", "identify", at, _WHO, asks=True)
        looks = Field("player_name", "text", "A few words: red cap, grey coat", value=who.name)
        yield Action("Describe the player", "identify", at, (looks,), brief=True)
    else:
        yield from map(entered.for_dealer, entered.wrong_card(state.books.people.seated[seat]))
    if seats.deals_to_the_seated(state):
        label = "Deal back in" if who.sitting_out else "Sit out"
        yield Action(label, "sit-out", at | {"out": not who.sitting_out})
    if seats.is_playing(state, seat):
        return
    if seats.next_button(state) not in (None, seat):
        yield Action("Give it the button", "move-button", at)
    free = [n for n in game.seats if seats.is_free(state, n) and n in game_under(state.rules).seats]
    if free and not seats.in_round(state, seat):
        to = forms.pick("To which seat?", [Pick(f"Seat {n}", {"to": n}) for n in free])
        yield Action("Move", "move-seat", at, (to,))
    yield Action("Leave", "leave", at, (forms.confirmation("Leave?", f"Seat {seat} has left"),))
