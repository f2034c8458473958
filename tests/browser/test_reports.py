"""An auditor goes from a figure to a card, and a supervisor recalls a round on the tablet."""

from playwright.sync_api import expect

from tablemgr.audit.evidence.file import read_evidence
from tablemgr.training.rig.staff import AUDITOR, SUPERVISOR
from tests.browser.screen import SMALL
from tests.helpers.pit_work import count_box, misdeal


def one_round(rig):
    rig.send("count", approver=SUPERVISOR, count="opener", chips={10_000: 200}, box="1")
    rig.answer("shuffle")
    rig.draw("2c")
    rig.answer("bet", seat=1, amount=10_000)
    misdeal(rig)


def test_an_auditor_follows_a_win_to_the_card_that_was_never_shown(quick_seven, visit):
    one_round(quick_seven)
    quick_seven.send("count", approver=SUPERVISOR, count="closer", chips={10_000: 199})
    count_box(quick_seven, 0)
    page = visit(quick_seven, "/pit", AUDITOR).page
    page.get_by_role("link", name="Reports").click()
    page.emulate_media(media="print")
    expect(page.get_by_text("TRAINING", exact=True)).to_be_visible()
    expect(page.locator("form")).to_be_hidden()
    page.emulate_media(media="screen")
    page.locator("#shifts").get_by_role("link", name="−100.00").click()
    page.get_by_label("Seat").fill("1")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_text("seats that match")).to_be_visible()
    page.locator("#rounds").get_by_role("link", name="1", exact=True).click()
    expect(page.get_by_label("Face-down card")).to_be_visible()
    page.get_by_role("button", name="See the unshown cards").click()
    expect(page.locator('.unshown [data-card="9s"]')).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as evidence").click()
    assert read_evidence(saved.value.path()).unshown_cards == 1


def test_a_round_is_recalled_in_the_tablets_frame(quick_seven, visit):
    one_round(quick_seven)
    page = visit(quick_seven).page
    page.set_viewport_size(SMALL)
    page.get_by_role("button", name="Table", exact=True).click()
    page.get_by_text("Recall a round").click()
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Round 1").click()
    frame.get_by_role("button", name="Start", exact=True).click()
    expect(frame.locator(".card")).to_have_count(0)
    frame.get_by_role("button", name="Next").click()
    expect(frame.locator('.current [data-card="7h"]')).to_be_visible()
    expect(frame.locator("#now")).to_contain_text("step 2 of 6")
    expect(frame.locator("#now")).to_be_in_viewport(ratio=1)
    boxes = [target.bounding_box() for target in frame.locator("button, a").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 48


def test_a_replay_lists_a_seats_wagers_apart(quick_seven, visit):
    rig = quick_seven
    rig.send("count", approver=SUPERVISOR, count="opener", chips={10_000: 200}, box="1")
    rig.answer("shuffle")
    rig.draw("2c")
    rig.answer("bet", seat=1, amount=10_000)
    rig.answer("bet", seat=1, amount=500, for_dealer=True)
    misdeal(rig)
    page = visit(rig, f"/rounds/{rig.state.table}/1", AUDITOR).page
    expect(page.get_by_role("row", name="for the dealer")).to_contain_text("5.00")
    expect(page.get_by_text("Seat 1 wins 5 for the dealer")).to_have_count(1)
