"""Everything that staff can ask of a table. A command's docstring goes into the API document."""

from tablemgr.table.commands import (
    alerts,
    commission,
    corrections,
    dealing,
    duty,
    entered,
    identities,
    layout,
    limits,
    mishaps,
    mispay,
    players,
    ratings,
    rulings,
    sign_off,
    slips,
    tray,
)
from tablemgr.table.commands.base import Command

COMMANDS: dict[str, type[Command]] = {
    command.name: command
    for module in (
        entered,
        identities,
        dealing,
        corrections,
        rulings,
        mishaps,
        mispay,
        players,
        tray,
        slips,
        sign_off,
        duty,
        limits,
        alerts,
        commission,
        layout,
        ratings,
    )
    for command in vars(module).values()
    if isinstance(command, type) and issubclass(command, Command) and hasattr(command, "name")
}
# A table with no rounds takes none of these.
OF_ROUNDS = frozenset(
    name
    for name, command in COMMANDS.items()
    for module in (dealing, corrections, rulings, mishaps, mispay, commission, layout)
    if command.__module__ == module.__name__
)
