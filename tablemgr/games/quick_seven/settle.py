"""What a finished hand wins or loses."""

from typing import NamedTuple

from tablemgr.games.quick_seven.hand import SEVEN, Cards, Phase


class Ending(NamedTuple):
    net: int  # In original bets.
    why: str


AT_ONCE = {
    Phase.COLLECTED: Ending(1, "Quick Seven"),
    Phase.BUST: Ending(-1, "Bust"),
    Phase.DECLINED: Ending(-1, "Dealt bust"),
    Phase.VOID: Ending(0, "Void"),
}


def against_dealer(player: Cards, dealer: Cards) -> Ending:
    busted = dealer.phase in (Phase.BUST, Phase.DEALT_BUST)
    if player.phase is Phase.CHALLENGE:
        if dealer.total == SEVEN:
            return Ending(-1, "Challenge loses to a seven")
        return Ending(2, "Challenge wins 2 to 1")
    if player.phase is Phase.HAZARD:
        return Ending(2, "Hazard wins") if busted else Ending(-2, "Hazard loses")
    if busted:
        return Ending(1, "Dealer busts")
    if dealer.phase is Phase.QUICK_SEVEN:
        return Ending(-1, "Dealer's Quick Seven")
    totals = f"{player.total} against {dealer.total}"
    if player.total == dealer.total:
        return Ending(0, totals)
    return Ending(1 if player.total > dealer.total else -1, totals)
