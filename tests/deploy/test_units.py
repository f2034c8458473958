"""The units and the udev rules, read by systemd's own tools."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.deploy.box import DEPLOY, need, run
from tests.helpers.postgres import unprivileged

SERVICES = {
    "table": ("tablemgr-table.service", "tablemgr-backup.service"),
    "instance": ("tablemgr-table@.service", "tablemgr-backup@.service"),
    "floor": ("tablemgr-floor.service", "tablemgr-backup.service"),
}


@pytest.fixture
def scratch():
    """For tools that must not run as root: systemd-analyze would move this machine's processes
    to another control group, and udevadm would act on its devices."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize("role", SERVICES)
def test_the_units_verify_and_are_locked_down(request, scratch, role):
    analyze, root = need("systemd-analyze"), request.getfixturevalue(f"{role}_root")
    units, as_nobody = root / "etc/systemd/system", unprivileged(scratch)
    for path in units.glob("tablemgr*/**/*.conf"):
        (scratch / path.parent.name).mkdir()
        (scratch / path.relative_to(units)).write_text(path.read_text())
    names = [path.name for path in units.glob("tablemgr*") if path.is_file()]
    assert {*SERVICES[role], SERVICES[role][1].replace(".service", ".timer")} <= set(names)
    for name in names:
        text = (units / name).read_text()
        assert all((root / ours).is_file() for ours in re.findall(r"=/(opt/\S+)", text))
        # verify wants each program to exist: ours are under the root, and the kiosk's are not here.
        (scratch / name).write_text(re.sub(r"=/(opt|usr/bin)/\S+", "=/bin/true", text))
    verified = run(analyze, "verify", *(scratch / name for name in names), **as_nobody)
    assert "tablemgr" not in verified.stdout + verified.stderr  # A misspelt key only warns.
    for name in SERVICES[role]:
        # It fails above an exposure of 2.0 in 10. With no sandbox, a service has 9.6.
        run(analyze, "security", "--offline=true", "--threshold=20", scratch / name, **as_nobody)


def test_a_named_device_gets_its_link_and_no_other_does(scratch):
    """On /dev/tty, which every machine has, with /dev and /run hidden behind empty ones."""
    udevadm, private = need("udevadm"), (need("unshare"), "--map-root-user", "--mount")
    as_nobody = unprivileged(scratch)
    if subprocess.run((*private, "true"), capture_output=True, **as_nobody).returncode:
        pytest.skip("This user cannot make a mount namespace")
    examples = (DEPLOY / "table/68-tablemgr-names.rules").read_text()
    names = re.sub(r"^# (?=[A-Z]+==)", "", examples, flags=re.M)
    socket = re.search(r'ID_PATH}=="(.*?)", ENV{TABLEMGR_NAME}="shoe"', names)[1]
    (scratch / "67-socket.rules").write_text(f'KERNEL=="tty", ENV{{ID_PATH}}="{socket}"\n')
    (scratch / "68-tablemgr-names.rules").write_text(names)
    (scratch / "group").write_text("root:x:0:\ntablemgr:x:0:\n")
    shutil.copy(DEPLOY / "table/69-tablemgr.rules", scratch)
    script = f"""
        mount -t tmpfs none /run; mount -t tmpfs none /dev; mount --bind group /etc/group
        mkdir -p /run/udev/rules.d; cp *.rules /run/udev/rules.d
        {udevadm} test /sys/class/tty/tty && echo NEXT && {udevadm} test /sys/class/tty/ptmx
    """
    done = run(*private, "sh", "-ec", script, **as_nobody)
    named, unnamed = done.stdout.split("NEXT")
    assert "DEVLINKS=/dev/tablemgr/shoe" in named
    assert "DEVLINKS" not in unnamed
    assert "ID_MM_DEVICE_IGNORE=1" in unnamed
    said = re.findall(r"tablemgr[\w-]*\.rules:\d+:? (.*)", done.stderr)
    assert said == ["GROUP 0", "MODE 0660", "LINK 'tablemgr/shoe'"]
