"""What every command to the floor itself has."""

from sqlalchemy import Connection

from tablemgr.pit.roles import MANAGERS, Person
from tablemgr.refusal import Refusal
from tablemgr.table.commands.base import Command


class FloorCommand(Command, frozen=True, kw_only=True):
    roles = MANAGERS

    def act(self, db: Connection, by: str) -> str | None:
        raise NotImplementedError

    def act_signed(self, db: Connection, by: str, approver: Person | None) -> str | None:
        """For the few that need a second signer."""
        return self.act(db, by)


def required(text: str, otherwise: str) -> str:
    if not text.strip():
        raise Refusal(otherwise, "invalid")
    return text.strip()
