"""The read-only child process that works out reports.

A job is one line of JSON. Its answer is a line of JSON with a size, and then that many bytes.
"""

import queue
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from tablemgr.refusal import BadInput, Refusal, RefusalCode
from tablemgr.reports.jobs import Job, answer
from tablemgr.service.workers.child import follow_parent, run_child, tell_parent
from tablemgr.staff.card_list import opened_with_names

MOST_BYTES = 32 << 20


class Header(Struct):
    size: int = 0
    refusal: RefusalCode | None = None
    message: str = ""


def _work(folder: Path, line: bytes) -> tuple[Header, bytes]:
    try:
        with opened_with_names([folder]) as journals:
            body = answer(msgspec.json.decode(line, type=Job), journals)
        if len(body) > MOST_BYTES:
            raise BadInput("This is too large to send: ask for fewer days, or use tablemgr report")
    except Refusal as refusal:
        return Header(0, refusal.code, refusal.message), b""
    except BadInput as error:
        return Header(0, "invalid", str(error)), b""
    return Header(len(body)), body


def main() -> None:
    folder = Path(sys.argv[1])
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    follow_parent(jobs.put)
    while True:
        header, body = _work(folder, jobs.get())
        tell_parent(msgspec.json.encode(header) + b"\n" + body)


if __name__ == "__main__":
    run_child(main, "A report")
