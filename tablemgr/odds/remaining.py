"""What is left of a shoe, from what was shown of it or as people type it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from tablemgr.cards import ACE_TO_KING, DECK, SUITS, Card, card_name, parse_card
from tablemgr.refusal import BadInput

TENS = "TJQK"


@dataclass
class Remaining:
    """Where suits or ranks were not given, the cards are spread evenly over them."""

    copies: Counter[Card]
    knows_suits: bool = True
    knows_ranks: bool = True  # Those of the tens and courts.


def unseen(decks: int, shown: Mapping[Card, int]) -> Counter[Card]:
    return Counter({card: max(decks - shown.get(card, 0), 0) for card in DECK})


def by_rank(copies: Mapping[Card, int]) -> Counter[str]:
    ranks = Counter(dict.fromkeys(ACE_TO_KING, 0))
    for card, count in copies.items():
        ranks[card[0]] += count
    return ranks


def words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def is_bare_rank(word: str) -> bool:
    return re.fullmatch("10|[2-9TJQKA]", word, re.IGNORECASE) is not None


def read_remaining(decks: int, counts: str | None, seen: str) -> Remaining:
    """`counts` and `seen` are as typed for --shoe and --seen."""
    left = Remaining(unseen(decks, {})) if counts is None else _from_counts(counts)
    named = [parse_card(word) for word in words(seen) if not is_bare_rank(word)]
    ranks = [parse_card(word + "s")[0] for word in words(seen) if is_bare_rank(word)]
    for card in named:
        _remove(left, [card] if left.knows_suits else _alike(left, card[0]), card_name(card))
    for rank in ranks:
        left.knows_suits = False
        _remove(left, _alike(left, rank), rank.replace("T", "10"))
    return left


def _alike(left: Remaining, rank: str) -> list[Card]:
    ranks = TENS if rank in TENS and not left.knows_ranks else rank
    return [rank + suit for suit in SUITS for rank in ranks]


def _remove(left: Remaining, any_of: list[Card], name: str) -> None:
    card = max(any_of, key=left.copies.__getitem__)
    if not left.copies[card]:
        raise BadInput(f"--seen has more of the {name} than the shoe holds")
    left.copies[card] -= 1


def _from_counts(text: str) -> Remaining:
    typed = words(text)
    if len(typed) not in (10, 13) or not all(re.fullmatch("[0-9]{1,3}", word) for word in typed):
        raise BadInput(
            "--shoe takes 13 whole numbers below 1000: the aces that are left, the twos, and so on "
            "to the kings. Or give ten, of which the last is all the tens and courts"
        )
    left = Remaining(Counter(), knows_suits=False, knows_ranks=len(typed) == 13)
    for rank, word in zip(ACE_TO_KING, typed, strict=False):
        cards = _alike(left, rank)
        left.copies.update(cards[number % len(cards)] for number in range(int(word)))
    return left
