"""The audit of hand-history files at the size limit, beside parsing each whole with tomllib.

Run: python -m tests.bench.bench_histories. Exits with 1 if an audit takes more than MOST_MB.
"""

import os
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from tablemgr.audit.games.stud.phh.split import MAX_HAND_CHARS, MAX_HANDS
from tablemgr.files import MAX_FILE_BYTES
from tests.bench.bench_audit import MEASURED

MOST_MB = 200
HAND = (Path(__file__).parents[1] / "released/stud.phhs").read_text().split("\n\n")[0]
BASELINE = MEASURED.replace("main()", "import tomllib; tomllib.load(open(sys.argv[-1], 'rb'))")
TABLES = "".join(f"k{n}.a = 1\n" for n in range(MAX_HAND_CHARS // 14))
BODIES = {
    "real hands": HAND.removeprefix("[1]\n") + "\n",
    "empty hands": "",
    "unreadable hands": f"a = '{'x' * (MAX_FILE_BYTES // MAX_HANDS - 14)}'\n",
    "long hands of tiny tables": TABLES,
}


def fill(path, body):
    size = 0
    with path.open("w") as file:
        for number in count(1):
            size += len(text := f"[{number}]\n{body}")
            if size > MAX_FILE_BYTES:
                break
            file.write(text)
    return number - 1


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def measure(code, path):
    """CPU seconds, megabytes and the first line of what it says."""
    before = cpu_seconds()
    done = subprocess.run(
        [sys.executable, "-c", code, "audit", path], capture_output=True, text=True
    )
    *errors, peak_kb = done.stderr.splitlines()
    said = next(iter(done.stdout.splitlines() + errors), "")
    return cpu_seconds() - before, int(peak_kb) / 1024, said


def main():
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.phhs")
        for name, body in BODIES.items():
            hands = fill(path, body)
            seconds, peak, said = measure(MEASURED, path)
            bare_seconds, bare_peak, _ = measure(BASELINE, path)
            print(f"{hands:,} {name}: {seconds:.1f} s, {peak:.0f} MB. {said}")
            print(f"  tomllib alone: {bare_seconds:.1f} s, {bare_peak:.0f} MB")
            peaks.append(peak)
    return 1 if max(peaks) > MOST_MB else 0


if __name__ == "__main__":
    sys.exit(main())
