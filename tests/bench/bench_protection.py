"""Each detector's catch rate, time to catch and false alarms. docs/protection.md has the figures.

python -m tests.bench.bench_protection [cards] [counting] [money] [honest] [baccarat] [blackjack]
    [speed] [live]
"""

import sys
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from hw_sim import players
from tablemgr.protection.pipeline import ORDER, STATISTICAL, Pipeline
from tablemgr.refusal import Refusal
from tablemgr.training.rig.full_table import training_settings, training_table
from tablemgr.training.robot.dealer import Robot
from tests.protection import baccarat_tables, blackjack_tables, frauds
from tests.protection.fast_table import Floor

SEED = 1_000_000  # The detectors were tuned, and are tested, on seeds below this.
TABLES = (1, 3, 7)


def measure(title, fraud, trials, detectors, unit, within=None, culprits=()):
    runs = [fraud(SEED + trial) for trial in range(trials)]
    took = sorted(
        taken
        for floor, taken in runs
        if taken is not None
        and (within is None or taken <= within)
        and floor.alerts[0].detector in detectors
        and set(culprits) <= set(floor.alerts[0].people)
    )
    line = f"{title}: caught {len(took)}/{trials}"
    if took:
        line += (
            f"; {unit}: median {median(took):g}, 90% {took[len(took) * 9 // 10]}, most {took[-1]}"
        )
    if first := sum(bool(f.alerts) and f.alerts[0].detector not in detectors for f, _ in runs):
        line += f"; in {first} another detector's alert ended the trial"
    if culprits:
        others = sum(bool(set(f.alerts[0].people) - set(culprits)) for f, _ in runs if f.alerts)
        line += f"; {others} name someone else"
    print(line, flush=True)
    return [floor for floor, _ in runs]


def cards():
    order, shown = ("unshuffled", "slug"), "shown cards"
    for seats in TABLES:
        fraud = partial(frauds.unshuffled, seats=seats)
        measure(f"Unshuffled, {seats} seats, in 15", fraud, 500, order[:1], shown, within=15)
    for seats in (2, 5, 8):
        fraud = partial(frauds.unshuffled, seats=seats, game="stud")
        measure(f"Unshuffled, stud, {seats} seats, first hand", fraud, 500, order[:1], shown)
    for gather in (frauds.as_dealt, frauds.as_picked_up, frauds.hands_in_any_order):
        for reverse in (False, True):

            def fraud(seed, gather=gather, reverse=reverse):
                return frauds.slug(seed, TABLES[seed % 3], gather, reverse)

            title = f"Slug {gather.__name__}{' reversed' if reverse else ''}"
            measure(title, fraud, 900, order, shown)
    floors = measure("Slug, stud", partial(frauds.slug, seats=7, game="stud"), 1000, order, shown)
    twelve = [bool(floor.alerts) for floor in floors if floor.slug_shown >= 12]
    print(f"  of those that showed 12 cards: {sum(twelve)}/{len(twelve)}")
    for crooked, game, seats in (
        ("card-missing", "quick-seven", 3),
        ("card-too-many", "quick-seven", 3),
        ("card-missing", "stud", 6),
    ):
        fraud = partial(frauds.wrong_cards, seats=seats, crooked=crooked, game=game, most=10_000)
        floors = measure(f"{crooked}, {game}", fraud, 30, ["missing-card"], "rounds")
        print(f"  median shoes: {median(floor.shoes for floor in floors):g}")


def best_fifth(seats, depth=0.75):
    """The edge that a fifth of the rounds exceed, and the count's error on a sample of rounds."""
    floor = frauds.Counted(SEED - seats, (players.flat,) * seats, pipeline=Pipeline(()))
    floor.depth = depth
    edges, errors = [], []
    for number in range(20_000):
        if floor.shoe_is_over():
            floor.shuffle()
        edges.append(floor.estimate())
        if number % 100 == 0:
            errors.append(edges[-1] - floor.exact())
        floor.deal()
    threshold = quantiles(edges, n=5)[-1]
    error = (sum(error**2 for error in errors) / len(errors)) ** 0.5
    print(f"{seats} seats: the best fifth is above {threshold:.2%}; count's rms error {error:.3%}")
    return threshold


def counting():
    def run(title, trials, **options):
        fraud = partial(frauds.counting, **options)
        floors = measure(title, fraud, trials, ["counting"], "rounds", culprits=["p1"])
        print(f"  big bets: {sum(f.big for f in floors) / sum(f.round for f in floors):.1%}")

    thresholds = {seats: best_fifth(seats) for seats in TABLES}
    for seats, threshold in thresholds.items():
        title = f"Counter by the exact edge, {seats} seats, in 200"
        run(title, 100, seats=seats, threshold=threshold, solves=True)
        run(f"Counter by the count, {seats} seats, in 200", 300, seats=seats, threshold=threshold)
    three = {"seats": 3, "threshold": thresholds[3], "most": 2_000}
    for player in (players.back_counter, players.counter_with_cover):
        run(f"{player.__name__}, in 2,000", 100, **three, player=player)
    run("Big bets only with the advantage, in 2,000", 100, **three | {"threshold": 0})
    shallow = {"threshold": best_fifth(3, 0.6), "depth": 0.6, "most": 200}
    run("Counter with 60% dealt, in 200", 200, **three | shallow)


