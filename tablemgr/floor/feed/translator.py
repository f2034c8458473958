"""Turns one branch's entries into events.

Seqs and round numbers come again after a restore, so a subject is named by the hash of the entry
that began it. A change is made to what the feed last said, which a restored table may have lost.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from tablemgr.floor.copies.branches import Copy, Stretch
from tablemgr.floor.copies.reconciling import gist
from tablemgr.floor.database import Database
from tablemgr.floor.feed.events import (
    EventKind,
    FeedAlert,
    FeedBuyIn,
    FeedEvent,
    FeedJoin,
    FeedRating,
    FeedRound,
    FeedSeat,
    FeedWager,
)
from tablemgr.floor.feed.history import History, Published, digest
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import Data, Entry, lifecycle, pit, pit_corrections, play
from tablemgr.odds.registry import odds_for
from tablemgr.reports.reading.corrections import Corrections

# Staff may enter these again after a restore. As in the reports, the first counts.
_DONE_ONCE = (play.RoundAmended, play.Mispaid, pit_corrections.ExchangeCorrected)
_KINDS: tuple[type[Data], ...] = (
    *_DONE_ONCE,
    play.RoundFinished,
    pit.Exchanged,
    pit.Rated,
    pit.PlayersMerged,
    pit_corrections.PlayersParted,
    pit_corrections.PlayerCorrected,
    lifecycle.AlertRaised,
    lifecycle.AlertHandled,
    lifecycle.HouseSet,
)
_FIELDS = {
    FeedRound: "round",
    FeedBuyIn: "buy_in",
    FeedRating: "rating",
    FeedAlert: "alert",
    FeedJoin: "join",
}


class Change(NamedTuple):
    kind: EventKind
    subject: str
    now: FeedRound | FeedBuyIn | FeedRating | FeedAlert | FeedJoin


class Round(NamedTuple):
    subject: str
    started: Entry[play.RoundStarted]
    marks: list[Entry[Any]]


class Translator:
    """It reads the last stretch of `lineage`, after the seq `done`."""

    def __init__(
        self, database: Database, history: History, table: str, lineage: list[Stretch], done: int
    ) -> None:
        self._database = database
        self._history = history
        self._table = table
        self._lineage = lineage
        self._done = done
        self._copy = Copy(database, table, lineage)
        self._corrections = self._corrections_at(done)
        self._edges: dict[tuple[int, str], float | None] = {}
        houses = [
            one.data.house for one in self._copy.among(lifecycle.HouseSet, first=1, last=done)
        ]
        self._currency = (houses[-1] if houses else lifecycle.House()).currency

    def events(self) -> Iterator[Published]:
        """Without their cursors."""
        last = self._lineage[-1].last
        for row in self._copy.among_rows([kind.kind for kind in _KINDS], self._done + 1, last):
            _, _, entry_hash = row
            entry = next(self._copy.decoded([row]))
            gist_digest = _gist(entry)
            for kind, subject, now in self._changes(entry, entry_hash):
                if isinstance(entry.data, _DONE_ONCE) and self._is_repeat(
                    entry, subject, gist_digest
                ):
                    continue
                whole: dict[str, Any] = {_FIELDS[type(now)]: now}
                about = (kind, subject, self._table, entry.time, self._currency)
                event = FeedEvent(digest(entry_hash, subject), "", *about, **whole)
                self._history.add(published := Published(event, gist_digest))
                yield published

    def _is_repeat(self, entry: Entry[Data], subject: str, gist_digest: str) -> bool:
        """Whether the feed has had this more often than this journal, which must have lost it."""
        published = sum(one.gist == gist_digest for one in self._history.of(subject))
        earlier = (
            self._copy.among(type(entry.data), first=1, last=entry.seq - 1) if published else ()
        )
        return published > sum(_gist(one) == gist_digest for one in earlier)

    def _changes(self, entry: Entry[Any], entry_hash: str) -> Iterator[Change]:
        match data := entry.data:
            case play.RoundFinished():
                yield from self._finished(entry)
            case play.RoundAmended():
                yield from self._amended(entry)
            case play.Mispaid():
                yield from self._mispaid(data)
            case pit.Exchanged():
                yield Change("buy-in", digest(entry_hash), _buy_in(data))
            case pit_corrections.ExchangeCorrected(now=now):
                player = self._corrections.player(now.player, now.seat, data.seated, data.seated)
                kind: EventKind = "buy-in-corrected" if now.amount else "buy-in-voided"
                yield Change(kind, self._subject(data.entry), _buy_in(replace(now, player=player)))
            case pit_corrections.PlayerCorrected():
                self._corrections = self._corrections_at(entry.seq)
                if data.old != data.new:
                    yield from self._rounds_reassigned(data, entry.seq)
                    yield from self._buy_ins_reassigned(data)
            case pit.Rated():
                yield self._rated(entry)
            case pit.PlayersMerged() | pit_corrections.PlayersParted():
                yield from self._joined(data)
            case lifecycle.AlertRaised():
                yield from self._raised(entry)
            case lifecycle.AlertHandled():
                yield from self._handled(data)
            case lifecycle.HouseSet():
                self._currency = data.house.currency

    def _finished(self, entry: Entry[play.RoundFinished]) -> Iterator[Change]:
        if (found := self._round(entry.data.round)) is None:
            return
        started, outcome = found.started, entry.data
        players = started.data.players | _latecomers(found, started.seq, entry.seq)
        seats = tuple(
            FeedSeat(seat, self._corrections.player(player, seat, started.seq, entry.seq), (), 0)
            for seat, player in players.items()
        )
        game, times = self._rules(started.data.rules).game, (started.time, entry.time)
        dealt = FeedRound(outcome.round, game, started.data.dealer, *times, False, "", 0, seats)
        yield Change("round-finished", found.subject, self._settled(dealt, found, outcome, {}))

    def _amended(self, entry: Entry[play.RoundAmended]) -> Iterator[Change]:
        found = self._round(entry.data.round)
        if found and (was := self._last_round(found)):
            outcomes = [one.seq for one in found.marks if isinstance(one.data, play.Outcome)]
            joined = _latecomers(found, max(seq for seq in outcomes if seq < entry.seq), entry.seq)
            now = self._settled(was, found, entry.data, joined)
            yield Change("round-amended", found.subject, now)

    def _mispaid(self, data: play.Mispaid) -> Iterator[Change]:
        found = self._round(data.round)
        if found and (was := self._last_round(found)):
            seats = tuple(
                replace(one, mispaid=one.mispaid + data.amount) if one.seat == data.seat else one
                for one in was.seats
            )
            yield Change("round-amended", found.subject, replace(was, seats=seats))

    def _settled(
        self, was: FeedRound, found: Round, outcome: play.Outcome, joined: dict[int, str]
    ) -> FeedRound:
        players = {one.seat: one.player for one in was.seats} | joined
        mispaid = {one.seat: one.mispaid for one in was.seats}
        wagers: dict[int, list[FeedWager]] = {seat: [] for seat in players}
        for one in outcome.players_wagers():
            edge = self._edge(found.started.data.rules, one.spot)
            wagers.setdefault(one.seat, []).append(FeedWager(one.spot, one.bet, one.result, edge))
        seats = tuple(
            FeedSeat(seat, players.get(seat, ""), tuple(wagers[seat]), mispaid.get(seat, 0))
            for seat in sorted(wagers)
        )
        return replace(
            was, voided=outcome.voided, winner=outcome.winner, rake=outcome.rake, seats=seats
        )

    def _rounds_reassigned(
        self, visit: pit_corrections.PlayerCorrected, seq: int
    ) -> Iterator[Change]:
        for finished in self._copy.among(play.RoundFinished, first=visit.first, last=seq):
            found = self._round(finished.data.round)
            if found is None or found.started.seq > visit.last:
                return
            if was := self._last_round(found):
                seats = tuple(
                    replace(one, player=visit.new)
                    if (one.seat, one.player) == (visit.seat, visit.old)
                    else one
                    for one in was.seats
                )
                if seats != was.seats:
                    yield Change("round-amended", found.subject, replace(was, seats=seats))

    def _buy_ins_reassigned(self, visit: pit_corrections.PlayerCorrected) -> Iterator[Change]:
        during = self._copy.among(pit.Exchanged, first=visit.first, last=visit.last)
        seated = {one.seq: one.seq for one in during}
        seated |= {
            seq: made[-1].data.seated for seq, made in self._corrections.of_exchanges.items()
        }
        for seq in sorted(seq for seq, at in seated.items() if visit.first <= at <= visit.last):
            last = self._history.last(subject := self._subject(seq))
            was = last.buy_in if last else None
            if was and was.amount and (was.seat, was.player) == (visit.seat, visit.old):
                yield Change("buy-in-corrected", subject, replace(was, player=visit.new))

    def _rated(self, entry: Entry[pit.Rated]) -> Change:
        rated, subject = entry.data, self._subject(entry.data.rating)
        *_, rules = self._copy.among(lifecycle.RulesSet, first=1, last=entry.seq)
        last = self._history.last(subject)
        was = last.rating if last else None
        if was and was.closed:
            closed: str | None = was.closed
            rounds = was.rounds
        else:
            closed = entry.time if rated.closed else None
            since = self._copy.among(play.RoundFinished, first=rated.rating, last=entry.seq)
            rounds = sum(not one.data.voided for one in since)
        now = FeedRating(
            player=rated.player,
            game=rules.data.game,
            supervisor=rated.supervisor,
            opened=was.opened if was else entry.time,
            closed=closed,
            rounds=rounds,
            average_bet=rated.average_bet,
            spot=rated.spot,
            house_edge=self._edge(rules.seq, rated.spot),
            result=rated.result,
        )
        return Change("rating", subject, now)

    def _joined(self, data: pit.PlayersMerged | pit_corrections.PlayersParted) -> Iterator[Change]:
        now = FeedJoin(data.player, data.into, isinstance(data, pit.PlayersMerged))
        last = self._history.last(subject := digest(self._table, data.player, data.into))
        if last is None or last.join != now:
            yield Change("players-joined" if now.joined else "players-parted", subject, now)

    def _raised(self, entry: Entry[lifecycle.AlertRaised]) -> Iterator[Change]:
        data, subject = entry.data, self._alert_subject(entry.seq)
        if self._history.last(subject) is None:
            rounds = tuple(one.subject for one in map(self._round, data.rounds) if one)
            now = FeedAlert(data.detector, data.text, data.people, rounds, "open")
            yield Change("alert-raised", subject, now)

    def _handled(self, data: lifecycle.AlertHandled) -> Iterator[Change]:
        last = self._history.last(subject := self._alert_subject(data.alert))
        if last and (was := last.alert) and was.state != "closed":
            now = replace(was, state="closed" if data.closed else "acknowledged")
            if now != was:
                yield Change("alert-handled", subject, now)

    def _alert_subject(self, seq: int) -> str:
        """A restored table may raise an alert again, from the same evidence."""
        entry = self._copy.entry(seq)
        if entry and isinstance(data := entry.data, lifecycle.AlertRaised) and data.at:
            return digest(self._subject(data.at), data.detector, data.people, data.text)
        return self._subject(seq)

    def _subject(self, seq: int) -> str:
        return digest(*(entry_hash for _, _, entry_hash in self._copy.rows(seq, seq)))

    def _round(self, number: int) -> Round | None:
        """None unless it is finished."""
        rows = list(self._copy.round_rows(number))
        marks = list(self._copy.decoded(rows))
        places = {type(one.data): at for at, one in enumerate(marks)}
        if play.RoundStarted not in places or play.RoundFinished not in places:
            return None
        _, _, entry_hash = rows[places[play.RoundFinished]]
        return Round(digest(entry_hash), marks[places[play.RoundStarted]], marks)

    def _last_round(self, found: Round) -> FeedRound | None:
        last = self._history.last(found.subject)
        return last.round if last else None

    def _rules(self, seq: int) -> lifecycle.RulesSet:
        return next(self._copy.among(lifecycle.RulesSet, first=seq, last=seq)).data

    def _edge(self, rules: int, spot: str) -> float | None:
        if (rules, spot) not in self._edges:
            stored = self._rules(rules)
            game = GAMES[stored.game].from_journal(stored.rules)
            edge = odds_for(game).house_edge(spot) if game.banked else None
            self._edges[rules, spot] = None if edge is None else float(edge)
        return self._edges[rules, spot]

    def _corrections_at(self, seq: int) -> Corrections:
        """No later ones, so that an event is the same whenever it is worked out."""
        lineage = [one._replace(last=min(one.last, seq)) for one in self._lineage]
        return Corrections(Copy(self._database, self._table, lineage))


def _gist(entry: Entry[Data]) -> str:
    return digest(entry.data.kind, gist(entry.data))


def _latecomers(found: Round, after: int, before: int) -> dict[int, str]:
    """The seats that a corrected bet brought into the round between two seqs."""
    between = (one.data for one in found.marks if after < one.seq < before)
    return {
        one.seat: one.player for one in between if isinstance(one, play.BetCorrected) and one.player
    }


def _buy_in(one: pit.Exchanged) -> FeedBuyIn:
    return FeedBuyIn(one.tender, one.amount, one.seat, one.player, one.day, one.reference)
