"""The two ways of saying no: to a command, and to a file or an argument."""

from typing import Literal

RefusalCode = Literal[
    "invalid",
    "not-allowed",
    "stale",
    "stopped",
    "id-reused",
    "needs-approval",
    "needs-confirmation",
    "forbidden",
    "signed-out",
    "locked",
    "not-found",
    "busy",
    "storage",
]


class Refusal(Exception):
    """A command that changed nothing. The message says what is expected instead."""

    def __init__(self, message: str, code: RefusalCode = "not-allowed") -> None:
        super().__init__(message)
        self.message = message
        self.code = code


class BadInput(ValueError):
    """A file, setting or argument that cannot be used. Commands exit with status 2."""
