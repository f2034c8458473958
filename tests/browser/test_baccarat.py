"""Baccarat on the tablet, on the players' display, and on a supervisor's phone."""

import pytest
from playwright.sync_api import expect

from tablemgr.journal.wagers import Wager
from tablemgr.table.decide import Happening
from tablemgr.table.inputs import StorageBack
from tablemgr.training.rig.staff import SUPERVISOR
from tests.browser.screen import SMALL
from tests.browser.tables import open_table
from tests.games.baccarat.tables import BANKER_WINS, EVERY_SIDE_BET, PLAYER_WINS, TIE, bet

NINE_SEATS = [1, 2, 3, 5, 6, 7, 8, 12, 14]
# Words that are wider or higher than the part that they are in.
SPILLS = """parts => parts.flatMap(part => {
    const outer = part.getBoundingClientRect();
    return [...part.querySelectorAll("b, small, p, li, .owes")].filter(words => {
        const inner = words.getBoundingClientRect();
        const out = Math.max(outer.left - inner.left, inner.right - outer.right,
                             outer.top - inner.top, inner.bottom - outer.bottom);
        return out > 1 || words.matches(".owes") && words.scrollWidth > words.clientWidth;
    }).map(words => words.textContent);
})"""


@pytest.fixture
def baccarat(training):
    def make(**rules):
        rig = training("baccarat", seed=1)
        open_table(rig)
        while rig.view.prompt.kind == "burn":
            rig.draw("Ks")
        rig.send("change-rules", by=SUPERVISOR, rules=rig.state.game.to_settings() | rules)
        return rig

    return make


def bet_at_every_seat(rig):
    for seat in (1, 2, 3, 5, 6, 7, 8):
        bet(rig, seat, banker=100, tie=5)


def spot(screen, seat, label):
    return screen.page.get_by_label(f"Seat {seat}, {label}", exact=True)


def test_bets_are_keyed_with_chips_moved_with_one_tap_and_called_on_their_spots(baccarat, visit):
    rig = baccarat()
    tablet = visit(rig)
    tablet.tap("Chip of 25")
    # Faster than the table can answer.
    spot(tablet, 1, "Player").evaluate("spot => { for (const _ of [1, 2, 3, 4]) spot.click() }")
    expect(spot(tablet, 1, "Player")).to_contain_text("100")
    tablet.touch(spot(tablet, 1, "Banker"))
    for seat in (2, 3):
        tablet.touch(spot(tablet, seat, "Tie"))
    tablet.tap("Take off")
    tablet.touch(spot(tablet, 3, "Tie"))
    tablet.tap("Keypad")
    tablet.touch(spot(tablet, 5, "Player"))
    tablet.enter("Seat 5's Player bet", "40")
    tablet.play("Confirm")
    expect(spot(tablet, 5, "Player")).to_contain_text("40")
    assert rig.state.bets == {
        Wager(1, "banker"): 10000,
        Wager(2, "tie"): 2500,
        Wager(5, "player"): 4000,
    }

    tablet.draw(BANKER_WINS)
    expect(tablet.prompt).to_have_text("Banker wins, 9 over 7")
    expect(spot(tablet, 1, "Banker")).to_have_text("Pay 95After 5 commission")
    expect(spot(tablet, 2, "Tie")).to_have_text("Take 25")
    tablet.touch(spot(tablet, 1, "Banker"))
    tablet.enter("Seat 1's Banker bet", "120")
    tablet.play("Confirm")
    expect(tablet.page.locator("#prompt-detail")).to_have_text(
        "Do not repeat a call that you have carried out. "
        "Pay seat 1, Banker: 114 in all (19 more, if the 95 is paid)"
    )
    tablet.play("Paid")
    expect(spot(tablet, 1, "Banker")).to_contain_text("120")


