"""A table's day, from the opener to the count of its box."""

from playwright.sync_api import expect

from tablemgr.training.rig.staff import AUDITOR, CASHIER, RELIEF, RUNNER, SUPERVISOR


def test_a_day_from_opener_to_closer(quick_seven, visit):
    tablet = visit(quick_seven)
    open_with_20_000(tablet)
    buy_in_for_200(tablet)
    fill_with_5_000(tablet, visit(quick_seven, "/cage", CASHIER))
    relieve(tablet)
    pay_25_after_a_wrong_read(tablet)
    close_with_24_775(tablet)
    count_the_box(visit(quick_seven, "/count-room", CASHIER))


def read_result(screen, text):
    expect(screen.sheet.get_by_role("status")).to_contain_text(text)
    screen.tap("Done")
    screen.wait_for_no_sheet()


def open_with_20_000(tablet):
    tablet.tap("Open the table", "Next chip", *"20", "Next chip", *"100")
    expect(tablet.sheet.locator(".count-total")).to_have_text("Total 20,000")
    assert tablet.flaws() == []
    tablet.tap("Next", "Shift", "B", "7")
    assert tablet.flaws() == []
    tablet.tap("Next")
    assert tablet.flaws() == []
    tablet.identify(SUPERVISOR, "Approve")
    read_result(tablet, "Counted 20,000")
    tablet.play("Shuffled")
    tablet.draw("2c")


def buy_in_for_200(tablet):
    tablet.tap("Table", "Seat 2", "Buy-in", "Add 100", "Add 100")
    tablet.play("Confirm")
    read_result(tablet, "Buy-in of 200 at seat 2: Unnamed.")


def fill_with_5_000(tablet, cage):
    tablet.tap("Table", "Request a fill")
    tablet.enter("Chips of 25", "200")
    tablet.tap("Next")
    tablet.identify(SUPERVISOR, "Approve")
    read_result(tablet, "Fill T1-1-1 of 5,000 is requested")

    cage.tap("Sign as cashier", "Sign as runner")
    expect(cage.sheet).to_contain_text("200 × 25")
    cage.identify(RUNNER, "Approve")

    banner = tablet.page.get_by_text("Fill T1-1-1 waits for the table's signatures")
    expect(banner).to_be_visible()
    tablet.tap("Table", "Sign as dealer", "Sign as supervisor")
    tablet.identify(SUPERVISOR, "Approve")
    expect(banner).to_be_hidden()
    tablet.wait_for_no_sheet()


def relieve(tablet):
    tablet.tap("Relief")
    tablet.identify(RELIEF, "Sign in")
    expect(tablet.prompt).to_have_text("Burn a card")
    expect(tablet.page.locator("#staff")).to_have_text("Relief dealer")
    assert tablet.rig.view.dealer == RELIEF
    tablet.draw("3c")


def pay_25_after_a_wrong_read(tablet):
    tablet.touch(tablet.seat(2))
    tablet.tap("Add 25")
    tablet.play("Confirm")
    tablet.draw("4h 6d 3s")
    tablet.play("Turn up")
    tablet.draw("Ah")
    expect(tablet.prompt).to_have_text("Seat 2 pushes")

    tablet.tap("Rulings", "Wrong read")
    tablet.touch(tablet.sheet.get_by_role("button", name="The dealer's card 2"))
    tablet.tap("4 of hearts", "The felt governs")
    expect(tablet.sheet.locator(".effects")).to_contain_text("Pay seat 2: 25")
    expect(tablet.sheet.locator('.middle [data-card="4h"]')).to_be_visible()
    expect(tablet.prompt).to_have_text("Seat 2 pushes")
    assert tablet.flaws() == []
    tablet.identify(SUPERVISOR, "Approve")
    expect(tablet.prompt).to_have_text("Pay seat 2: 25")
    tablet.wait_for_no_sheet()
    tablet.play("Paid")


def close_with_24_775(tablet):
    tablet.tap("Table", "Close the table")
    for chip, count in (("500", "20"), ("100", "98"), ("25", "199")):
        tablet.enter(f"Chips of {chip}", count)
    tablet.tap("Next")
    tablet.identify(SUPERVISOR, "Approve")
    read_result(tablet, "Counted 24,775, as expected.")
    written = tablet.page.locator("#seal code").first.inner_text()
    assert written.replace(" ", "") == tablet.rig.view.head.hash
    assert tablet.flaws() == []


def count_the_box(count_room):
    count_room.tap("Count box B7", *"200", "Next")
    count_room.identify(AUDITOR, "Approve")
    read_result(count_room, "Box B7: 200, as recorded.")
    expect(count_room.page.get_by_text("No box is waiting")).to_be_visible()
