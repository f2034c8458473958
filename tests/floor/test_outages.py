"""Real table processes deal on while the link is cut, the floor killed and PostgreSQL crashed."""

import json
import re
from contextlib import ExitStack

import pytest

from hw_sim.shoe import SimShoe
from tablemgr.journal.reader import Journal
from tablemgr.link import client
from tests.floor.relay import relay
from tests.helpers.casino import floor_process, sealed_rows
from tests.helpers.postgres import until
from tests.helpers.served import served

GAMES = {"T1": "quick-seven", "T2": "stud", "T3": "quick-seven"}


class Dealt:
    """A `tablemgr serve`, with its shoe and its own link to the floor."""

    def __init__(self, floor, name, url, stack):
        self.name, game = name, GAMES[name]
        self.folder = floor.folder(name, game)
        decks = 1 if game == "stud" else 6
        self.shoe = stack.enter_context(SimShoe(decks=decks, seed=int(name[1])))
        settings = self.folder / "table.toml"
        settings.write_text(settings.read_text().replace("/dev/ttyUSB0", self.shoe.port))
        self.link = stack.enter_context(relay())
        self.link.floor = url
        client.enrol(self.folder, client.FloorAddress(self.link.url), floor.code(name))
        box = floor.run(self.folder).sync()  # It gets the staff, who then sign in.
        box.stop()
        self.table = stack.enter_context(served(self.folder))
        self.table.open(self.shoe, dict.fromkeys((1, 2), 50_000 if game == "stud" else 1000))
        self.rounds = 0

    def step(self):
        prompt = self.table.view["prompt"]
        assert prompt["kind"] != "stopped", prompt
        if prompt["kind"] == "ready" or not prompt["actions"]:
            self.table.draw(self.shoe)
            return prompt
        action = prompt["actions"][0]
        self.table.send(action["command"], **action["body"])
        if prompt["kind"] == "shuffle" or (prompt["kind"], GAMES[self.name]) == ("pay", "stud"):
            self.shoe.shuffle()
        return prompt

    def start_round(self):
        """Up to the first choice, when cards lie face down."""
        while self.table.view["prompt"]["kind"] not in ("choice", "pay"):
            self.step()

    def finish_round(self):
        while self.step()["kind"] != "pay":
            pass
        self.rounds += 1

    def check_secrets(self):
        """In mid-round: nothing that the table has ever said gives away a card of this round."""
        with Journal(self.folder) as journal:
            sealed = journal.last_seal()[0]
            unsealed = list(journal.rows(sealed + 1))
        assert any(b'"card-read"' in body for _, body, _ in unsealed)
        said = b"".join(self.link.said)
        assert not any(digest.encode() in said for _, _, digest in unsealed)
        for sync in self.link.syncs():
            assert sync["after"]["seq"] + len(sync.pop("entries")) <= sealed
            assert not re.search(r'"[2-9TJQKA][cdhs]"|[♠♥♦♣]', json.dumps(sync, ensure_ascii=False))


@pytest.mark.parametrize("backend", ["postgresql"])
def test_dealing_never_waits_for_the_floor_and_the_copies_end_up_whole(floor, cluster):
    def deal_a_round():
        for one in tables:
            one.start_round()
            one.table.send("call-floor")  # News, so the table calls while cards are face down.
        for one in tables:
            until(lambda one=one: (one.link.syncs()[-1]["status"] or {}).get("calling") or cut())
            one.check_secrets()
            one.finish_round()
            one.table.send("call-floor", calling=False)

    def cut():
        return all(one.link.unanswered for one in tables)

    def caught_up():
        return all(floor.rows(one.name) == sealed_rows(one.folder) for one in tables)

    with ExitStack() as stack:
        first = stack.enter_context(ExitStack())
        url = first.enter_context(floor_process(floor.where, workers=2))
        tables = [Dealt(floor, name, url, stack) for name in GAMES]
        deal_a_round()
        until(caught_up)

        for one in tables:
            one.link.is_cut = True
        waiting = until(lambda: cut() and [set(one.link.unanswered) for one in tables])
        deal_a_round()
        # The whole round was dealt while one and the same call went unanswered.
        assert [one.link.unanswered for one in tables] == waiting
        for one in tables:
            one.link.mend()

        first.close()  # SIGKILL, as the tables start to catch up.
        deal_a_round()
        assert not caught_up()
        url = stack.enter_context(floor_process(floor.where, workers=2))
        for one in tables:
            one.link.floor = url
        until(lambda: floor.get("/board")["totals"]["rounds"] > len(tables))

        cluster.crash()
        try:
            deal_a_round()
            assert floor.request("GET", "/api/v1/health").status_code == 503
        finally:
            cluster.start()
        until(caught_up)

    audit = json.loads(floor.cli("audit", "--json").stdout)
    assert (audit["ok"], audit["rounds"], floor.alarms()) == (True, 4 * len(tables), set())
    assert floor.get("/board")["totals"]["rounds"] == audit["rounds"]
