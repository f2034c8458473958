"""What a finished hand wins or loses."""

from typing import NamedTuple

from tablemgr.games.quick_seven.hand import SEVEN, Cards, Phase


class Settlement(NamedTuple):
    net: int  # In original bets.
    why: str


AT_ONCE = {
    Phase.COLLECTED: Settlement(1, "Quick Seven"),
    Phase.BUST: Settlement(-1, "Bust"),
    Phase.DECLINED: Settlement(-1, "Dealt bust"),
    Phase.VOID: Settlement(0, "Void"),
}


def against_dealer(player: Cards, dealer: Cards) -> Settlement:
    busted = dealer.phase in (Phase.BUST, Phase.DEALT_BUST)
    if player.phase is Phase.CHALLENGE:
        if dealer.total == SEVEN:
            return Settlement(-1, "Challenge loses to a seven")
        return Settlement(2, "Challenge wins 2 to 1")
    if player.phase is Phase.HAZARD:
        return Settlement(2, "Hazard wins") if busted else Settlement(-2, "Hazard loses")
    if busted:
        return Settlement(1, "Dealer busts")
    if dealer.phase is Phase.QUICK_SEVEN:
        return Settlement(-1, "Dealer's Quick Seven")
    totals = f"{player.total} against {dealer.total}"
    if player.total == dealer.total:
        return Settlement(0, totals)
    return Settlement(1 if player.total > dealer.total else -1, totals)
