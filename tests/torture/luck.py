"""What a seed decides: which things go wrong in its run, and how often."""

import random

# The highest rate of each. A run leaves half of them out, so that rare pairs get to meet.
RATES = {
    # For each commit.
    "crash-before": 0.02,
    "crash-after": 0.02,
    "failed-write": 0.02,
    # For each command.
    "retry": 0.1,
    "double-tap": 0.1,
    "old-retry": 0.02,
    "clock-jump": 0.005,
    # For each card.
    "shoe-fault": 0.1,
    # For each step of a round.
    "draws-on": 0.9,
    "fails-to-notice": 0.9,
    "wrong-tap": 0.05,
    "interruption": 0.03,
    "misdeal": 0.006,
    "struck": 0.03,
    "leaves": 0.02,
    # For each bet.
    "bet-for-dealer": 0.4,
    # For each round.
    "wrong-bet": 0.2,
    "noticed-after-paying": 0.5,
    "draws-ahead": 0.6,
    "misread": 0.4,
    "tips-at-payout": 0.3,
    "late-ruling": 0.4,
    "broken-shoe": 0.05,
    "relief": 0.05,
    "count": 0.03,
}


class Broken(Exception):
    """A guarantee does not hold."""


def require(holds, promise, *evidence):
    if not holds:
        raise Broken("\n".join([promise, *map(repr, evidence)]))


class Luck(random.Random):
    """`tally` counts what happened."""

    most_ahead = 99  # How many cards the dealer lets be held before catching up.

    def __init__(self, seed, tally):
        super().__init__(f"torture {seed}")
        self.tally = tally
        self.rates = {name: self.choice((0, top * self.random())) for name, top in RATES.items()}
        self.waits = bool(self.getrandbits(1))  # The dealer leaves every call for the payout.

    def has(self, name):
        happens = self.random() < self.rates[name]
        self.tally[name] += happens
        return happens


class Hurried(Luck):
    """A dealer who is often late or ahead, by up to a street, but makes no error."""

    def __init__(self, seed, tally, most_ahead):
        super().__init__(seed, tally)
        self.most_ahead = most_ahead
        hurry = {"draws-on": 0.8, "draws-ahead": 0.5, "bet-for-dealer": 0.1, "relief": 0.03}
        self.rates = dict.fromkeys(RATES, 0) | hurry | {"leaves": 0.01, "tips-at-payout": 0.2}
