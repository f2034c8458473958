"""The pit page in Chromium, on the demo."""

import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from playwright.sync_api import expect

from tablemgr.training.rig.staff import SUPERVISOR
from tests.browser.conftest import chromium, visit  # noqa: F401


@contextmanager
def demo(tables):
    command = [sys.executable, "-m", "tablemgr", "demo", "--port", "0", "--seed", "1"]
    with subprocess.Popen([*command, "--tables", str(tables)], stdout=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stdout if line.startswith(b"Floor:"))
            yield SimpleNamespace(url=line.split()[1].decode().rstrip("/"))
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_supervisor_works_the_demos_pit(visit):  # noqa: F811
    with demo(5) as floor:
        pit = visit(floor, "/pit", SUPERVISOR)
        page, tile = pit.page, pit.page.get_by_label("Table T5", exact=True)
        expect(page.locator(".tile")).to_have_count(5)
        for shown in ("Quick Seven", "Bets 10 to 1,000", "/h", "Devices up", "Live"):
            expect(tile).to_contain_text(shown)
        expect(page.locator(".training-mark")).to_be_visible()

        pit.tap("Add to the list")
        pit.enter("Name, or card number", "<b>Red jacket")
        pit.tap("Next", "Any limit")
        expect(page.locator("#waiting li").last).to_contain_text("<b>Red jacket")

        page.get_by_label("Find").fill("baccarat")
        expect(page.locator(".tile")).to_have_count(1)
        page.get_by_label("Find").fill("")
        tile.tap()
        page.get_by_role("link", name="Replay the last round").tap()
        expect(page.locator("h1")).to_contain_text("Round")
        page.close()
