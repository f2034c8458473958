"""Putting a missed tap right, and recording an exposed card."""

from collections.abc import Iterator

from tablemgr.cards import card_name
from tablemgr.table import forms
from tablemgr.table.commands.mishaps import drawn_hits, hit_in_error, lying_face_down
from tablemgr.table.screen import Action, Menu, Panel, Pick
from tablemgr.table.script import Decision
from tablemgr.table.state import Round, State
from tablemgr.table.wording import card_label
from tablemgr.table.work_out import work_out


def missed_tap_menu(state: State) -> Menu:
    round_, panels = state.round, []
    if round_ and (hits := drawn_hits(state)):
        panels = [_missed_tap(state, round_, hit) for hit in hits]
        if spare := tuple(_hit_in_error(round_, state)):
            panels.append(Panel("Nobody asked for the last card", actions=spare))
    return Menu("What was really decided?", tuple(panels))


def _missed_tap(state: State, round_: Round, hit: Decision) -> Panel:
    earlier = work_out(round_.rewound(round_.script.decisions.index(hit)).script)
    actions = []
    for option in earlier.play.options():
        if option.move != hit.move:
            body = {"prompt": state.prompt, "decision_id": hit.id, "action": option.move.action}
            actions.append(Action(option.label, "missed-tap", body, forms.option_fields(option)))
    given = round_.script.cards[len(earlier.placements) :][:1]
    faces = (card_name(one.card) for one in given if one.card and one.id in round_.shown)
    card = next((f"the {face}" for face in faces), "a card")
    return Panel(f"{earlier.play.prompt()}, and got {card}", actions=tuple(actions))


def exposures(state: State, round_: Round) -> Iterator[Action]:
    """Of cards on the felt, in a banked game."""
    if down := lying_face_down(round_):
        picks = [Pick(card_label(state, dealt), {"card_id": dealt.id}) for dealt in down]
        fields, on = (forms.pick("Which card?", picks),), {"prompt": state.prompt}
        note = "Play goes on, and it is recorded"
        yield Action("A face-down card was exposed", "exposed-card", on, fields, note)
    yield from _hit_in_error(round_, state)


def _hit_in_error(round_: Round, state: State) -> Iterator[Action]:
    if dealt := hit_in_error(round_):
        body = {"prompt": state.prompt, "card_id": dealt.id}
        yield forms.ruling("A card too many", "exposed-card", body, note=fate_of_exposed(state))


def fate_of_exposed(state: State) -> str:
    plays = state.procedure.exposed_card_plays
    return "It goes to the next hand that draws" if plays else "It is burned"
