"""The desks on a phone at 390 px and a tablet at 768 px."""

import re

import pytest
from playwright.sync_api import expect

from tablemgr.reports.catalogue import REPORTS
from tablemgr.training.rig.staff import AUDITOR, CASHIER, DEALER, MANAGER, PIN, SUPERVISOR
from tablemgr.web.table.pages import NAVIGATION
from tests.browser.handheld import ABOVE_KEYBOARD, NO_PAGE, PHONE, TABLET
from tests.browser.tables import open_table, place_bets
from tests.helpers.pit_work import count_box, exchange, misdeal, request, sign, void

# Desks and reports join by themselves. Any other page needs a line here.
OTHER_PAGES = [
    "/rounds/T1/1",
    "/recall",
    "/recall/1",
    "/slips/T1-1-1",
    NO_PAGE,
]
# One form for each kind of field: who opens it, where, and the taps that lead to it.
FORMS = [
    (SUPERVISOR, "/pit", ["Request a fill"]),
    (SUPERVISOR, "/pit", ["Change the limits"]),
    (CASHIER, "/cage", ["Sign as runner"]),
    (CASHIER, "/cage", ["Void"]),
    (CASHIER, "/count-room", ["Count box B2"]),
    (SUPERVISOR, "/entered", ["Wrong seat"]),
    (MANAGER, "/staff", ["Add someone"]),
]


@pytest.fixture
def busy_table(quick_seven):
    rig = quick_seven
    place_bets(rig, {1: 100})
    exchange(rig, 12_500)
    misdeal(rig)
    for box in ("B2", "B3"):
        rig.send("count", approver=SUPERVISOR, count="shift", chips={10_000: 73}, box=box)
        if box == "B2":
            count_box(rig, 12_400)
    sign(rig, request(rig, "fill", 125_000), "cashier")
    return rig


def test_every_page_and_kind_of_form_fits(busy_table, visit):
    phone = visit(busy_table, "/pit", None, handheld=True)
    expect(phone.sheet).to_be_visible()
    flaws = phone.flaws()
    for link, roles in NAVIGATION:
        if link.href not in ("/", "/reports"):
            flaws += phone.open(link.href, roles).flaws()
    for staff, path, taps in FORMS:
        phone.sign_in(staff).open(path).tap(*taps)
        expect(phone.sheet).to_be_visible()
        flaws += phone.flaws()
    # Reports show their figures and charts once every box is counted.
    void(busy_table, "T1-1-1")
    count_box(busy_table, 0)
    busy_table.send("count", approver=SUPERVISOR, count="closer", chips={10_000: 73})
    count_box(busy_table, 0)
    phone.sign_in(MANAGER)
    for path in (*(f"/reports/{name}" for name in REPORTS), *OTHER_PAGES):
        flaws += phone.open(path).flaws()
    assert flaws == []


def test_a_supervisor_signs_in_and_requests_a_fill_above_the_keyboard(quick_seven, visit):
    open_table(quick_seven)
    phone = visit(quick_seven, "/", None, handheld=True)
    phone.resize(ABOVE_KEYBOARD)
    phone.identify(SUPERVISOR, "Sign in")
    expect(phone.page.get_by_role("heading", name="Pit")).to_be_visible()
    phone.tap("Request a fill")
    expect(phone.sheet.locator(".number-pad")).to_have_count(0)
    for chip, count in (("100", "40"), ("1", "300")):
        phone.enter(f"Chips of {chip}", count)
        for kept in (phone.button("Confirm"), phone.sheet.locator(".count-total")):
            expect(kept).to_be_in_viewport(ratio=1)
    expect(phone.sheet.locator(".count-total")).to_have_text("Total 4,300")
    phone.tap("Confirm")
    expect(phone.sheet.get_by_role("status")).to_contain_text("Fill T1-1-1 of 4,300 is requested")
    phone.tap("Done")
    expect(phone.page.get_by_text("40 × 100")).to_be_visible()


def test_a_supervisor_corrects_a_buy_in_and_the_dealer_signs(quick_seven, visit):
    place_bets(quick_seven, {1: 10})
    exchange(quick_seven, 2_000)
    phone = visit(quick_seven, "/pit", SUPERVISOR, handheld=True)
    phone.touch(phone.page.get_by_role("link", name="Entered", exact=True))
    phone.tap("Correct the amount")
    phone.enter("The right amount", "200")
    phone.tap("Next", "Keyed wrongly")
    expect(phone.sheet.locator(".summary")).to_contain_text("200")
    # No field has brought the keyboard up over what is to be signed.
    expect(phone.sheet.locator("input:focus")).to_have_count(0)
    flaws = phone.flaws()
    phone.resize(ABOVE_KEYBOARD)
    phone.identify(DEALER, "Approve")
    expect(phone.sheet.get_by_role("status")).to_contain_text(re.compile(r"2,000.* 200\b"))
    flaws += phone.flaws()
    phone.tap("Done")
    expect(phone.page.get_by_text("Corrected: first entered as 2,000.")).to_be_visible()
    phone.touch(phone.page.get_by_role("link", name="Pit", exact=True))
    expect(phone.page.get_by_text("Drop in box B1: 200", exact=True)).to_be_visible()
    assert flaws == []


def test_a_keyboard_that_lies_over_the_page_covers_no_field_or_button(quick_seven, visit):
    open_table(quick_seven)
    phone = visit(quick_seven, "/pit", SUPERVISOR, handheld=True)
    phone.tap("Request a fill")
    phone.enter("Chips of 1", "5")
    # As on a real phone, the page keeps its size and only the part in sight shrinks.
    phone.page.evaluate(
        """height => {
            Object.defineProperty(visualViewport, "height", {value: height});
            visualViewport.dispatchEvent(new Event("resize"));
        }""",
        ABOVE_KEYBOARD["height"],
    )
    field = phone.sheet.get_by_label("Chips of 1", exact=True).bounding_box()
    confirm = phone.button("Confirm").bounding_box()
    assert field["y"] + field["height"] <= confirm["y"]
    assert confirm["y"] + confirm["height"] <= ABOVE_KEYBOARD["height"]


def test_a_small_kiosk_keeps_its_keys_on_the_screen(quick_seven, visit):
    open_table(quick_seven)
    kiosk = visit(quick_seven, "/pit", None, handheld=True, user_agent=None)
    expect(kiosk.sheet).to_be_visible()
    flaws = kiosk.flaws()
    kiosk.tap(*SUPERVISOR, "Next", *PIN, "Sign in", "Change the limits")
    flaws += kiosk.flaws()
    kiosk.tap("Cancel", "Request a fill", "Next chip", "4", "1")
    expect(kiosk.sheet.locator(".count-total")).to_have_text("Total 20,500")
    assert flaws + kiosk.flaws() == []


@pytest.mark.parametrize("size", [PHONE, TABLET], ids=["phone", "tablet"])
def test_stepping_through_a_replay_moves_no_button(busy_table, visit, size):
    phone = visit(busy_table, "/rounds/T1/1", AUDITOR, handheld=True)
    phone.resize(size | {"height": 500})
    phone.tap("Start")
    place = phone.button("Next ›").bounding_box()
    for step in range(2, 7):
        phone.page.touchscreen.tap(place["x"] + 20, place["y"] + 20)
        expect(phone.page.locator("#now")).to_contain_text(f"step {step} of")
