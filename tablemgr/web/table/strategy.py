"""The strategy card, for this table's number of decks."""

from flask import Response

from tablemgr.odds.quick_seven.strategy_card import STYLE, strategy_page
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
    if not game.banked:
        raise Refusal(f"{game.title} has no strategy card", "not-found")
    return Response(strategy_page(game.decks, HEAD), mimetype="text/html")


@routes.add("GET", "/strategy.css", OPEN)
def strategy_style() -> Response:
    return Response(STYLE, mimetype="text/css")
