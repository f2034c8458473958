"""Finding and opening input devices: the kernel's, or a FIFO that carries the same structs."""

import contextlib
import errno
import os
import re
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from drivers.input import events as ev
from drivers.input.events import Abilities, DeviceState, Event

SYSFS = Path("/sys/class/input")
NODES = Path("/dev/input")
EVIOCSCLOCKID = 0x400445A0
EVIOCGMTSLOTS = 0x8000450A  # With the buffer's size in bits 16 and up.
EVENT_BYTES = struct.calcsize("llHHi")

CAUSES = {
    errno.ENOENT: "is not plugged in",
    errno.ENODEV: "is not plugged in",
    errno.EACCES: "may not be opened by this user, who should be in the input group",
    errno.EBUSY: "is in use by another program",
    errno.ENOTTY: "is not an input device",
    errno.EINVAL: "is not an input device",
    errno.EEXIST: "fits several devices: add the node = that `tablemgr buttons list` shows",
}

Suits = Callable[[Abilities], bool]


class Device(Protocol):
    def fileno(self) -> int: ...

    def read(self) -> list[Event]:
        """What has arrived, without waiting. Raises OSError once the device is gone."""

    def state(self) -> DeviceState: ...

    def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Plugged:
    """One plug may make several devices, all with one `phys`. Then `node` counts them from 1."""

    path: str
    name: str
    phys: str
    abilities: Abilities
    node: int | None = None


def plugged_in() -> list[Plugged]:
    """Read from sysfs, which needs no permission and disturbs no device."""
    by_path = {link.resolve().name: link for link in sorted(NODES.glob("by-path/*"))}
    found = []
    for folder in sorted(SYSFS.glob("event*"), key=_order_made):
        with contextlib.suppress(OSError):  # It may be unplugged as we look.
            name, phys, keys, axes = (
                (folder / "device" / part).read_text(errors="replace").strip()
                for part in ("name", "phys", "capabilities/key", "capabilities/abs")
            )
            path = by_path.get(folder.name, NODES / folder.name)
            found.append(Plugged(str(path), name, phys, Abilities(_bits(keys), _bits(axes))))
    return [_numbered(one, found) for one in found]


def _order_made(folder: Path) -> list[int]:
    """The N of inputN only ever rises. Event numbers are used again, in any order."""
    return [int(n) for n in re.findall(r"\d+", (folder / "device").resolve().name)]


def _numbered(one: Plugged, found: list[Plugged]) -> Plugged:
    on_plug = [other for other in found if other.phys == one.phys]
    return replace(one, node=on_plug.index(one) + 1) if one.phys and len(on_plug) > 1 else one


def plugged_at(path: str) -> Plugged | None:
    real = Path(path).resolve()
    return next((one for one in plugged_in() if Path(one.path).resolve() == real), None)


def find(phys: str, node: int | None, suits: Suits) -> str:
    """The path of a device, by the socket that it is plugged into. Raises OSError."""
    on_plug = [one for one in plugged_in() if one.phys == phys]
    suited = [one for one in on_plug if suits(one.abilities)]
    fitting = on_plug[node - 1 : node] if node else suited
    if len(fitting) != 1:
        raise OSError(errno.EEXIST if fitting else errno.ENODEV, "no one device fits")
    return fitting[0].path


def open_device(path: str, grab: bool = True) -> Device:
    """Raises OSError."""
    return FifoDevice(path) if Path(path).is_fifo() else KernelDevice(path, grab)


def why_not_open(name: str, error: OSError) -> str:
    return f"{name} {CAUSES.get(error.errno or 0, f'cannot be opened: {error}')}."


class KernelDevice:
    def __init__(self, path: str, grab: bool) -> None:
        import fcntl

        import evdev

        # evdev leaks a descriptor each time that it is given something else, and we retry.
        with open(path, "rb", buffering=0, opener=_without_waiting) as probe:
            fcntl.ioctl(probe, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
        self._device = evdev.InputDevice(path)
        try:
            # By default events carry the wall clock, and setting it would undo the debouncing.
            fcntl.ioctl(self.fileno(), EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
            if grab:  # Or a keypad would also type into the console.
                self._device.grab()
        except OSError:
            self.close()
            raise

    def fileno(self) -> int:
        return self._device.fd

    def read(self) -> list[Event]:
        try:
            return [Event(e.timestamp(), e.type, e.code, e.value) for e in self._device.read()]
        except BlockingIOError:
            return []

    def state(self) -> DeviceState:
        at_s = time.monotonic()
        codes = self._device.capabilities(absinfo=False).get(ev.EV_ABS, [])
        axes = {code: self._device.absinfo(code) for code in codes}
        positions = {(0, code): axes[code].value for code in ev.PLACE_AXES if code in axes}
        slot = axes.get(ev.ABS_MT_SLOT)
        if slot:
            for code in {ev.ABS_MT_X, ev.ABS_MT_Y} & set(axes):
                positions |= {(n, code): v for n, v in enumerate(self._slots(code, slot.max + 1))}
        return DeviceState(
            at_s,
            frozenset(self._device.active_keys()),
            {code: (axis.min, axis.max) for code, axis in axes.items()},
            slot.value if slot else 0,
            positions,
        )

    def close(self) -> None:
        # Closing lets go of the grab. evdev's close() would first go looking for an event loop.
        descriptor, self._device.fd = self._device.fd, -1
        os.close(descriptor)

    def _slots(self, code: int, count: int) -> tuple[int, ...]:
        import fcntl

        layout = struct.Struct(f"I{count}i")
        request = layout.pack(code, *[0] * count)
        return layout.unpack(fcntl.ioctl(self, EVIOCGMTSLOTS | layout.size << 16, request))[1:]


class FifoDevice:
    """It is plugged in for as long as someone has it open for writing."""

    def __init__(self, path: str) -> None:
        from evdev.eventio import EventIO

        class Pipe(EventIO):
            fd = _without_waiting(path, os.O_RDONLY)

        self._pipe = Pipe()
        with contextlib.suppress(BlockingIOError):
            while os.read(self.fileno(), 1024 * EVENT_BYTES):
                pass  # Presses from before we listened.
            self.close()
            raise OSError(errno.ENODEV, "nobody is writing")

    def fileno(self) -> int:
        return self._pipe.fd

    def read(self) -> list[Event]:
        try:
            events = [Event(e.timestamp(), e.type, e.code, e.value) for e in self._pipe.read()]
        except BlockingIOError:
            return []
        if not events:
            raise OSError(errno.ENODEV, "the writer has gone")
        return events

    def state(self) -> DeviceState:
        return DeviceState()

    def close(self) -> None:
        os.close(self.fileno())


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY)


def _bits(bitmap: str) -> frozenset[int]:
    """sysfs writes a bitmap as machine words in hex, the highest first."""
    word_bits = 8 * struct.calcsize("l")
    words = enumerate(int(word, 16) for word in reversed(bitmap.split()))
    return frozenset(
        n * word_bits + bit for n, word in words for bit in range(word_bits) if word >> bit & 1
    )