def money():
    rigged = partial(measure, trials=100, detectors=["results"], unit="rounds")
    rigged("A player wins every hand", partial(frauds.rigged, share=1))
    rigged("A player is given 3 hands in 10", partial(frauds.rigged, share=0.3))
    rigged("A player is given 1 in 10, in 10,000", partial(frauds.rigged, share=0.1, most=10_000))
    rigged(
        "The house takes 3 rounds in 10",
        partial(frauds.rigged, share=0.3, seats=(1, 2, 3), result=-1),
    )
    short = partial(measure, trials=300, unit="counts", culprits=["d1"])
    tray = partial(frauds.stealing, count=Floor.count_tray, amount=10_000)
    short("Overpays 100", tray, detectors=["short-tray"])
    short("Overpays 100, half the time", partial(tray, share=0.5), detectors=["short-tray"])
    friend = partial(tray, friend=True)
    short("Overpays one player", friend, detectors=["short-tray"], culprits=["d1", "p1"])
    box = partial(frauds.stealing, count=Floor.count_box, game="stud")
    short("Skims 100 of rake", partial(box, amount=10_000), detectors=["short-drop"], trials=100)
    short("Skims 20 of rake", partial(box, amount=2_000), detectors=["short-drop"], trials=100)
    measure("Late bets", frauds.late_bets, 200, ["corrections"], "late bets")
    measure("Rulings", frauds.friendly_rulings, 200, ["corrections"], "rulings", culprits=["s9"])


def honest():
    tables = [
        ("quick-seven", seats, n, sloppy)
        for seats, n in ((1, 80_000), (3, 80_000), (7, 80_000))
        for sloppy in (0, 0.2)
    ]
    tables += [("stud", 6, 20_000, 0.4)]
    alarms, total = Counter(), 0
    for number, (game, seats, rounds, sloppy) in enumerate(tables):
        ways = players.HONEST if sloppy else (players.at_random,)
        floor = frauds.honest(SEED + number, seats, rounds, game, sloppy, ways=ways)
        found = Counter(alert.detector for alert in floor.alerts)
        print(f"{game}, {seats} seats, {rounds:,} rounds, {floor.shoes:,} shoes: {dict(found)}")
        alarms, total = alarms + found, total + rounds
    print(f"False alarms: {alarms.total()} in {total:,} rounds {dict(alarms)}")


def order_of_cards(title, table, gather, trials):
    def unshuffled(seed):
        return frauds.unshuffled(seed, 3, floor=table(seed, crooked="unshuffled"))

    def slug(seed):
        return frauds.slug(
            seed, 3, gather, bool(seed % 2), floor=table(seed, pipeline=Pipeline(ORDER))
        )

    measure(f"Unshuffled, {title}, in 15", unshuffled, trials, ["unshuffled"], "shown cards", 15)
    measure(f"Slug as picked up, {title}", slug, trials, ["unshuffled", "slug"], "shown cards")


def false_alarms(tables, rounds):
    alarms = Counter()
    for table in tables:
        frauds.with_counts(table, rounds)
        alarms.update(alert.detector for alert in table.alerts)
    print(f"False alarms: {alarms.total()} in {rounds * len(tables):,} rounds {dict(alarms)}")


def baccarat():
    for dealt in ("face-up", "face-down"):
        table = partial(baccarat_tables.Table, seats=1, dealt=dealt)
        order_of_cards(f"baccarat, {dealt}", table, baccarat_tables.hand_by_hand, 100)
    runs = [baccarat_tables.false_shuffle(SEED + trial)[1] for trial in range(100)]
    named = [{person for alert in alerts for person in alert.people} for alerts in runs]
    crew, others = sum("p1" in one for one in named), sum(bool(one - {"p1", "d1"}) for one in named)
    print(f"Winner on a repeated run: named in {crew}/{len(runs)}; {others} name someone else")
    caught = partial(measure, detectors=["counting"], unit="coups", culprits=["p1"])
    caught("Counter of Banker seven, in 1,000", partial(baccarat_tables.counting, most=1_000), 30)
    pairs = partial(baccarat_tables.counting, target="player-pair", most=2_000)
    caught("Counter of a pair, in 2,000", pairs, 20)
    ties = partial(baccarat_tables.paid_for_ties, share=0.2)
    caught("Paid for a fifth of losing ties, in 1,000", ties, 50, detectors=["side-bets"])
    tables = [baccarat_tables.Table(SEED + n, seats) for n, seats in enumerate((1, 1, 3, 3, 9))]
    false_alarms(tables, 10_000)


