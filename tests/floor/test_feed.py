"""What the feed says, and to whom."""

import json
import re

import pytest

from tablemgr.journal.entries import lifecycle, pit, play
from tablemgr.table.commands.alerts import Detected
from tablemgr.table.decide import Happening
from tablemgr.training.rig.staff import AUDITOR, MANAGER, SUPERVISOR
from tests.floor.following import Consumer, entries, feed_cli, kinds
from tests.floor.restoring import backed_up, one_round, restored
from tests.helpers.pit_work import exchange

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def correct(box, command, **body):
    box.send(command, approver=SUPERVISOR, reason="Mistyped", **body)
    return box.sync()


def last_seq(box, kind):
    return entries(box, kind)[-1].seq


def mispay(box):
    box.rig.rule("mispay", round=1, seat=1, amount=500, what="overpaid")
    return box.sync()


@on_sqlite
@pytest.mark.parametrize("game", ["quick-seven", "stud", "baccarat"])
def test_the_rounds_add_up_to_the_ratings_report_and_hold_no_card(floor, game):
    floor.box("T1", game).sync().play(6).sync()
    floor.box("T2", training=True).sync().play().sync()
    (consumer := Consumer(floor)).news(limit=2)
    rounds, results, bets, losses = consumer.standing("round"), 0, 0, 0
    for seat in (seat for one in rounds for seat in one["seats"]):
        results += seat["mispaid"] + sum(one["result"] for one in seat["wagers"])
        bets += sum(one["bet"] for one in seat["wagers"])
        losses += sum(one["bet"] * (one["house_edge"] or 0) for one in seat["wagers"])
    rows = floor.report("ratings", "players")
    assert [one["number"] for one in rounds] == [1, 2, 3, 4, 5, 6]
    assert results == sum(row["result"] for row in rows)
    assert bets == sum(row["wagers"] for row in rows) > 0
    assert losses == pytest.approx(sum(row["theoretical"] or 0 for row in rows), abs=len(rows))
    assert not re.search(
        r'"[2-9TJQKA][cdhs]"|[♣♦♥♠]', json.dumps(consumer.events, ensure_ascii=False)
    )


@on_sqlite
def test_amendments_and_mispays_bring_the_whole_round_again(floor):
    box, consumer = one_round(floor), Consumer(floor)
    [finished] = consumer.news()
    mispay(box).rig.rule("correct-bet", round=1, seat=1, amount=2500)
    box.sync()
    news = consumer.news()
    assert kinds(news) == ["round-amended", "round-amended"]
    assert {one["subject"] for one in news} == {finished["subject"]}
    seats = [one["round"]["seats"][0] for one in (finished, *news)]
    figures = [(one["wagers"][0]["result"], one["mispaid"]) for one in seats]
    assert figures == [(1000, 0), (1000, 500), (2500, 500)]


@on_sqlite
def test_a_buy_in_is_keyed_again_and_voided(floor):
    box, consumer = floor.box("T1").sync().open(), Consumer(floor)
    exchange(box, 2000)
    entry = last_seq(box, pit.Exchanged)
    for amount in (20_000, 0):
        correct(box, "correct-exchange", entry=entry, amount=amount)
    news = consumer.news()
    assert kinds(news) == ["buy-in", "buy-in-corrected", "buy-in-voided"]
    assert [one["buy_in"]["amount"] for one in news] == [200_000, 20_000, 0]
    assert len({one["subject"] for one in news}) == 1


@on_sqlite
def test_a_wrong_card_takes_its_rounds_and_buy_ins_with_it_and_joins_are_told(floor):
    box, consumer = one_round(floor), Consumer(floor)
    exchange(box, 300)
    exchange(box, 400, seat=2)
    box.sync()
    consumer.news()
    other = box.rig.state.seats[2].player
    correct(box, "correct-player", visit=box.rig.state.books.people.seated[1], player="P2")
    assert kinds(consumer.news()) == ["players-joined", "round-amended", "buy-in-corrected"]
    assert [one["player"] for one in consumer.standing("buy_in")] == ["P2", other]
    assert consumer.standing("round")[0]["seats"][0]["player"] == "P2"
    box.send("join-players", by=SUPERVISOR, unnamed=other, player="P3", reason="Showed it")
    correct(box, "part-players", unnamed=other, player="P3")
    assert [(one["kind"], one["join"]) for one in consumer.news()] == [
        ("players-joined", {"player": other, "into": "P3", "joined": True}),
        ("players-parted", {"player": other, "into": "P3", "joined": False}),
    ]


