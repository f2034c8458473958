"""The reference hands, straight through the rules."""

import pytest

from tablemgr.cards import parse_cards
from tablemgr.files import read_toml
from tablemgr.games.protocol import Move
from tablemgr.journal.accounts import DROP, POT
from tablemgr.money import parse_amount
from tablemgr.refusal import Refusal
from tests.games.stud.dealer import Dealer, game, parse_move
from tests.helpers.reference import reference


def do_chores(dealer, coming):
    """Deal, reshuffle and show, until the hand waits for the `coming` move."""
    dealer.deal()
    while dealer.play.need is not None:
        chore = dealer.play.options()[0].move
        if chore.action not in ("show", "reshuffle") or coming == Move(chore.seat, "muck"):
            return
        dealer.play.move(chore)
        dealer.deal()


def check_round(case, file_rules):
    stacks = {int(seat): parse_amount(stack) for seat, stack in case["stacks"].items()}
    stud = game(**file_rules | case.get("rules", {}))
    dealer = Dealer(stud, stacks, parse_cards(case["cards"]), case.get("button", max(stacks)))
    for action in case["actions"]:
        move = parse_move(action.lstrip("!"))
        do_chores(dealer, move)
        if action.startswith("!"):
            with pytest.raises(Refusal):
                dealer.play.move(move)
        else:
            dealer.play.move(move)
    do_chores(dealer, None)
    assert (dealer.play.need, dealer.stub) == (None, [])
    assert {str(seat): dealer.net(seat) for seat in stacks} == {
        seat: parse_amount(net) for seat, net in case["net"].items()
    }
    assert dealer.balances()[DROP] == parse_amount(case["rake"])
    assert dealer.balances()[POT] == 0


def test_every_reference_hand():
    played = 0
    for path in sorted(reference("cases").glob("stud-*.toml")):
        cases = read_toml(path)
        for case in cases["round"]:
            try:
                check_round(case, cases.get("rules", {}))
            except BaseException as error:
                error.add_note(f"In {path.name}: {case['name']}")
                raise
            played += 1
    assert played == 127
