"""A call that reaches the floor, whose reply never reaches the table."""

import pytest

from tablemgr.link.client import Connection, Unreachable


def lose_the_reply(box, monkeypatch):
    call = Connection.call

    def unanswered(*arguments):
        call(*arguments)
        raise Unreachable("The answer was lost")

    with monkeypatch.context() as patch, pytest.raises(Unreachable):
        patch.setattr(Connection, "call", unanswered)
        box.sync()
