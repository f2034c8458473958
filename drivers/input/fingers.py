"""Follows the fingers on a panel, in each of the three ways that Linux reports them.

A panel with slots sends only what changed for each finger. One without slots sends every finger in
every frame, each ended by SYN_MT_REPORT. A single-touch panel sends BTN_TOUCH and its axes.
"""

from itertools import count, product
from math import dist
from typing import NamedTuple

from drivers.input import events as ev
from drivers.input.events import DeviceState, Event

MAX_FINGERS = 64
# A panel without slots keeps sending a finger that rests on it, far more often than this.
RESENT_S = 0.1

Place = dict[int, int]  # Values, by axis.


class Change(NamedTuple):
    """Whatever was `finger` has lifted. With a `place`, a new one has landed there."""

    finger: int
    place: Place | None


class Fingers:
    """With `single_touch`, multitouch events are passed over."""

    def __init__(self, state: DeviceState, single_touch: bool = False) -> None:
        self._single_touch = single_touch
        self.multitouch = ev.ABS_MT_SLOT in state.ranges and not single_touch
        self._slot = state.slot
        self._positions = dict(state.positions)
        # Slot, and whether a finger has just landed in it. Only a whole frame says where.
        self._changes: dict[int, bool] = {}
        self._slotless = _Slotless(state)

    def feed(self, event: Event) -> list[Change]:
        _, kind, code, value = event
        if not self._single_touch:
            self._slotless.feed(event)
        if (kind, code) == (ev.EV_SYN, ev.SYN_REPORT):
            return self._frame(event.at_s)
        if kind == ev.EV_KEY and code in (ev.BTN_TOUCH, ev.BTN_LEFT):
            if not self.multitouch and value in (ev.UP, ev.DOWN):
                self._changes[0] = value == ev.DOWN
        elif kind == ev.EV_ABS and code in ev.PLACE_AXES:
            self._positions[0, code] = value
        elif kind == ev.EV_ABS and not self._single_touch:
            self._multitouch_axis(code, value)
        return []

    def _multitouch_axis(self, code: int, value: int) -> None:
        if code == ev.ABS_MT_SLOT:
            self._slot = value % MAX_FINGERS
        elif code == ev.ABS_MT_TRACKING_ID:
            self.multitouch = True
            self._changes[self._slot] = value >= 0
        elif code in (ev.ABS_MT_X, ev.ABS_MT_Y):
            self._positions[self._slot, code] = value

    def _frame(self, at_s: float) -> list[Change]:
        changes, self._changes = self._changes, {}
        if self._slotless.in_use:
            self.multitouch = True
            return self._slotless.frame(at_s)
        return [Change(slot, self._place(slot) if down else None) for slot, down in changes.items()]

    def _place(self, slot: int) -> Place:
        return {axis: value for (at, axis), value in self._positions.items() if at == slot}


class _Slotless:
    """Fingers have no fixed order here, so each frame's are matched to those of the last."""

    def __init__(self, state: DeviceState) -> None:
        self.in_use = False
        self._opened: DeviceState | None = state  # Until the first frame.
        self._down: dict[int, Place] = {}
        self._listed: list[Place] | None = None  # None until this frame says who is down.
        self._contact: Place = {}

    def feed(self, event: Event) -> None:
        _, kind, code, value = event
        if kind == ev.EV_ABS and code > ev.ABS_MT_SLOT:
            self._contact[code] = value
        elif (kind, code) == (ev.EV_SYN, ev.SYN_MT_REPORT):
            contact, self._contact = self._contact, {}
            self.in_use, self._listed = True, self._listed or []
            if _touches(contact) and len(self._listed) < MAX_FINGERS:
                self._listed.append(contact)
        elif (kind, code, value) in ((ev.EV_KEY, ev.BTN_TOUCH, 0), (ev.EV_ABS, ev.ABS_PRESSURE, 0)):
            # Either may stand in for the empty list that follows the last finger.
            self._listed = self._listed or []

    def frame(self, at_s: float) -> list[Change]:
        listed, self._listed, self._contact = self._listed, None, {}
        if listed is None:
            return []
        before, self._down = self._down, {}
        pairs = product(before, range(len(listed)))
        landed = dict(enumerate(listed))
        for finger, n in sorted(pairs, key=lambda pair: _apart(before[pair[0]], listed[pair[1]])):
            if finger not in self._down and n in landed and _same_id(before[finger], listed[n]):
                self._down[finger] = landed.pop(n)
        lifted = [Change(finger, None) for finger in before if finger not in self._down]
        free = (finger for finger in count() if finger not in self._down)
        new = dict(zip(free, landed.values(), strict=False))
        self._down |= new
        opened, self._opened = self._opened, None
        if opened and (ev.BTN_TOUCH in opened.keys_down or at_s - opened.at_s < RESENT_S):
            return []  # They were down before we listened.
        return lifted + [Change(finger, place) for finger, place in new.items()]


def _touches(contact: Place) -> bool:
    """Some panels list a finger once more as it lifts, with no pressure or no size."""
    weight = contact.get(ev.ABS_MT_PRESSURE, contact.get(ev.ABS_MT_TOUCH_MAJOR, 1))
    placed = ev.ABS_MT_X in contact and ev.ABS_MT_Y in contact
    return placed and weight > 0 and contact.get(ev.ABS_MT_TRACKING_ID, 0) >= 0


def _apart(one: Place, other: Place) -> float:
    return dist(*((place[ev.ABS_MT_X], place[ev.ABS_MT_Y]) for place in (one, other)))


def _same_id(one: Place, other: Place) -> bool:
    return one.get(ev.ABS_MT_TRACKING_ID) == other.get(ev.ABS_MT_TRACKING_ID)
