"""What an installed table tells systemd."""

import re
import resource
from contextlib import closing

from tests.deploy.box import log_lines, table_service
from tests.deploy.listener import Systemd


def test_a_table_is_ready_then_feeds_even_with_a_failing_disk_then_says_that_it_stops(
    table_root, folder, shoe, tmp_path_factory
):
    scratch = tmp_path_factory.mktemp("sd")  # A socket's path must be short.
    with closing(Systemd(scratch / "notify")) as systemd:
        environment = systemd.environment | {"WATCHDOG_USEC": "1000000"}
        with table_service(table_root, folder, scratch / "log", **environment) as table:
            assert [systemd.next(), systemd.next()] == ["READY=1", "WATCHDOG=1"]
            limits = (table.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(*limits, (4096, resource.RLIM_INFINITY))  # Room for the log alone.
            shoe.draw("5c")
            table.events.until(lambda view: view["prompt"]["cause"] == "storage")
            systemd.waiting()
            assert [systemd.next(), systemd.next()] == ["WATCHDOG=1"] * 2
        assert "STOPPING=1" in systemd.waiting()
    errors = [line["message"] for line in log_lines(scratch / "log") if line["level"] == "error"]
    assert errors[0].startswith("Play is stopped: the journal cannot be written")
    assert not re.search(r"\b5c\b|5♣", (scratch / "log").read_text())  # A path may have "5c" in it.
