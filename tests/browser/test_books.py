"""Keying a buy-in wrongly and putting it right, on the tablet and on a phone."""

from playwright.sync_api import expect

from tablemgr.training.rig.staff import DEALER, SUPERVISOR
from tests.browser.tables import open_table
from tests.browser.test_day import read_result
from tests.helpers.pit_work import exchange


def test_the_tablet_asks_about_2000_and_its_seat_menu_voids_it(quick_seven, visit):
    open_table(quick_seven)
    tablet = visit(quick_seven)
    tablet.tap("Table", "Seat 2", "Buy-in", *"2000", "Confirm")
    expect(tablet.sheet.get_by_role("alert").last).to_contain_text("2,000 is a lot for this table")
    assert tablet.flaws() == []
    tablet.tap("No, change it", "Confirm", "Yes, enter it")
    read_result(tablet, "Buy-in of 2,000 at seat 2: Unnamed.")
    expect(tablet.seat(2)).to_contain_text("Unnamed")

    tablet.tap("Table", "Seat 2", "Void", "Keyed wrongly")
    tablet.identify(SUPERVISOR, "Approve")
    read_result(tablet, "Buy-in of 2,000 at seat 2 is void.")


def test_a_supervisor_corrects_a_buy_in_and_names_its_player_on_a_phone(quick_seven, visit):
    open_table(quick_seven)
    exchange(quick_seven, 4000)
    phone = visit(quick_seven, "/entered", SUPERVISOR, handheld=True)
    phone.tap("Correct the amount")
    phone.enter("The right amount", "400")
    phone.tap("Next", "Keyed wrongly")
    expect(phone.sheet).to_contain_text("Buy-in of 4,000 at seat 1")
    flaws = phone.flaws()
    phone.identify(DEALER, "Approve")
    read_result(phone, "is corrected: Buy-in of 400 at seat 1.")
    expect(phone.page.get_by_text("Corrected: first entered as 4,000.")).to_be_visible()
    flaws += phone.flaws()

    phone.open("/cash-log").tap("Has a card")
    phone.enter("Player's card number", "P7")
    phone.tap("Next", "Skip", "Seen by the pit")
    expect(phone.sheet).to_contain_text("Card P7 is not on the players' list")
    flaws += phone.flaws()
    phone.tap("Yes, enter it")
    read_result(phone, "is Player P7.")
    expect(phone.page.get_by_text("Also known as Unnamed")).to_be_visible()
    assert flaws + phone.flaws() == []
