"""The choice of a game on the command line."""

import click

from tablemgr.games.registry import GAMES


class GameChoice(click.Choice[str]):
    """Reads the registry each time, so that it has the games that were added after import."""

    def __init__(self) -> None:
        self.case_sensitive = False

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(GAMES)
