"""The table behind the `sim_table` fixture. Its public names are listed in docs/api.md."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from hw_sim.inputs import SimButtons
from tablemgr.cards import DECK, Card, card_name, parse_card, parse_cards
from tablemgr.files import Section, read_toml
from tablemgr.games.protocol import Game, Move
from tablemgr.games.registry import FIRST_GAME, GAMES, games_with_rounds
from tablemgr.journal.entries import play
from tablemgr.journal.wagers import MAIN
from tablemgr.refusal import BadInput, Refusal
from tablemgr.service.devices.bindings import DEALER_KEYS, pick
from tablemgr.service.devices.input_settings import InputSettings
from tablemgr.service.settings import FILE_NAME
from tablemgr.table.commands import COMMANDS
from tablemgr.table.forms import move_body
from tablemgr.training.rehearse.runner import is_chore
from tablemgr.training.rig.full_table import (
    PATIENCE_S,
    TrainingTable,
    training_settings,
    training_table,
)
from tablemgr.training.rig.staff import DEALER, SUPERVISOR

BOX = "button box"
TRAY = {500: 1000, 2_500: 600, 10_000: 300}  # 50,000

Json = dict[str, Any]


class SimTable:
    """Amounts are minor units, as in the API. What the table refuses raises Refusal."""

    def __init__(
        self, rig: TrainingTable, buttons: SimButtons | None, keys: dict[str, str]
    ) -> None:
        self.url = rig.url
        self.folder = rig.table.folder
        self.shoe = rig.shoe
        self.buttons = buttons
        self._rig = rig
        self._keys = keys

    @property
    def view(self) -> Json:
        view: Json = self.get("/view")
        return view

    def get(self, path: str, *, by: str = DEALER) -> Any:
        """A path under /api/v1."""
        return self._rig.client(by).request("GET", path)

    def command(
        self, name: str, /, *, by: str | None = None, approver: str | None = None, **body: Any
    ) -> str:
        """Any command of the API, with its id and prompt filled in. Returns its message."""
        if _answers_prompt(name) and "round" not in body:
            body = {"prompt": self._rig.state.prompt} | body
        return self._rig.send(name, by=by, approver=approver, **body).message

    def bet(self, seat: int, amount: int, spot: str = MAIN) -> None:
        self.command("bet", seat=seat, amount=amount, spot=spot)

    def sit(self, seat: int, stack: int) -> None:
        self.command("sit", seat=seat, stack=stack)

    def deal(self, cards: str) -> None:
        """Draw these cards from the shoe. One that nobody is due fails the test there and then."""
        rig, wanted = self._rig, parse_cards(cards)
        for card in wanted:
            _prepare_shoe(rig, wanted)
            self._do_chores(None)
            if rig.view.prompt.kind not in ("ready", "draw"):
                raise self._not_now(f"Nobody is due the {card_name(card)}")
            rig.draw(card)

    def act(self, seat: int, action: str, amount: int | None = None, card: str = "") -> None:
        """The dealer taps a seat's decision."""
        move = Move(seat, action, amount=amount, card=parse_card(card) if card else None)
        self._do_chores(move)
        self.command("decide", **move_body(move))

    def press(self, seat: int, action: str) -> None:
        """The seat presses its own button."""
        rig = self._rig
        if self.buttons is None:
            raise BadInput("The simulated buttons need evdev, which runs on Linux only")
        self._do_chores(Move(seat, action))
        key = self._keys.get(f"{seat} {action}")
        if key is None or pick(rig.view, seat, action) is None:
            raise self._not_now(f"Seat {seat} has no button to {action} now")
        # Once the writer answers, the buttons know of the prompt too.
        before = rig.table.writer.read(lambda store: store.state.round)
        self.buttons.press(key)
        self._wait(lambda: rig.state.round != before and rig.view.seq == rig.state.seq, "the press")

    def pay(self) -> dict[int, int]:
        """Confirm the payout. Returns what each seat won or lost, from the journal."""
        rig = self._rig
        self._do_chores(None)
        if rig.state.round is None or rig.view.prompt.kind != "pay":
            raise self._not_now("There is nothing to pay yet")
        self.command("paid")
        finished = rig.table.writer.read(lambda store: store.journal.latest(play.RoundFinished, 1))
        return dict(cast(play.RoundFinished, finished[0].data).results)

    def wait_for(self, happened: Callable[[Json], object]) -> Json:
        """The first view that fits, for use after `shoe` or `buttons`."""
        self._wait(lambda: happened(self.view), "such a view")
        return self.view

    def _wait(self, happened: Callable[[], object], what: str) -> None:
        if not self._rig.wait_for(lambda _: happened()):
            says = self._rig.view.prompt.text
            raise TimeoutError(f'No sign of {what} in {PATIENCE_S:g} s. The table says: "{says}"')

    def _do_chores(self, coming: Move | None) -> None:
        rig = self._rig
        while (prompt := rig.view.prompt).kind == "choice" and is_chore(rig, prompt, coming):
            rig.press(prompt.actions[0])

    def _not_now(self, problem: str) -> Refusal:
        return Refusal(f'{problem}. The table says: "{self._rig.view.prompt.text}"')


