"""How many taps a round of blackjack costs, for seven seats that play basic strategy.

The bets stay as they are, and nobody insures. Each setting gets the same cards.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from tablemgr.games.protocol import Choice
from tablemgr.table.forms import move_body
from tablemgr.table.work_out import tried, work_out
from tests.helpers.bare import BareTable


def step(table):
    """One card or one tap. Returns the tap's name."""
    prompt, round_ = table.view.prompt, table.state.round
    if prompt.kind in ("pay", "shuffle"):
        table.press(prompt.actions[0])
        return prompt.actions[0].command
    play = round_ and work_out(round_.script).play
    if play and isinstance(play.need, Choice):
        options = play.options()
        move = next((option for option in options if option.usual), options[0]).move
        if move != play.need.by_drawing or not a_card_follows(table, move):
            table.answer("decide", **move_body(move))
            return move.action
    table.draw()
    return None


def a_card_follows(table, move):
    """The dealer sees the hole card, and so knows whether to draw."""
    script = table.state.round.script
    after = tried(script, move)
    if move.action == "turn-up":
        after.take(after.need.card_id, script.card(after.need.card_id).card)
    return after.need is not None


def taps(rounds, **rules):
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(BareTable(Path(scratch, "table"), "blackjack", **rules)) as table,
    ):
        table.open(dict.fromkeys(range(1, 8), 1000))
        counted = Counter()
        while counted["paid"] < rounds:
            counted[step(table)] += 1
    del counted[None]
    return counted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2000)
    rounds = parser.parse_args().rounds
    for draw_hits in (False, True):
        counted = taps(rounds, draw_hits=draw_hits)
        each = ", ".join(f"{name} {times / rounds:.2f}" for name, times in counted.most_common())
        print(f"draw_hits = {draw_hits}: {counted.total() / rounds:.2f} taps a round ({each})")


if __name__ == "__main__":
    main()
