"""Do the daily packets lead to the frauds that `tablemgr simulate` plants?

python -m tests.bench.bench_packet DIR. Tables that are in DIR already are not played again.
"""

import json
import subprocess
import sys
import time
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path

from tablemgr.reports.catalogue import run_report
from tablemgr.reports.query import Query
from tablemgr.reports.reading.journals import opened

START, DAYS = date(2026, 3, 1), 30
ROUNDS_A_DAY, STUD_HANDS_A_DAY = 16, 6
ALL = ("overpay", "late-bet", "skim")
TABLES = {
    "Q1": ("quick-seven", ALL),
    "BJ1": ("blackjack", ALL),
    "BAC1": ("baccarat", ALL),
    "S1": ("stud", ("skim",)),
    "Q2": ("quick-seven", ()),
}
LEAD_OF = {"overpay": "tray", "late-bet": "late-bets", "skim": "box"}


def simulate(folder):
    running = []
    for seed, (table, (game, frauds)) in enumerate(TABLES.items(), 1):
        if not (folder / table).exists():
            words = ["simulate", folder / table, "--game", game, "--seed", seed, "--days", DAYS]
            rounds = STUD_HANDS_A_DAY if game == "stud" else ROUNDS_A_DAY
            words += ["--start", START, "--rounds-a-day", rounds]
            words += [word for fraud in frauds for word in ("--fraud", fraud)]
            words += ["--answer-key", folder / f"{table}.json"] if frauds else []
            running.append(subprocess.Popen([sys.executable, "-m", "tablemgr", *map(str, words)]))
    if any([process.wait() for process in running]):  # noqa: C419
        raise SystemExit("A simulation failed")


def leads_to(lead, act):
    """It must name the dealer, and the box, or else the accomplice and the round."""
    if lead["kind"] != LEAD_OF[act["fraud"]] or f"({act['dealer']})" not in lead["who"]:
        return False
    if act["fraud"] == "skim":
        return f"Box {act['box']} " in lead["what"]
    if act["player"] not in lead["players"]:
        return False
    if act["fraud"] == "late-bet":
        return str(act["round"]) in lead["rounds"].split(", ")
    first, _, last = lead["rounds"].partition("-")
    return int(first) <= act["round"] <= int(last or first)


def main(folder):
    simulate(folder)
    planted = defaultdict(list)
    for key in folder.glob("*.json"):
        for act in json.loads(key.read_text())["planted"]:
            planted[act["day"], act["table"]].append(act)
    found, missed, idle, alerts, seconds = [], [], Counter(), [], []
    for day in (START + timedelta(days=number) for number in range(DAYS)):
        began = time.process_time()
        with opened(folder / table for table in TABLES) as journals:
            packet = run_report("packet", journals, Query(day, day))
        seconds.append(time.process_time() - began)
        leads = [row.cells for row in packet.section("attention").rows]
        alerts += [f"{day} {one['table']} {one['what']}" for one in leads if one["kind"] == "alert"]
        for table in TABLES:
            own, acts = [one for one in leads if one["table"] == table], planted[str(day), table]
            for act in acts:
                (found if any(leads_to(one, act) for one in own) else missed).append(act)
            idle.update(one["kind"] for one in own if not any(leads_to(one, act) for act in acts))
    for fraud in ALL:
        hit, miss = ([act for act in acts if act["fraud"] == fraud] for acts in (found, missed))
        days_hit, days = ({(a["day"], a["table"]) for a in acts} for acts in (hit, hit + miss))
        print(f"{fraud}: {len(hit)} of {len(hit + miss)} acts,", end=" ")
        print(f"on {len(days_hit)} of {len(days)} table-days")
    for act in missed:
        print("Missed:", *(act[key] for key in ("fraud", "table", "day", "round", "amount")))
    print("Items that lead to no planted act:", dict(idle))
    print("Alerts:", *alerts, sep="\n  ")
    print("CPU seconds for each day's packet:", *(f"{one:.2f}" for one in seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
