"""The figures as `tablemgr odds` prints them."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from tablemgr.odds.quick_seven.depths import SPREADS, Depth
from tablemgr.odds.quick_seven.figures import Figures, Play
from tablemgr.odds.simulation import CONFIDENCE
from tablemgr.odds.wording import table


def figures_text(found: Figures) -> str:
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
        table(headline),
        table([("Hand ends on", "Player", "Dealer"), *endings]),
        table([("Remove one", "Of", "House edge"), *effects]),
        _decisions(found.decisions),
    ]
    if played := found.simulation:
        parts.append(
            f"Simulated {played.rounds:,} rounds: house edge {played.house_edge:.4%}, "
            f"{CONFIDENCE:.1%} interval {played.low:.4%} to {played.high:.4%}.\n"
            f"That {'agrees' if found.agrees() else 'DISAGREES'} with the exact figure."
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
    summary = table([("Decision", "Basic play", "Hands", "Least gain", "Most gain"), *rows])
    better = [
        f"With {' '.join(map(str, one.cards))}, total {one.total}: {one.best} "
        f"({_worth(one.plays[one.best])}), not {one.basic} ({_worth(one.plays[one.basic])})"
        for one in decisions
        if one.best != one.basic
    ]
    return summary + "\n\n" + ("\n".join(better) or "The basic play is the best for every hand.")


def depths_text(rows: Sequence[Depth]) -> str:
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
    return f"{title}\n\n{table([head, *body])}"


def depths_json(rows: Sequence[Depth]) -> bytes:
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
