"""The form of a log's lines."""

import json
import os
import sys

import pytest

from tests.deploy.box import run

FAILING = """
import logging, sys, threading
from tablemgr.ops import logs

def fail():
    raise ValueError(sys.argv[2])

logs.start(sys.argv[1])
logging.warning("Two\\nlines", extra=logs.facts(device="shoe"))
thread = threading.Thread(target=fail, name="writer")
thread.start(), thread.join()
fail()
"""


def test_each_line_is_one_object_and_an_errors_own_words_stay_out():
    log = run(sys.executable, "-c", FAILING, "json", "hole card Qs", status=1).stderr
    first, *failures = map(json.loads, log.splitlines())
    assert first.pop("time").endswith("Z")
    assert first == {
        "level": "warning",
        "logger": "root",
        "message": "Two\nlines",
        "device": "shoe",
    }
    assert [line["thread"] for line in failures] == ["writer", "MainThread"]
    assert all(line["error"] == "ValueError" and "in fail" in line["trace"] for line in failures)
    assert "Qs" not in log


@pytest.mark.parametrize("to_journald", [True, False])
def test_only_journald_is_told_the_priority(tmp_path, to_journald):
    (log := tmp_path / "log").touch()
    stream = f"{log.stat().st_dev}:{log.stat().st_ino + (not to_journald)}"
    command = ("sh", "-c", '"$@" 2>"$0"', log, sys.executable, "-c", FAILING, "text", "Qs")
    run(*command, status=1, env=os.environ | {"JOURNAL_STREAM": stream})
    text = log.read_text()
    assert text.startswith("<4>") == to_journald
    assert 'device="shoe"' in text
    assert "Qs" not in text
