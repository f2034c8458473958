"""The amounts on the rendered tablet and display, at the smallest screen and the largest bets."""

import pytest
from playwright.sync_api import expect

from tablemgr.training.rig.staff import CASHIER, SUPERVISOR
from tests.browser.screen import SMALL
from tests.browser.tables import open_table, place_bets, seat_players

MOST = 1_000_000_000
M, HALF, DOUBLE = "1,000,000,000", "500,000,000", "2,000,000,000"
WIN = "4h 5c 3d 9s"
# Text that its own box, or the screen's edge, cuts off.
CLIPPED = """() => [...document.querySelectorAll(
    "main .lines > *, main .stake, main .share > :last-child, .words p, #late p, #status")]
    .filter(e => !e.matches(".why, .player"))
    .filter(e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth)
    .map(e => e.textContent)"""


class Screens:
    """A table, with its tablet and its display."""

    def __init__(self, rig, visit):
        self.rig, self.tablet, self.display = rig, visit(rig), visit(rig, "/display", staff=None)
        for screen in (self.tablet, self.display):
            screen.page.set_viewport_size(SMALL)

    def play(self, *steps):
        """Cards, or the labels of buttons."""
        for step in steps:
            if step[0].isupper() and step[2:3].strip():
                actions = self.rig.view.prompt.actions
                self.rig.press(next(one for one in actions if one.label.startswith(step)))
            else:
                self.tablet.draw(step)

    def card(self, seat, index):
        return self.rig.view.seats[seat - 1].cards[index].id

    def read(self, *calls, plates=None, where="#prompt"):
        for call in calls:
            expect(self.tablet.page.locator(where)).to_contain_text(call)
        for screen in (self.tablet, self.display):
            for seat, words in (plates or {}).items():
                plate = screen.seat(seat).locator(".payout:not(.earlier)")
                # Only the dealer is asked whether a call is done.
                shown = words if screen is self.tablet else [one.rstrip("?") for one in words]
                expect(plate.locator("strong, .other")).to_have_text(shown)
            assert screen.page.evaluate(CLIPPED) == []
        assert self.tablet.flaws() == []
        self.tablet.page.set_viewport_size(SMALL)

    def next_round(self):
        if self.rig.state.round:
            if self.rig.view.prompt.kind != "pay":
                self.rig.rule("void-round")
            self.rig.answer("paid")
        if done := self.rig.view.late_calls_done:
            self.rig.press(done)


@pytest.fixture
def table(quick_seven, visit):
    open_table(quick_seven)
    quick_seven.send("change-rules", by=SUPERVISOR, rules={"min_bet": 5, "max_bet": MOST})
    screens = Screens(quick_seven, visit)

    def bet(bets, for_dealer=()):
        screens.next_round()
        quick_seven.answer("clear-bets")
        for seat, amount in bets.items():
            quick_seven.answer("bet", seat=seat, amount=amount * 100)
        for seat in for_dealer:
            quick_seven.answer("bet", seat=seat, amount=MOST * 50, for_dealer=True)

    screens.bet = bet
    return screens


def test_bets_for_the_dealer_and_hands_settled_at_once(table):
    both = [f"Pay {M}", f"Dealer's bet: Pay {HALF}"]
    table.bet({7: MOST}, for_dealer=[7])
    table.play(WIN)
    table.read(f"Pay seat 7: {M}", f"the dealer's bet at seat 7: {HALF}", plates={7: both})
    expect(table.display.page.locator("#status")).not_to_contain_text("1,500")

    table.bet({1: MOST}, for_dealer=[1])
    table.play("7h 5d", "Collect")
    table.read(
        f"At once: Pay seat 1: {M}. Pay the dealer's bet at seat 1: {HALF}", plates={1: both}
    )

    table.bet({1: MOST, 2: MOST, 3: MOST})
    table.play("4s 5s 7c 6d 3h 2s 9h", "Collect")
    table.read(f"seat 3: {M}", plates={3: [f"Pay {M}"]})

    table.bet({1: MOST, 2: 5}, for_dealer=[1])
    table.play("4d")
    table.rig.rule("correct-bet", seat=1, amount=0)
    returned = [f"Return {M}", f"Dealer's bet: Return {HALF}"]
    table.read(
        f"Return to seat 1: {M}. Return the dealer's bet at seat 1: {HALF}", plates={1: returned}
    )


