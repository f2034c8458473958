"""`tablemgr odds`: Quick Seven's exact figures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click
import msgspec
from rich.console import Console
from rich.progress import track

from tablemgr.cards import parse_card
from tablemgr.odds.quick_seven.chart import chart
from tablemgr.odds.quick_seven.depths import SPREADS, Depth, depths, percents
from tablemgr.odds.quick_seven.figures import Figures, Play, figures
from tablemgr.odds.quick_seven.shoe import HIGH, NAMES, VALUE_OF, Shoe, fresh_shoe, without
from tablemgr.odds.quick_seven.strategy_card import strategy_page
from tablemgr.odds.quick_seven.trial import CONFIDENCE, house_wins, trial
from tablemgr.refusal import BadInput

T = TypeVar("T")
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--decks", type=click.IntRange(1, 8), default=6, show_default=True, help="Decks.")
@click.option("--seen", metavar="CARDS", help='Cards that have left the shoe: "7 7 Kh 10".')
@click.option("--shoe", "counts", metavar="COUNTS", help="How many of each value, 1 to 10, remain.")
@click.option(
    "--simulate",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Also play N rounds through the table's own rules.",
)
@click.option("--counting", is_flag=True, help="Instead: a counter's win at each cut-card depth.")
@click.option(
    "--samples",
    type=click.IntRange(1, 10_000),
    default=75,
    show_default=True,
    help="With --counting: shoes to solve exactly for each depth and range of the count.",
)
@click.option("--chart", "chart_file", type=FILE, help="With --counting: write it as an SVG chart.")
@click.option("--card", "card_file", type=FILE, help="Write a strategy card to print, as HTML.")
@click.option("--seed", default=1, show_default=True, help="For --simulate and --counting.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def odds(
    decks: int,
    seen: str | None,
    counts: str | None,
    simulate: int | None,
    counting: bool,
    samples: int,
    chart_file: Path | None,
    card_file: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Work out Quick Seven's exact odds, for a fresh shoe or for what is left of one.

    Exits with 1 if a simulation disagrees with them.
    """
    counting = counting or chart_file is not None
    if (counting or card_file) and (seen or counts):
        raise BadInput("--counting and --card are for a whole shoe: leave out --seen and --shoe")
    if counting and simulate:
        raise BadInput("give --counting or --simulate, not both")
    if card_file:
        _write(card_file, strategy_page(decks))
    if counting:
        rows = list(_progress(depths(decks, samples, seed), len(percents(decks)), "Depths"))
        click.echo(_depths_json(rows) if as_json else _depths_text(rows))
        if chart_file:
            _write(chart_file, chart(decks, rows))
        return
    shoe = _remove(fresh_shoe(decks) if counts is None else _parse_counts(counts), seen or "")
    found = figures(shoe)
    if simulate:
        wins = Counter(_progress(house_wins(shoe, simulate, seed), simulate, "Rounds"))
        found.simulation = trial(wins, found.standard_deviation**2)
    click.echo(msgspec.json.encode(found) if as_json else _text(found))
    if not _agrees(found):
        raise SystemExit(1)


def _parse_counts(text: str) -> Shoe:
    words = re.findall(r"[^\s,;]+", text)
    if len(words) != 10 or not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
        raise BadInput(
            "--shoe takes ten whole numbers below 1000: the cards left that count 1 (A, J, Q, K), "
            "2, 3 and so on to 10. One deck is 16,4,4,4,4,4,4,4,4,4"
        )
    counts = [int(word) for word in words]
    return (*counts[: HIGH - 1], sum(counts[HIGH - 1 :]))


def _remove(shoe: Shoe, seen: str) -> Shoe:
    for word in re.findall(r"[^\s,;]+", seen):
        bare_rank = re.fullmatch("10|[2-9TJQKA]", word, re.IGNORECASE)
        value = VALUE_OF[parse_card(word + "s" if bare_rank else word)]
        if not shoe[value - 1]:
            raise BadInput(f"--seen has more cards of {NAMES[value]} than the shoe holds")
        shoe = without(shoe, (value,))
    return shoe


