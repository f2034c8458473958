"""The log of a service, as text or as one JSON object a line.

An exception is logged by its type and place alone: its own words could name a card or a PIN.
"""

import json
import logging
import os
import sys
import threading
import traceback
from datetime import UTC, datetime
from types import TracebackType

from tablemgr.journal.entries import timestamp

_SYSLOG_PRIORITY = {"DEBUG": 7, "INFO": 6, "WARNING": 4, "ERROR": 3, "CRITICAL": 2}

log = logging.getLogger(__name__)


def facts(**values: object) -> dict[str, object]:
    """For a log call's `extra`. Each value becomes a field of the line."""
    return {"facts": values}


class Lines(logging.Formatter):
    def __init__(self, form: str, *, with_priority: bool = False) -> None:
        super().__init__()
        self._form = form
        self._with_priority = with_priority

    def format(self, record: logging.LogRecord) -> str:
        time = timestamp(datetime.fromtimestamp(record.created, UTC))
        level, message, trace = record.levelname, record.getMessage(), ""
        fields: dict[str, object] = dict(getattr(record, "facts", {}))
        if record.exc_info and record.exc_info[0]:
            fields["error"] = record.exc_info[0].__name__
            trace = "".join(traceback.format_tb(record.exc_info[2])).rstrip()
        if self._form == "json":
            head = {"time": time, "level": level.lower(), "logger": record.name, "message": message}
            line = json.dumps(head | fields | ({"trace": trace} if trace else {}))
        else:
            pairs = (f"{name}={json.dumps(value)}" for name, value in fields.items())
            line = " ".join((time, level, message, *pairs))
            if trace:
                line += f"\n{trace}"
        return f"<{_SYSLOG_PRIORITY.get(level, 6)}>{line}" if self._with_priority else line


def start(form: str) -> None:
    """Send every logger, and every exception that nobody catches, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(form, with_priority=_stderr_is_journald()))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    sys.excepthook = _uncaught
    threading.excepthook = lambda ended: _uncaught(*ended[:3])


def _uncaught(
    kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
) -> None:
    thread = facts(thread=threading.current_thread().name)
    log.critical("A thread has failed", exc_info=(kind, error or kind(), trace), extra=thread)


def _stderr_is_journald() -> bool:
    """It takes a line's priority from a prefix, and strips that."""
    try:
        stderr = os.fstat(2)
    except OSError:
        return False
    return os.environ.get("JOURNAL_STREAM") == f"{stderr.st_dev}:{stderr.st_ino}"
