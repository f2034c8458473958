"""sd_notify, through a real socket."""

import threading
from contextlib import closing

import pytest

from tablemgr.ops.systemd import supervised
from tablemgr.service.writer import Writer
from tests.deploy.listener import Systemd


def test_a_writer_that_hangs_starves_the_watchdog(training, monkeypatch):
    writer: Writer = training().table.writer
    hanging, asked, freed = threading.Event(), threading.Event(), threading.Event()
    read = writer.read

    def hang(_):
        hanging.set()
        freed.wait(60)

    def noted(work):
        if hanging.is_set():
            asked.set()
        return read(work)

    monkeypatch.setattr(writer, "read", noted)
    with closing(Systemd()) as systemd:
        for name, value in (systemd.environment | {"WATCHDOG_USEC": "40000"}).items():
            monkeypatch.setenv(name, value)
        with supervised(writer):
            assert [systemd.next(), systemd.next()] == ["READY=1", "WATCHDOG=1"]
            threading.Thread(target=read, args=(hang,)).start()
            try:
                assert asked.wait(60)  # The feeder now stands behind the job that hangs.
                systemd.waiting()
                with pytest.raises(TimeoutError):
                    systemd.next(0.1)
            finally:
                freed.set()
            assert systemd.next() == "WATCHDOG=1"