def blackjack():
    order_of_cards("blackjack", blackjack_tables.Table, blackjack_tables.as_picked_up, 200)
    caught = partial(measure, trials=100, unit="rounds", culprits=["p1"])
    counters = {f"{seats} seats": {"seats": seats} for seats in TABLES} | {
        "3 seats, 60% dealt": {"seats": 3, "depth": 0.6},
        "3 seats, 3 bets in 10 unchanged": {"seats": 3, "cover": 0.3},
    }
    for title, options in counters.items():
        fraud = partial(blackjack_tables.counting, **options)
        floors = caught(f"Hi-Lo, 1 to 12, {title}, in 1,000", fraud, detectors=["counting"])
        early = sum(floor.round <= 200 and floor.alerts[0].people == ("p1",) for floor in floors)
        print(f"  in 200: {early}")
    for way, share in (
        (blackjack_tables.knows_the_hole_card, 1),
        (blackjack_tables.knows_the_hole_card, 0.3),
        (blackjack_tables.knows_but_is_discreet, 1),
    ):
        fraud = partial(blackjack_tables.hole_carding, way=way, share=share)
        caught(
            f"{way.__name__}, in {share:.0%} of rounds, in 1,000", fraud, detectors=["hole-card"]
        )
    rules = ({}, {"decks": 2, "hits_soft_17": True, "surrender": True})
    tables = [
        blackjack_tables.Table(SEED + n, seats, **rules[n % 2])
        for n, seats in enumerate((1, 1, 3, 3, 7))
    ]
    false_alarms(tables, 10_000)


class Tape(list):
    def see(self, entry):
        self.append(entry)
        return ()


def speed():
    deals = {
        "quick-seven, 1 seat": lambda tape: frauds.honest(SEED, 1, 3_000, pipeline=tape),
        "quick-seven, 7 seats": lambda tape: frauds.honest(SEED, 7, 3_000, pipeline=tape),
        "stud, 6 seats": lambda tape: frauds.honest(SEED, 6, 3_000, "stud", 0.4, pipeline=tape),
        "baccarat, 7 seats": lambda tape: baccarat_tables.Table(SEED, 7, pipeline=tape).run(3_000),
        "blackjack, 7 seats": lambda tape: blackjack_tables.Table(SEED, 7, pipeline=tape).run(
            3_000
        ),
    }
    for title, deal in deals.items():
        deal(tape := Tape())
        for name, detectors in (("order", ORDER), ("all", ORDER + STATISTICAL)):
            # The least of several runs leaves out the odds' first working out, and other load.
            each = min(time_to_see(tape, detectors) for _ in range(3)) / len(tape)
            print(f"{title}, {name}: {each * 1e6:.1f} µs an entry", flush=True)


def time_to_see(tape, detectors):
    pipeline, start = Pipeline(detectors), time.process_time()
    for entry in tape:
        pipeline.see(entry)
    return time.process_time() - start


def live():
    """By the clock, through the pty: from a draw to its view, and from a card to its stop."""
    waits, stops = {False: [], True: []}, []
    for turn in range(20):
        watched = bool(turn % 2)
        with TemporaryDirectory() as name:
            settings = training_settings(Path(name), "quick-seven", "T1")
            with training_table(Path(name), settings, seed=turn, detectors=watched) as rig:
                waits[watched] += timed_draws(rig, turn)
                if watched:
                    stops.append(time_to_stop(rig))
    for watched, times in waits.items():
        cuts = quantiles(times, n=100)
        label = "with" if watched else "without"
        print(f"Card to view {label} detectors: median {cuts[49]:.1f} ms, 99% {cuts[98]:.1f} ms")
    print(f"Telling card to stop: median {median(stops):.1f} ms, most {max(stops):.1f} ms")


def timed_draws(rig, seed):
    times, draw = [], rig._draw

    def timed(card):
        start = time.perf_counter()
        cards = draw(card)
        times.append((time.perf_counter() - start) * 1000)
        return cards

    rig._draw = timed
    robot = Robot(rig, seed, lambda _: time.sleep(0.005))
    for _ in range(15):
        robot.play_round()
    rig._draw = draw
    return times


def time_to_stop(rig):
    times = {}
    rig.table.writer.listeners.insert(
        0, lambda entries: times.update({e.seq: time.perf_counter() for e in entries})
    )
    rig.shoe.set_crooked("unshuffled")
    rig.answer("shuffle")
    robot = Robot(rig, 1, lambda _: time.sleep(0.05))
    for _ in range(200):
        if rig.state.alerts.listed:
            break
        with suppress(Refusal):  # The stop may come in mid-step.
            robot.step()
    seq, alert = next(iter(rig.state.alerts.listed.items()))
    rig.table.detectors.catch_up(30)
    return (times[seq] - times[alert.raised.at]) * 1000


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (cards, counting, money, honest, baccarat, blackjack, speed, live)
    }
    for name in sys.argv[1:] or parts:
        start = time.process_time()
        parts[name]()
        print(f"({name}: {time.process_time() - start:.0f} s of CPU)\n")