def test_a_full_table_fits_the_smallest_tablet(baccarat, visit):
    limits = {"max_bet": "100000", "side_max": "5000", "commission_due": "shoe-end"}
    rig = baccarat(seats=NINE_SEATS, side_bets=EVERY_SIDE_BET, **limits)
    for seat in NINE_SEATS:
        bet(rig, seat, player=100000, banker=100000, tie=5000, banker_seven=5000)
    tablet = visit(rig)
    tablet.page.set_viewport_size(SMALL)
    parts = tablet.page.locator(".spot, .seat-head")
    tablet.draw("Qh 2c 4s 2d 7c 3d")
    expect(spot(tablet, 14, "Banker seven")).to_have_text("Pay200,000")
    expect(spot(tablet, 14, "Banker")).to_have_text("Pay 100,000Mark 5,000 commission")
    assert (parts.evaluate_all(SPILLS), tablet.flaws()) == ([], [])
    tablet.play("Paid")
    tablet.page.set_viewport_size(SMALL)
    expect(tablet.page.get_by_role("button", name="Seat 14", exact=True)).to_contain_text(
        "Owes 5,000"
    )
    assert (parts.evaluate_all(SPILLS), tablet.flaws()) == ([], [])


def test_the_display_has_the_coup_and_the_roads_and_keeps_a_face_down_hand(baccarat, visit):
    rig = baccarat(track_bets=False, side_bets=EVERY_SIDE_BET)
    page = visit(rig, "/display", staff=None).page
    for card in f"{BANKER_WINS} {TIE} {PLAYER_WINS}".split():
        rig.draw(card)
    expect(page.locator(".call")).to_have_text("Player wins, 9 over 7")
    expect(page.locator(".beads .letter")).to_have_text(["B", "T", "P"])
    expect(page.locator(".main [data-colour=red] .tie")).to_have_count(1)
    for width, height in ((1920, 1080), (1080, 1920)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator(".scoreboard > section").evaluate_all(SPILLS) == []

    rig.rule("void-round", round=1)
    rig.send(
        "change-rules", by=SUPERVISOR, rules=rig.state.game.to_settings() | {"dealt": "face-down"}
    )
    for card in BANKER_WINS.split():
        rig.draw(card)
    expect(page.locator(".card.back")).to_have_count(4)
    expect(page.locator(".beads .letter")).to_have_text(["T", "P"])
    expect(page.locator(".points")).to_have_text(["", ""])
    expect(page.locator(".coup")).to_have_text("Coup 3")


def test_a_supervisor_rates_a_seat_from_a_phone(baccarat, visit):
    rig = baccarat(track_bets=False)
    phone = visit(rig, "/pit", SUPERVISOR)
    phone.page.set_viewport_size({"width": 390, "height": 844})
    phone.tap("Rate a seat", "Seat 3", "5", "0", "Next", "Banker", "Done")
    phone.tap("Close", "Next", "Lost", "2", "0", "0", "Confirm")
    expect(phone.sheet).to_contain_text("average bet 50, lost 200")
    [rated] = rig.state.ratings.values()
    assert (rated.spot, rated.closed, rated.result) == ("banker", True, -20000)


def test_the_strip_of_late_calls_says_what_commission_to_mark(baccarat, visit):
    rig = baccarat(commission_due="shoe-end")
    bet(rig, 1, banker=100)
    tablet = visit(rig)
    tablet.draw(BANKER_WINS)
    tablet.play("Paid")
    rig.answer("void-round", round=1, reason="Misdeal", approver=SUPERVISOR)
    expect(tablet.page.locator("#late p")).to_have_text(
        "Round 1: Take from seat 1, Banker: 100. Seat 1 now owes no commission"
    )


def test_a_bet_entered_at_the_payout_is_told_apart_from_the_calls_that_stand(baccarat, visit):
    rig = baccarat()
    bet(rig, 1, banker=100)
    rig.answer("bet", seat=1, spot="player-pair", amount=500)
    tablet = visit(rig)
    tablet.draw(BANKER_WINS)
    rig.rule("correct-bet", seat=2, spot="player", amount=5000)
    expect(tablet.page.locator("#prompt-detail")).to_have_text(
        "Do not repeat a call that you have carried out. Take from seat 2, Player: 50"
    )
    expect(spot(tablet, 2, "Player")).to_have_text("Take 50")
    expect(spot(tablet, 1, "Banker")).to_contain_text("Pay 95?")
    expect(spot(tablet, 1, "Player pair")).to_have_text("Take?5")


def test_calls_that_do_not_fit_are_confirmed_below_the_last_of_them(baccarat, visit):
    rig = baccarat(commission_due="shoe-end")
    bet_at_every_seat(rig)
    tablet = visit(rig, viewport=SMALL)
    tablet.draw(BANKER_WINS)
    expect(tablet.button("More calls")).to_be_hidden()
    rig.rule("void-round")
    expect(spot(tablet, 8, "Banker")).to_have_text("Return 100Corrected")
    expect(tablet.button("More calls")).to_be_visible()
    tablet.tap("Done")
    expect(tablet.sheet.locator("li")).to_have_count(14)
    expect(tablet.sheet).to_contain_text("seat 8, Banker: 100 (take the 100 back first")
    assert tablet.flaws() == []
    assert rig.view.prompt.kind == "pay"
    tablet.play("Done")
    assert rig.view.round is None


def list_the_calls_after_a_wrong_read(tablet, read, last_card):
    rig = tablet.rig
    tablet.draw(read)
    rig.rule("replace-card", card_id=rig.state.round.script.cards[-1].id, card=last_card)
    tablet.catch_up()
    tablet.tap("More calls")


def test_the_list_also_has_the_calls_that_a_correction_left_on_their_spots(baccarat, visit):
    rig = baccarat()
    bet_at_every_seat(rig)
    tablet = visit(rig, viewport=SMALL)
    list_the_calls_after_a_wrong_read(tablet, "4c Kd 4d 7s", last_card="9s")
    expect(tablet.sheet.locator("li", has_text="Banker: 95")).to_have_count(7)
    expect(tablet.sheet.locator("li", has_text="Only if not done yet: Take")).to_have_count(7)

    tablet.tap("Back", "Paid")
    tablet.play("Paid")
    list_the_calls_after_a_wrong_read(tablet, "4c Kd 4h 8s", last_card="9h")
    expect(tablet.sheet.locator("li", has_text="Tie: 5 (take the 40 back")).to_have_count(7)
    expect(tablet.sheet.locator("li", has_text="Banker: 95")).to_have_count(7)


def test_a_long_list_of_late_calls_is_read_whole_and_closes_if_it_changes(baccarat, visit):
    rig = baccarat()
    bet_at_every_seat(rig)
    tablet = visit(rig, viewport=SMALL)
    for _ in range(3):
        tablet.draw(BANKER_WINS)
        tablet.play("Paid")
    for number in (1, 2):
        rig.rule("void-round", round=number)
    tablet.catch_up()
    tablet.tap("Moved")
    expect(tablet.sheet.locator("li")).to_have_count(28)
    rig.rule("void-round", round=3)
    tablet.wait_for_no_sheet()
    tablet.tap("Moved")
    expect(tablet.sheet.locator("li")).to_have_count(42)
    tablet.play("Moved")
    expect(tablet.page.locator("#late")).to_be_hidden()


def test_a_payout_warns_after_a_stop_and_keeps_its_mark_after_a_correction(baccarat, visit):
    rig = baccarat(commission_due="shoe-end")
    bet(rig, 1, banker=100)
    tablet = visit(rig)
    tablet.draw(BANKER_WINS)
    rig.table.writer.note(Happening("@table", StorageBack()))
    tablet.play("The felt matches")
    expect(tablet.page.locator("#prompt")).to_contain_text("Do not repeat what you did")
    rig.answer("correct-bet", seat=1, spot="banker", amount=12000)
    expect(spot(tablet, 1, "Banker")).to_have_text("Pay in all 120Mark 6 commission")
