"""Blackjack on the tablet and the display, up to the fullest felt that the rules allow."""

import pytest
from playwright.sync_api import expect

from tablemgr.money import money
from tablemgr.training.rig.staff import SUPERVISOR
from tests.browser.screen import SMALL
from tests.browser.tables import place_bets
from tests.games.blackjack.felt import SIDE_BETS

SMALLEST_PX = 11

# Whatever in the seats' columns is cut off, covered, or too small to read.
ILLEGIBLE = """(smallest) => {
    const box = (element) => element.getBoundingClientRect();
    const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
        && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    const onTop = (element, x, y) => element.contains(document.elementFromPoint(x, y));
    const flaws = [];
    for (const seat of document.querySelectorAll(".seat")) {
        const flaw = (what, name) => flaws.push(`Seat ${seat.dataset.seat}, ${name}: ${what}`);
        for (const text of seat.querySelectorAll(".wager .fitted, .score")) {
            const at = box(text), name = text.textContent;
            const fits = inside(at, box(text.parentElement)) && inside(at, box(seat));
            if (!fits) flaw("cut off", name);
            if (!onTop(text, at.x + at.width / 2, at.y + at.height / 2)) flaw("covered", name);
            if (parseFloat(getComputedStyle(text).fontSize) < smallest) flaw("small", name);
        }
        for (const card of seat.querySelectorAll(".card")) {
            const {x, y, width, height} = box(card), name = card.dataset.card;
            // The rank and the suit, in the corner.
            const points = [[0.25, 0.16], [0.05, 0.16], [0.15, 0.36]];
            if (!points.every(([a, b]) => onTop(card, x + a * width, y + b * height))) {
                flaw("covered", name);
            }
            if (height * 34 / 140 < smallest) flaw("small", name);
        }
    }
    return flaws;
}"""


def table_with(training, bets, **rules):
    rig = training("blackjack", seed=1)
    rig.send("change-rules", by=SUPERVISOR, rules=rig.state.game.to_settings() | rules)
    place_bets(rig, bets)
    return rig


def illegible(screen):
    screen.page.set_viewport_size(SMALL)
    screen.page.wait_for_function("!document.getAnimations().length")
    return screen.page.evaluate(ILLEGIBLE, SMALLEST_PX)


def lines(screen, seat):
    return screen.seat(seat).locator(".wager").all_inner_texts()


def play(rig, action, cards=""):
    rig.answer("decide", seat=rig.view.prompt.seat, action=action)
    for card in cards.split():
        rig.draw(card)


def test_a_dealer_works_insurance_a_split_and_a_missed_stand(training, visit):
    rig = table_with(training, {1: 20, 2: 50, 5: 10}, draw_hits=True, surrender=True)
    tablet = visit(rig)
    tablet.page.set_viewport_size(SMALL)
    tablet.draw("8h As 2c Ad 8d Kd 3c 6s")
    expect(tablet.prompt).to_have_text("Insurance?")
    assert tablet.flaws() + illegible(tablet) == []
    for seat, label in ((2, "Even money"), (1, "Insure 10")):
        offers = tablet.page.get_by_role("group", name=f"Seat {seat}")
        tablet.touch(offers.get_by_role("button", name=label, exact=True))
        expect(offers.get_by_role("button")).to_have_count(0)
    tablet.play("Close insurance")
    assert lines(tablet, 1) == ["20", "Insurance: Take 10"]
    assert tablet.flaws() == []
    places = [tablet.button(label).bounding_box() for label in ("Stand", "Hit")]
    tablet.play("Split")
    tablet.draw("Th 9c")
    assert lines(tablet, 1)[0] == "Take 20"
    tablet.taps = 0
    tablet.tap("Missed tap")
    expect(tablet.sheet).to_contain_text("Seat 1, hand 1 has 18")
    tablet.play("Stand")
    assert tablet.taps == 2
    expect(tablet.prompt).to_have_text("Seat 1, hand 2 has 17")
    expect(tablet.seat(1).locator(".has-turn .card")).to_have_count(2)
    assert tablet.cards(1) == ["8h", "Th", "8d", "9c"]
    assert [tablet.button(label).bounding_box() for label in ("Stand", "Hit")] == places


