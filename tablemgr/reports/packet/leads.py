"""What needs an auditor's attention, with the people and the rounds to look at."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from tablemgr.journal.entries import Data, Entry, lifecycle, pit, play
from tablemgr.journal.wagers import Wager
from tablemgr.money import money
from tablemgr.pit.wording import adjusted_since, over_or_short
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.bookkeeping.intervals import Interval, within
from tablemgr.reports.reading.played import PlayedRound
from tablemgr.reports.reading.players import Players
from tablemgr.reports.reading.source import Source, natural_order
from tablemgr.reports.sheet import Row, Section, columns, report_link, round_link

# The gravest first.
Kind = Literal[
    "altered",
    "audit",
    "sign-off",
    "alert",
    "tray",
    "box",
    "late-bets",
    "register",
    "cash",
    "adjustment",
    "open",
]
COLUMNS = (
    *columns("text", table="Table", kind="Kind", what="What"),
    *columns("money", amount="To the house"),
    *columns("text", who="Staff", players="Players", rounds="Rounds", status="Status"),
)
FEWEST_LATE_BETS = 2  # One won bet that was keyed too low is an everyday slip.


class Lead(NamedTuple):
    kind: Kind
    table: str
    what: str
    link: str = ""
    amount: int | None = None
    who: str = ""
    players: str = ""
    rounds: str = ""
    status: str = ""


class LateBet(NamedTuple):
    round: PlayedRound
    rise: int
    result: int  # What the rise won or lost for the player.


def attention(leads: Iterable[Lead]) -> Section:
    kinds, rows = get_args(Kind), []
    for lead in sorted(
        leads,
        key=lambda one: (kinds.index(one.kind), -abs(one.amount or 0), natural_order(one.table)),
    ):
        cells = lead._asdict()
        del cells["link"]
        rows.append(Row(cells, {"what": lead.link} if lead.link else {}, lead.kind == "altered"))
    note = "Each is a reason to look, not proof. A difference belongs to everyone who is named."
    return Section("attention", "Needs attention", COLUMNS, rows, note=note)


def differences(books: Books, rounds: list[PlayedRound], people: Players) -> Iterator[Lead]:
    """Trays and boxes from the house's tolerance up, by the books' own sums."""
    source = books.source
    first = books.intervals[0].start.seq if books.intervals else 0
    answered = source.record.among(pit.DifferenceAnswered, first=first) if first else ()
    answers = {one.data.at: f"Answered: {one.data.note}" for one in answered}
    for span, figures in books.figures.items():
        signed, end = figures.unexplained, span.end
        now = signed + books.adjusted_by[span].unexplained
        if end is None or not (amount := _raised(source, end, signed, now)):
            continue
        dealers = books.dealers_in(span)
        first_and_last = "-".join(map(str, dict.fromkeys(books.rounds.get(span, ()))))
        terms = {"day": span.day, "table": source.table, "rounds": first_and_last}
        yield Lead(
            "tray",
            source.table,
            f"The tray was {over_or_short(amount)} at {_when(source, end)} "
            f"({end.data.count} count)",
            report_link("rounds" if first_and_last else "unexplained", terms),
            amount,
            source.staff_names(dealers, span.start),
            _played_in(span, rounds, people) if amount < 0 and source.banked else "",
            first_and_last,
            _status(answers.get(end.seq), amount, signed, now),
        )
    for box in books.boxes.values():
        name = f"Box {box.pulled.data.box}"
        link = report_link("unexplained", {"day": box.interval.day, "table": source.table})
        if box.counted is None:
            yield Lead("open", source.table, f"{name} is not counted", link)
            continue
        signed = box.figures.unexplained if box.figures else 0
        now = signed + box.adjusted_by.unexplained
        if amount := _raised(source, box.pulled, signed, now):
            counters = source.staff_names(box.counted.data.counters, box.counted)
            what = f"{name} was {over_or_short(amount)}, as counted by {counters}"
            dealt = source.staff_names(box.dealers, box.pulled)
            status = _status(answers.get(box.counted.seq), amount, signed, now)
            yield Lead("box", source.table, what, link, amount, dealt, status=status)


def late_bets(books: Books, rounds: list[PlayedRound], people: Players) -> Iterator[Lead]:
    """One dealer keeps raising one player's bets with cards out, and most of those win."""
    source, by_number = books.source, {one.outcome.round: one for one in rounds}
    rises: dict[tuple[int, str, Wager], int] = defaultdict(int)
    for _, entry in within(source, books.intervals, play.BetCorrected):
        if not (bet := entry.data).for_dealer and bet.round in by_number:
            rises[bet.round, entry.actor, bet.wager] += bet.new - bet.old
    by_pair: dict[tuple[str, str], list[LateBet]] = defaultdict(list)
    for (number, dealer, wager), rise in rises.items():
        round_ = by_number[number]
        for ended in round_.outcome.players_wagers():
            if ended.wager == wager and ended.bet and rise > 0:
                late = LateBet(round_, rise, ended.result * rise // ended.bet)
                by_pair[dealer, people.id(round_.players.get(wager.seat, ""))].append(late)
    for (dealer, player), bets in by_pair.items():
        won = [bet.round for bet in bets if bet.result > 0]
        if len(won) >= FEWEST_LATE_BETS and len(won) > sum(bet.result < 0 for bet in bets):
            added = money(sum(bet.rise for bet in bets))
            yield Lead(
                "late-bets",
                source.table,
                f"{len(bets)} bets rose with cards out, by {added} in all, and {len(won)} won",
                round_link(source.table, won[0].outcome.round),
                -sum(bet.result for bet in bets),
                source.staff(dealer, won[0].started),
                _player(people, player, won[0].started),
                ", ".join(str(bet.round.outcome.round) for bet in bets),
            )


def alerts(books: Books) -> Iterator[Lead]:
    source, (since, until) = books.source, books.period.window()
    raised = source.record.marked(lifecycle.AlertRaised, since=since, until=until)
    own = [alert for alert in raised if source.day_of(alert) in books.period]
    handled = source.record.among(lifecycle.AlertHandled, first=own[0].seq) if own else ()
    status = {
        one.data.alert: f"Closed: {one.data.note}" if one.data.closed else "Acknowledged"
        for one in handled
    }
    for alert in own:
        terms = {"day": source.day_of(alert), "table": source.table, "kind": "alert"}
        yield Lead(
            "alert",
            source.table,
            alert.data.text,
            report_link("exceptions", terms),
            rounds=", ".join(map(str, alert.data.rounds)),
            status=status.get(alert.seq, "Open"),
        )


def _status(answer: str | None, listed: int, signed: int, now: int) -> str:
    """A signed day keeps its difference, though a later correction may have settled it."""
    if now == signed:
        return answer or "Not answered"
    if listed != signed:
        return f"Found after the sign-off. {answer or 'Not answered'}"
    return ". ".join(filter(None, (adjusted_since(now), answer)))


def _raised(source: Source, count: Entry[Data], signed: int, now: int) -> int:
    """The difference to list, or 0. One that was signed comes before one that was found later."""
    return next(filter(source.house_at(count).raises, (signed, now)), 0)


def _played_in(span: Interval, rounds: list[PlayedRound], people: Players) -> str:
    """Not only the winners: a split hand may be paid in a round that is lost."""
    played = {
        people.id(player): round_.started
        for round_ in rounds
        if round_.interval.start.seq == span.start.seq
        for player in round_.players.values()
    }
    return ", ".join(_player(people, player, at) for player, at in played.items())


def _player(people: Players, player: str, at: Entry[Data]) -> str:
    name = people.name(player, at)
    return f"{name} ({player})" if name else player


def _when(source: Source, entry: Entry[Data]) -> str:
    return source.local(entry)[:16].replace("T", " ")
