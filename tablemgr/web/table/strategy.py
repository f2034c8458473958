"""The strategy card, for this table's game and rules."""

from flask import Response

from tablemgr.odds.registry import odds_for
from tablemgr.odds.strategy_page import STYLE, strategy_page
from tablemgr.refusal import Refusal
from tablemgr.web.shared.routes import OPEN, Routes
from tablemgr.web.table.current import current_table

# The table's pages may hold no inline style.
HEAD = (
    '<link rel="stylesheet" href="/strategy.css"><link rel="icon" href="/static/shared/icon.svg">'
)

routes = Routes()


@routes.add("GET", "/strategy", OPEN)
def strategy() -> Response:
    game = current_table().writer.state.game
    card = odds_for(game).strategy_card
    if card is None:
        raise Refusal(f"{game.title} has no strategy card", "not-found")
    return Response(strategy_page(card, HEAD), mimetype="text/html")


@routes.add("GET", "/strategy.css", OPEN)
def strategy_style() -> Response:
    return Response(STYLE, mimetype="text/css")
