"""What holds whatever is pressed, drawn or broken, in whatever order."""

import random
from collections import defaultdict
from functools import reduce
from itertools import pairwise

import pytest

from tablemgr.cards import DECK
from tablemgr.journal.entries import lifecycle, play
from tablemgr.table.apply import apply
from tablemgr.table.reconciling import matches_record
from tablemgr.table.screen import View
from tablemgr.table.state import State
from tests.helpers.monkey import Monkey

STAKES = {
    "quick-seven": {1: 1000, 3: 2500, 6: 500},
    "stud": {1: 20000, 2: 3000, 4: 900, 7: 50000},
}
CASES = [(game, seed) for game in STAKES for seed in range(8)]


def monkeyed(bare, game, seed, steps, swap=None):
    monkey = Monkey(bare(game, seed=seed).open(STAKES[game]), seed, swap)
    for _ in range(steps):
        monkey.step()
        yield monkey


@pytest.mark.parametrize(("game", "seed"), CASES)
def test_the_ledger_balances_and_the_journal_replays_to_the_live_state(bare, game, seed):
    for monkey in monkeyed(bare, game, seed, 500):
        state = monkey.table.state
        balances = state.books.balances
        assert sum(balances.values()) == 0
        assert not [stop for stop in state.stops.values() if stop.cause == "must-void"]
        assert state.round is None or matches_record(state.round)
        on_felt = {name: sum_ for name, sum_ in balances.items() if name[:3] in ("bet", "pot")}
        assert min(on_felt.values(), default=0) >= 0
        assert state.round or not any(on_felt.values())
        if game == "stud":
            assert all(sum_ >= 0 for name, sum_ in balances.items() if name.startswith("seat"))
    assert reduce(apply, monkey.table.journal.entries(), State()) == state


@pytest.mark.parametrize(("game", "seed"), CASES)
def test_staff_can_always_end_the_round_from_the_tablet(bare, game, seed):
    ended = 0
    for step, monkey in enumerate(monkeyed(bare, game, 100 + seed, 400)):
        if step % 23 == 22 and monkey.table.state.round:
            monkey.end_round()
            ended += 1
            assert monkey.table.state.books.balance("pot") == 0
    assert ended


@pytest.mark.parametrize(("game", "seed"), CASES)
def test_cards_that_were_not_shown_make_no_difference_to_anything_seen(bare, game, seed):
    steps = random.Random(seed).randint(60, 300)
    *_, first = monkeyed(bare, game, 200 + seed, steps)
    *_, twin = monkeyed(bare, game, 200 + seed, steps, swap=_other_secrets(first.table, seed))
    secrets = [[read.card for read in one.table.entries(play.CardRead)] for one in (first, twin)]
    assert secrets[0] != secrets[1]
    # The one exception: at a round's end, the check for too many copies covers every card.
    until = min(_checked_secrets_at(first), _checked_secrets_at(twin))
    assert until > 50
    assert _without_head(first.seen[:until]) == _without_head(twin.seen[:until])


def _checked_secrets_at(monkey):
    """Where in what was seen the first stop that names no card begins."""
    stops = monkey.table.journal.marked(play.Stopped)
    seq = next((one.seq for one in stops if one.data.text.startswith("A card has come")), None)
    views = (at for at, one in enumerate(monkey.seen) if isinstance(one, View) and one.seq < seq)
    return len(monkey.seen) if seq is None else max(views) + 1


def _other_secrets(table, seed):
    """Other values for the unshown cards, which leave the check for too many copies as it was."""
    entries = list(table.journal.entries())
    shown = {
        entry.data.card_id
        for entry in entries
        if isinstance(entry.data, play.CardPlaced | play.CardShown) and entry.data.card
    }
    unshown = {
        entry.seq: entry.data.card
        for entry in entries
        if isinstance(entry.data, play.CardRead) and entry.data.card and not entry.data.keyed
        if entry.seq not in shown
    }
    if table.game.banked:
        return {card_id: random.Random(f"{seed} {card_id}").choice(DECK) for card_id in unshown}
    # With one deck, the unshown cards of each shuffle change places.
    by_deck, deck = defaultdict(dict), 0
    for entry in entries:
        deck += isinstance(entry.data, play.Shuffled)
        if entry.seq in unshown:
            by_deck[deck][entry.seq] = unshown[entry.seq]
    swap = {}
    for cards in by_deck.values():
        ids = list(cards)
        swap |= {one: cards[other] for one, other in pairwise([*ids, ids[0]])}
    return swap


def _without_head(seen):
    """The head's hash is of a journal with its own random key."""
    return [repr(one).partition("head=")[0] for one in seen]


@pytest.mark.parametrize(("game", "seed"), CASES)
def test_no_ruling_turns_up_a_face_down_card_and_no_seal_covers_one(bare, game, seed):
    *_, monkey = monkeyed(bare, game, 300 + seed, 500)
    state, down, ruling = State(), set(), False
    for entry in monkey.table.journal.entries():
        data, state = entry.data, apply(state, entry)
        if isinstance(data, lifecycle.Seal):
            assert state.round is None
            assert not state.held
        elif isinstance(data, play.Ruling):
            round_ = state.round
            down = {one.id for one in round_.script.cards} - round_.shown if round_ else set()
            ruling = True
        elif isinstance(data, lifecycle.Accepted):
            ruling = False
        elif isinstance(data, play.CardPlaced | play.CardShown) and data.card and ruling:
            assert data.card_id not in down
