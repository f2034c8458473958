"""What each spot of the layout took and paid, with its commission."""

from collections import Counter
from dataclasses import dataclass

from tablemgr.journal.entries import pit, play
from tablemgr.reports.bookkeeping.intervals import intervals, within
from tablemgr.reports.reading.played import played
from tablemgr.reports.reading.source import Asked, Source
from tablemgr.reports.sheet import (
    Cells,
    Headline,
    Report,
    Row,
    Section,
    added,
    columns,
    percent,
    report_link,
)

SPOTS = (
    *columns("text", game="Game", spot="Spot"),
    *columns("count", bets="Bets"),
    *columns(
        "money",
        wagers="Wagers",
        taken="Taken",
        paid="Paid",
        commission="Commission",
        win="House's win",
    ),
    *columns("percent", share="Of wagers"),
)
RESULTS = (
    *columns("text", game="Game", result="Result"),
    *columns("count", rounds="Rounds"),
    *columns("percent", share="Of rounds"),
)
SETTLED = (
    *columns("text", table="Table"),
    *columns("money", collected="Collected", waived="Written off"),
)
ALL = ""  # Counts every round, beside the counts of each result.
SUMS = ("bets", "wagers", "taken", "paid", "commission", "win")


@dataclass
class Sums:
    bets: int = 0
    wagers: int = 0
    taken: int = 0
    paid: int = 0  # Before commission.
    commission: int = 0

    def add(self, one: play.WagerResult) -> None:
        self.bets += 1
        self.wagers += one.bet
        self.taken += max(-one.result, 0)
        self.paid += max(one.result, 0) + one.commission
        self.commission += one.commission

    def cells(self) -> Cells:
        win = self.taken - self.paid + self.commission
        figures = {
            "win": win,
            "share": percent(win, self.wagers),
            "commission": self.commission or None,
        }
        return {**vars(self), **figures}


def spots_report(asked: Asked) -> Report:
    banked = [source for source in asked.sources if source.banked]
    spots: dict[str, dict[str, Sums]] = {}
    results: dict[str, Counter[str]] = {}
    untracked: Counter[str] = Counter()
    for source in banked:
        labels: dict[str, str] = {}
        rules, own = 0, spots.setdefault(source.title, {})
        for round_ in played(source, asked.period, asked.query.shift):
            started, outcome = round_.started.data, round_.outcome
            if started.rules != rules:
                rules = started.rules
                labels |= {spot.name: spot.label for spot in source.game_of(started).spots}
                own |= {label: Sums() for label in labels.values() if label not in own}
            if started.untracked:
                untracked[source.table] += 1
            if outcome.winner:
                results.setdefault(source.title, Counter()).update(
                    (ALL, outcome.winner, *outcome.marks)
                )
            for one in outcome.players_wagers():
                if one.bet or one.result:
                    own.setdefault(labels.get(one.spot) or _label(one.spot), Sums()).add(one)
    rows = [
        Row({"game": game, "spot": spot} | sums.cells())
        for game, own in spots.items()
        for spot, sums in own.items()
        if sums.bets
    ]
    total = added(rows, *SUMS)
    note = (
        "House's win = taken − paid + commission, as the rounds now stand. Commission counts "
        "when it is earned, collected or not. Bets for the dealer are left out."
    )
    settled = [row for source in banked if (row := _settled(source, asked))]
    heads = {"wagers": "Wagers", "commission": "Commission", "win": "House's win"}
    return Report(
        headlines=[
            Headline(label, "money", value)
            for key, label in heads.items()
            if isinstance(value := total[key], int)
        ],
        sections=[
            Section("spots", "By spot", SPOTS, rows, total, note),
            Section(
                "commission",
                "Commission that was marked",
                SETTLED,
                settled,
                added(settled, "collected", "waived"),
            ),
            Section("results", "How the rounds ended", RESULTS, _results(results)),
        ],
        notes=[f"{table} tracked no bets in {n:,} of its rounds." for table, n in untracked.items()]
        + ([] if banked else ["Only a banked game has spots, and none of these tables deals one."]),
    )


def _label(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _results(results: dict[str, Counter[str]]) -> list[Row]:
    return [
        Row(
            {
                "game": game,
                "result": _label(name),
                "rounds": rounds,
                "share": percent(rounds, counts[ALL]),
            }
        )
        for game, counts in results.items()
        for name, rounds in counts.most_common()
        if name != ALL
    ]


def _settled(source: Source, asked: Asked) -> Row | None:
    sums: Counter[str] = Counter()
    for span, entry in within(source, intervals(source, asked.period), pit.CommissionSettled):
        if asked.query.shift in ("", span.shift):
            sums["waived" if entry.data.waived else "collected"] += entry.data.amount
    terms = asked.period.terms() | {"table": source.table, "kind": "override"}
    links = {"waived": report_link("exceptions", terms)} if sums["waived"] else {}
    return Row({"table": source.table, **sums}, links) if sums else None
