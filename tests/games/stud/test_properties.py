"""What must hold after any legal play, with short stacks and every house rule."""

import random
from collections import Counter

import pytest

from tablemgr.cards import DECK
from tablemgr.games.protocol import Choice, Move
from tablemgr.games.stud import Stud
from tablemgr.journal.accounts import POT, seat_account
from tablemgr.money import MINOR
from tablemgr.refusal import Refusal
from tests.games.stud.dealer import Dealer, game

FLAGS = ("rotating_button", "burns", "heads_up_uncapped", "open_pair", "community_leads", "muck")
ACTIONS = ["open", "check", "call", "fold", "bet", "raise", "show", "muck", "reshuffle", "hit", ""]


def random_table(rng):
    settings = {flag: rng.random() < 0.5 for flag in FLAGS}
    for tie in ("opening_tie", "board_tie", "odd_chip"):
        settings[tie] = rng.choice(["position", "suit"])
    settings |= rng.choice([{"small_bet": 4, "big_bet": 8}, {"spread": [[4, 9]] * 5}])
    stud = game(
        **settings,
        opening=rng.choice(["bring-in", "bring-in", "high-card"]),
        ante=rng.choice([0, 1, 3]),
        bring_in=rng.randint(1, 4),
        max_raises=rng.randint(0, 4),
        rake_percent=rng.choice([0, "7.5", 100]),
        rake_cap=rng.choice([3, 1000]),
    )
    seats = rng.sample(range(1, 9), rng.choice([2, 3, 4, 5, 6, 7, 8, 8]))
    stacks = {seat: rng.randint(1, rng.choice([4, 30, 120])) * MINOR for seat in seats}
    return stud, stacks, rng.randint(1, 8)


def filled(rng, option):
    if option.amounts is None:
        return option.move
    least, most, step = option.amounts.least, option.amounts.most, option.amounts.step
    amount = rng.randrange(least, min(most, least + 20 * step) + 1, step)
    return Move(option.move.seat, option.move.action, amount)


def random_steps(rng, dealer, interrupting):
    """Plays the hand out, pausing before each step."""
    play = dealer.play
    folding = rng.choice([0, 0.1, 0.3])
    for _ in range(1000):
        yield
        if play.need is None:
            return
        if rng.random() < interrupting:
            play.move(filled(rng, rng.choice(rng.choice(play.interruptions()).options)))
        elif isinstance(play.need, Choice):
            options = [
                o for o in play.options() if o.move.action != "fold" or rng.random() < folding
            ]
            move = filled(rng, rng.choice(options))
            play.move(move)
            if move.action == "reshuffle":
                dealer.stub += [dealer.drawn[card_id] for card_id in play.returned]
        else:
            dealer.step()
    pytest.fail("The hand did not end")


def outside(play):
    """All that the table can learn from a hand."""
    return (
        play.need,
        list(play.payments),
        list(play.returned),
        play.prompt(),
        play.options(),
        play.interruptions(),
        play.felt(),
    )


def check_money(dealer, stacks):
    balances = Counter({seat_account(seat): stack for seat, stack in stacks.items()})
    by_reason = Counter()
    for paid in dealer.play.payments:
        assert paid.amount > 0
        assert paid.amount % MINOR == 0
        balances[paid.source] -= paid.amount
        balances[paid.destination] += paid.amount
        assert balances[paid.source] >= 0 or paid.reason == "drift"
        assert all(balances[seat_account(seat)] >= 0 for seat in stacks)
        by_reason[paid.seat, paid.reason] += paid.amount
    assert balances[POT] == 0
    put_in = {s: by_reason[s, "ante"] + by_reason[s, "bet"] - by_reason[s, "void"] for s in stacks}
    felt = dealer.play.felt()
    for hand in (hand for hand in felt.hands if hand.seat):
        won = by_reason[hand.seat, "win"]
        assert won <= sum(min(put_in[hand.seat], other) for other in put_in.values())
        assert hand.live or not won
    assert any(hand.live for hand in felt.hands)
    assert sum(payout.amount for payout in felt.payouts) == sum(
        paid.amount for paid in dealer.play.payments if paid.source == POT
    )


@pytest.mark.parametrize("interrupting", [0, 0.03, 0.25])
def test_every_hand_ends_with_every_chip_accounted_for(interrupting):
    for seed in range(500):
        rng = random.Random(seed)
        stud, stacks, button = random_table(rng)
        dealer = Dealer(stud, stacks, rng.sample(DECK, 52), button)
        for _ in random_steps(rng, dealer, interrupting):
            if rng.random() < 0.05:
                felt = dealer.play.felt()
                on_the_felt = [pot.amount for pot in felt.pots] + [h.stake for h in felt.hands]
                assert sum(on_the_felt) == dealer.balances()[POT], seed
        check_money(dealer, stacks)
        if not interrupting:
            for hand in dealer.play.felt().hands:
                if not hand.live or hand.note == "Wins unseen":
                    assert not {card.id for card in hand.cards} & set(dealer.revealed), seed


def test_a_refused_move_changes_nothing():
    actions = ACTIONS + sorted(Stud.interrupting)
    refused = 0
    for seed in range(40):
        rng = random.Random(seed)
        stud, stacks, button = random_table(rng)
        dealer = Dealer(stud, stacks, rng.sample(DECK, 52), button)
        for _ in random_steps(rng, dealer, 0.02):
            before = outside(dealer.play)
            seat = rng.choice([getattr(dealer.play.need, "seat", 0), rng.randint(-1, 9)])
            amount = rng.choice([None, None, -MINOR, 0, 450, 4 * MINOR, 10**30])
            move = Move(seat, rng.choice(actions), amount, rng.choice([None] * 9 + ["As"]))
            if move.action == "reshuffle" and dealer.play.need == Choice(0):
                continue
            try:
                dealer.play.move(move)
            except Refusal:
                refused += 1
                assert outside(dealer.play) == before, (seed, move)
    assert refused > 1000


def test_hands_that_differ_only_in_unshown_cards_look_the_same():
    def watch(seed, cards):
        rng = random.Random(seed)
        stud, stacks, button = random_table(rng)
        dealer = Dealer(stud, stacks, cards, button)
        return dealer, [outside(dealer.play) for _ in random_steps(rng, dealer, 0.02)]

    for seed in range(12):
        cards = random.Random(-seed).sample(DECK, 52)
        dealer, seen = watch(seed, cards)
        felt = dealer.play.felt()
        shown = {card.card for hand in felt.hands for card in hand.cards}
        unshown = [card for card in cards if card not in shown]
        swapped = [card if card in shown else unshown.pop() for card in cards]
        assert swapped != cards
        assert watch(seed, swapped)[1] == seen
