"""One player's day in Chromium, at three tablets and on the floor's pages on a phone."""

from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

from playwright.sync_api import expect

from tablemgr.service.settings import WebSettings
from tablemgr.training.rig.staff import AUDITOR, CASHIER, PIN, SUPERVISOR
from tablemgr.web.table.server import serving, table_app

CARD = "Player's card number"


def finish(screen, told, signer=None):
    """Answers the table's question if it has one, signs, and reads the receipt."""
    signature = screen.sheet.get_by_label("Staff id", exact=True)
    receipt = screen.sheet.get_by_role("status").filter(has_text=told)
    yes = screen.sheet.get_by_role("button", name="Yes")
    if signer:
        expect(signature).to_be_visible()
        screen.identify(signer, "Approve")
    expect(receipt.or_(yes)).to_be_visible()
    if yes.is_visible():
        screen.touch(yes)
    expect(receipt).to_be_visible()
    screen.tap("Done")


def seat_menu(tablet, *taps):
    tablet.tap("Table", "Seat 1", *taps)


def marker(tablet, what, amount):
    seat_menu(tablet, "Marker", what)
    tablet.enter("How much?", amount)
    tablet.tap("Next")
    tablet.enter("Marker number", "M1")
    tablet.tap("Next")


def buy_in(tablet, amount):
    seat_menu(tablet, "Buy-in")
    tablet.enter("Cash", amount)
    tablet.tap("Confirm")


def follow_a_player(floor, visit):
    floor.command("add-player", player="P7", player_name="Ann Lee")
    second = {"staff": SUPERVISOR, "pin": PIN}
    floor.command("set-credit-limit", CASHIER, player="P7", limit=500_000, approval=second)
    games = {"T1": "blackjack", "T2": "baccarat", "T3": "other"}
    boxes = [floor.box(table, game).open().sync() for table, game in games.items()]

    def settle():
        for box in (*boxes, *boxes):
            box.sync()

    with ExitStack() as stack:
        tablets = []
        for box in boxes:
            box.table.settings = replace(box.table.settings, web=WebSettings(port=0))
            url = stack.enter_context(serving(table_app(box.table)))
            tablets.append(visit(SimpleNamespace(url=url, view=box.rig.view)))
            stack.callback(tablets[-1].page.close)
        _at_the_tables(boxes, tablets, settle)
    _on_the_floor(floor, visit)


def _at_the_tables(boxes, tablets, settle):
    blackjack, baccarat, roulette = tablets
    boxes[0].send("sit", seat=1, player="P7")
    marker(blackjack, "Issued", "2000")
    finish(blackjack, "They owe 2,000, and have 3,000 of credit left", SUPERVISOR)
    boxes[0].send("leave", seat=1)

    buy_in(baccarat, "6000")
    finish(baccarat, "6,000 today, so it goes in the cash log")
    seat_menu(baccarat, "Name the player")
    baccarat.enter(CARD, "P7")
    baccarat.tap("Next", "Skip")
    finish(baccarat, "Ann Lee")
    buy_in(roulette, "4500")
    finish(roulette, "4,500 today, so it goes in the cash log")
    settle()

    seat_menu(roulette, "Name the player")
    roulette.enter(CARD, "P7")
    roulette.tap("Next", "Skip")
    finish(roulette, "over the whole floor: 10,500 (6,000 at T2, 4,500 at T3)")
    marker(roulette, "Repaid in chips", "500")
    finish(roulette, "1,500 of it is still owed", SUPERVISOR)
    roulette.tap("Ratings", "Rate a seat", "Seat 1: Ann Lee")
    roulette.enter("Average bet", "100")
    roulette.tap("Next")
    finish(roulette, "average bet 100", SUPERVISOR)
    boxes[2].send("leave", seat=1)
    settle()


def _on_the_floor(floor, visit):
    phone = visit(floor, "/pit", SUPERVISOR, handheld=True)
    page = phone.page
    expect(page.get_by_text("Ann Lee (P7): 10,500 in, at T2, T3")).to_be_visible()
    flaws = phone.open("/cash-desk").flaws()
    phone.tap("Identification seen", "Passport")
    finish(phone, "Identification seen for Ann Lee")
    phone.tap("Report filed")
    phone.enter("The report's number", "R-1")
    phone.tap("Confirm")
    finish(phone, "Report filed for Ann Lee")
    expect(page.get_by_text("Due: 0. Overdue: 0")).to_be_visible()

    for path, shown in (
        ("/reports/ratings", "Ann Lee"),
        ("/reports/cash", "10,500"),
        ("/register/cash-reports", "R-1"),
        ("/markers", "1,500 is owed, in the pit"),
        ("/register/markers", "1,500"),
        ("/marker?number=M1", "Repaid in chips"),
    ):
        flaws += phone.open(path).flaws()
        expect(page.locator("main:visible")).to_contain_text(shown)
    phone.sign_in(CASHIER).open("/markers").tap("Pass to the cage")
    finish(phone, "passed to the cage, with 1,500 owed", AUDITOR)
    assert flaws + phone.open("/players").flaws() == []
