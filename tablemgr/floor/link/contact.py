"""How often tables call, and when silence means that one is cut off."""

LEAST_S = 2.0
CALLS_A_SECOND = 60  # With nothing to say, from all tables together. News is sent at once.


def interval_s(tables: int) -> float:
    return max(LEAST_S, tables / CALLS_A_SECOND)


def cut_off(silent_s: float, tables: int) -> bool:
    return silent_s > 2 * interval_s(tables) + 6
