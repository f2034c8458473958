"""`tablemgr buttons`: find input devices, and bind them by pressing."""

import contextlib
import json
import queue
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import click

from drivers.input.buttons import KEY_CODES, Buttons, key_name, parse_binding
from drivers.input.corners import find_mounting, usual_axes
from drivers.input.devices import plugged_at, plugged_in
from drivers.input.events import Decoder, Heard
from drivers.input.reader import InputReader
from drivers.input.touch import Reading, Readings, Touch, Zone, axis_name
from drivers.input.wedge import UnmappedWedge
from tablemgr.games.registry import GAMES
from tablemgr.refusal import BadInput
from tablemgr.service.devices.bindings import DEALER_KEYS, choices
from tablemgr.service.devices.input_settings import check_name

MAX_WAITING = 1000
UNSTABLE = re.compile(r"/event\d+$|/by-id/")


class Learned(NamedTuple):
    """What makes one [[input]]."""

    path: str
    actions: Sequence[str]
    settings: str


Inputs = Iterator[tuple[str, Heard]]


@click.group()
def buttons() -> None:
    """Commission buttons, keypads, touch panels and scanners. Stop the table first."""


@buttons.command("list")
def list_devices() -> None:
    """Show the input devices that are plugged in."""
    devices = plugged_in()
    for one in devices:
        click.echo(f"{one.name}\n  device = {_quoted(one.path)}\n  phys = {_quoted(one.phys)}")
        if one.node:
            click.echo(f"  node = {one.node}")
    if not devices:
        click.echo("No input device is plugged in.")


@buttons.command()
@click.argument("actions", nargs=-1)
@click.option("--seat", type=click.IntRange(1, 14), help="Leave it out for the dealer's keypad.")
@click.option("--device", help="Without it, the device is the one that is pressed first.")
@click.option("--name", help="What the tablet calls the device.")
@click.option("--touch", is_flag=True, help="Mark out zones on a touch panel.")
def learn(
    actions: Sequence[str], seat: int | None, device: str | None, name: str | None, touch: bool
) -> None:
    """Press a button for each of ACTIONS in turn, and get the settings for table.toml.

    The default is hit and stand. Where seats share a device, write "3 hit" "3 stand" "4 hit".
    One button may serve several turns: "stand or collect or discard 1".
    """
    actions = actions or ("hit", "stand")
    kind = "touch" if touch else "buttons"
    try:
        check_name(name or kind)
    except ValueError as error:
        raise BadInput(f"--name {error}") from None
    try:
        _check_actions(actions, seat)
        learned = _learn_zones(device, actions) if touch else _learn_keys(device, actions)
    except ValueError as error:
        raise BadInput(str(error)) from None
    names = [name or _default_name(kind, seat, one.actions) for one in learned]
    if len(set(names)) < len(names):
        names = [f"{shared[:37]} {n}" for n, shared in enumerate(names, 1)]
    click.echo("Add this to table.toml:", err=True)
    for one, own_name in zip(learned, names, strict=True):
        click.echo(f'\n[[input]]\nname = {_quoted(own_name)}\nkind = "{kind}"\n{_where(one.path)}')
        if seat:
            click.echo(f"seat = {seat}")
        click.echo(one.settings)


@buttons.command()
@click.argument("reads", type=click.Choice(["cards", "badges"], case_sensitive=False))
@click.option("--device", help="Without it, the device is the one that scans first.")
def scanner(reads: str, device: str | None) -> None:
    """Scan anything with a scanner that types, and get the settings for table.toml."""
    while True:
        with _listening(device, UnmappedWedge) as scans:
            click.echo(f"Scan a {reads[:-1]}", err=True)
            path, report = next(scans)
        if report.kind != "doubt":
            break
        click.echo(report.detail, err=True)
    click.echo("Add this to table.toml:", err=True)
    click.echo(f'\n[[input]]\nname = "{reads[:-1]} reader"\nkind = "scanner"\n{_where(path)}')
    click.echo(f'reads = "{reads}"')
    if reads == "cards":
        learn = f"tablemgr shoe learn {path} --protocol wedge --output DIR/codes.csv"
        click.echo(f'code_map = "codes.csv"  # Make it with: {learn}')


def _check_actions(texts: Sequence[str], seat: int | None) -> None:
    """A slip is better found before the buttons are pressed than when the table starts."""
    known = [action for game in GAMES.values() for action in game.actions]
    wanted = set()
    for text in texts:
        own_seat, binding = parse_binding(text, seat)
        allowed = [action for action in known if action not in DEALER_KEYS]
        allowed += DEALER_KEYS if own_seat is None else ()
        for action, _ in choices(binding):
            if action not in allowed:
                raise ValueError(f'"{action}" is not one of {", ".join(dict.fromkeys(allowed))}.')
            wanted.add(action)
    if not any(wanted <= {*game.actions, *DEALER_KEYS} for game in GAMES.values()):
        raise ValueError(f"No one game has all of {', '.join(sorted(wanted))}.")


