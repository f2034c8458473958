"""`tablemgr serve`."""

import logging
from dataclasses import replace
from pathlib import Path

import click

from tablemgr.cli._shared import folder_argument, log_format_option, log_to_stderr, stop_signal
from tablemgr.link.shipper import shipping
from tablemgr.ops.event_log import logging_events
from tablemgr.ops.logs import facts
from tablemgr.ops.memory import tune_memory
from tablemgr.ops.systemd import supervised
from tablemgr.service.folder import check_folder
from tablemgr.service.running import run_table
from tablemgr.service.settings import read_settings
from tablemgr.web.table.server import serving, table_app

log = logging.getLogger(__name__)


@click.command()
@folder_argument
@click.option("--port", type=click.IntRange(0, 65535), help="Instead of the port in table.toml.")
@log_format_option
def serve(folder: Path, port: int | None, log_format: str) -> None:
    """Run a table, until Ctrl-C or SIGTERM."""
    check_folder(folder)
    settings = read_settings(folder)
    if port is not None:
        settings = replace(settings, web=replace(settings.web, port=port))
    log_to_stderr(log_format)
    tune_memory()
    stop = stop_signal()
    with run_table(folder, settings) as table, shipping(table), serving(table_app(table)) as url:
        click.echo(f"Table {settings.table}, {settings.game.title}: {url}/")
        log.info("The table has started", extra=facts(table=settings.table))
        with logging_events(table.writer), supervised(table.writer):
            stop.wait()
        log.info("The table is stopping")
