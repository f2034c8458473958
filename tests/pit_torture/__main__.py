"""python -m tests.pit_torture [--seeds N] [--seed FIRST]: a long run, or one seed again."""

import argparse
import logging
import sys
import traceback
from collections import Counter
from contextlib import ExitStack

from tablemgr.floor import api
from tests.floor.conftest import scratch_folder, shared_floor
from tests.helpers.casino import Casino, load
from tests.pit_torture.run import torture


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--uncorrected", action="store_true", help="nobody puts anything right")
    given, tally, failed = parser.parse_args(), Counter(), []
    logging.disable()
    api.ANSWER_S = 0  # No table calls until the run says so.
    with scratch_folder() as home, shared_floor(str(home / "floor.db")) as (founded, shared):
        for seed in range(given.seed, given.seed + given.seeds):
            with scratch_folder() as scratch, ExitStack() as stack:
                floor = Casino(*shared, scratch, stack)
                load(floor.database, founded)
                with floor.database.writing() as db:
                    floor.database.mark_in_place(db)
                try:
                    faults = torture(floor, seed, tally, corrects=not given.uncorrected)
                except Exception:
                    faults = [traceback.format_exc()]
            if faults:
                failed.append(seed)
                print(f"Seed {seed}:", *faults, sep="\n  ", flush=True)
    print(", ".join(f"{name} {times:,}" for name, times in sorted(tally.items())))
    print(f"{given.seeds} seeds from {given.seed}. Failed: {failed or 'none'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
