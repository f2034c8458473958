"""The table behind the present request."""

from flask import current_app

from tablemgr.service.running import Table


def current_table() -> Table:
    table: Table = current_app.extensions["table"]
    return table
