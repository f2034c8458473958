"""The strategy card, for this table's game and rules."""

from flask import Response, current_app

from tablemgr.games.protocol import Game
from tablemgr.odds.registry import odds_for
from tablemgr.odds.strategy_page import STYLE, strategy_page
from tablemgr.refusal import Refusal
from tablemgr.reports.jobs import StrategyJob
from tablemgr.web.reports.archive import ask_archive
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
    if odds_for(game).strategy_card is None:
        raise Refusal(f"{game.title} has no strategy card", "not-found")
    return Response(strategy_page(game.title, _card(game), HEAD), mimetype="text/html")


def _card(game: Game) -> str:
    """The worker makes it once for each set of rules, as anyone may ask for this page."""
    made: dict[Game, str] = current_app.extensions.get("strategy", {})
    if game not in made:
        made = {game: ask_archive(StrategyJob(game.name, game.to_journal()), str)}
        current_app.extensions["strategy"] = made
    return made[game]


@routes.add("GET", "/strategy.css", OPEN)
def strategy_style() -> Response:
    return Response(STYLE, mimetype="text/css")
