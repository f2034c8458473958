"""Chromium, for any test. A process can run one Playwright, so tests/conftest.py shares these."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tablemgr.training.rig.staff import DEALER, PIN
from tests.browser.handheld import HANDHELD, NO_PAGE, Handheld
from tests.browser.screen import LARGE, SKIP_THE_PAUSE, Screen

PATIENCE_MS = 15_000
# The headless shell comes first: the full browser spends a CPU second on each window's toolbars.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page in a browser of its own. A script error or a CSP violation fails the test."""
    errors = []

    def note(message):
        # Chromium also logs each refusal and each lost link, which the pages are meant to meet.
        from_api = "/api/" in message.location["url"] and "Failed to load" in message.text
        if message.type == "error" and not from_api and NO_PAGE not in message.location["url"]:
            errors.append(f"{message.text} ({message.location['url']})")

    def open_page(rig, path="/", staff=DEALER, *, pausing=False, handheld=False, **device):
        # The same layout in a quarter of the pixels, which are painted without a GPU here.
        scale = 1 if os.environ.get("SCREENSHOTS") else 0.5
        device = (HANDHELD if handheld else {"viewport": LARGE}) | device
        context = chromium.new_context(has_touch=True, device_scale_factor=scale, **device)
        stack.enter_context(context)
        context.set_default_timeout(PATIENCE_MS)
        if not pausing:
            context.add_init_script(SKIP_THE_PAUSE)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        if staff:
            context.request.post(f"{rig.url}/api/v1/session", data={"staff": staff, "pin": PIN})
        page.goto(rig.url + path)
        screen = (Handheld if handheld else Screen)(page, rig)
        if staff and path == "/":
            screen.catch_up()
        return screen

    with ExitStack() as stack:
        yield open_page
    assert errors == []
