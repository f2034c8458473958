"""Corrections and rulings, for the round in play or a finished one."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Choice, Interruption
from tablemgr.games.wording import describe
from tablemgr.journal.entries import play
from tablemgr.money import money
from tablemgr.pit.wording import mispay_word
from tablemgr.table import flow, forms, settle, stops
from tablemgr.table.commands.mispay import outstanding
from tablemgr.table.commands.rulings import can_carry
from tablemgr.table.menus import shared_hands
from tablemgr.table.menus.mishaps import exposures, fate_of_exposed
from tablemgr.table.screen import Action, Field, Menu, Panel, Pick
from tablemgr.table.script import Dealt, game_under
from tablemgr.table.state import Round, State
from tablemgr.table.wording import card_label, in_sentence
from tablemgr.table.work_out import work_out

RECENT_ROUNDS = 8
Body = dict[str, Any]


def rulings_menu(state: State) -> Menu:
    on, round_ = {"prompt": state.prompt}, state.round
    live = round_ and not (round_.voided or stops.of(state, "must-void"))
    panels = [Panel("Held cards", actions=tuple(_held(state, on)))]
    panels.append(Panel("A card seen too soon", actions=tuple(shared_hands.free_round(state, on))))
    if round_ and live:
        panels += _round_panels(state, round_, on)
        if state.game.banked:
            panels.append(Panel("Exposed cards", actions=tuple(exposures(state, round_))))
    elif round_ is None:
        panels.append(Panel("Cards", actions=(_missed_card(state, (), on),)))
    elif not round_.voided:
        panels.append(
            Panel("The round", actions=(forms.ruling("Void the round", "void-round", on),))
        )
    panels.append(Panel("The shoe", actions=tuple(_shoe(state, on))))
    last = state.rounds - 1 if round_ else state.rounds
    recent = range(last, max(last - RECENT_ROUNDS, 0), -1)
    opened = tuple(forms.open_menu(f"Round {number}", f"round-{number}") for number in recent)
    panels.append(Panel("Finished rounds", ("A wrong amount paid, or a late correction.",), opened))
    usable = state.books.status == "open"
    return Menu("Corrections and rulings", tuple(p for p in panels if p.actions and usable))


def finished_menu(state: State, past: Round) -> Menu:
    on, reopened = {"round": past.number}, replace(state, round=past, held=(), stops={})
    results = settle.outcome(past, play.RoundFinished).results
    lines = tuple(f"Seat {seat}: {money(result)}" for seat, result in results.items())
    panels = [Panel("What was owed", lines, (_mispay(past, on),))] if results else []
    if past.mispaid:
        panels.append(_mispays(past, on))
    if not past.voided:
        panels += _round_panels(reopened, past, on)
    return Menu(f"Round {past.number}", tuple(p for p in panels if p.actions or p.lines))


def _mispay(past: Round, on: Body) -> Action:
    kinds = [
        Pick("Paid too much, or too little taken", {"what": "overpaid"}),
        Pick("Paid too little, or too much taken", {"what": "underpaid"}),
    ]
    fields = [_which_seat(past.seats), forms.pick("What happened?", kinds)]
    fields.append(forms.amount("By how much?"))
    if past.mispaid:
        another = Pick("Yes, it is another one", {"again": True})
        fields.insert(0, forms.pick("One is recorded already. Is this another?", [another]))
    return forms.ruling("Wrong amount paid", "mispay", on, *fields)


def _mispays(past: Round, on: Body) -> Panel:
    lines, actions = [], []
    for mispaid in past.mispaid:
        lines.append(f"Seat {mispaid.seat}: {money(abs(mispaid.amount))} {mispay_word(mispaid)}")
    for seat in past.players:
        if over := outstanding(past, seat):
            label, what = ("Recover", "recovered") if over > 0 else ("Make up", "made-up")
            most = abs(over)
            amount = Field("amount", "amount", "How much?", value=most, least=1, most=most, step=1)
            body, note = on | {"seat": seat, "what": what}, f"Seat {seat}: {money(most)}"
            actions.append(forms.ruling(label, "mispay", body, amount, note=note))
    return Panel("Wrong amounts paid", tuple(lines), tuple(actions))


def _round_panels(state: State, round_: Round, on: Body) -> list[Panel]:
    # The interruptions that a dealer makes alone are on each seat's menu.
    interruptions = [
        action
        for interruption in work_out(round_.script).play.interruptions()
        if interruption.needs_supervisor
        for action in _interruption(interruption, on)
    ]
    void = forms.ruling("Void the round", "void-round", on, note="A misdeal, or no way to go on")
    return [
        Panel("Cards", actions=tuple(_cards(state, round_, on))),
        Panel("Bets and seats", actions=tuple(_bets(state, round_, on))),
        Panel("Decisions", actions=tuple(_decisions(round_, on))),
        Panel("The round", actions=(*interruptions, void)),
    ]


def _held(state: State, on: Body) -> Iterator[Action]:
    if not state.held:
        return
    picks = [Pick(card_label(state, dealt), {"card_id": dealt.id}) for dealt in state.held[:30]]
    which = forms.pick("Which card?", picks)
    if can_carry(state):
        yield forms.ruling("Left over, unseen", "carry-cards", on, note="The next round's first")
    label, round_ = "Drawn in error and exposed", state.round
    in_play = round_ and not round_.is_over
    if in_play and state.procedure.exposed_card_plays:
        yield forms.ruling(label, "exposed-card", on, which, note=fate_of_exposed(state))
    else:
        yield forms.ruling(label, "remove-card", on | {"how": "burned"}, which, note="It is burned")
    yield forms.ruling(
        "A read with no card", "remove-card", on | {"how": "struck"}, which, note="It is struck"
    )
    if state.procedure.fresh_each_round and state.round and not state.game.banked:
        note = "They go back, and the stub is shuffled"
        yield forms.ruling("Dealt before the betting ended", "return-held", on, note=note)
    if len(state.held) > 1:
        yield forms.ruling("Burn them all", "burn-held", on)
    enough = flow.has_enough_seats(state)
    if state.shoe.must_shuffle and enough and not (state.round or state.stops):
        yield forms.ruling("Dealt without the shuffle", "deal-on", on, note="One more round")


def _cards(state: State, round_: Round, on: Body) -> Iterator[Action]:
    cards = round_.script.cards
    labels = {dealt.id: card_label(state, dealt) for dealt in cards}
    on_felt = [Pick(labels[dealt.id], {"card_id": dealt.id}) for dealt in cards]
    shown = [pick for pick in on_felt if pick.body["card_id"] in round_.shown]
    if shown:
        which = forms.pick("Which card is wrong?", shown)
        yield forms.ruling("Wrong read", "replace-card", on, which, forms.CARD, note="Replace it")
    yield _missed_card(state, cards, on)
    if on_felt:
        which = forms.pick("Which card?", on_felt)
        struck, burned = on | {"how": "struck"}, on | {"how": "burned"}
        yield forms.ruling("A read with no card", "remove-card", struck, which, note="Strike it")
        note = "Exposed in error, or dealt to a seat with no bet: burn it"
        yield forms.ruling("A dead card", "remove-card", burned, which, note=note)


def _missed_card(state: State, on_felt: tuple[Dealt, ...], on: Body) -> Action:
    places = [
        Pick(f"Before {in_sentence(card_label(state, dealt))}", {"before": dealt.id})
        for dealt in on_felt + state.held[:30]
    ]
    where = forms.pick("Where did it come?", [Pick("Last, after all the others", {}), *places])
    value = Field("card", "card", "Which card is it? Skip this if it is face down", optional=True)
    fields = (where, value) if places else (value,)
    return forms.ruling("A card was missed", "insert-card", on, *fields, note="Insert it")


def _bets(state: State, round_: Round, on: Body) -> Iterator[Action]:
    game = state.game
    playing = _which_seat(round_.seats)
    yield from shared_hands.wrong_side(state, round_, on)
    if game.banked and state.procedure.tracks_bets:
        spots = [Pick(spot.label, {"spot": spot.name}) for spot in game.spots]
        spot = (forms.pick("Which bet?", spots),) if len(spots) > 1 else ()
        bet = forms.amount("The bet on the felt", least=0 if spot else None)
        if round_.seats:
            note = "Also one accepted outside the limits"
            label = "A bet differs from the felt"
            yield forms.ruling(label, "correct-bet", on, playing, *spot, bet, note=note)
            toke = forms.amount("The bet for the dealer", least=0)
            label, body = "A bet for the dealer differs", on | {"for_dealer": True}
            yield forms.ruling(label, "correct-bet", body, playing, *spot, toke)
        if others := [seat for seat in game.seats if seat not in round_.seats]:
            fields = (_which_seat(others), *spot, bet)
            yield forms.ruling(
                "A bet was not entered", "correct-bet", on, *fields, note="Deal it in"
            )
    if len(round_.seats) > game.fewest_seats:
        body, note = on | {"amount": 0}, "It sits this round out"
        yield forms.ruling("A seat was missed", "correct-bet", body, playing, note=note)
        if game.banked:
            body, note = body | {"no_bet": True}, "It leaves the round, and its bet is cleared"
            yield forms.ruling("A seat has no bet", "correct-bet", body, playing, note=note)


def _which_seat(numbers: Iterable[int]) -> Field:
    return forms.pick("Which seat?", [Pick(f"Seat {seat}", {"seat": seat}) for seat in numbers])


def _decisions(round_: Round, on: Body) -> Iterator[Action]:
    script, game, replacements, strikes = round_.script, game_under(round_.script.rules), [], []
    for at, decision in enumerate(script.decisions):
        if decision.move.seat == DEALER and not game.fewest_seats:
            continue  # Where the seats share their hands, the dealer's taps only show cards.
        said, body = (
            describe(game.phrases, decision.move, decision.hand),
            {"decision_id": decision.id},
        )
        strikes.append(Pick(f"{at + 1}. {said}", body))
        earlier = work_out(round_.rewound(at).script)
        in_turn = decision.move.action not in game.interrupting
        if in_turn and isinstance(earlier.play.need, Choice) and not earlier.blocked:
            replacements += [
                Pick(f"{at + 1}. {said} → {option.label}", body | forms.move_body(option.move))
                for option in earlier.play.options()
                if option.move != decision.move and not option.amounts
            ]
    if replacements:
        which = forms.pick("What was really decided?", replacements[::-1])
        note = "Also a card that went to the wrong seat"
        yield forms.ruling("A wrong decision", "correct-decision", on, which, note=note)
    if strikes:
        which = forms.pick("Which decision?", strikes[::-1])
        note = "Play resumes from there"
        yield forms.ruling("Strike a decision", "correct-decision", on, which, note=note)


def _interruption(interruption: Interruption, on: Body) -> Iterator[Action]:
    title, options = interruption.title, interruption.options
    picks = [Pick(one.label, forms.move_body(one.move)) for one in options if not one.amounts]
    if picks:
        yield forms.ruling(title, "correct-decision", on, forms.pick(title, picks))
    for option in options:
        if option.amounts:
            body, fields = on | forms.move_body(option.move), forms.option_fields(option)
            yield forms.ruling(option.label, "correct-decision", body, *fields, note=title)


def _shoe(state: State, on: Body) -> Iterator[Action]:
    if state.keying:
        yield Action("The shoe works again", "set-keying", on | {"on": False})
    else:
        yield forms.ruling(
            "The shoe is broken", "set-keying", on | {"on": True}, note="Key the cards"
        )
    round_ = state.round
    if round_ is None and not state.stops:
        yield Action("Shuffled early", "shuffle", on)
    elif round_ and not (
        state.procedure.fresh_each_round or round_.voided or stops.of(state, "must-void")
    ):
        if state.procedure.void_if_empty:
            yield forms.ruling("The shoe ran out", "shoe-ran-out", on, note="The round is void")
        else:
            yield forms.ruling(
                "The shoe ran out", "shuffle-discards", on, note="Shuffle the discards"
            )
