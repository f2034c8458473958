"""A table on a file system that really fills. Collected only when it is named:

    pytest tests/service/full_disk.py

It mounts a small tmpfs that only the table sees, so it needs user namespaces.
"""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from hw_sim.shoe import SimShoe
from tablemgr.refusal import Refusal
from tests.helpers.served import check_audit, served, wired_folder

MOUNT = (
    'cp -a "$0" "$0.new"; mount -t tmpfs -o size=24m none "$0"; cp -a "$0.new/." "$0"; exec "$@"'
)


@pytest.mark.parametrize("steps", range(0, 30, 3))
def test_play_stops_when_the_disk_is_full_and_goes_on_when_it_is_not(tmp_path, steps):
    with SimShoe(seed=steps) as shoe:
        folder = wired_folder(tmp_path / "table", shoe)
        private = ("unshare", "--map-root-user", "--mount", "sh", "-ec", MOUNT, folder)
        with served(folder, *private) as table:
            inside = Path(f"/proc/{table.process.pid}/root{folder}")
            table.open(shoe, {1: 1000, 2: 2500})
            for _ in range(steps):
                table.step(shoe)
            with pytest.raises(OSError, match="No space"):
                (inside / "filler").write_bytes(bytes(24 << 20))
            while (stopped := table.view)["prompt"]["cause"] != "storage":
                with suppress(Refusal):
                    table.step(shoe)
            assert "disk is full" in stopped["prompt"]["detail"]
            with pytest.raises(Refusal, match="nothing changed"):
                table.send("cut-card")

            (inside / "filler").unlink()
            table.events.until(lambda view: view["seq"] > stopped["seq"])
            while (last := table.view)["prompt"]["kind"] != "pay":
                table.step(shoe)
            table.answer("paid")
            shutil.copytree(inside, tmp_path / "kept")
    assert check_audit(tmp_path / "kept").rounds == last["round"]