@on_sqlite
def test_a_rating_by_hand_is_followed_to_its_close(floor):
    folder = floor.folder("T1", "baccarat")
    settings = folder / "table.toml"
    text, found = re.subn(r"(?m)^#? ?track_bets = true", "track_bets = false", settings.read_text())
    assert found
    settings.write_text(text)
    floor.enrol(folder, floor.code("T1"))
    box = floor.run(folder).sync().open()
    box.send("open-rating", by=SUPERVISOR, player="P1", average_bet=5000, spot="banker")
    rating = last_seq(box, pit.Rated)
    box.play(2).send("close-rating", by=SUPERVISOR, rating=rating, outcome="lost", amount=700)
    dealt = sum(not one.data.voided for one in entries(box.sync(), play.RoundFinished))
    (consumer := Consumer(floor)).news()
    [now] = (one for one in consumer.standing("rating") if one["player"] == "P1")
    assert (now["average_bet"], now["result"], now["rounds"]) == (5000, -700, dealt)
    assert now["opened"] <= now["closed"]
    assert now["house_edge"] == pytest.approx(0.0106, abs=0.0001)


@on_sqlite
def test_what_is_entered_again_after_a_restore_is_not_sent_again(floor):
    def work(box):
        alert = lifecycle.AlertRaised("slugs", "A run came again", "0.000001", rounds=(1,), at=1)
        box.table.writer.note(Happening("@slugs", Detected(alert)))
        mispay(box).rig.rule("correct-bet", round=1, seat=1, amount=2500)
        box.send("close-alert", by=AUDITOR, alert=last_seq(box, lifecycle.AlertRaised), note="Seen")
        return correct(box, "correct-exchange", entry=entry, amount=100)

    old, consumer = one_round(floor), Consumer(floor)
    exchange(old, 300)
    entry, backup = last_seq(old, pit.Exchanged), backed_up(floor, old)
    work(old)
    finished, _, raised, *rest = consumer.news()
    assert raised["alert"]["rounds"] == [finished["subject"]]
    assert kinds(rest) == ["round-amended", "round-amended", "alert-handled", "buy-in-corrected"]
    new = work(restored(floor, backup).open())
    assert consumer.news() == []
    for amount in (3000, 2500):  # The last is like the lost one, but is no repeat.
        new.rig.rule("correct-bet", round=1, seat=1, amount=amount)
    new.sync()
    seats = [one["round"]["seats"][0] for one in consumer.news()]
    assert [one["wagers"][0]["result"] + one["mispaid"] for one in seats] == [3500, 3000]
    assert [row["result"] for row in floor.report("ratings", "players")] == [3000]


def test_a_token_reads_only_the_feed_until_it_is_revoked(floor):
    loyalty, video = Consumer(floor), Consumer(floor, "video")
    assert [one.ask().status_code for one in (loyalty, video)] == [200, 200]
    assert loyalty.ask("/api/v1/board").status_code == 401
    assert floor.request("GET", "/api/v1/feed", MANAGER).status_code == 401
    assert "has a token already" in feed_cli(floor, "issue", "video").output
    assert "small letters" in feed_cli(floor, "issue", "A b").output
    feed_cli(floor, "revoke", "loyalty", "--reason", "Leaked")
    assert [one.ask().status_code for one in (loyalty, video)] == [401, 200]
    assert "has no feed token" in feed_cli(floor, "revoke", "loyalty", "--reason", "x").output
    assert re.findall(r"(?m)^\w+", feed_cli(floor, "list").stdout) == ["video"]
    assert "Revoked the feed token of loyalty: Leaked" in str(floor.get("/menus/log"))


@on_sqlite
def test_a_wrong_request_is_told_what_is_wrong(floor):
    consumer = Consumer(floor)
    for term, values in {"after": ("", "5", "9" * 40), "limit": ("0", "1001", "²")}.items():
        for value in values:
            assert f"`{term}` is" in consumer.ask(**{term: value}).json["error"]["message"]
    assert "only `after` and `limit`" in consumer.ask(cursor="0").json["error"]["message"]
