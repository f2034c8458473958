import msgspec
import pytest

from tablemgr.cards import card_name
from tablemgr.journal.entries import play
from tablemgr.refusal import Refusal
from tablemgr.reports.replay import replay
from tablemgr.reports.source import Source
from tests.helpers.pit_work import collect, misdeal, robot_days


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
        ("12:00:00", "Seat 1: collect"),
        ("12:00:00", "Dealer: turn up"),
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