def _default_name(kind: str, seat: int | None, actions: Sequence[str]) -> str:
    """Each input needs a name of its own, and the seats are what tells them apart."""
    seats = sorted({seat or parse_binding(action)[0] or 0 for action in actions} - {0})
    if len(seats) > 1:
        return f"seats {seats[0]}-{seats[-1]} {kind}"
    return f"seat {seats[0]} {kind}" if seats else f"table {kind}"


def _learn_keys(device: str | None, actions: Sequence[str]) -> list[Learned]:
    every_key = {str(code): f"key {code}" for code in KEY_CODES}
    keys_by_path: dict[str, dict[str, str]] = {}
    with _listening(device, lambda: Buttons(every_key)) as presses:
        for action in actions:
            click.echo(f"Press the button for {action}", err=True)
            for path, press in presses:
                keys = keys_by_path.setdefault(path, {})
                key = key_name(int(press.action.split()[1]))
                if key not in keys:
                    keys[key] = action
                    break
                click.echo(f"That is {keys[key]} already. Press another for {action}", err=True)
    learned = []
    for path, keys in keys_by_path.items():
        pairs = ", ".join(f"{key} = {_quoted(action)}" for key, action in keys.items())
        learned.append(Learned(path, list(keys.values()), f"keys = {{ {pairs} }}"))
    return learned


def _learn_zones(device: str | None, actions: Sequence[str]) -> list[Learned]:
    with _listening(device, Readings) as touches:
        click.echo("Touch the panel's top left corner, as the player sees it", err=True)
        path, top_left = next(touches)

        def ask(place: str) -> Reading:
            click.echo(f"Touch {place}", err=True)
            # A panel may repeat each touch on a second node, as a mouse.
            return next(reading for where, reading in touches if where == path)

        mounting = find_mounting(top_left, ask("its top right corner"), ask("its bottom left"))
        x, y = mounting.axes or usual_axes(top_left)
        zones = []
        for action in actions:
            corners = (ask(f"one corner of {action}"), ask("the opposite corner"))
            if not all(x in corner and y in corner for corner in corners):
                raise ValueError("The panel did not say where that was. Start again.")
            across, down = zip(*(mounting.upright(at[x], at[y]) for at in corners), strict=True)
            box = [round(edge(axis)) for edge in (min, max) for axis in (across, down)]
            zones.append(Zone(action, box))
    Touch(zones)  # Refuses zones that overlap.
    lines = [f'x_axis = "{axis_name(x)}"', f'y_axis = "{axis_name(y)}"'] if mounting.axes else []
    lines += [
        f"{flag} = true" for flag in ("swap", "invert_x", "invert_y") if getattr(mounting, flag)
    ]
    rows = [f"  {{ action = {_quoted(zone.action)}, box = {zone.box} }}," for zone in zones]
    return [Learned(path, actions, "\n".join([*lines, "zones = [", *rows, "]"]))]


@contextlib.contextmanager
def _listening(
    device: str | None, decoder: Callable[[], Decoder[Heard]]
) -> Iterator[Inputs[Heard]]:
    """What comes from the first plug to be used. Nothing is grabbed: one may be the keyboard."""
    paths = _on_same_plug(device) if device else [one.path for one in plugged_in()]
    heard: queue.Queue[tuple[str, Heard]] = queue.Queue(MAX_WAITING)
    links: queue.SimpleQueue[tuple[bool, str]] = queue.SimpleQueue()

    def on_inputs(path: str, inputs: list[Heard]) -> bool:
        for one in inputs:
            heard.put((path, one))
        return True

    def from_one_plug() -> Inputs[Heard]:
        path, first = heard.get()
        yield path, first
        wanted = _on_same_plug(path)
        yield from ((path, one) for path, one in iter(heard.get, None) if path in wanted)

    with contextlib.ExitStack() as stack:
        for path in paths:
            reader = InputReader(
                decoder(),
                partial(on_inputs, path),
                lambda *link: links.put(link),
                device=path,
                grab=False,
            )
            reader.start()
            stack.callback(reader.stop)
        opened = [links.get() for _ in paths]
        if not any(up for up, _ in opened):
            raise BadInput(opened[0][1] if opened else "No input device is plugged in.")
        yield from_one_plug()


def _on_same_plug(path: str) -> list[str]:
    """A two-player encoder makes a device for each player."""
    plugged = plugged_at(path)
    if plugged is None or plugged.node is None:
        return [path]
    return [one.path for one in plugged_in() if one.phys == plugged.phys]


def _where(path: str) -> str:
    """The settings that find this device again after a reboot."""
    plugged = plugged_at(path)
    if plugged and plugged.node:
        # The devices of one plug may compete for one link, and any of them may get it.
        return f"phys = {_quoted(plugged.phys)}\nnode = {plugged.node}"
    if plugged and UNSTABLE.search(path):
        path = plugged.path
        if UNSTABLE.search(path) and plugged.phys:
            return f"phys = {_quoted(plugged.phys)}"
    if UNSTABLE.search(path):
        click.echo(f"{path} may be another device after a reboot: give it a udev name.", err=True)
    return f"device = {_quoted(path)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
