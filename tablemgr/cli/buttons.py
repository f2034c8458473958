"""`tablemgr buttons`: find input devices, and bind them by pressing."""

import contextlib
import json
import queue
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import click

from drivers.input.buttons import KEY_CODES, Buttons, key_name, parse_binding
from drivers.input.devices import plugged_in
from drivers.input.events import Decoder, Heard
from drivers.input.reader import InputReader
from drivers.input.touch import Mounting, Point, Points, Touch, Zone
from drivers.input.wedge import BadgeWedge
from tablemgr.games.registry import GAMES
from tablemgr.refusal import BadInput
from tablemgr.service.devices.bindings import DEALER_KEYS, choices

MAX_WAITING = 1000
# Two corners of a panel are much farther apart than this, in percent.
CORNERS_APART = 30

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
    paths = [device] if device else [one.path for one in plugged_in()]
    try:
        for action in actions:
            _check_action(action, seat)
        path, settings = (_learn_zones if touch else _learn_keys)(paths, actions)
    except ValueError as error:
        raise BadInput(str(error)) from None
    kind = "touch" if touch else "buttons"
    click.echo("Add this to table.toml:\n", err=True)
    click.echo("[[input]]")
    click.echo(f"name = {_quoted(name or (f'seat {seat} {kind}' if seat else f'table {kind}'))}")
    click.echo(f'kind = "{kind}"\n{_where(path)}')
    if seat:
        click.echo(f"seat = {seat}")
    click.echo(settings)


@buttons.command()
@click.argument("reads", type=click.Choice(["cards", "badges"], case_sensitive=False))
@click.option("--device", help="Without it, the device is the one that scans first.")
def scanner(reads: str, device: str | None) -> None:
    """Scan anything with a scanner that types, and get the settings for table.toml."""
    with _listening(
        [device] if device else [one.path for one in plugged_in()], BadgeWedge
    ) as scans:
        click.echo(f"Scan a {reads[:-1]}", err=True)
        path, _ = next(scans)
    click.echo("Add this to table.toml:\n", err=True)
    click.echo(f'[[input]]\nname = "{reads[:-1]} reader"\nkind = "scanner"\n{_where(path)}')
    click.echo(f'reads = "{reads}"')
    if reads == "cards":
        learn = f"tablemgr shoe learn {path} --protocol wedge --output DIR/codes.csv"
        click.echo(f'code_map = "codes.csv"  # Make it with: {learn}')


def _check_action(text: str, seat: int | None) -> None:
    """A slip is better found before the buttons are pressed than when the table starts."""
    seat, binding = parse_binding(text, seat)
    known = [action for game in GAMES.values() for action in game.actions]
    known += DEALER_KEYS if seat is None else ()
    for action, _ in choices(binding):
        if action not in known:
            raise ValueError(f'"{action}" is not one of {", ".join(dict.fromkeys(known))}.')


def _learn_keys(paths: Sequence[str], actions: Sequence[str]) -> tuple[str, str]:
    every_key = {str(code): f"key {code}" for code in KEY_CODES}
    keys: dict[str, str] = {}
    with _listening(paths, lambda: Buttons(every_key)) as presses:
        for action in actions:
            click.echo(f"Press the button for {action}", err=True)
            while True:
                path, press = next(presses)
                key = key_name(int(press.action.split()[1]))
                if key not in keys:
                    keys[key] = action
                    break
                click.echo(f"That is {keys[key]} already. Press another for {action}", err=True)
    pairs = ", ".join(f"{key} = {_quoted(action)}" for key, action in keys.items())
    return path, f"keys = {{ {pairs} }}"


def _learn_zones(paths: Sequence[str], actions: Sequence[str]) -> tuple[str, str]:
    with _listening(paths, Points) as touches:

        def ask(place: str) -> tuple[str, Point]:
            click.echo(f"Touch {place}", err=True)
            return next(touches)

        path, top_left = ask("the panel's top left corner, as the player sees it")
        mounting = _mounting(top_left, ask("its top right corner")[1], ask("its bottom left")[1])
        zones = []
        for action in actions:
            corners = (ask(f"one corner of {action}")[1], ask("the opposite corner")[1])
            across, down = zip(*(mounting.upright(*corner) for corner in corners), strict=True)
            box = [round(edge(axis)) for edge in (min, max) for axis in (across, down)]
            zones.append(Zone(action, box))
    Touch(zones)  # Refuses zones that overlap.
    lines = [
        f"{flag} = true" for flag in ("swap", "invert_x", "invert_y") if getattr(mounting, flag)
    ]
    rows = [f"  {{ action = {_quoted(zone.action)}, box = {zone.box} }}," for zone in zones]
    return path, "\n".join([*lines, "zones = [", *rows, "]"])


def _mounting(top_left: Point, top_right: Point, bottom_left: Point) -> Mounting:
    swap = abs(top_right[1] - top_left[1]) > abs(top_right[0] - top_left[0])
    across = top_right[swap] - top_left[swap]
    down = bottom_left[not swap] - top_left[not swap]
    if min(abs(across), abs(down)) < CORNERS_APART:
        raise ValueError("Those were not three corners of the panel. Start again.")
    return Mounting(swap, invert_x=across < 0, invert_y=down < 0)


@contextlib.contextmanager
def _listening(
    paths: Sequence[str], decoder: Callable[[], Decoder[Heard]]
) -> Iterator[Inputs[Heard]]:
    """What comes from the first device to be used. None is grabbed: one may be the keyboard."""
    heard: queue.Queue[tuple[str, Heard]] = queue.Queue(MAX_WAITING)
    links: queue.SimpleQueue[tuple[bool, str]] = queue.SimpleQueue()

    def on_inputs(path: str, inputs: list[Heard]) -> bool:
        for one in inputs:
            heard.put((path, one))
        return True

    def from_one_device() -> Inputs[Heard]:
        first = heard.get()
        yield first
        yield from (one for one in iter(heard.get, None) if one[0] == first[0])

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
        yield from_one_device()


def _where(path: str) -> str:
    """Event numbers change at boot, so without a by-path link the physical path is better."""
    phys = next((one.phys for one in plugged_in() if one.path == path), "")
    if phys and path.startswith("/dev/input/event"):
        return f"phys = {_quoted(phys)}"
    return f"device = {_quoted(path)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
