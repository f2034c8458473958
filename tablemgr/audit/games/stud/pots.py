"""Who gets what at the end of a hand."""

from collections.abc import Callable

from tablemgr.audit.games.stud.rules import Rules
from tablemgr.audit.games.stud.seats import Seat, hand_strength, height
from tablemgr.cards import Card


def most_at_stake(seats: list[Seat]) -> int:
    """What a seat put in above this was never called."""
    second = sorted(seat.total for seat in seats)[-2]
    return min(second, max(seat.total for seat in seats if seat.live))


def pay(rules: Rules, seats: list[Seat], board: list[int], value: Callable[[int], Card]) -> int:
    """Sets what each seat gets back and wins. `seats` are in position order. Returns the rake."""
    most = most_at_stake(seats)
    tops = sorted({min(seat.total, most) for seat in seats if seat.live or seat.mucked})
    won = dict.fromkeys(seats, 0)
    paid = raked = 0
    for top in tops:
        so_far = sum(seat.dead_ante + min(seat.total, top) for seat in seats)
        rake = so_far * rules.rake_basis_points // 10_000 // rules.chip * rules.chip
        rake = rake if rules.rake_cap is None else min(rake, rules.rake_cap)
        pot = (so_far - paid) - (rake - raked)
        paid, raked = so_far, rake
        winners = [seat for seat in seats if seat.live and seat.total >= top]
        if len(winners) > 1:
            ranks = [hand_strength(one, [*map(value, one.cards + board)]) for one in winners]
            winners = [one for one, rank in zip(winners, ranks, strict=True) if rank == max(ranks)]
        if len(winners) > 1 and rules.odd_chip == "suit":
            winners.sort(key=lambda one: max(height(value(at)) for at in one.cards), reverse=True)
        chips, odd = divmod(pot // rules.chip, len(winners))
        for place, seat in enumerate(winners):
            won[seat] += (chips + 1 if place < odd else chips) * rules.chip
    for seat in seats:
        seat.uncalled, seat.won = max(seat.total - most, 0), won[seat]
        seat.stack += seat.uncalled + seat.won
    return raked
