"""The scripts and styles of the pages. They are open, because they hold no data."""

from pathlib import Path

from flask import Response, send_from_directory

from tablemgr.web.shared.routes import OPEN, Routes

STATIC = Path(__file__).parents[1] / "static"

routes = Routes()


@routes.add("GET", "/static/<path:name>", OPEN)
def static_file(name: str) -> Response:
    return send_from_directory(STATIC, name)
