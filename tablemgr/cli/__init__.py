"""The `tablemgr` command. Each name here without a leading underscore is one subcommand."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from tablemgr.refusal import BadInput, Refusal


class Unusable(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Loads only the subcommand that is run, so an auditor's laptop needs no device library."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(__path__) if found.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BadInput, Refusal) as error:
            raise Unusable(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tablemgr")
def main() -> None:
    """Run a casino table, and check what it paid.

    Exit status: 0 fine, 1 something was found, 2 unusable input.
    """
    # Windows gives a pipe an encoding that has no minus sign and no suits.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