def test_calls_that_change(table):
    rig = table.rig
    table.bet({1: MOST // 2, 2: MOST, 3: 5})
    table.play("7h 9c 2d 5c", "Collect", "6s", "Hit", "5d")
    rig.rule("correct-bet", seat=1, amount=MOST * 100)
    rig.answer("correct-bet", seat=2, amount=MOST * 50)
    table.read(
        f"Pay seat 1: {M} in all ({HALF} more, if the {HALF} is paid)",
        f"Take from seat 2: {HALF} in all (give {HALF} back, if the {M} is taken)",
        plates={1: [f"Pay {M} in all?"], 2: [f"Take {HALF} in all"]},
    )
    table.tablet.catch_up()
    table.tablet.tap("Rulings", "Void the round", "Dealer's error")
    if table.tablet.button("Next").count():
        table.tablet.tap("Next")
    expect(table.tablet.sheet.locator(".effects")).to_contain_text(
        "Seat 1: what was settled stands"
    )
    table.tablet.identify(SUPERVISOR, "Approve")
    table.tablet.wait_for_no_sheet()
    table.read(f"Return to seat 3: 5. Only if not done yet: Take from seat 2: {HALF} in all")
    expect(table.tablet.seat(1)).to_contain_text("If not done yet")

    table.bet({1: MOST})
    table.play("9d 5h 6h", "Hit", "5s")
    rig.rule("replace-card", card_id=table.card(1, 2), card="Ad")
    table.play("9s")
    table.read(f"Pay seat 1: {M} (put the {M} back on the spot first", plates={1: [f"Pay {M}"]})
    rig.rule("replace-card", card_id=table.card(1, 2), card="5s")
    table.read("A card is left over", "Move no chips", plates={1: []})
    rig.rule("burn-held")
    table.read(f"Take from seat 1: {M} (it was take {M}, then pay {M}", plates={1: [f"Take {M}"]})

    table.bet({1: MOST, 2: 5})
    table.play("7s 4c 5d", "Collect", "3c 9h")
    collect = rig.state.round.script.decisions[0].id
    rig.rule("correct-decision", decision_id=collect, seat=1, action="challenge")
    table.read(f"{DOUBLE} in all ({M} more, if", plates={1: [f"Pay {DOUBLE} in all"]})


def test_calls_for_a_finished_round_stay_until_the_chips_are_moved(table):
    table.bet({1: MOST}, for_dealer=[1])
    table.play(WIN, "Paid")
    table.rig.send("move-seat", seat=1, to=4)
    for what in ("overpaid", "recovered"):
        table.rig.rule("mispay", round=1, seat=1, what=what, amount=MOST * 50)
    table.rig.rule("void-round", round=1)
    table.tablet.page.reload()
    table.read(
        f"Round 1: Take from seat 4 (who was at seat 1): {HALF}",
        f"Round 1: Take from seat 4 (who was at seat 1): {M}",
        f"(who was at seat 1): {HALF}, from the tips",
        where="#late",
    )
    table.tablet.play("Moved")
    expect(table.tablet.page.locator("#late")).to_be_hidden()


def test_stud_voids_rake_and_a_late_ruling(stud, visit):
    seat_players(stud, {1: MOST, 8: MOST})
    limits = {"ante": MOST // 2, "bring_in": 5, "small_bet": 20, "big_bet": 40}
    stud.send("change-rules", by=SUPERVISOR, rules=limits | {"rake_percent": 10, "burns": False})
    table = Screens(stud, visit)
    table.play("As Ks Ad Kd 2c 9h")
    table.read()
    stud.rule("correct-decision", seat=8, action="void")
    table.read(f"Return to seat 8: {HALF}", plates={8: [f"Return {HALF}"]})
    table.next_round()

    table.play("As Ks Ad Kd 2c 9h", "Bring", "Fold")
    winner = next(call.seat for call in stud.view.calls if call.verb == "pay")
    table.read(f"Pay seat {winner}: 900,000,000", "Rake: 100,000,000")
    table.next_round()
    stud.send("move-seat", seat=winner, to=5)
    stud.rule("void-round", round=2)
    table.read(
        f"Take from seat 5 (who was at seat {winner}): 400,000,000",
        "Take from the tray, for the rake: 100,000,000",
        f"Pay seat {9 - winner}: {HALF}",
        where="#late",
    )


def test_a_void_names_the_withdrawn_pot_before_the_chips_that_go_back(stud, visit):
    seat_players(stud, {1: 500, 2: 500})
    limits = {"ante": 1, "bring_in": 5, "small_bet": 20, "big_bet": 40}
    stud.send("change-rules", by=SUPERVISOR, rules=limits | {"rake_percent": 0, "burns": False})
    table = Screens(stud, visit)
    table.play("As Ks Ad Kd 2c 9h", "Bring", "Complete", "Fold")
    winner = next(call.seat for call in stud.view.calls if call.verb == "pay")
    stud.rule("void-round")
    table.read(plates={winner: ["Withdrawn", "Return 15?", "Return 6"]})


def test_buttons_keep_their_places_and_a_second_tap_undoes_nothing(quick_seven, visit):
    place_bets(quick_seven, {1: 10, 2: 10})
    tablet = visit(quick_seven)
    tablet.draw("7s 7h 6d")
    cut_card = tablet.button("Cut card").bounding_box()
    tablet.play("Collect")
    assert tablet.button("Cut card").bounding_box() == cut_card
    undo = tablet.button("Undo").bounding_box()
    tablet.play("Cut card")
    assert tablet.button("Undo").bounding_box() == undo
    tablet.tap("Cut card is out")
    tablet.play("The cut card is not out")
    tablet.play("Call floor")
    tablet.tap("Floor called", "Cancel")
    assert (quick_seven.view.floor_called, quick_seven.view.shoe.shuffle_due) == (True, False)


def test_a_cashier_cannot_relieve_the_dealer(quick_seven, visit):
    place_bets(quick_seven, {1: 10})
    tablet = visit(quick_seven)
    tablet.tap("Relief")
    tablet.identify(CASHIER, "Sign in")
    expect(tablet.sheet.get_by_role("alert")).to_have_text("A cashier cannot take over the table")
    tablet.tap("Cancel")
    tablet.play("Cut card")


def test_a_plate_says_when_its_call_is_for_a_player_who_left(table):
    table.bet({1: 10, 2: 10})
    table.play("7h 4h 5c", "Collect")
    table.rig.send("exchange", seat=1, amount=10000, new_player=True)
    table.rig.rule("correct-bet", seat=1, amount=2000)
    for screen in (table.tablet, table.display):
        expect(screen.seat(1).locator(".why")).to_have_text("For the player who left")


def test_a_double_tap_on_moved_lands_on_nothing_under_the_strip(quick_seven, visit):
    place_bets(quick_seven, {1: 10})
    tablet = visit(quick_seven, pausing=True)
    tablet.draw(WIN)
    quick_seven.answer("paid")
    quick_seven.rule("void-round", round=1)
    expect(tablet.page.locator("#late")).to_be_visible()
    tablet.page.evaluate("""() => {
        window.tapped = new Promise((done) => new MutationObserver(() => {
            const seat = document.querySelector('main .seat[data-seat="7"]');
            const touch = new PointerEvent("pointerdown", {bubbles: true});
            const click = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1});
            done([touch, click].map((event) => seat.dispatchEvent(event)));
        }).observe(document.getElementById("late"), {attributes: true}));
    }""")
    quick_seven.press(quick_seven.view.late_calls_done)
    assert tablet.page.evaluate("window.tapped") == [True, False]
    expect(tablet.page.locator("dialog")).to_have_count(0)
