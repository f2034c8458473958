"""The shoe that runs baccarat, against the protocol's description."""

import re

import pytest
from click.testing import CliRunner

from hw_sim.baccarat import AngelEyeBaccarat
from hw_sim.cli import main
from hw_sim.game_shoe import GameShoe


def words(frames):
    """As in "D 81 80"."""
    found = (re.match(rb"\x05\d(\w)([\x80-\xff]*)", frame) for frame in frames)
    return [f"{one[1].decode()} {one[2].hex(' ').upper()}".strip() for one in found]


def draw(shoe, cards):
    return words(frame for card in cards.split() for frame in shoe.card(card))


def test_the_burn_the_withheld_values_and_a_card_too_many():
    shoe = AngelEyeBaccarat(withholds=True)
    assert draw(shoe, "2d Ks Ks") == ["D C0 92", "D D2 80", "D D1 80", "D D0 80"]
    assert draw(shoe, "Qc 4d 6h 4s") == ["D 81 80", "D 91 80", "D 82 80", "D 92 80"]
    assert words(shoe.overdraw("Ah")) == ["E 82", "d A0 80", "e 82"]
    assert words(shoe.afterwards()) == ["I 81 AC", "I 91 94", "I 82 C6", "I 92 B4", "G C2"]
    assert draw(shoe, "Kd 8h Ks") == ["R 81 80", "D 91 80", "D 82 80", "D 92 80"]
    assert words(shoe.overdraw("2c", withdrawn=True)) == ["E 82", "d A0 80", "i 81 A2", "e 82"]
    assert words(shoe.afterwards())[::4] == ["I 81 C1", "G 92"]


def test_values_may_come_with_each_card():
    shoe = AngelEyeBaccarat(withholds=False)
    shoe.part_dealt()
    assert draw(shoe, "6h 2c Kh 3d As") == ["D 81 C6", "D 91 A2", "D 82 CD", "D 92 93", "D 93 B1"]
    assert words(shoe.afterwards()) == ["G A0"]


def test_the_cut_card_comes_out_once_and_a_wrong_result_waits_for_the_coups_end(monkeypatch):
    with GameShoe(decks=1, seed=1) as shoe:
        sent = []
        monkeypatch.setattr(shoe, "_send", lambda frames, fault=None: sent.extend(words(frames)))
        shoe.stack(["As", "2s", "9h", "4c", "Kd", "3c"])
        shoe.inject("wrong-result")
        while shoe.remaining > 14:
            shoe.draw()
        assert "C" not in sent
        shoe.draw()
        shoe.draw()
    assert sent.count("C") == 1
    assert next(word for word in sent if word.startswith("G")) == "G C0"  # Player won.


@pytest.mark.parametrize(
    ("options", "why"),
    [("--withhold", "goes with --baccarat"), ("--baccarat --protocol ssi", "Only angel-eye")],
)
def test_wrong_options_are_named(options, why):
    result = CliRunner().invoke(main, ["shoe", *options.split()])
    assert (result.exit_code, why in result.output) == (2, True)


def test_it_is_worked_from_the_command_line():
    lines = "draw As\nfault exposed-overdraw\nforce-end\nrestart\n"
    result = CliRunner().invoke(main, ["shoe", "--baccarat", "--withhold"], input=lines)
    assert result.stdout.split()[1:] == ["As", "ok", "ok", "ok"]
