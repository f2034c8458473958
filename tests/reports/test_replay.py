import msgspec
import pytest

from tablemgr.cards import card_name
from tablemgr.journal.entries import Entry, lifecycle, play
from tablemgr.refusal import BadInput, Refusal
from tablemgr.reports.reading.source import Source
from tablemgr.reports.replay.recent import recent_rounds
from tablemgr.reports.replay.steps import replay
from tests.helpers.pit_work import collect, misdeal, report, robot_days


def replayed(table, number, **options):
    return replay([Source(table.journal)], "T1", number, **options)


def felt(step):
    return {hand.place: [card.card for card in hand.cards] for hand in step.hands}


def names(made, card):
    text = msgspec.json.encode(made).decode()
    return f'"{card}"' in text or card_name(card) in text


def test_a_forced_discard_is_marked_at_the_payout_and_follows_an_amendment(bare):
    def discarded():
        hands = replayed(table, 1).steps[-1].hands
        return {one.place: [c.card for c in one.cards if c.mark == "discarded"] for one in hands}

    table = bare().open({1: 1000})
    for card in ("5h", "7c", "Td"):
        table.draw(card)
    table.answer("decide", seat=1, action="stand")
    while table.state.round:
        table.press(table.view.prompt.actions[0])
    assert discarded() == {"Dealer": [], "Seat 1": ["Td"]}
    table.rule("correct-bet", round=1, seat=1, amount=2000)
    assert discarded() == {"Dealer": [], "Seat 1": ["Td"]}


def test_a_round_is_told_card_by_card_with_times(bare):
    table = bare().open({1: 1000})
    collect(table)
    made = replayed(table, 1)
    assert [(step.time[11:19], step.text) for step in made.steps] == [
        ("12:00:00", "Round 1 starts"),
        ("12:00:00", "Seat 1 gets the 7♥"),
        ("12:00:00", "Dealer gets a card, face down"),
        ("12:00:00", "Seat 1 collects"),
        ("12:00:00", "The dealer turns up the hole card"),
        ("12:00:00", "Dealer shows the 7♣"),
        ("12:00:30", "The dealer confirms the payout"),
    ]
    assert felt(made.steps[1]) == {"Dealer": [], "Seat 1": ["7h"]}
    assert "Seat 1 wins 10" in made.steps[3].details
    assert [felt(step)["Dealer"] for step in made.steps[4:6]] == [[None], ["7c"]]


def test_a_card_never_shown_is_given_only_when_it_is_asked_for(bare):
    table = bare().open({1: 1000})
    misdeal(table)
    assert not names(replayed(table, 1), "9s")
    assert felt(replayed(table, 1, unshown=True).steps[-1])["Dealer"] == ["9s"]


def test_a_round_in_play_keeps_its_secrets_from_auditors_too(bare):
    table = bare().open({1: 1000})
    table.deal("7h 9s 4d")
    made = replayed(table, 1)
    assert (made.finished, names(made, "9s"), names(made, "4d")) == (False, False, False)
    with pytest.raises(Refusal, match="in play"):
        replayed(table, 1, unshown=True)


def test_a_card_carried_into_the_next_round_is_not_among_the_unshown(bare):
    table = bare().open({1: 1000})
    table.deal("7h 7c")
    table.answer("decide", seat=1, action="collect")
    table.answer("decide", seat=0, action="turn-up")
    table.deal("4d")
    table.rule("carry-cards")
    table.answer("paid")
    assert not names(replayed(table, 1, unshown=True), "4d")


def test_an_amendment_and_a_mispay_follow_the_round(bare):
    table = bare().open({1: 1000})
    collect(table)
    collect(table)
    table.rule("correct-bet", round=1, seat=1, amount=2500)
    table.rule("mispay", round=1, seat=1, what="overpaid", amount=500)
    made = replayed(table, 1)
    assert [step.text for step in made.steps[-3:]] == [
        "Seat 1's bet is 25, not 10",
        "The round is amended",
        "Seat 1 in round 1: overpaid 5",
    ]
    assert (made.seats[0].stake, made.seats[0].result, made.latest) == (2500, 2500, 2)


@pytest.mark.parametrize(("game", "rounds"), [("quick-seven", 80), ("stud", 15)])
def test_every_replay_ends_as_the_table_did_and_shows_only_what_was_shown(bare, game, rounds):
    table = robot_days(bare(game), rounds)
    for finished in table.entries(play.RoundFinished):
        past = table.store.finished_round(finished.round)
        last = replayed(table, finished.round).steps[-1]
        lying = {card.id: (card.card, hand.seat) for hand in last.hands for card in hand.cards}
        for dealt in past.script.cards:
            face = dealt.card if dealt.id in past.shown else None
            assert lying.pop(dealt.id) == (face, past.placed[dealt.id].seat)
        assert all(card is None or card_id in past.shown for card_id, (card, _) in lying.items())
        assert {hand.seat: hand.net for hand in last.hands if hand.seat} == finished.results


