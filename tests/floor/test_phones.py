"""The floor's pages on a phone at 390 px and a tablet at 768 px."""

import pytest
from playwright.sync_api import expect

from tablemgr.floor.pages import NAVIGATION
from tablemgr.training.rig.staff import SUPERVISOR
from tests.browser.conftest import chromium, visit  # noqa: F401
from tests.helpers.pit_work import chips, exchange, request


@pytest.mark.parametrize("backend", ["sqlite"])
def test_every_page_fits(floor, visit):  # noqa: F811
    closed, dealing = floor.box("T1").open(), floor.box("T2").open()
    exchange(closed.rig, 775)
    closed.send("count", approver=SUPERVISOR, count="closer", chips=chips(19_125))
    dealing.play()
    request(dealing.rig, "fill", 5_000)
    closed.sync()
    dealing.sync()

    phone, flaws = visit(floor, "/pit", None, handheld=True), []
    for link, roles in NAVIGATION:
        flaws += phone.open(link.href, roles).flaws()
    phone.open("/pit", {"supervisor"}).tap("Table T2")
    expect(phone.sheet).to_be_visible()
    assert flaws + phone.flaws() == []
