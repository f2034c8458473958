"""Everything that staff can ask of a table. A command's docstring goes into the API document."""

from types import ModuleType

from tablemgr.table.commands import (
    alerts,
    bet_corrections,
    betting,
    commission,
    corrections,
    dealing,
    duty,
    entered,
    exchanges,
    identities,
    keying,
    limits,
    mishaps,
    mispay,
    players,
    ratings,
    rulings,
    shared_hands,
    shuffling,
    sign_off,
    slips,
    stacks,
    tray,
)
from tablemgr.table.commands.base import Command


def _commands_in(*modules: ModuleType) -> dict[str, type[Command]]:
    return {
        command.name: command
        for module in modules
        for command in vars(module).values()
        if isinstance(command, type)
        and issubclass(command, Command)
        and hasattr(command, "name")
        and command.__module__ == module.__name__
    }


# A table with no rounds takes none of these.
OF_ROUNDS = _commands_in(
    betting,
    dealing,
    keying,
    shuffling,
    corrections,
    bet_corrections,
    rulings,
    mishaps,
    mispay,
    commission,
    shared_hands,
)
COMMANDS = OF_ROUNDS | _commands_in(
    players,
    identities,
    stacks,
    exchanges,
    ratings,
    tray,
    slips,
    entered,
    sign_off,
    duty,
    limits,
    alerts,
)
