"""Input devices that the simulator does not make: raw events on FIFOs, and a sysfs to list them."""

import os
import shutil
import time

from drivers.input import devices
from drivers.input import events as ev
from drivers.input.buttons import key_code
from drivers.input.touch import Panel
from hw_sim.outlets import INPUT_EVENT
from tests.helpers.reference import reference

SYNC = (ev.EV_SYN, ev.SYN_REPORT, 0)
JOYSTICK_KEYS = "300000000 0 0 0 0"


class Points(Panel):
    """Where each finger lands, as the player sees the panel."""

    def _landed(self, finger, reading, at_s):
        return [self._point(reading)]


def recording(name):
    for line in reference(f"data/evemu/{name}.events").read_text().splitlines():
        if line.startswith("E:"):
            at, kind, code, value = line.split()[1:5]
            yield *map(int, at.split(".")), int(kind, 16), int(code, 16), int(value)


def send(fifo, *changes):
    now = divmod(time.monotonic_ns() // 1000, 1_000_000)
    fifo.write(b"".join(INPUT_EVENT.pack(*now, *change) for change in changes))


def keys(*chords):
    """Each chord is a key, or a modifier and the keys pressed under it, as in "LEFTCTRL J"."""
    for chord in chords:
        first, *rest = (key_code(name if "_" in name else f"KEY_{name}") for name in chord.split())
        edges = [(first, 1), *((key, value) for key in rest for value in (1, 0)), (first, 0)]
        for key, value in edges:
            yield from ((ev.EV_KEY, key, value), SYNC)


class Machine:
    """Stands in for /sys/class/input and /dev/input."""

    def __init__(self, folder, monkeypatch):
        self.sysfs, self.nodes, self.fifos = folder / "sys", folder / "dev", []
        monkeypatch.setattr(devices, "SYSFS", self.sysfs)
        monkeypatch.setattr(devices, "NODES", self.nodes)
        self.reboot()

    def plug(self, event, phys, keys=JOYSTICK_KEYS, axes="0", link=None):
        """Returns the device's end of its FIFO. The kernel's own numbers start at 9, so that
        they sort otherwise as text."""
        device = self.sysfs / f"input{9 + len(self.fifos)}"
        (device / "capabilities").mkdir(parents=True)
        parts = {"name": "Encoder", "phys": phys, "capabilities/key": keys}
        for part, text in {**parts, "capabilities/abs": axes}.items():
            (device / part).write_text(text + "\n")
        (self.sysfs / f"event{event}").mkdir()
        (self.sysfs / f"event{event}" / "device").symlink_to(device)
        os.mkfifo(self.nodes / f"event{event}")
        if link:
            (self.nodes / "by-path" / link).symlink_to(f"../event{event}")
        self.fifos.append((self.nodes / f"event{event}").open("r+b", buffering=0))
        return self.fifos[-1]

    def reboot(self):
        while self.fifos:
            self.fifos.pop().close()
        for folder in (self.sysfs, self.nodes):
            shutil.rmtree(folder, ignore_errors=True)
        (self.nodes / "by-path").mkdir(parents=True)
