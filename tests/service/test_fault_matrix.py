"""Every fault on every protocol, through the pty, the driver and the table.

The dealer here answers what the screen asks, truthfully, and otherwise notices nothing.
"""

from functools import partial
from pathlib import Path

import pytest

from drivers.shoe.protocols import PROTOCOLS, make_codec
from hw_sim.codes import CODE_MAP
from hw_sim.encoders import ENCODERS
from hw_sim.faults import SHOE_FAULTS
from tablemgr.journal.entries import play
from tests.helpers.wired import entries, opened

MANUAL = Path(__file__).parents[2] / "docs" / "hardware.md"
OUTCOMES = RECOVERED, ASKS, UNSEEN = "recovered", "asks", "**unseen**"
ONLY_ON = {"late-value": "angel-eye", "lost-ack": "ssi"}
# A Quick Seven, collected. With a card lost, doubled or misread, the round goes another way.
SEAT_CARD, HOLE_CARD, BET = "7s", "5h", 1000
NOISES = 12


class Dealer:
    def __init__(self, rig):
        self.rig = rig
        self.drawn = []
        self.was_asked = False

    def on_screen(self):
        state = self.rig.state
        return (state.round.script.cards if state.round else ()) + state.held

    def draw(self, card):
        self.drawn += self.rig.draw(card)
        self.answer()

    def answer(self):
        rig = self.rig
        while (prompt := rig.view.prompt).kind in ("stopped", "key-in"):
            self.was_asked = True
            missing = len(self.drawn) - len(self.on_screen())
            if prompt.kind == "key-in":
                rig.answer("key-in", card=self.drawn[0 if prompt.seat else 1])
            elif prompt.cause == "doubt":
                rig.press(prompt.actions[missing])
            elif missing:
                rig.rule("insert-card")
            else:
                rig.press(prompt.actions[0])
        if prompt.kind == "ready" and rig.state.held:
            rig.answer("deal")
            self.answer()

    def felt_differs(self):
        read = [dealt.card for dealt in self.on_screen()]
        pairs = zip(read, self.drawn, strict=False)
        return len(read) != len(self.drawn) or any(card not in (None, real) for card, real in pairs)


def play_round(rig, spoil_seat_card, spoil_hole_card=lambda: None):
    dealer = Dealer(rig)
    spoil_seat_card()
    dealer.draw(SEAT_CARD)
    spoil_hole_card()
    dealer.draw(HOLE_CARD)
    if unseen := dealer.felt_differs():
        assert not dealer.was_asked, "The dealer answered truthfully, and the screen is wrong"
        rig.rule("void-round")
        dealer.answer()
    while rig.view.prompt.kind == "choice":
        rig.press(rig.view.prompt.actions[0])
        dealer.answer()
    if rig.view.held:  # "Paid" says that it would start the next round with it.
        dealer.was_asked = True
        rig.rule("burn-held")
    rig.answer("paid")
    assert unseen or entries(rig, play.RoundFinished)[-1].data.results == {1: BET}
    rig.answer("shuffle")
    rig.draw("Kc")
    if rig.view.prompt.cause == "doubt":  # angel-eye has only now missed the unplugged card.
        rig.press(rig.view.prompt.actions[0])
    return UNSEEN if unseen else ASKS if dealer.was_asked else RECOVERED


def bits_that_differ(protocol):
    """Every bit of the report is flipped in turn. One is kept for each kind of result."""
    (frame,), kept = ENCODERS[protocol]().card(SEAT_CARD), {}
    for bit in range(8 * len(frame)):
        flipped = bytearray(frame)
        flipped[bit // 8] ^= 1 << bit % 8
        codec = make_codec(protocol, CODE_MAP)
        reports = codec.feed(bytes(flipped)) + codec.cut_off()
        kept.setdefault(tuple((r.kind, r.card and r.card == SEAT_CARD) for r in reports), bit)
    return kept.values()


def outcomes(rig, fault):
    shoe = rig.shoe
    if fault == "flipped-bit":
        return {play_round(rig, lambda b=b: shoe.flip(b)) for b in bits_that_differ(shoe.protocol)}
    if fault == "overdraw":  # Behind any other card, the second is simply the next one.
        return {play_round(rig, lambda: None, lambda: shoe.inject(fault))}
    if fault == "unplug":  # Between rounds, and in one.
        spoil = partial(shoe.inject, fault)
        return {play_round(rig, spoil), play_round(rig, lambda: None, spoil)}
    tries = NOISES if fault == "noise" else 1
    return {play_round(rig, lambda: shoe.inject(fault)) for _ in range(tries)}


def manuals_column(protocol):
    table = MANUAL.read_text().split("\n| Fault |")[1].split("\n\n")[0]
    rows = [[cell.strip(" `") for cell in line.split("|")] for line in f"||{table}".splitlines()]
    return {row[1]: row[rows[0].index(protocol)] for row in rows[2:]}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_manual_has_each_outcome_and_only_an_unseen_fault_can_mispay(training, protocol):
    rig = opened(training(protocol=protocol, seed=1, double_read_ms=5000), {1: BET})
    column = dict.fromkeys(SHOE_FAULTS, "–")
    for fault in SHOE_FAULTS:
        if ONLY_ON.get(fault, protocol) == protocol:
            column[fault] = " or ".join(sorted(outcomes(rig, fault), key=OUTCOMES.index))
    assert manuals_column(protocol) == column, f"{MANUAL.name} should say for {protocol}: {column}"
