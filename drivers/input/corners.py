"""Works out a panel's axes and mounting from touches in three of its corners."""

from itertools import combinations

from drivers.input import events as ev
from drivers.input.touch import MULTITOUCH, SINGLE_TOUCH, Axes, Mounting, Reading

# Two corners of a panel are much farther apart than this, in percent.
CORNERS_APART = 30


def find_mounting(top_left: Reading, top_right: Reading, bottom_left: Reading) -> Mounting:
    """The usual axes are tried first, then every other pair. Raises ValueError."""
    sent = top_left.keys() & top_right.keys() & bottom_left.keys()
    usual = usual_axes(top_left)
    others = [Axes(*pair) for pair in combinations(sorted(sent & set(ev.PLACE_AXES)), 2)]
    for axes in [usual, *others] if sent >= set(usual) else others:
        rightward = {axis: top_right[axis] - top_left[axis] for axis in axes}
        swap = abs(rightward[axes.y]) > abs(rightward[axes.x])
        across_axis, down_axis = (axes.y, axes.x) if swap else axes
        across, down = rightward[across_axis], bottom_left[down_axis] - top_left[down_axis]
        if min(abs(across), abs(down)) >= CORNERS_APART:
            return Mounting(swap, across < 0, down < 0, axes=None if axes == usual else axes)
    raise ValueError("Those were not three corners of the panel. Start again.")


def usual_axes(reading: Reading) -> Axes:
    return MULTITOUCH if MULTITOUCH.x in reading else SINGLE_TOUCH
