"""Plays scripted rounds on a training table, and reads the results from its journal."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from tablemgr.cards import DECK, card_name
from tablemgr.games.protocol import DEALER, Choice, Move
from tablemgr.journal.entries import play
from tablemgr.journal.reader import Journal
from tablemgr.journal.record import Record
from tablemgr.journal.wagers import MAIN
from tablemgr.money import money
from tablemgr.refusal import Refusal
from tablemgr.table import commission, seats
from tablemgr.table.forms import move_body
from tablemgr.table.screen import Prompt
from tablemgr.table.work_out import work_out
from tablemgr.training.rehearse.script import ScriptedRound, Step
from tablemgr.training.rig.base import Rig
from tablemgr.training.rig.full_table import training_settings, training_table
from tablemgr.training.rig.staff import SUPERVISOR


class Result(Struct, omit_defaults=True):
    name: str
    ok: bool
    net: dict[int, int]
    rake: int
    problem: str | None
    spots: dict[int, dict[str, int]] | None = None  # In a game with several.


class Mismatch(Exception):
    """The table and the script have parted."""


def rehearse(rounds: Sequence[ScriptedRound], protocol: str = "beetek") -> Iterator[Result]:
    """The rounds are all of one game."""
    game = rounds[0].game
    with TemporaryDirectory(prefix="tablemgr-") as scratch:
        folder = Path(scratch) / "table"
        settings = training_settings(folder, game.name, "rehearsal")
        # A script may bet any amount, so its house has a chip of one minor unit.
        house = msgspec.structs.replace(settings.house, chips=(1, *settings.house.chips))
        settings = replace(settings, game=game, house=house)
        with training_table(folder, settings, protocol=protocol) as rig, Journal(folder) as journal:
            rig.send("count", count="opener", chips={}, box="1", approver=SUPERVISOR)
            for scripted in rounds:
                yield play_scripted(rig, journal, scripted)


def play_scripted(rig: Rig, journal: Record, scripted: ScriptedRound) -> Result:
    number, problem = rig.state.rounds + 1, None
    try:
        _set_table(rig, scripted)
        _play(rig, scripted)
    except Mismatch as mismatch:
        problem = str(mismatch)
    except Refusal as refusal:
        problem = f"the table refused the setup: {refusal.message}"
    _clear_table(rig)
    entries = journal.round_entries(number)
    paid = entries[-1].data if entries else None
    if not isinstance(paid, play.RoundFinished) or paid.voided:
        return Result(scripted.name, False, {}, 0, f"{scripted.name}: {problem}")
    net = {wager.seat: 0 for wager in scripted.stakes} | paid.results
    won = {one.wager: one.result for one in paid.players_wagers()}
    differences = [
        f"seat {seat}'s net is {money(net.get(seat, 0))}, not {money(expected)}"
        for seat, expected in scripted.net.items()
        if net.get(seat, 0) != expected
    ]
    differences += [
        f"seat {wager.seat}'s net on {wager.spot} is {money(won.get(wager, 0))}, not {money(due)}"
        for wager, due in scripted.net_by_spot.items()
        if won.get(wager, 0) != due
    ]
    spots = {seat: {w.spot: n for w, n in won.items() if w.seat == seat} for seat in net}
    if scripted.rake not in (None, paid.rake):
        differences.append(f"the rake is {money(paid.rake)}, not {money(scripted.rake or 0)}")
    problem = problem or (f"at the payout, {'; '.join(differences)}" if differences else None)
    return Result(
        scripted.name,
        not problem,
        net,
        paid.rake,
        problem and f"{scripted.name}: {problem}",
        spots if len(scripted.game.spots) > 1 else None,
    )


def _set_table(rig: Rig, scripted: ScriptedRound) -> None:
    game = scripted.game
    if game != rig.state.game:
        rig.send("change-rules", by=SUPERVISOR, rules=game.to_settings())
    # A side bet needs the main one to be there first.
    for wager in sorted(scripted.stakes, key=lambda wager: wager.spot != MAIN):
        if game.banked:
            rig.answer("bet", seat=wager.seat, spot=wager.spot, amount=scripted.stakes[wager])
        else:
            rig.send("sit", seat=wager.seat, stack=scripted.stakes[wager])
    if seats.next_button(rig.state):
        rig.send("move-button", seat=scripted.button or max(scripted.stakes).seat)
    rig.answer("shuffle")
    copies = Counter(scripted.cards)
    while rig.view.prompt.kind == "burn":
        burn = min(DECK, key=copies.__getitem__)  # One that the round will not miss.
        copies[burn] += 1
        rig.draw(burn)


def _play(rig: Rig, scripted: ScriptedRound) -> None:
    cards, steps = deque(scripted.cards), deque(scripted.steps)

    def where() -> str:
        drawn, acted = len(scripted.cards) - len(cards), len(scripted.steps) - len(steps)
        return f"after card {drawn} and action {acted}"

    while (prompt := rig.view.prompt).kind != "pay":
        if prompt.kind in ("ready", "draw") and cards:
            rig.draw(cards.popleft())
        elif prompt.kind == "choice" and is_chore(rig, prompt, steps[0].move if steps else None):
            rig.press(prompt.actions[0])
        elif prompt.kind == "choice" and steps:
            _act(rig, steps.popleft(), len(scripted.steps) - len(steps))
        else:
            lack = {"ready": "cards", "draw": "cards", "choice": "actions"}.get(prompt.kind)
            happened = f"the {lack} ran out" if lack else "play cannot go on"
            raise Mismatch(f'{where()}, {happened}. The table says: "{prompt.text}"')
    rig.press(prompt.actions[0])
    left = [*(card_name(card) for card in cards), *(f'"{step.text}"' for step in steps)]
    if left:
        raise Mismatch(f"{where()} the round was over, with this left over: {', '.join(left)}")


def is_chore(rig: Rig, prompt: Prompt, coming: Move | None) -> bool:
    """The dealer's own steps, and showing a hand unless its seat has another move coming."""
    need = work_out(rig.state.round.script).play.need if rig.state.round else None
    if isinstance(need, Choice) and need.window:  # It stays open for the moves that belong to it.
        return coming is None or coming.action not in need.window_actions
    scripted = coming and coming.seat == prompt.seat and coming.action
    shows = prompt.actions[0].body["action"] == "show"
    return (prompt.seat == DEALER and not scripted) or (shows and scripted not in ("muck", "show"))


def _act(rig: Rig, step: Step, number: int) -> None:
    asked, named = rig.view.prompt.text, f'action {number}, "{step.text}",'
    try:
        rig.answer("decide", **move_body(step.move))
    except Refusal as refusal:
        if not step.must_be_refused:
            raise Mismatch(f"{named} was refused: {refusal.message}") from None
    else:
        if step.must_be_refused:
            raise Mismatch(f'{named} should be refused, but was accepted at "{asked}"')


def _clear_table(rig: Rig) -> None:
    """Rounds are independent, also after one that went wrong."""
    if rig.state.round:
        rig.rule("void-round", reason="The rehearsal could not go on")
        rig.answer("paid")
    if rig.state.game.banked:
        rig.answer("clear-bets")
    if commission.owed(rig.state):
        rig.send("collect-commission")
    for seat in rig.state.seats:
        rig.send("leave", seat=seat)
