from pathlib import Path

import pytest
from hosting import choose, holds, ready, write
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# Headless browsers have no voices, so two stand in: one on the device, and one that is not.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
speechSynthesis.getVoices = () => [false, true].map((localService) =>
  ({ name: "Voice", voiceURI: `voice ${localService}`, lang: "en-GB", localService }));
speechSynthesis.speak = ({ text, voice, rate }) => spoken.push([text, voice.localService, rate]);
"""


def violations(page):
    page.evaluate(AXE.read_text(encoding="utf-8") + ";null")
    found = page.evaluate("axe.run({rules: {'target-size': {enabled: true}}})")["violations"]
    overflows = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [(v["id"], v["nodes"][0]["html"]) for v in found] + ["scrolls sideways"] * overflows


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 320), ("contrast", 800)])
def test_no_view_has_an_axe_violation(page, host, theme, width):
    page.set_viewport_size({"width": width, "height": 900})
    choose(page, theme=theme)
    page.click("#why summary")
    write(page, "Hi Zorblax. Thank you very ", top="much")
    expect(page.locator("#cloud button").first).to_have_text("much")
    assert violations(page) == []
    for opener in "#open-settings", "#open-words":
        page.click(opener)
        assert violations(page) == []
        page.keyboard.press("Escape")
    choose(page, access="board")
    assert violations(page) == []
    page.check("[value=basic]")
    assert violations(page) == []
    for name in "about.html", "model-card.html", "example.html":
        page.goto(host.url + name)
        assert violations(page) == []


def test_the_largest_text_fits_a_small_phone_and_the_suggestions_stay_in_view(page):
    page.set_viewport_size({"width": 320, "height": 400})
    choose(page, textSize="200")
    write(page, "שלום עולם")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert page.evaluate("editor.matches(':dir(rtl)')")
    expect(page.locator(".suggestion").last).to_be_in_viewport(ratio=1)


def test_the_cloud_works_by_keyboard(page):
    write(page, "thank you very ")
    expect(page.locator("#cloud-text")).to_contain_text("much (")
    page.focus("#speak-word")
    second = page.locator("#cloud button").nth(1).inner_text()
    for key in "Tab", "ArrowRight", "Enter":
        page.keyboard.press(key)
    holds(page, f"thank you very {second} ")


MESSAGE = ["Shift", "h", "i", "Space", "x", "Delete word", "Shift", "z", "u", "q", "Space"]
MESSAGE += ["Delete word", "Undo", "t", "h", "a", "n", "thanks", "!", "I need a rest", "Speak"]


@pytest.fixture
def board(blank, host):
    blank.add_init_script(VOICES)
    blank.clock.install()
    blank.goto(host.url)
    ready(blank).click("#open-words")
    blank.fill("[name=phrase]", "I need a rest")
    blank.press("[name=phrase]", "Enter")
    expect(blank.locator("#phrases li")).to_have_count(1)
    blank.keyboard.press("Escape")
    return blank


def key_of(page, label):
    """The last, so that a letter is not taken for a suggestion of one letter."""
    return page.locator("#board button").get_by_text(label, exact=True).last


def test_one_switch_writes_corrects_and_speaks(board):
    choose(board, access="switch", scanSeconds=3, speechRate=0.5)
    board.reload()
    ready(board)
    for label in MESSAGE:
        key = key_of(board, label)
        expect(key).to_be_enabled()
        for is_lit in "(key) => key.parentNode.matches('.lit')", "(key) => key.matches('.lit')":
            for _ in range(40):
                if key.evaluate(is_lit):
                    break
                board.clock.run_for(1500)
            board.keyboard.press("Space")
    assert board.evaluate("spoken") == [["Hi Zuq thanks! I need a rest ", True, 0.5]]


def test_dwell_writes_corrects_and_speaks(board):
    choose(board, access="dwell", dwellSeconds=3)
    for label in MESSAGE:
        board.mouse.move(0, 0)
        key_of(board, label).hover()
        board.clock.run_for(3100)
    assert board.evaluate("spoken") == [["Hi Zuq thanks! I need a rest ", True, 1]]
