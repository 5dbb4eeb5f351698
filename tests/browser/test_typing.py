"""The editing complaints that involve the DOM."""

from hosting import choose, holds, ready, write
from playwright.sync_api import expect

# Holds back the worker's replies until release() is called.
HOLD_REPLIES = """
const post = Worker.prototype.postMessage, held = [];
Worker.prototype.postMessage = function (message) { held.push(() => post.call(this, message)); };
window.release = () => { Worker.prototype.postMessage = post; held.forEach((send) => send()); };
null
"""


def chip(page, word):
    return page.locator(".suggestion").filter(has=page.get_by_text(word, exact=True))


def test_a_mark_replaces_the_automatic_space_but_not_the_writer_s(page):
    write(page, "I like thi")
    chip(page, "this").click()
    write(page, ". So do you .")
    holds(page, "I like this. So do you .")


def test_automatic_space_can_be_off(page):
    choose(page, autoSpace=False)
    write(page, "remem", top="remember")
    page.keyboard.press("F1")
    write(page, "ing")
    holds(page, "remembering")


def test_prediction_follows_the_caret_and_counts_code_points(page):
    page.fill("#editor", "😀😀 hello there")
    for _ in "lo there":
        page.keyboard.press("ArrowLeft")
    chip(page, "help").click()
    holds(page, "😀😀 help there")


def test_undo_takes_back_the_word_and_then_earlier_edits(page):
    write(page, "hel")
    chip(page, "hello").click()
    page.keyboard.press("Control+z")
    holds(page, "hel")
    write(page, "p ")
    holds(page, "help ")
    page.locator(".suggestion").first.click()
    page.keyboard.press("Control+z")
    holds(page, "help ")
    for _ in range(9):
        page.keyboard.press("Control+z")
    holds(page, "")


def test_clearing_can_be_undone(page):
    write(page, "keep me")
    page.click("#clear")
    holds(page, "")
    page.click("#undo")
    holds(page, "keep me")


def test_with_a_stalled_worker_typing_goes_on_and_a_button_inserts_its_own_word(page):
    write(page, "I would li", top="like")
    page.evaluate(HOLD_REPLIES)
    write(page, "s")
    holds(page, "I would lis")
    chip(page, "like").click()
    holds(page, "I would like ")
    page.evaluate("release()")
    expect(page.locator("#top-word")).to_have_text("to")
    words = page.locator(".word").all_inner_texts()
    assert len(set(words)) == len(words) == 8


def test_typing_works_while_it_loads(blank, host):
    host.faults["*.wasm"] = "stall"
    blank.goto(host.url)
    write(blank, "thank you very ")
    holds(blank, "thank you very ")
    expect(blank.locator("#progress")).to_be_visible()
    host.released.set()
    expect(ready(blank).locator("#top-word")).to_have_text("much")


def test_tab_accepts_ghost_text_and_escape_lets_tab_leave(page):
    write(page, "thank you very mu")
    expect(page.locator(".ghost ins")).to_contain_text("ch")
    page.keyboard.press("Tab")
    assert page.input_value("#editor").startswith("thank you very much ")
    expect(page.locator(".ghost ins")).to_be_visible()
    expect(page.locator(".announcement[aria-live=polite]")).to_contain_text("Suggestion: ")
    expect(page.locator("#editor")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".ghost ins")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator(".suggestion").first).to_be_focused()


def test_composition_updates_the_list_and_accepts_nothing(page, context):
    write(page, "thank you very ")
    composing = {"text": "goo", "selectionStart": 3, "selectionEnd": 3}
    context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    expect(page.locator("#top-word")).to_have_text("good")
    for key in "Tab", "Enter":
        page.dispatch_event("#editor", "keydown", {"key": key, "isComposing": True})
    holds(page, "thank you very goo")


def test_markup_is_shown_as_text(page):
    page.click("#why summary")
    write(page, "constructor __proto__ <img src=x> and constr", top="constructor")
    expect(page.locator("#sentence")).to_contain_text("<img src=x>")
    expect(page.locator("main img")).to_have_count(0)


def test_continue_copy_and_download(page, context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    write(page, "Thank you ")
    page.click("#continue")
    expect(page.locator("#sentence")).not_to_contain_text("Thank you")
    text = page.input_value("#editor")
    assert len(text.split()) >= 5
    page.click("#copy")
    expect(page.locator("#notice")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == text
    with page.expect_download() as saving:
        page.click("#download")
    assert saving.value.path().read_text(encoding="utf-8") == text
    assert page.get_attribute("#editor", "spellcheck") == "false"
