"""Signing in, approving, and what people type."""

from playwright.sync_api import expect

from tablemgr.training.rig.staff import CASHIER, DEALER, MANAGER, PIN, RELIEF, SUPERVISOR
from tests.browser.screen import SMALL
from tests.browser.tables import open_table, place_bets

MARKUP = "<img src=x onerror=alert(1)><b>Bold</b>"


def test_typed_markup_stays_text(quick_seven, visit):
    office = visit(quick_seven, "/staff", MANAGER)
    office.tap("Add someone")
    for label, text in (("Staff id", "77"), ("Name", MARKUP)):
        office.enter(label, text)
        office.page.keyboard.press("Enter")
    expect(office.sheet).to_contain_text(MARKUP)
    office.tap("Dealer", *PIN, "Confirm")
    expect(office.page.get_by_role("heading", name=MARKUP)).to_be_visible()

    place_bets(quick_seven, {1: 10})
    quick_seven.send("sit", seat=1, player_name=MARKUP)
    quick_seven.draw("3h")
    tablet = visit(quick_seven)
    expect(tablet.seat(1).locator(".player")).to_have_text(MARKUP)
    assert tablet.flaws() == []
    tablet.tap("Rulings", "Void the round")
    tablet.enter("Why?", MARKUP)
    assert tablet.flaws() == []
    tablet.tap("Next")
    expect(tablet.sheet.locator("dd")).to_have_text(MARKUP)
    for screen in (office, tablet):
        expect(screen.page.locator("img, b:text-is('Bold')")).to_have_count(0)


def test_a_wrong_pin_leaves_the_dealer_signed_in_and_a_badge_approves(quick_seven, visit):
    quick_seven.send("change-staff", by=MANAGER, staff=SUPERVISOR, badge="B-0042-7781")
    open_table(quick_seven)
    tablet = visit(quick_seven)
    tablet.tap("Table", "Change the limits")
    tablet.enter("min_bet", "10")
    tablet.tap("Next")
    tablet.identify(SUPERVISOR, "Approve", pin="9999")
    expect(tablet.sheet.get_by_role("alert")).to_have_text("The id or the PIN is wrong")
    # All at once, as a scanner types: a test's own keys come too slowly on a busy machine.
    tablet.sheet.get_by_label("PIN").evaluate(
        """(input, keys) => keys.forEach((key) =>
            input.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""",
        [*"B-0042-7781", "Enter"],
    )
    expect(tablet.sheet.get_by_role("status")).to_contain_text("Bets 10 to 500")
    expect(tablet.page.locator("#staff")).to_have_text("Training dealer")


def test_a_cashier_at_the_tablet_is_sent_to_the_cage(quick_seven, visit):
    screen = visit(quick_seven, staff=None)
    expect(screen.sheet.get_by_label("Staff id")).to_be_focused()
    for typed in (CASHIER, PIN):
        screen.page.keyboard.type(typed)
        screen.page.keyboard.press("Enter")
    expect(screen.page.get_by_role("heading", name="Cage")).to_be_visible()
    expect(screen.page.get_by_text("TRAINING", exact=True)).to_be_visible()
    screen.tap("Sign out")
    expect(screen.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_another_dealer_must_take_over_before_playing(quick_seven, visit):
    place_bets(quick_seven, {1: 10})
    for card in ("7h", "6d"):
        quick_seven.draw(card)
    assert quick_seven.view.dealer == DEALER
    tablet = visit(quick_seven, staff=RELIEF)
    expect(tablet.button("Collect")).to_have_count(0)
    tablet.play("Take over the table", "Collect", "Call floor")
    expect(tablet.button("Floor called")).to_be_visible()
    assert quick_seven.view.dealer == RELIEF


def test_other_pages_open_on_the_tablet_with_a_way_back(quick_seven, visit):
    tablet = visit(quick_seven, staff=SUPERVISOR)
    tablet.tap("Training supervisor", "Pit")
    expect(tablet.page.frame_locator("iframe").get_by_text("The table is closed.")).to_be_visible()
    tablet.tap("Back to the table")
    tablet.wait_for_no_sheet()


def test_a_form_in_the_smallest_tablets_frame_shows_every_key(quick_seven, visit):
    open_table(quick_seven)
    tablet = visit(quick_seven, staff=SUPERVISOR)
    tablet.page.set_viewport_size(SMALL)
    tablet.tap("Training supervisor", "Pit")
    frame = tablet.page.frame_locator("iframe")
    frame.get_by_role("button", name="Request a fill").tap()
    for label in ("1", "Delete", "Confirm"):
        key = frame.get_by_role("button", name=label, exact=True)
        expect(key).to_be_in_viewport(ratio=0.99)
