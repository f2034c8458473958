"""The alarm, the banners, and the demo's panel that brings them on."""

from dataclasses import replace
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tablemgr.service.settings import WebSettings
from tablemgr.training.demo.tables import demo_table
from tablemgr.training.rig.full_table import training_settings, training_table
from tests.browser.tables import place_bets

COUNT_NOTES = """() => {
    window.notes = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.notes++;
}"""


def test_a_restart_shows_the_link_banner_and_then_the_alarm(tmp_path, visit):
    folder = tmp_path / "table"
    settings = training_settings(folder, "quick-seven", "T1")
    with training_table(folder, settings) as rig:
        place_bets(rig, {1: 10})
        tablet = visit(rig)
        tablet.page.evaluate(COUNT_NOTES)
        tablet.draw("7h 6d")
        tablet.play("Challenge")
    banner = tablet.page.get_by_role("alert").filter(has_text="No link to the table")
    expect(banner).to_be_visible()

    same_port = replace(settings, web=WebSettings(port=urlsplit(rig.url).port))
    with training_table(folder, same_port) as tablet.rig:
        expect(banner).to_be_hidden()
        bar = tablet.page.locator("#prompt")
        expect(bar).to_have_css("background-color", "rgb(196, 31, 43)")
        assert tablet.page.evaluate("document.getAnimations().map(a => a.animationName)") == [
            "alarm"
        ]
        assert tablet.page.evaluate("window.notes") > 0
        assert tablet.cards(1) == ["7h"]
        assert tablet.flaws() == []
        tablet.play("The felt matches")
        expect(bar).not_to_have_css("background-color", "rgb(196, 31, 43)")


def test_the_demo_panel_draws_cards_and_unplugs_the_shoe(tmp_path, visit):
    with demo_table(tmp_path / "table", "quick-seven", "T1", port=0, seed=1) as demo:
        tablet = visit(demo.rig, staff=None)
        expect(tablet.button("Training manager")).to_be_visible()
        assert tablet.flaws() == []
        tablet.tap("Training dealer")
        tablet.play("Draw a card")
        tablet.page.keyboard.press("Space")
        expect(tablet.page.locator("main .card")).to_have_count(2)

        tablet.play("Unplug shoe")
        banner = tablet.page.get_by_role("alert").filter(has_text="shoe is down")
        expect(banner).to_be_visible()
        assert tablet.flaws() == []
        tablet.play("Plug shoe in")
        expect(banner).to_be_hidden()
        expect(tablet.button("The felt matches")).to_be_visible()
