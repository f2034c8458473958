"""The perfect count for a Quick Seven shoe."""

from functools import cache

from tablemgr.odds.count import RunningCount
from tablemgr.odds.quick_seven import house_edge
from tablemgr.odds.quick_seven.basic import effects_of_removal
from tablemgr.odds.quick_seven.shoe import VALUE_OF, fresh_shoe


@cache
def count_for(decks: int) -> RunningCount:
    by_value = effects_of_removal(fresh_shoe(decks))
    effects = {card: float(by_value[value]) for card, value in VALUE_OF.items()}
    return RunningCount(decks, float(house_edge(decks)), effects)
