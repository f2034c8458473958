from playwright.sync_api import expect

from tablemgr.journal.wagers import Wager
from tablemgr.training.rig.staff import DEALER, PIN, SUPERVISOR
from tests.browser.tables import open_table, place_bets


def test_a_dealer_signs_in_and_deals_by_touch(quick_seven, visit):
    open_table(quick_seven)
    tablet = visit(quick_seven, staff=None)
    expect(tablet.sheet.get_by_text("TRAINING")).to_be_visible()
    tablet.tap(*DEALER, "Next", *PIN)
    assert tablet.flaws() == []
    tablet.tap("Sign in")
    expect(tablet.prompt).to_have_text("Place the bets")

    tablet.touch(tablet.seat(3))
    tablet.tap("Add 25", "Add 25")
    assert tablet.flaws() == []
    tablet.play("Confirm")
    tablet.touch(tablet.seat(5))
    tablet.tap(*"7.5")
    tablet.play("Confirm")
    assert quick_seven.state.bets == {Wager(3): 5000, Wager(5): 750}

    expect(tablet.prompt).to_have_text("Card to seat 3")
    tablet.draw("4h 9s 6d 3c 2s")
    assert tablet.cards(3) == ["4h", "3c"]
    assert 'data-card="6d"' not in tablet.page.content()
    tablet.play("Stand", "Turn up")
    tablet.draw("5c")
    expect(tablet.prompt).to_have_text("Pay seat 3: 50")
    expect(tablet.seat(3).locator(".sum")).to_have_text("Pay 50on 50")
    expect(tablet.seat(5).locator(".sum")).to_have_text("Take 7.50on 7.50")
    tablet.play("Paid")

    tablet.taps = 0
    tablet.draw("3h 5s Td 4d 2h")
    tablet.play("Turn up")
    tablet.draw("5h")
    expect(tablet.prompt).to_have_text("Pay seat 3: 50 · seat 5: 7.50")
    tablet.play("Paid")
    assert (quick_seven.state.rounds, quick_seven.state.round, tablet.taps) == (2, None, 2)


def test_held_cards_are_backs_and_each_choice_says_where_the_first_goes(quick_seven, visit):
    place_bets(quick_seven, {1: 10, 2: 10})
    tablet = visit(quick_seven)
    tablet.draw("9s 3h 6d 2s 4c Kd")
    expect(tablet.page.locator(".held .card.back")).to_have_count(2)
    expect(tablet.button("Hit")).to_contain_text("Seat 1's card")
    expect(tablet.button("Stand")).to_contain_text("Seat 2's card")
    tablet.tap("Neither")
    expect(tablet.button("Drawn in error and exposed")).to_be_visible()
    tablet.tap("Back to the table")
    tablet.play("Stand")
    assert tablet.cards(2) == ["3h", "4c"]


def test_a_late_tap_cannot_land_on_the_next_seats_buttons(quick_seven, visit):
    place_bets(quick_seven, {1: 10, 2: 10})
    tablet = visit(quick_seven, pausing=True)
    tablet.draw("7s 7h 6d")
    # A second tap that began as seat 2's buttons appeared, and that a busy page hands over late.
    tablet.page.evaluate("""() => {
        const actions = document.getElementById("actions");
        window.tapped = new Promise((done) => new MutationObserver(() => {
            const touch = new PointerEvent("pointerdown", {bubbles: true});
            const click = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1});
            const handOver = (event) => actions.firstChild.dispatchEvent(event);
            setTimeout(() => done([touch, click].map(handOver)), 400);
        }).observe(actions, {childList: true}));
    }""")
    quick_seven.press(quick_seven.view.prompt.actions[0])
    assert tablet.page.evaluate("window.tapped") == [True, False]
    expect(tablet.seat(1)).to_contain_text("Pay 10")
    tablet.play("Challenge")
    expect(tablet.seat(2)).to_contain_text("Challenge")


def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(quick_seven, visit):
    place_bets(quick_seven, {1: 10, 2: 10})
    tablet = visit(quick_seven)
    tablet.draw("7s 7h 6d")
    sent = []

    def lose_the_answer(route):
        sent.append(route.request.post_data_json)
        route.fetch()
        route.abort()

    tablet.page.route("**/commands/decide", lose_the_answer, times=1)
    with tablet.page.expect_response("**/commands/decide") as retry:
        tablet.tap("Collect")
    assert retry.value.ok
    assert sent == [retry.value.request.post_data_json]
    assert len(quick_seven.state.round.script.decisions) == 1


def test_amounts_are_read_exactly_and_checked_on_the_pad(quick_seven, visit):
    open_table(quick_seven)
    tablet = visit(quick_seven)
    tablet.touch(tablet.seat(1))
    for typed, complaint in (
        ("1,000", "like 25 or 2.50"),
        ("501", "From 5 to 500"),
        ("19.99", "No chips make 19.99"),  # As a float, times 100, it is 1998.99…
    ):
        tablet.enter("Seat 1's bet", typed)
        tablet.tap("Confirm")
        expect(tablet.sheet.get_by_role("alert")).to_contain_text(complaint)
    tablet.enter("Seat 1's bet", "19.50")
    tablet.play("Confirm")
    assert quick_seven.state.bets == {Wager(1): 1950}
    tablet.touch(tablet.seat(1))
    tablet.play("No bet")
    assert quick_seven.state.bets == {}


def test_an_unread_card_is_keyed_in(quick_seven, visit):
    place_bets(quick_seven, {4: 10})
    tablet = visit(quick_seven)
    quick_seven.shoe.inject("unreadable")
    tablet.draw("Qh")
    tablet.tap("Key it in")
    assert tablet.flaws() == []
    tablet.play("Q of hearts")
    assert tablet.cards(4) == ["Qh"]


def test_a_large_rise_in_a_bet_asks_for_a_supervisor(quick_seven, visit):
    place_bets(quick_seven, {4: 10})
    tablet = visit(quick_seven)
    tablet.draw("3h")
    tablet.touch(tablet.seat(4))
    tablet.tap("Add 100", "Confirm")
    tablet.identify(SUPERVISOR, "Approve")
    expect(tablet.seat(4).locator(".stake")).to_have_text("100")


def test_a_full_table_with_a_long_hand_fits_both_tablets(quick_seven, visit):
    place_bets(quick_seven, {1: 25, 2: 500, 3: 50, 4: 10, 5: 125, 6: 5, 7: 100})
    tablet = visit(quick_seven)
    tablet.draw("As 7h 4d 9c 3s 5d 2c Kh")
    tablet.draw("Kd Qh Jc Ad Ks 9h")
    tablet.play("Hit")
    tablet.draw("Js")
    tablet.play("Challenge")
    tablet.draw("3h Td")
    tablet.play("Hazard")
    tablet.draw("4s 2d 5c")
    tablet.play("Turn up")
    tablet.draw("Qs Jd Ah Kc Qd 8c")
    expect(tablet.button("Paid")).to_be_visible()
    assert len(tablet.cards(1)) == 8
    assert tablet.flaws() == []


def test_a_call_does_not_name_the_only_spot(quick_seven, visit):
    place_bets(quick_seven, {})
    tablet = visit(quick_seven)
    quick_seven.answer("bet", seat=1, spot="main", amount=1000)
    tablet.draw("4h 5c 3d 9s")
    expect(tablet.seat(1).locator("strong")).to_have_text("Pay 10")
