"""A phone or a tablet in the hand: touched by coordinates, with a keyboard of its own."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from playwright.sync_api import Locator, expect

from tablemgr.training.rig.staff import PIN, STAFF
from tests.browser.screen import Screen

PHONE = {"width": 390, "height": 750}
TABLET = {"width": 768, "height": 950}
# What a phone's keyboard leaves of its screen.
ABOVE_KEYBOARD = {"width": 390, "height": 400}
ANDROID = "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/130.0.0.0 Mobile Safari/537.36"
HANDHELD = {"viewport": PHONE, "is_mobile": True, "user_agent": ANDROID}
NO_PAGE = "/no-such-page"
# The characters on each of the device's keyboards.
KEYS = {"numeric": r"\d*", "decimal": r"[\d.]*", "text": r".*"}

# What is wrong with the topmost sheet, or else the page. It may scroll down, but not sideways.
_FLAWS = r"""(width) => {
    const top = [...document.querySelectorAll("dialog")].at(-1) ?? document.body;
    const all = (selector) => [...top.querySelectorAll(selector)].filter(e => e.checkVisibility());
    const name = (element) => (element.ariaLabel || element.textContent || element.name || "")
        .trim().slice(0, 40);
    const flaws = [];
    if (document.documentElement.scrollWidth > width) flaws.push("It scrolls sideways");
    const scrollsSideways = width > 700 ? ".scrolls" : ".tabs";
    const outside = (box) => box.left < -1 || box.right > width + 1;

    for (const target of all("button, a, input, select")) {
        if (target.closest("td")) continue;  // A figure's link is as large as its cell.
        target.scrollIntoView({block: "center", inline: "nearest"});
        const box = target.getBoundingClientRect();
        const leastWidth = target.closest(".keyboard") ? 30 : 44;
        if (box.width < leastWidth || box.height < 44) flaws.push(`Too small: ${name(target)}`);
        if (outside(box)) flaws.push(`Off the screen: ${name(target)}`);
        const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (!target.contains(hit)) flaws.push(`Covered: ${name(target)}`);
    }
    for (const input of all("input, select")) {
        const size = parseFloat(getComputedStyle(input).fontSize);
        if (size < 16) flaws.push(`A phone would zoom in on: ${name(input)}`);
        if (input.inputMode === "none" && !top.querySelector(".number-pad, .keyboard")) {
            flaws.push(`No keys for: ${name(input)}`);
        }
    }

    const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (!parent.checkVisibility() || parent.closest(".card, .felt, .tile, svg")) continue;
        // Longer ones are hashes and codes, which must break somewhere.
        for (const word of text.data.matchAll(/(?<![\w,.])\w[\w,.]{0,15}(?![\w,.])/g)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const [box, more] = range.getClientRects();
            if (more && more.top > box.top + 1) flaws.push(`Broken in mid-word: ${word[0]}`);
            if (!box || parent.closest(scrollsSideways)) continue;
            let clip = parent;
            while (clip !== top && getComputedStyle(clip).overflowX === "visible") {
                clip = clip.parentElement;
            }
            if (outside(box) || box.right > clip.getBoundingClientRect().right + 1) {
                flaws.push(`Cut off: ${word[0]}`);
            }
        }
    }
    for (const part of [document.documentElement, ...all("*")]) part.scrollTop = 0;
    return [...new Set(flaws)];
}"""


_MIDDLE = """target => {
    if (!target.isConnected) return null;
    target.scrollIntoView({block: "center"});
    const box = target.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


class Handheld(Screen):
    def sign_in(self, staff: str) -> "Handheld":
        answer = self.page.request.post(
            f"{self.rig.url}/api/v1/session", data={"staff": staff, "pin": PIN}
        )
        assert answer.ok
        return self

    def open(self, path: str, roles: Collection[str] = ()) -> "Handheld":
        """As someone in one of `roles`, if any are given. It waits until the page is drawn."""
        if roles:
            self.sign_in(next(one.id for one in STAFF.values() if one.role in roles))
        assert self.page.goto(self.rig.url + path).ok or path == NO_PAGE
        expect(self.page.locator("h1:not(:empty), .tile").first).to_be_visible()
        return self

    def touch(self, target: Locator) -> None:
        """Scrolls up or down as a thumb would, then touches whatever lies at that point."""
        expect(target).to_be_visible()
        expect(self.page.locator(".sheet.busy")).to_have_count(0)
        # After a form, a desk takes no touch until it has been drawn again.
        expect(target.locator("xpath=ancestor::*[contains(@class, 'busy')]")).to_have_count(0)
        while not (middle := target.evaluate(_MIDDLE)):
            pass  # The page drew the target anew in between.
        x, y = middle
        size = self.page.viewport_size
        assert 0 < x < size["width"]
        assert 0 < y < size["height"]
        self.page.touchscreen.tap(x, y)
        self.taps += 1

    def enter(self, label: str, text: str) -> None:
        """Touches the field, and types on the keyboard that it brings up."""
        field = self.sheet.get_by_label(label, exact=True)
        self.touch(field)
        expect(field).to_be_focused()
        assert re.fullmatch(KEYS[field.get_attribute("inputmode")], text)
        self.page.keyboard.insert_text(text)

    def flaws(self) -> list[str]:
        """On a phone and on a tablet. With SCREENSHOTS=folder, it leaves pictures there."""
        flaws, before = [], self.page.viewport_size
        for size in (TABLET, PHONE):
            self.resize(size)
            if folder := os.environ.get("SCREENSHOTS"):
                self._photograph(Path(folder), size["width"])
            found = self.page.evaluate(_FLAWS, size["width"])
            flaws += [f"{self.page.url} at {size['width']}: {flaw}" for flaw in found]
        self.resize(before)
        return flaws

    def resize(self, size: dict[str, int]) -> None:
        self.page.set_viewport_size(size)
        # The page hears of its new size before the next frame.
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def _photograph(self, folder: Path, width: int) -> None:
        number = len(list(folder.glob(f"{width}-*.png")))
        # Playwright's own picture of a whole page switches the touch screen off.
        size = self.page.viewport_size
        if self.page.locator("dialog").count() == 0:
            self.resize(
                size | {"height": self.page.evaluate("document.documentElement.scrollHeight")}
            )
        self.page.screenshot(path=folder / f"{width}-{number:03}.png")
        self.resize(size)
