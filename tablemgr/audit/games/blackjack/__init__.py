"""Blackjack, a second time: `deal` follows the cards and decisions, and `money` prices them."""

from tablemgr.audit.games.blackjack.deal import RULINGS, Deal
from tablemgr.audit.games.blackjack.money import note_owed
from tablemgr.audit.games.opinion import Rules, SecondOpinion, table_limits
from tablemgr.audit.owed import Owed
from tablemgr.audit.recorded_round import Round
from tablemgr.audit.script import Script


def replay(round_: Round, script: Script, owed: Owed) -> None:
    deal = Deal(round_, script)
    try:
        deal.play()
    finally:
        note_owed(deal, round_.amounts, owed)


def limits(rules: Rules, spot: str) -> range:
    if spot in rules.get("side_bets", ()):
        return range(rules["side_min"], rules["side_max"] + 1)
    return table_limits(rules, spot)


OPINION = SecondOpinion(replay, interrupting=RULINGS, ruled=RULINGS, limits=limits)
