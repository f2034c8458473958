"""The child process that works out a table's reports."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import pytest

from tablemgr.refusal import Refusal
from tablemgr.reports.jobs import RecentJob, SlipJob
from tablemgr.service.workers.report_worker import MOST_JOBS, NICENESS, ReportWorker

JOB = RecentJob("T1")


@pytest.fixture
def worker(bare):
    with closing(ReportWorker(bare().folder)) as made:
        yield made


def test_it_starts_on_first_use_at_low_priority_and_ends_with_its_parent(worker):
    assert worker.child is None
    assert b"Recall" in worker.ask(JOB)
    child = worker.child
    assert os.getpriority(os.PRIO_PROCESS, child.pid) >= NICENESS
    with pytest.raises(Refusal, match="no slip T1-1-9"):
        worker.ask(SlipJob("T1-1-9"))
    child.stdin.close()  # As the kernel does when the parent dies.
    assert child.wait() == 0
    assert b"Recall" in worker.ask(JOB)


def test_the_queue_is_bounded(worker):
    worker.ask(JOB)
    worker.child.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor(MOST_JOBS + 1) as pool:
        answers = as_completed([pool.submit(worker.ask, JOB) for _ in range(MOST_JOBS + 1)])
        refusal = next(answers).exception()
        worker.child.send_signal(signal.SIGCONT)
        assert refusal.code == "busy"
        assert [b"Recall" in one.result() for one in answers] == [True] * MOST_JOBS


def test_a_job_that_overruns_is_ended(bare):
    with closing(ReportWorker(bare().folder, limit_s=0)) as worker:
        with pytest.raises(Refusal, match="ask for fewer days"):
            worker.ask(JOB)
        assert worker.child is None