def _progress(work: Iterable[T], total: int, what: str) -> Iterable[T]:
    console = Console(stderr=True)
    return track(work, what, total, console=console, disable=not console.is_terminal)


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    click.echo(f"Wrote {path}", err=True)


def _agrees(found: Figures) -> bool:
    played = found.simulation
    return played is None or played.low <= found.house_edge <= played.high


def _text(found: Figures) -> str:
    headline = [
        ("House edge, basic strategy", f"{found.house_edge:.6%}"),
        ("House edge, best play", f"{found.best_play_house_edge:.6%}"),
        ("Standard deviation, in bets", f"{found.standard_deviation:.6f}"),
        *((name.capitalize(), f"{chance:.6f}") for name, chance in found.results.items()),
        ("Challenge (collecting: +1)", _worth(found.challenge)),
        ("Hazard (declining: -1)", _worth(found.hazard)),
    ]
    endings = [
        (name, f"{found.player.get(name, 0):.6f}", f"{found.dealer.get(name, 0):.6f}")
        for name in found.player | found.dealer
    ]
    effects = [
        (name, str(found.shoe[name]), f"{effect:+.6%}")
        for name, effect in found.effects_of_removal.items()
    ]
    parts = [
        f"Quick Seven, one seat, {found.cards} cards in the shoe",
        _table(headline),
        _table([("Hand ends on", "Player", "Dealer"), *endings]),
        _table([("Remove one", "Of", "House edge"), *effects]),
        _decisions(found.decisions),
    ]
    if played := found.simulation:
        parts.append(
            f"Simulated {played.rounds:,} rounds: house edge {played.house_edge:.4%}, "
            f"{CONFIDENCE:.1%} interval {played.low:.4%} to {played.high:.4%}.\n"
            f"That {'agrees' if _agrees(found) else 'DISAGREES'} with the exact figure."
        )
    return "\n\n".join(parts)


def _decisions(decisions: Sequence[Play]) -> str:
    """One row for each kind of decision, then each hand that basic strategy gets wrong."""
    gains: dict[tuple[str, str], list[float]] = defaultdict(list)
    for one in decisions:
        rival = max(worth for play, worth in one.plays.items() if play != one.basic)
        kinds = {"collect": "Quick Seven", "decline": "Dealt bust", "stand": f"Total {one.total}"}
        kind = (kinds[one.basic], one.basic) if one.basic in kinds else ("Over 7", "keep highest")
        gains[kind].append(one.plays[one.basic] - rival)
    rows = [
        (*kind, str(len(margins)), f"{min(margins):+.5f}", f"{max(margins):+.5f}")
        for kind, margins in sorted(gains.items())
    ]
    summary = _table([("Decision", "Basic play", "Hands", "Least gain", "Most gain"), *rows])
    better = [
        f"With {' '.join(map(str, one.cards))}, total {one.total}: {one.best} "
        f"({_worth(one.plays[one.best])}), not {one.basic} ({_worth(one.plays[one.basic])})"
        for one in decisions
        if one.best != one.basic
    ]
    return summary + "\n\n" + ("\n".join(better) or "The basic play is the best for every hand.")


def _depths_text(rows: Sequence[Depth]) -> str:
    head = ("Dealt", "Big bets", *(f"1 to {spread}" for spread in SPREADS), "Big only")
    body = [
        (
            f"{row.percent}%",
            f"{row.favourable:.2%}",
            *(f"{row.win(spread):+.2f}" for spread in SPREADS),
            f"{100 * row.won_big:+.3f}",
        )
        for row in rows
    ]
    title = "A counter's win in 100 rounds: in small bets by spread, and in big bets if only those"
    return f"{title}\n\n{_table([head, *body])}"


def _depths_json(rows: Sequence[Depth]) -> bytes:
    listed = [
        {
            "percent": row.percent,
            "big_bets": row.favourable,
            "win": {spread: row.win(spread) for spread in SPREADS},
            "big_only": 100 * row.won_big,
        }
        for row in rows
    ]
    return msgspec.json.encode({"depths": listed})


def _worth(bets: float | None) -> str:
    return "cannot arise" if bets is None else f"{bets:+.5f}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    )
