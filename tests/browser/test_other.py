"""The tablet of a table with no rounds, and amounts beyond a Number's reach."""

from playwright.sync_api import expect

from tablemgr.training.rig.staff import SUPERVISOR
from tests.browser.tables import open_table


def test_a_dealer_takes_a_buy_in_and_a_supervisor_rates_the_player(training, visit):
    rig = training("other")
    open_table(rig)
    tablet = visit(rig)
    expect(tablet.prompt).to_have_text("The table is open")
    assert tablet.flaws() == []
    tablet.tap("Seat 3: Free")
    tablet.enter("Cash", "200")
    tablet.tap("Confirm", "Done")
    assert rig.state.books.box_cash == 20_000

    phone = visit(rig, "/pit", SUPERVISOR)
    phone.page.set_viewport_size({"width": 390, "height": 800})
    phone.tap("Rate a seat")
    phone.sheet.get_by_role("button", name="Seat 3").tap()
    phone.enter("Average bet", "25")
    phone.tap("Confirm", "Done")
    expect(tablet.page.locator(".rail-seat.taken")).to_contain_text("Rated at 25")

    shown = tablet.page.evaluate(
        """async () => {
            const { brief, money, parseAmount } = await import("/static/shared/money.js");
            const { get } = await import("/static/shared/api.js");
            const headers = { "Content-Type": "application/json" };
            window.fetch = async () => new Response('{"win": -9007199254740993}', { headers });
            const { win } = await get("/board");
            return [money(win), brief(win, 1e8), money(parseAmount("9999999999999.99")), money(5)];
        }"""
    )
    assert shown == ["−90,071,992,547,409.93", "−90.1T", "9,999,999,999,999.99", "0.05"]
