"""The first release, installed from the repository's history."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

COMMIT = "a4008c9"
ROOT = Path(__file__).parents[2]


class Release:
    """It runs in processes of its own, with this environment's dependencies."""

    def __init__(self, installed):
        # Without the safe path, `python -m` would find the checkout's package first.
        self.environment = {"PYTHONPATH": str(installed), "PYTHONSAFEPATH": "1"}

    def python(self, *words):
        command = [sys.executable, *map(str, words)]
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def attempt(self, *words):
        return self.python("-m", "tablemgr", *words)

    def run(self, *words):
        done = self.attempt(*words)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-release")
    source, installed = folder / "source.tar", folder / "installed"
    archive = ["git", "-C", ROOT, "archive", "--prefix=source/", "--output", source, COMMIT]
    if subprocess.run(archive, capture_output=True).returncode:
        pytest.skip(f"This checkout's history lacks {COMMIT}: run git fetch --unshallow")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*install, "--no-build-isolation", "--target", installed, source], check=True)
    release = Release(installed)
    found = release.python("-c", "import tablemgr; print(tablemgr.__file__)").stdout
    assert found.startswith(str(installed))
    return release