@contextmanager
def open_table(
    folder: Path,
    game: str = FIRST_GAME,
    *,
    rules: Mapping[str, object] | None = None,
    protocol: str = "beetek",
    seed: int = 0,
) -> Iterator[SimTable]:
    if game not in (known := games_with_rounds()):
        raise BadInput(f"sim_table: the game must be one of {', '.join(known)}, not {game!r}")
    settings = training_settings(folder, game, "T1")
    settings = replace(settings, game=_with_rules(folder, game, rules or {}))
    with ExitStack() as stack:
        buttons, keys, inputs = None, {}, []
        if find_spec("evdev"):
            buttons, keys = stack.enter_context(SimButtons()), _keys(settings.game)
            bound = {key: binding for binding, key in keys.items()}
            # A test presses sooner than any hand, and means it.
            inputs = [InputSettings(BOX, "buttons", buttons.device, keys=bound, guard_ms=0)]
        rig = stack.enter_context(
            training_table(folder, settings, protocol=protocol, seed=seed, inputs=inputs)
        )
        if inputs and not rig.wait_for(
            lambda view: all(one.up for one in view.devices) and len(view.devices) > 1
        ):
            raise TimeoutError("The table did not notice the simulated buttons")
        rig.send("count", count="opener", chips=TRAY, box="1", approver=SUPERVISOR)
        _prepare_shoe(rig, ())
        yield SimTable(rig, buttons, keys)


def _with_rules(folder: Path, game: str, rules: Mapping[str, object]) -> Game:
    """A new table's rules, with these in their place. Money never passes through a float."""
    given = json.loads(json.dumps(rules, default=str), parse_float=Decimal)
    usual = read_toml(folder / FILE_NAME)["rules"]
    return GAMES[game].from_settings(Section(usual | given, "sim_table", "rules."))


def _keys(game: Game) -> dict[str, str]:
    """A key for each action of each seat, by its binding."""
    from evdev import ecodes

    names = {code: name for name, code in ecodes.ecodes.items() if name.startswith("KEY_")}
    keys = [names[code] for code in SimButtons.KEYS if code in names]
    actions = [action for action in game.actions if action not in DEALER_KEYS]
    bindings = [f"{seat} {action}" for seat in game.seats for action in actions]
    return dict(zip(bindings, keys[: len(bindings)], strict=True))


def _answers_prompt(name: str) -> bool:
    return name in COMMANDS and "prompt" in COMMANDS[name].__struct_fields__


def _prepare_shoe(rig: TrainingTable, wanted: Collection[Card]) -> None:
    """Shuffle and burn if the table asks for it, sparing the cards that are wanted."""
    if rig.view.prompt.kind == "shuffle":
        rig.answer("shuffle")
    burns = iter(sorted(DECK, key=lambda card: card in wanted))
    while rig.view.prompt.kind == "burn":
        rig.draw(next(burns))
