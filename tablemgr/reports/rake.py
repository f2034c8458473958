"""Poker's rake: by day and by dealer, and what the count room found of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tablemgr.reports.bookkeeping.blind import Blind
from tablemgr.reports.bookkeeping.books import Books
from tablemgr.reports.reading.played import PlayedRound, played
from tablemgr.reports.reading.source import Asked
from tablemgr.reports.revenue import shown_lines, trend
from tablemgr.reports.sheet import (
    Cells,
    Headline,
    Report,
    Row,
    Section,
    columns,
    percent,
    ratio,
    report_link,
)
from tablemgr.reports.unexplained import box_section

RAKE = (
    *columns("count", hands="Hands"),
    *columns("money", pots="Pots", rake="Rake taken", average="Rake a hand"),
    *columns("percent", share="Of the pots"),
)


def rake_report(asked: Asked) -> Report:
    query, poker = asked.query, [source for source in asked.sources if not source.banked]
    blind = Blind(replace(asked, sources=poker))
    hands = [
        hand
        for source in poker
        for hand in played(source, asked.period, query.shift)
        if not blind.hides_span(source, hand.interval)
    ]
    days: dict[tuple[str, str], list[PlayedRound]] = defaultdict(list)
    dealers: dict[tuple[str, str], list[PlayedRound]] = defaultdict(list)
    for hand in hands:
        days[hand.interval.day, hand.source.table].append(hand)
        # Whoever pushed the pot dropped the rake.
        dealer = hand.source.staff(hand.finished.actor, hand.finished)
        dealers[dealer, hand.source.table].append(hand)
    by_day, by_dealer = [], []
    for (day, table), own in sorted(days.items(), key=lambda item: item[0][0]):
        link = report_link("rounds", {"day": day, "table": table, "shift": query.shift})
        by_day.append(Row({"day": day, "table": table} | _sums(own), {"hands": link}))
    for (dealer, table), own in sorted(dealers.items(), key=lambda item: item[1][0].finished.actor):
        terms = asked.period.terms() | {"table": table, "shift": query.shift}
        terms["dealer"] = own[0].finished.actor
        cells: Cells = {"dealer": dealer, "table": table}
        by_dealer.append(Row(cells | _sums(own), {"hands": report_link("rounds", terms)}))
    every, total = [Books(source, asked.period) for source in poker], _sums(hands)
    lines = [line for books in every for line in shown_lines(books, blind, query.shift)]
    boxes = box_section(every, query.shift, blind)
    over = int((boxes.total or {}).get("difference") or 0)
    day_heads = (*columns("day", day="Day"), *columns("text", table="Table"), *RAKE)
    dealer_heads = (*columns("text", dealer="Dealer", table="Table"), *RAKE)
    figures = [
        Headline("Rake taken", "money", int(total["rake"] or 0)),
        Headline("Hands", "count", len(hands)),
        Headline("Counted less recorded", "money", over, over != 0),
    ]
    return Report(
        headlines=figures if poker else [],
        sections=[
            Section("days", "By day", day_heads, by_day, total),
            Section("dealers", "By dealer", dealer_heads, by_dealer, total),
            boxes,
        ],
        charts=trend(lines, asked.period),
        notes=blind.notes()
        if poker
        else ["Only poker is raked, and none of these tables deals it."],
    )


def _sums(hands: Sequence[PlayedRound]) -> Cells:
    rake = sum(hand.outcome.rake for hand in hands)
    pots = sum(sum(hand.outcome.wagers.values()) for hand in hands)
    sums: Cells = {"hands": len(hands), "pots": pots, "rake": rake}
    return sums | {"average": ratio(rake, len(hands)), "share": percent(rake, pots)}