@pytest.fixture
def fullest(training):
    """Seven seats at the limits, each with both side bets, insurance and four hands."""
    rig = table_with(
        training, dict.fromkeys(range(1, 8), 5000), decks=8, max_bet=5000, side_bets=SIDE_BETS
    )
    for seat in range(1, 8):
        rig.send("sit", seat=seat, player=f"P{seat}", player_name="Guest with a very long name")
        for spot in SIDE_BETS:
            rig.answer("bet", seat=seat, spot=spot, amount=50000)
    ranks = "2346789"
    for card in (*(f"{r}h" for r in ranks), "Ah", *(f"{r}h" for r in ranks), "7s"):
        rig.draw(card)
    for seat in range(1, 8):
        rig.answer("decide", seat=seat, action="insure")
    play(rig, "close-insurance")
    for rank in ranks:
        play(rig, "split", f"{rank}d")
        play(rig, "split", f"{rank}s")
        play(rig, "split", "5c")
        play(rig, "double", "Kc Qc")
        play(rig, "hit", "Jd Ac")
        while rig.view.prompt.seat and rig.view.prompt.hand:
            if rig.view.prompt.kind == "draw":
                rig.draw("Ts")
            elif (
                rank == "2"
                and rig.view.prompt.hand == "3"
                and len(rig.view.seats[0].hands[2].cards) < 6
            ):
                play(rig, "hit", "2c")
            else:
                play(rig, "stand")
    return rig


def test_the_fullest_felt_is_legible_and_shows_every_call(fullest, visit):
    play(fullest, "turn-up")
    calls = fullest.view.calls
    assert len(calls) == 7 * (4 + 3)
    for screen in (visit(fullest), visit(fullest, "/display", staff=None)):
        expect(screen.page.locator(".wager.called")).to_have_count(len(calls))
        assert illegible(screen) == []
        for seat in range(1, 8):
            own = sorted((one for one in calls if one.seat == seat), key=lambda c: c.spot != "main")
            for line, call in zip(lines(screen, seat), own, strict=True):
                figure = f" {money(call.amount)}" if call.amount else ""
                assert line.endswith(f"{call.verb.capitalize()}{figure}")


def test_a_second_tap_on_insure_does_not_open_the_seat_under_it(training, visit):
    rig = table_with(training, {1: 20, 2: 20})
    tablet = visit(rig, pausing=True)
    tablet.draw("8h 9s Ad 8d 9d 6s")
    tablet.page.evaluate("""() => {
        window.tapped = new Promise((done) => new MutationObserver(() => {
            const seat = document.querySelector('main .seat[data-seat="1"]');
            const touch = new PointerEvent("pointerdown", {bubbles: true});
            const click = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1});
            done([touch, click].map((event) => seat.dispatchEvent(event)));
        }).observe(document.getElementById("offers"), {childList: true, subtree: true}));
    }""")
    rig.answer("decide", seat=1, action="insure")
    assert tablet.page.evaluate("window.tapped") == [True, False]
    expect(tablet.page.locator("dialog")).to_have_count(0)


def test_side_bets_are_typed_on_the_tablet_as_the_manual_writes_them(training, visit):
    rig = table_with(training, {})
    tablet = visit(rig)
    tablet.tap("Table", "Change the limits")
    tablet.enter("side_bets", "{ pair = [6, 12, 25], three-card = [5, 10, 30, 40, 100] }")
    tablet.tap("Next")
    tablet.identify(SUPERVISOR, "Approve")
    expect(tablet.sheet).to_contain_text("From the next round")
    assert rig.state.game.to_settings()["side_bets"] == SIDE_BETS


def test_a_full_tables_corrected_calls_are_all_listed_before_they_are_confirmed(training, visit):
    rig = table_with(training, dict.fromkeys(range(1, 8), 100))
    for seat in range(1, 8):
        rig.answer("bet", seat=seat, amount=500, for_dealer=True)
    tablet = visit(rig, viewport=SMALL)
    tablet.draw("Ah Qs Jd Th Kc Js Qd 9c Qh Ts Kd Jc Td Ks Jh 9d")
    tablet.play(*["Stand"] * 6, "Turn up")
    expect(tablet.button("More calls")).to_be_hidden()
    rig.rule("replace-card", card_id=rig.view.middle.cards[0].id, card="2c")
    tablet.catch_up()
    tablet.tap("More calls")
    expect(tablet.sheet.locator("li")).to_have_count(12)
    expect(tablet.sheet).to_contain_text("the dealer's bet at seat 7 (take the 5 back")
    expect(tablet.sheet).not_to_contain_text("seat 1")  # Its blackjack was paid at once.

    rig.rule("correct-bet", seat=2, amount=5000)
    tablet.wait_for_no_sheet()
    tablet.tap("More calls")
    expect(tablet.sheet.locator("li", has_text="Only if not done yet")).to_have_count(12)
