"""A private PostgreSQL cluster, reached by a socket in its own folder."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg


def programs():
    """The folder of the newest PostgreSQL, or None."""
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(found, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return newest and Path(newest).resolve().parent


def until(happened, patience_s=60):
    """For what another process does, and announces to nobody."""
    ends_s = time.monotonic() + patience_s
    while not (result := happened()):
        if time.monotonic() > ends_s:
            raise TimeoutError(f"It did not happen: {happened}")
        time.sleep(0.03)
    return result


def unprivileged(folder):
    """Options that run a program in the folder. Under root, both are given to `nobody`."""
    if os.getuid():
        return {"cwd": folder}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"cwd": folder, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Cluster:
    def __init__(self, folder, durable):
        self._folder = folder
        self._durable = durable
        self._process = None
        self._as_owner = unprivileged(folder)  # PostgreSQL refuses root.
        options = ["-D", "data", "-U", "floor", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        command = [programs() / "initdb", *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_owner)

    def url(self, name):
        return f"postgresql://floor@/{name}?host={self._folder}"

    def connect(self, name="postgres"):
        return psycopg.connect(self.url(name), autocommit=True)

    def create(self, name):
        with self.connect() as db:
            db.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        command = [programs() / "postgres", "-D", "data", "-h", "", "-k", self._folder]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                command + ["-F"] * (not self._durable), stderr=log, **self._as_owner
            )
        until(self._answers)

    def crash(self):
        """With no checkpoint, so the next start recovers from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    def _answers(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def cluster(*, durable=False):
    with tempfile.TemporaryDirectory(prefix="tablemgr-pg-") as folder:
        made = Cluster(Path(folder), durable)
        try:
            made.start()
            yield made
        finally:
            made.crash()
