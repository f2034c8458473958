"""A page as a person at a touch screen works it."""

from playwright.sync_api import Locator, Page, expect

from tablemgr.training.rig.full_table import TrainingTable
from tablemgr.training.rig.staff import PIN

LARGE = {"width": 1280, "height": 800}
SMALL = {"width": 1024, "height": 600}

# New buttons ignore taps for SETTLE_MS (dom.js). One test is about that; others need not wait.
SKIP_THE_PAUSE = """Object.defineProperty(PointerEvent.prototype, "timeStamp", {
    get: () => performance.now() + 1000,
})"""

# What is wrong with the layout of the topmost sheet, or else of the page.
_FLAWS = """() => {
    const top = [...document.querySelectorAll("dialog")].at(-1) ?? document.body;
    const all = (selector) => [...top.querySelectorAll(selector)].filter(e => e.checkVisibility());
    const box = (element) => element.getBoundingClientRect();
    const name = (element) => element.ariaLabel || element.textContent || element.className;
    const flaws = [];
    const root = document.documentElement;
    if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) flaws.push("It scrolls");
    for (const target of all("button, a, input")) {
        const {width, height} = box(target);
        if (Math.min(width, height) < 47.9) flaws.push(`Too small: ${name(target)}`);
    }
    for (const part of all("button, input, .card, .note, .plate, #prompt-text")) {
        if (part.closest(".panels, .picks, .rules")) continue;  // Lists may scroll.
        const inner = box(part), outer = box(part.closest(".felt") ?? top);
        const out = Math.max(outer.left - inner.left, inner.right - outer.right,
                             outer.top - inner.top, inner.bottom - outer.bottom);
        if (out > 1) flaws.push(`Cut off: ${name(part)}`);
    }
    const apart = all(`.seat, .pot, .shares, .middle, .held .hand, #tools button, .key, .go,
                       footer button`);
    for (const [place, one] of apart.entries()) {
        for (const other of apart.slice(place + 1)) {
            const a = box(one), b = box(other);
            const shared = Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left),
                                    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
            if (shared > 1) flaws.push(`Overlap: ${name(one)} and ${name(other)}`);
        }
    }
    return flaws;
}"""


class Screen:
    def __init__(self, page: Page, rig: TrainingTable) -> None:
        self.page = page
        self.rig = rig
        self.taps = 0
        self.prompt = page.locator("#prompt-text")
        self.sheet = page.locator("dialog").last

    def seat(self, number: int) -> Locator:
        return self.page.locator(f'main .seat[data-seat="{number}"]')

    def cards(self, seat: int) -> list[str | None]:
        """None for a back."""
        return self.seat(seat).locator(".card").evaluate_all("all => all.map(c => c.dataset.card)")

    def button(self, label: str) -> Locator:
        """By its label, with or without the small note under it, on the topmost sheet."""
        scope = self.page.locator("body, dialog").last
        noted = scope.locator("button:has(> small)").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        return scope.get_by_role("button", name=label, exact=True).or_(noted)

    def touch(self, target: Locator) -> None:
        target.tap()
        self.taps += 1

    def tap(self, *labels: str) -> None:
        for label in labels:
            self.touch(self.button(label))

    def play(self, *labels: str) -> None:
        """Tap, each time until the table has taken it and the screen shows that."""
        for label in labels:
            before = self.rig.view.seq
            self.tap(label)
            assert self.rig.wait_for(lambda view, seq=before: view.seq > seq, 10), label
            self.catch_up()

    def catch_up(self) -> None:
        seq = self.rig.view.seq
        self.page.evaluate(
            """seq => new Promise(function look(shown) {
                if (Number(document.body.dataset.seq) >= seq) shown();
                else requestAnimationFrame(() => look(shown));
            })""",
            seq,
        )

    def draw(self, cards: str) -> None:
        for card in cards.split():
            self.rig.draw(card)
        self.catch_up()

    def enter(self, label: str, text: str) -> None:
        self.sheet.get_by_label(label, exact=True).fill(text)

    def identify(self, staff: str, confirm: str, pin: str = PIN) -> None:
        self.enter("Staff id", staff)
        self.enter("PIN", pin)
        self.tap(confirm)

    def wait_for_no_sheet(self) -> None:
        expect(self.page.locator("dialog")).to_have_count(0)

    def flaws(self) -> list[str]:
        """At both sizes of tablet."""
        flaws = []
        for size in (SMALL, LARGE):
            self.page.set_viewport_size(size)
            self.page.evaluate(
                "Promise.all([...document.querySelectorAll('.fresh')]"
                ".flatMap(card => card.getAnimations()).map(move => move.finished))"
            )
            flaws += [f"{size['width']}: {flaw}" for flaw in self.page.evaluate(_FLAWS)]
        return flaws
