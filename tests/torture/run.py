"""One table's life, drawn from a seed. The same seed gives the same run."""

from contextlib import closing
from functools import reduce
from unittest.mock import patch

from drivers.shoe.protocols import PROTOCOLS
from tablemgr.audit import audit
from tablemgr.files import Section
from tablemgr.games.registry import GAMES
from tablemgr.journal.entries import lifecycle
from tablemgr.journal.reader import Journal
from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.service import table_store
from tablemgr.service.folder import create_folder
from tablemgr.table.apply import apply
from tablemgr.table.inputs import Start
from tablemgr.table.state import State
from tablemgr.training.robot.days import SimClock
from tests.audit.mischief import stud_rules
from tests.games.baccarat.tables import EVERY_SIDE_BET
from tests.games.blackjack.felt import any_rules
from tests.helpers.bare import NOON, RULES
from tests.torture.box import Box
from tests.torture.dealer import Dealer
from tests.torture.luck import Hurried, Luck, require
from tests.torture.tablet import Tablet
from tests.torture.wire import Wire

# A hand of stud has about four times the steps.
ROUNDS = {"quick-seven": 40, "stud": 10, "baccarat": 40, "blackjack": 20}


def game_of(seed):
    """Unless a game is asked for by name."""
    return ("quick-seven", "stud")[seed % 2]


def hurried_luck(seed, tally, game=None):
    return Hurried(seed, tally, most_ahead=9 if (game or game_of(seed)) == "stud" else 8)


def torture(folder, seed, tally, luck=None, rounds=None, game=None):
    """Raises Broken, with the last steps as a note. Returns the final state."""
    luck, name = luck or Luck(seed, tally), game or game_of(seed)
    create_folder(folder, name, "T1", training=True, now=NOON)
    box = Box(folder, _settings(name, luck), SimClock(NOON), luck)
    tablet, wire = Tablet(box, luck), Wire(_protocol(seed, box.start), box, luck)
    try:
        with patch.object(table_store, "SNAPSHOT_EVERY", luck.choice((30, 100, 300))):
            box.restart()
            dealer = Dealer(tablet, wire, luck)
            for _ in range(rounds or ROUNDS[name]):
                dealer.play_round()
                tally[name] += 1
            if tablet.state.round:  # The last "Paid" started another.
                luck.rates = luck.rates | {"draws-ahead": 0}
                dealer.play_round()
                tally[name] += 1
            if tablet.state.held:
                tablet.rule("burn-held")
            dealer.crew.count("closer")
        _check_journal(folder, tablet.state, tablet.state.rounds)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}, {wire.protocol}:", *map(str, tablet.log[-25:])]))
        raise
    finally:
        box.journal.close()
    return tablet.state


def _protocol(seed, start):
    """This wire's Angel Eye runs no game, so a table that follows one would rightly stop."""
    follows = start.game.procedure(start.house).follows_shoe
    usable = [one for one in PROTOCOLS if not (follows and one == "angel-eye")]
    return usable[seed // 2 % len(usable)]


def _baccarat_rules(luck):
    return {
        "decks": luck.choice((1, 2, 6, 8)),
        "chip": 1,
        "seats": sorted(luck.sample(range(1, 15), luck.randint(2, 9))),
        "side_bets": EVERY_SIDE_BET,
        "banker_pays": luck.choice(("commission", "six-pays-half", "seven-pushes")),
        "round_wins": luck.choice(("down", "up")),
        "dealt": luck.choice(("face-up", "face-down")),
    }


def _settings(name, luck):
    houses = {
        "quick-seven": lambda luck: {"decks": luck.choice((1, 2, 6, 8))},
        "stud": stud_rules,
        "baccarat": _baccarat_rules,
        "blackjack": any_rules,
    }
    rules = houses[name](luck)
    game = GAMES[name].from_settings(Section(RULES[name] | rules, "torture"))
    house = lifecycle.House(
        settled_hands_stand=bool(luck.getrandbits(1)),
        burn_new_shoe=luck.choice((0, 1, 1, 3)),
        shuffle_at_percent=luck.choice((30, 60, 90)),
    )
    return Start("torture", game, house)


def _check_journal(folder, state, rounds):
    with closing(Journal(folder)) as journal:
        require(reduce(apply, journal.entries(), State()) == state, "The journal is the truth")
        verdict = audit(journal)
        master = run_report("master", [journal], Query(span="all"))
    derived = (verdict.findings, verdict.rounds) == ([], rounds)
    require(derived, "Every payout can be derived again", *verdict.findings[:3])
    total = master.section("explained").total
    require((total["rounds"], total["unexplained"]) == (rounds, 0), "The reports add up", total)
