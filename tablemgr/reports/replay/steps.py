"""A round, step by step, from what the journal recorded. No rule of any game runs here.

A card's face comes only from an entry that showed it, unless an auditor asks for the rest.
"""

from collections.abc import Mapping, Sequence
from datetime import date

from msgspec import Struct

from tablemgr.cards import Card
from tablemgr.journal.entries import Data, Entry, pit, play
from tablemgr.money import all_whole
from tablemgr.pit.people import is_unnamed
from tablemgr.refusal import Refusal
from tablemgr.reports.reading.period import DAY, Period
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.felt import ReplayFelt, ReplayStep
from tablemgr.reports.replay.wording import wager_label


class ReplayBet(Struct):
    label: str
    spot: str
    for_dealer: bool
    amount: int
    result: int | None


class ReplaySeat(Struct):
    seat: int
    player: str
    stake: int
    wager: int | None
    result: int | None
    # In a banked game. The figures above leave out the bets for the dealer.
    bets: list[ReplayBet] = []


class Replay(Struct, kw_only=True):
    table: str
    game: str
    banked: bool
    training: bool
    round: int
    latest: int  # The table's newest round.
    day: str
    dealer: str
    finished: bool
    voided: bool
    unshown: bool
    seats: list[ReplaySeat]
    steps: list[ReplayStep]
    whole_chips: bool = False


def replay(sources: Sequence[Source], table: str, number: int, *, unshown: bool = False) -> Replay:
    for source in sources:
        if source.table == table and 0 < number < 2**53 and (entries := _entries(source, number)):
            return _replayed(source, number, entries, unshown)
    raise Refusal(f"Table {table[:40]} has no round {number}", "not-found")


def _entries(source: Source, number: int) -> list[Entry[Data]]:
    record = source.record
    marks: list[Entry[Data]] = list(record.decoded(record.round_rows(number)))
    entries = record.round_entries(number)
    for mark in marks if not entries else ():
        if isinstance(mark.data, play.RoundStarted):
            return list(record.entries(mark.data.first_card))  # It is still in play.
    return sorted({one.seq: one for one in entries + marks}.values(), key=lambda one: one.seq)


def _replayed(source: Source, number: int, entries: list[Entry[Data]], unshown: bool) -> Replay:
    finished = any(
        isinstance(e.data, play.RoundFinished) and e.data.round == number for e in entries
    )
    if unshown and not finished:
        raise Refusal(f"Round {number} is in play: its face-down cards are secret from everyone")
    felt = ReplayFelt(source, number, entries, _never_shown(entries) if unshown else {})
    if felt.started is None:
        raise Refusal(f"Table {source.table} has no round {number}", "not-found")
    outcome, latest = felt.outcome, source.latest(play.RoundStarted)
    names = _player_names(source, felt, felt.started, entries[-1].seq)
    seats = [_seat(felt, seat, names) for seat in felt.seats]
    count = source.latest(pit.Counted, before=felt.started)
    return Replay(
        whole_chips=all_whole(source.house_at(entries[-1]).chips),
        table=source.table,
        game=source.title,
        banked=source.banked,
        training=source.training,
        round=number,
        latest=latest.data.round if latest else number,
        day=count.data.day if count else source.day_of(felt.started),
        dealer=source.staff(felt.started.data.dealer, felt.started),
        finished=finished,
        voided=bool(outcome and outcome.voided),
        unshown=unshown,
        seats=seats,
        steps=felt.steps,
    )


def _seat(felt: ReplayFelt, seat: int, names: Mapping[int, str]) -> ReplaySeat:
    outcome = felt.outcome
    own = {wager: amount for wager, amount in felt.amounts.items() if wager.seat == seat}
    return ReplaySeat(
        seat,
        names.get(seat, ""),
        stake=sum(amount for wager, amount in own.items() if not wager.for_dealer),
        wager=outcome.wagers.get(seat, 0) if outcome else None,
        result=outcome.results.get(seat, 0) if outcome else None,
        bets=_bets(felt, seat) if felt.source.banked else [],
    )


def _bets(felt: ReplayFelt, seat: int) -> list[ReplayBet]:
    """A wager that a move placed, such as insurance, has a result and no first amount."""
    results = {}
    if outcome := felt.outcome:
        results = {one.wager: one.result for one in outcome.by_wager or outcome.players_wagers()}
    return [
        ReplayBet(
            wager_label(wager, felt.spots),
            wager.spot,
            wager.for_dealer,
            felt.amounts.get(wager, 0),
            results.get(wager),
        )
        for wager in felt.amounts | results
        if wager.seat == seat
    ]


def _never_shown(entries: Sequence[Entry[Data]]) -> dict[int, Card]:
    """The last value of each card that no entry showed. A replay shows only those on the felt."""
    values: dict[int, Card | None] = {}
    for entry in entries:
        match data := entry.data:
            case play.CardRead():
                values[entry.seq] = data.card
            case play.CardReplaced():
                values[data.card_id] = data.new
            case play.CardPlaced() | play.CardShown() if data.card:
                values.pop(data.card_id, None)
    return {card_id: card for card_id, card in values.items() if card}


def _player_names(
    source: Source, felt: ReplayFelt, started: Entry[Data], last: int
) -> dict[int, str]:
    day = date.fromisoformat(source.day_of(started))
    people, names = Players([source], Period(day - DAY, day)), {}
    for seat, recorded in felt.players.items():
        player = people.id(source.corrections.player(recorded, seat, started.seq, last))
        name = people.name(player, started)
        unnamed = is_unnamed(player) and name == "Unnamed"
        names[seat] = name if unnamed else f"{name} ({player})" if name else player
    return names
