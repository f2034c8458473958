"""Finished hands of stud as poker hand histories (PHH)."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from tablemgr.audit.games.stud import replay
from tablemgr.audit.games.stud.hand import Event, Hand
from tablemgr.audit.games.stud.phh.standard import why_not_standard
from tablemgr.audit.recorded_round import Round, read_round
from tablemgr.audit.script import Illegal, Script, Waiting
from tablemgr.journal.accounts import seat_account
from tablemgr.journal.entries import play
from tablemgr.journal.record import Record
from tablemgr.journal.wagers import Wager
from tablemgr.money import MINOR
from tablemgr.refusal import BadInput

NO_SENSE = "Its entries do not make a whole hand"
VERBS = {"open": "pb", "check": "cc", "call": "cc", "fold": "f", "muck": "sm"}
PLAIN = (*VERBS, "deal", "bet", "raise", "show")
# PHH has fields of its own for these, or no use for them.
NOT_IN_RULES = ("seats", "ante", "bring_in", "small_bet", "big_bet", "rotating_button")


class Unreadable(NamedTuple):
    """A finished round whose entries make no sense."""

    number: int


class Exported(NamedTuple):
    text: str
    nonstandard: str | None  # Why other tools may refuse it.


class NotLegal(Exception):
    """The round cannot be played through, so it has no history."""


def finished_hands(
    record: Record, first: int = 1, last: int | None = None
) -> Iterator[Round | Unreadable]:
    """Those that were finished by the last seal, as amended by then. Void hands are left out."""
    if (game := record.created().game) != "stud":
        raise BadInput(f"{record.name}: plays {game}, and hand histories are of stud")
    sealed, _ = record.last_seal() or (0, "")
    for end in record.marked(play.RoundFinished):
        number = end.data.round
        if end.seq < sealed and first <= number <= (last or number):
            try:
                round_ = _as_amended(record, number, sealed)
            except (LookupError, ValueError):
                yield Unreadable(number)
                continue
            if not round_.voided:
                yield round_


def _as_amended(record: Record, number: int, sealed: int) -> Round:
    entries: list[Any] = [entry for entry in record.round_entries(number) if entry.seq < sealed]
    starts = (entry for entry in entries if isinstance(entry.data, play.RoundStarted))
    round_ = read_round(record, [start for start in starts if start.data.round == number][-1])
    end = round_.finished.seq if round_.finished else sealed
    for entry in entries:
        if entry.seq > end and getattr(entry.data, "round", None) == number:
            round_.see(entry)
    return round_


def hand_history(record: Record, round_: Round | Unreadable, *, unshown: bool = False) -> Exported:
    """Cards that nobody saw are ?? unless `unshown`."""
    if isinstance(round_, Unreadable):
        raise NotLegal(NO_SENSE)
    script = Script(round_, replay.INTERRUPTING)
    try:
        hand = replay.start(round_, script)
        replay.play(hand, script)
    except Illegal as illegal:
        raise NotLegal(str(illegal)) from None
    except (Waiting, LookupError, ValueError):
        raise NotLegal(NO_SENSE) from None
    faces = [
        (round_.cards[card_id] if unshown or card_id in round_.shown else None) or "??"
        for card_id in round_.order
    ]
    created, rules = record.created(), hand.rules
    seats, time = [seat.number for seat in hand.seats], round_.started.time
    moment = datetime.fromisoformat(time)
    fields = {
        "variant": '"F7S"',
        "ante_trimming_status": "true",
        "antes": _list(_amount(rules.ante) for _ in seats),
        "bring_in": _amount(rules.bring_in),
        "small_bet": _amount(rules.small_bet or rules.spread[0][0]),
        "big_bet": _amount(rules.big_bet or rules.spread[2][0]),
        "starting_stacks": _list(_amount(round_.amounts[Wager(seat)]) for seat in seats),
        "actions": _list(map(_text, _actions(hand, faces))),
        "finishing_stacks": _list(_amount(_stack_as_paid(round_, seat)) for seat in seats),
        "hand": round_.number,
        "table": _text(created.table),
        "seats": _list(map(str, seats)),
        "players": _list(_text(round_.players.get(seat, "")) for seat in seats),
        "year": moment.year,
        "month": moment.month,
        "day": moment.day,
        "time": f"{moment:%H:%M:%S}",
        "time_zone": '"UTC"',
        "_rules": _rules(round_.rules.rules),
    }
    if any(event.action not in PLAIN for event in hand.events):
        fields["_interrupted"] = "true"
    if created.training:
        fields["_training"] = "true"
    text = "".join(f"{key} = {value}\n" for key, value in fields.items())
    why = why_not_standard(text)
    return Exported(f"{text}_nonstandard = {_text(why)}\n" if why else text, why)


def _actions(hand: Hand, faces: list[str]) -> Iterator[str]:
    names = {seat: f"p{number}" for number, seat in enumerate(hand.seats, 1)}
    for seat, name in names.items():
        # The upcard is written last, even if it was exposed and came first.
        if cards := sorted(seat.cards[:3], key=lambda card: card in seat.up):
            yield f"d dh {name} {''.join(faces[card] for card in cards)}"
    first_move = next((event for event in hand.events if event.action != "deal"), None)
    for event in hand.events:
        if event.seat is None:
            yield f"d db {faces[event.amount or 0]}"
        elif event.action == "show":
            yield f"{names[event.seat]} sm {''.join(faces[card] for card in event.seat.cards)}"
        elif event is first_move and event.action == "call":
            yield f"{names[event.seat]} pb"  # In place of a low card that is all in.
        elif event.action != "deal":
            yield _move(names[event.seat], event)
        elif event.amount not in event.seat.cards[:3]:
            yield f"d dh {names[event.seat]} {faces[event.amount or 0]}"
    # The last player left at a showdown need not show, but PokerKit pays only a hand that does.
    for seat in hand.live if hand.showdown else ():
        if not seat.shown and "??" not in (held := "".join(faces[card] for card in seat.cards)):
            yield f"{names[seat]} sm {held} # not shown at the table"


def _move(name: str, event: Event) -> str:
    if event.action in VERBS:
        return f"{name} {VERBS[event.action]}"
    amount = f" {_amount(event.amount)}" if event.amount else ""
    return f"{name} cbr{amount}" if event.action in PLAIN else f"# {name} {event.action}{amount}"


def _stack_as_paid(round_: Round, seat: int) -> int:
    gains = (amount for item, amount in round_.moved.items() if item.account == seat_account(seat))
    return round_.amounts[Wager(seat)] + sum(gains)


def _rules(rules: dict[str, Any]) -> str:
    kept = (key for key, value in rules.items() if key not in NOT_IN_RULES and value is not None)
    return "{" + ", ".join(f"{key} = {json.dumps(rules[key])}" for key in kept) + "}"


def _amount(amount: int) -> str:
    whole, cents = divmod(amount, MINOR)
    return f"{whole}.{cents:02}" if cents else str(whole)


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
