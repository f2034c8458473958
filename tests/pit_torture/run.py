"""One run: a seed's days, and then the checks."""

from tests.pit_torture.checks import faults
from tests.pit_torture.world import World

DAYS, STEPS_A_DAY = 3, 90


def torture(floor, seed, tally, days=DAYS, **options):
    """Returns what is wrong at the end. An error has the last steps as a note."""
    world = World(floor, seed, tally, days, **options)
    try:
        world.run(STEPS_A_DAY)
        return list(faults(world))
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}:", *world.log[-10:]]))
        raise
