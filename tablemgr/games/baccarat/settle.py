"""What one bet wins or loses, and why."""

from functools import lru_cache

from tablemgr.games.baccarat.coup import Coup
from tablemgr.games.baccarat.rules import LABELS, Rules
from tablemgr.games.protocol import Result
from tablemgr.money import money


@lru_cache(maxsize=256)  # Seats often bet alike, and a coup is worked out more than once.
def settle(rules: Rules, coup: Coup, spot: str, bet: int, *, for_dealer: bool) -> Result:
    pays, label = rules.pays(spot, coup), LABELS[spot]
    if pays < 0:
        return Result(-bet, f"{label} loses")
    if pays == 0:
        return Result(0, "A tie pushes" if coup.winner == "tie" else "A three-card 7 pushes")
    won = rules.in_chips(pays * bet)
    if spot != "banker" or pays == 1:
        return Result(won, f"{label} pays {pays} to 1")
    if rules.banker_pays == "six-pays-half":
        return Result(won, "A win on 6 pays half")
    commission = bet - won
    if not commission:
        return Result(won, "Banker pays 1 to 1")
    # The tip box owes nothing.
    if rules.commission_due == "shoe-end" and not for_dealer:
        why = f"Mark {money(commission)} commission"
        return Result(won, why, commission=commission, deferred=True)
    return Result(won, f"After {money(commission)} commission", commission=commission)