def write(table, *data):
    """Journals entries that no game of the package gives. Returns the last one's seq."""
    journal = table.journal
    time = journal.entry(journal.seq).time
    journal.append(
        [Entry(seq, time, "11", one) for seq, one in enumerate(data, journal.seq + 1)], seal=False
    )
    return journal.seq


def start(table, *bets):
    players = {bet.seat: "~1" for bet in bets}
    first = table.journal.seq + 1
    write(table, play.RoundStarted(1, table.state.rules_seq, first, "11", {}, players, bets=bets))


def place(table, card, to, *, up=True, **where):
    card_id = write(table, play.CardRead(card))
    write(table, play.CardPlaced(card_id, to, 1, face_up=up, card=card if up else None, **where))
    return card_id


def test_a_split_a_peek_and_a_games_own_reasons_are_told_hand_by_hand(bare):
    table = bare().open({})
    start(table, play.Bet(1, 1000))
    write(table, play.Transfer("seat:1", "bet:1", 1000, "bet", 1, 1))
    place(table, "8h", "seat", seat=1)
    second = place(table, "8d", "seat", seat=1)
    hole = place(table, "9s", "dealer", up=False)
    write(
        table,
        play.Peeked(1, hole, "TJQK", found=False),
        play.Decided(1, 1, "split", 3),
        play.CardPlaced(second, "seat", 1, 1, True, "8d", hand="2", moved=True),
        play.Transfer("seat:1", "bet:1", 1000, "split", 1, 1, hand="2"),
        play.Transfer("tray", "seat:1", 300, "bonus", 1, 1, hand="2"),
    )
    made = replayed(table, 1)
    assert [step.text for step in made.steps[-3:]] == [
        "A peek for 10, J, Q or K: not found",
        "Seat 1: split",
        "Seat 1 moves the 8♦ to hand 2",
    ]
    last = made.steps[-1]
    assert last.details == [
        "Seat 1 puts up 10 with hand 2 (split)",
        "Seat 1: 3 with hand 2 from tray to seat:1 (bonus)",
    ]
    assert felt(last) == {"Dealer": [None], "Seat 1": ["8h"], "Seat 1, hand 2": ["8d"]}
    assert [hand.net for hand in last.hands] == [0, -1000, -700]
    assert not names(made, "9s")


def test_wagers_are_kept_apart_beside_hands_that_are_no_seats(bare):
    table = bare().open({})
    start(
        table, play.Bet(2, 1000, "banker"), play.Bet(2, 500, "tie"), play.Bet(2, 100, "tie", True)
    )
    place(table, "9h", "board", hand="player")
    place(table, "4c", "board", hand="banker")
    results = (
        play.WagerResult(2, 1000, 0, "banker"),
        play.WagerResult(2, 500, 4000, "tie"),
        play.WagerResult(2, 100, 800, "tie", True),
    )
    write(
        table,
        play.Transfer("tray", "tips", 800, "win", 1, 2, spot="tie", for_dealer=True),
        play.RoundFinished(1, {2: 4000}, {2: 1500}, -4800, 0, False, by_wager=results),
    )
    made = replayed(table, 1)
    assert felt(made.steps[-1]) == {"Player": ["9h"], "Banker": ["4c"], "Seat 2": []}
    assert made.steps[-2].details == ["Seat 2 wins 8 on tie for the dealer"]
    (seat,) = made.seats
    assert (seat.stake, seat.result) == (1500, 4000)
    assert [(bet.label, bet.amount, bet.result) for bet in seat.bets] == [
        ("banker", 1000, 0),
        ("tie", 500, 4000),
        ("tie, for the dealer", 100, 800),
    ]
    (row,) = recent_rounds(Source(table.journal)).section("rounds").rows
    assert row.cells["seats"] == "2"


def test_a_ruling_of_format_1_is_classed_by_what_it_did_and_not_by_its_words(bare):
    table = bare().open({})
    start(table, play.Bet(1, 1000))
    for what, change in (
        ("correct-bet", play.BetCorrected(1, 1, 1000, 2000)),
        ("correct-bet", play.BetCorrected(1, 1, 2000, 90_000_000)),
        ("correct-decision", play.Decided(1, 1, "void", 0, ruled=True)),
    ):
        write(table, play.Ruling(what, "outside the limits", 1, 1), change)
    rows = report("exceptions", table).section("exceptions").rows
    kinds = [row.cells["kind"] for row in rows if row.cells["round"]]
    assert kinds == ["correction", "override", "void"]


def test_a_later_format_is_refused_though_no_report_asks_for_its_entry(bare):
    table = bare().open({1: 1000})
    collect(table)
    write(table, lifecycle.FormatRaised(3), lifecycle.Started("9"))
    with pytest.raises(BadInput, match=r"has format 3.*upgrade tablemgr"):
        report("master", table)
