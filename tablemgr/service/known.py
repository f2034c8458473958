"""Looks up, in the table's own copy, what the floor last said that bears on a command."""

import logging
import sqlite3
import time
from datetime import UTC, datetime
from pathlib import Path

from tablemgr.journal.entries import timestamp
from tablemgr.pit import entered
from tablemgr.pit.register import Known, tidy_number
from tablemgr.refusal import Refusal
from tablemgr.staff.copies import CONTACT_FILE, CUT_OFF_S, LINK_FILE
from tablemgr.staff.register_copy import RegisterCopy
from tablemgr.table.commands.base import Command
from tablemgr.table.state import State

# A command with none of these fields is about no player's money or card.
_FIELDS = ("player", "reference")
log = logging.getLogger(__name__)


def look_up(
    folder: Path, copy: RegisterCopy, state: State, command: Command, *, cut_off: bool
) -> Known:
    if not (any(hasattr(command, name) for name in _FIELDS) and (folder / LINK_FILE).exists()):
        return Known()
    players, numbers = _named(state, command)
    try:
        lines = copy.lines(players, numbers)
        standings = copy.standings(players | {line.person for line in lines})
    except (Refusal, sqlite3.Error, ValueError) as error:
        log.warning("The copy of the floor's register cannot be read, and play goes on: %s", error)
        return Known()
    return Known(True, _cut_off_since(folder, state, cut_off=cut_off), lines, standings)


def _named(state: State, command: Command) -> tuple[set[str], set[str]]:
    books = state.books
    given = [getattr(command, name, None) or "" for name in ("player", "unnamed")]
    players = {*given, *(one.upper() for one in given)}
    players |= {who.player or "" for who in state.seats.values()}
    numbers = {tidy_number(getattr(command, "reference", None) or "")}
    if isinstance(item := books.entered.items.get(getattr(command, "entry", 0)), entered.Exchange):
        numbers.add(tidy_number(item.data.reference))
        players.add(item.data.player)
        if visit := books.people.visit_at(getattr(command, "seat", None) or 0, item.seq):
            players.add(books.people.visits[visit].player)
    identities = books.identities()
    return players | {identities.of(one) for one in players}, numbers


def _cut_off_since(folder: Path, state: State, *, cut_off: bool) -> str:
    try:
        heard_s = (folder / CONTACT_FILE).stat().st_mtime
    except OSError:
        return state.time if cut_off else ""
    if cut_off or time.time() - heard_s > CUT_OFF_S:
        return timestamp(datetime.fromtimestamp(heard_s, UTC))
    return ""
