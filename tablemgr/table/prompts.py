"""The one thing that the dealer does next, and the actions that answer it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tablemgr.games.protocol import DEALER, Choice, Draw, Ending, Move, Need, Option, Peek
from tablemgr.journal.entries import play
from tablemgr.table import (
    call_wording,
    commission,
    flow,
    forms,
    no_rounds,
    seats,
    shoe_checks,
    stops,
)
from tablemgr.table.commands.dealing import drawn_ahead
from tablemgr.table.commands.mishaps import drawn_hits
from tablemgr.table.commands.rulings import can_carry
from tablemgr.table.screen import Action, Call, Prompt
from tablemgr.table.script import Dealt
from tablemgr.table.state import Round, State
from tablemgr.table.wording import card_label, in_sentence, whose
from tablemgr.table.work_out import betting_waits, tried, work_out

NEITHER = forms.open_menu("Neither", "rulings", "It was drawn in error")
MISSED_TAP = forms.open_menu("Missed tap", "missed-tap", "It was not a hit")
CORRECT = forms.open_menu("The felt differs", "rulings")
NOT_TWICE = "Do not repeat what you did before the stop"


def prompt(state: State, calls: Sequence[Call], ending: Ending | None = None) -> Prompt:
    status = state.books.status
    if status == "closed":
        opener = forms.count(state, "opener")
        return Prompt(state.prompt, "closed", "The table is closed", actions=(opener,))
    if status == "paused":
        back = forms.count(state, "return")
        detail = "Enter the period's buy-ins before you count the tray again."
        return Prompt(state.prompt, "paused", "Play is off the system", detail, actions=(back,))
    if not state.procedure.has_rounds:
        return no_rounds.prompt(state)
    for stop_id, stop in state.stops.items():
        detail, actions = _remedies(state, stop_id, stop)
        first = "Move no chips." if stops.withhold_calls(state) else ""
        detail = _sentences(first, detail, call_wording.before_the_stop(calls))
        return Prompt(state.prompt, "stopped", stop.text, detail, cause=stop.cause, actions=actions)
    if state.round is None:
        return _between_rounds(state)
    asked = _in_round(state, state.round, calls, ending)
    if any(call.due and call.id < state.round.resumed for call in calls):
        return replace(asked, detail=". ".join(filter(None, (asked.detail, NOT_TWICE))))
    return asked


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _remedies(state: State, stop_id: int, stop: play.Stopped) -> tuple[str, tuple[Action, ...]]:
    on_stop, on_prompt = {"stop": stop_id}, {"prompt": state.prompt}
    void = (forms.ruling("Void the round", "void-round", on_prompt),) if state.round else ()
    if state.round and state.round.voided:
        void = ()
    match stop.cause:
        case "check":
            matches = Action("The felt matches", "resume", on_stop)
            waiting = " Held cards are laid out afterwards." if state.held else ""
            return f"Compare every card on the felt with the screen.{waiting}", (matches, CORRECT)
        case "doubt":
            later = sum(dealt.id > stop_id for dealt in state.held)
            counted = f"Cards read since then are counted and held: {later}. " if later else ""
            question = f"{counted}How many cards left the shoe that the screen does not count?"
            answers = ("No card", "One card", "Two cards")
            return question, tuple(
                Action(label, "resume", on_stop | {"cards": cards})
                for cards, label in enumerate(answers)
            )
        case "leftover":
            carry = forms.ruling("Unseen: keep it for the next round", "carry-cards", on_prompt)
            burn = forms.ruling("Burn it", "burn-held", on_prompt)
            rulings = (carry, burn, CORRECT) if can_carry(state) else (burn, CORRECT)
            if drawn_hits(state):
                return "If no tap was missed, call the floor.", (MISSED_TAP, *rulings)
            return "Call the floor.", rulings
        case "exposed":
            dead = shoe_checks.dead_card(state)
            body = on_prompt | {"card_id": dead and dead.id, "how": "burned"}
            return "Call the floor.", (forms.ruling("Burn it", "remove-card", body), CORRECT)
        case "disagrees":
            play_on = forms.ruling("The screen is right", "play-on", on_stop | on_prompt)
            return "Call the floor.", (CORRECT, *void, play_on)
        case "must-void":
            return "Call the floor: it must be voided.", void
    play_on = forms.ruling("Play on", "play-on", on_stop | on_prompt)
    return "Call the floor.", (CORRECT, *void, play_on)


def _between_rounds(state: State) -> Prompt:
    game, held, answer = state.game, len(state.held), {"prompt": state.prompt}
    neither = (NEITHER,) if held else ()
    if state.shoe.must_shuffle and (owed := commission.owed(state)):
        return _commission(state, owed)
    if state.shoe.must_shuffle:
        goes = "The burn card" if flow.shuffled(state).burns else "Stays held"
        shuffled = Action("Shuffled", "shuffle", answer, note=goes if held else "")
        old = "If a held card came out before the shuffle, tap Neither." if held else ""
        detail = _sentences(f"{state.shoe.shuffle_due}.", old)
        return Prompt(
            state.prompt, "shuffle", "Shuffle the shoe", detail, actions=(shuffled, *neither)
        )
    if state.shoe.burns_due:
        return _burn(state)
    if not flow.can_start(state):
        text = "Place the bets" if game.banked else f"Seat {game.fewest_seats} players or more"
        text = text if state.procedure.tracks_bets else "Mark who is playing"
        return Prompt(state.prompt, "seats", text, "Tap a seat.", actions=neither)
    first = game.start(seats.lineup(state))
    need = first.need if isinstance(first.need, Draw) else Draw("seat")
    if held:
        note = whose(need.to, need.seat, need.hand).capitalize()
        deal = Action("Deal", "deal", answer, note=note)
        text = "Check the bets, then deal" if game.banked else "Check the seats, then deal"
        return Prompt(state.prompt, "ready", text, "", need.seat, need.to, actions=(deal, NEITHER))
    detail = "The first card closes the bets." if game.banked else "Shuffle and collect the antes."
    detail = detail if state.procedure.tracks_bets else ""
    keyed = _key_card(state, face_up=need.face_up)
    return Prompt(
        state.prompt,
        "ready",
        first.prompt(),
        detail,
        need.seat,
        need.to,
        actions=keyed,
        hand=need.hand,
    )


def _commission(state: State, owed: Mapping[int, int]) -> Prompt:
    calls = ". ".join(commission.call(seat, amount) for seat, amount in owed.items())
    text, label, note = "Collect the commission", "Collected", "From every seat"
    if min(owed.values()) < 0:
        text, label, note = "Settle the commission", "Settled", "With every seat"
    done = Action(label, "collect-commission", {}, note=note)
    return Prompt(state.prompt, "commission", text, calls, actions=(done,))


def _burn(state: State) -> Prompt:
    shoe = state.shoe
    if flow.unread_burn(state):
        key_in = Action("Key it in", "key-in", {"prompt": state.prompt}, (forms.CARD,))
        return Prompt(state.prompt, "key-in", "The first card was not read", actions=(key_in,))
    text = "Show the first card: it sets the burn" if shoe.shows_burn else f"Burn {_burns(state)}"
    return Prompt(state.prompt, "burn", text, to="burn", actions=_key_card(state, face_up=False))


def _burns(state: State) -> str:
    due = state.shoe.burns_due
    return "a card" if due == 1 else f"{due} cards"


def _burn_follows(state: State) -> bool:
    """After a relief in mid-round. A dealer who is not told would deal that card to a seat."""
    return bool(state.shoe.burns_due) and not state.shoe.must_shuffle


def _in_round(state: State, round_: Round, calls: Sequence[Call], ending: Ending | None) -> Prompt:
    if round_.voided:
        lines = call_wording.listed(call_wording.new_calls(calls)) + call_wording.if_not_done(calls)
        lines += call_wording.seats_that_stand(round_) + call_wording.called_earlier(calls)
        return _payout(state, "The round is void", lines, "Done")
    worked, answer = work_out(round_.script), {"prompt": state.prompt}
    need, detail = worked.play.need, call_wording.at_once(calls)
    if shoe_checks.waits_for_values(state):
        return _waiting_for_the_shoe(state, detail)
    if worked.blocked:
        blocked = _blocked(state, round_, worked.blocked)
        return replace(blocked, detail=_sentences(blocked.detail, detail))
    if need is None and not state.procedure.tracks_bets:
        return _nothing_to_settle(state, ending.call if ending else "The round is over")
    if need is None and ending:
        return _payout(state, *call_wording.with_ending(ending.call, calls), "Paid")
    if need is None:
        return _payout(state, *call_wording.payout_lines(calls), "Paid")
    text = worked.play.prompt()
    if betting_waits(round_.script):
        detail = _sentences("The hand is now one card short. Its betting stands.", detail)
    if isinstance(need, Draw):
        keyed = _key_card(state, face_up=need.face_up)
        return Prompt(
            state.prompt, "draw", text, detail, need.seat, need.to, actions=keyed, hand=need.hand
        )
    if isinstance(need, Peek):
        answers = (
            Action(word, "peek", answer | {"found": word == "Yes"}) for word in ("No", "Yes")
        )
        detail = _sentences("The card was not read, so look at it yourself.", detail)
        return Prompt(state.prompt, "peek", text, detail, DEALER, actions=tuple(answers))
    actions = [_decide(state, round_, option) for option in worked.play.options()]
    actions += [NEITHER] if state.held else []
    asked = Prompt(state.prompt, "choice", text, detail, actions=tuple(actions))
    if not isinstance(need, Choice):
        return asked
    return replace(asked, seat=need.seat, hand=need.hand, window=need.window)


def _waiting_for_the_shoe(state: State, calls: str) -> Prompt:
    if shoe_checks.card_too_many(state):
        text, detail = "A card too many", "Leave it face down, and clear the shoe's error."
    else:
        text, detail = "Deal as the shoe directs", "It gives the values once the last card is out."
    key_in = Action(
        "Key it in", "key-in", {"prompt": state.prompt}, (forms.CARD,), "If no value comes"
    )
    return Prompt(
        state.prompt, "draw", text, _sentences(detail, calls), to="board", actions=(key_in,)
    )


def _nothing_to_settle(state: State, text: str) -> Prompt:
    last = state.shoe.must_shuffle
    detail = "That was the shoe's last round." if last else "The next card starts the next round."
    if shoe_checks.card_too_many(state) and not last:
        detail = "The card too many starts the next round."
    if _burn_follows(state):
        detail = f"Burn {_burns(state)} before the next round."
    actions = [Action("Done" if last else "Clear", "paid", {"prompt": state.prompt, "wait": True})]
    if state.held:
        actions.append(forms.open_menu("Drawn in error", "rulings"))
    return Prompt(state.prompt, "pay", text, detail, actions=tuple(actions))


def _blocked(state: State, round_: Round, dealt: Dealt) -> Prompt:
    label, answer = card_label(state, dealt), {"prompt": state.prompt}
    seat = at.seat if (at := round_.placed.get(dealt.id)) else None
    if dealt.card is None:
        key_in = Action("Key it in", "key-in", answer, (forms.CARD,))
        return Prompt(state.prompt, "key-in", f"{label} was not read", "", seat, actions=(key_in,))
    actions = (Action("It is face up", "turn-up", answer), CORRECT)
    detail = "It is shown only when you say so."
    text = f"Turn up {in_sentence(label)}"
    return Prompt(state.prompt, "key-in", text, detail, seat, actions=actions)


def _payout(state: State, text: str, lines: Sequence[str], label: str) -> Prompt:
    answer = {"prompt": state.prompt}
    burn = _burn_follows(state)
    actions = [Action(label, "paid", answer, note=f"Then burn {_burns(state)}" if burn else "")]
    if drawn_ahead(state):
        in_error = forms.open_menu("Drawn in error", "rulings")
        if state.shoe.must_shuffle:
            actions = [Action(label, "paid", answer, note="A shuffle is due"), in_error]
        else:
            first = "Bets" if state.game.banked else "Seats"
            goes = (
                "The first held card is burned" if burn else "The held card starts the next round"
            )
            actions = [
                Action(label, "paid", answer, note=goes),
                Action(
                    f"{label}, and wait", "paid", answer | {"wait": True}, note=f"{first} change"
                ),
                in_error,
            ]
    return Prompt(state.prompt, "pay", text, ". ".join(lines), actions=tuple(actions))


def _key_card(state: State, *, face_up: bool) -> tuple[Action, ...]:
    if not state.keying:
        return ()
    label, fields = ("Key the card", (forms.CARD,)) if face_up else ("Dealt face down", ())
    return (Action(label, "key-card", {"prompt": state.prompt}, fields),)


def _decide(state: State, round_: Round, option: Option) -> Action:
    move = option.move
    body = forms.move_body(move) | {"prompt": state.prompt}
    if option.amounts:
        move = replace(move, amount=option.amounts.least)
    note = _first_held_goes(state, round_, move) if state.held else ""
    return Action(option.label, "decide", body, forms.option_fields(option), note)


def _first_held_goes(state: State, round_: Round, move: Move) -> str:
    after = tried(round_.script, move)
    if peeks := isinstance(after.need, Peek):
        after.peeked(found=False)  # The true answer would give the hole card away.
    goes = _next_card_goes(state, round_, after.need)
    if not goes:
        return "Stays held"
    return f"If play goes on: {goes}" if peeks else goes.capitalize()


def _next_card_goes(state: State, round_: Round, need: Need | None) -> str:
    freed = not flow.drawn_on_purpose(round_, state.held[0])
    match need:
        case Draw(to=to, seat=seat, hand=hand):
            return whose(to, seat, hand)
        case Choice(by_drawing=Move(), seat=0) if not freed:
            return whose("dealer", DEALER)
        case Choice(by_drawing=Move(), seat=seat, hand=hand) if not freed:
            return whose("seat", seat, hand)
        case None:
            return "the burn card" if _burn_follows(state) else "the next round's card"
    return ""
