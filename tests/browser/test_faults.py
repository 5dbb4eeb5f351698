import shutil

import pytest
from hosting import PATH, eventually, has_learned, holds, offline_ready, ready, stored, write
from playwright.sync_api import expect

from helpers import build, run

FIRST_LOAD = {
    "manifest dropped": ("*manifest.json", "drop", "connection"),
    "newer format": (
        "*manifest.json",
        lambda data: data.replace(b'"format": 1', b'"format": 9'),
        "newer format",
    ),
    "shard dropped": ("*first-*", "drop", "connection"),
    "shard cut": ("*first-*", lambda data: data[:-5], "damaged"),
    "shard altered": ("*first-*", lambda data: data[:-5] + b"12345", "damaged"),
    "error page": ("*first-*", lambda _: b"<html>Sorry</html>", "damaged"),
    "too many requests": ("*first-*", 429, "429"),
    "shard missing": ("*first-*", 404, "missing"),
    "worker dropped": ("*worker.js", "drop", "could not be loaded"),
    "loader dropped": ("*pyodide.mjs", "drop", "could not be loaded"),
    "runtime dropped": ("*pyodide.asm.mjs", "drop", "could not be loaded"),
    "wasm dropped": ("*.wasm", "drop", "could not be loaded"),
    "wasm refused": ("*.wasm", 429, "could not be loaded"),
    "library dropped": ("*stdlib-first.zip", "drop", "could not be loaded"),
    "our code dropped": ("*python.zip", "drop", "could not be loaded"),
    "wasm blocked": (
        "*worker.js",
        lambda data: (
            data + b"WebAssembly.Module = function () { throw new WebAssembly.CompileError() }"
        ),
        "blocks WebAssembly",
    ),
}


def recovers(page, host, pattern, fault, message, top_word):
    host.faults[pattern] = fault
    page.goto(host.url)
    write(page, "Hi Zorblax. Thank you very ")
    expect(page.locator("#problem")).to_contain_text(message)
    expect(page.locator("#top-word")).to_have_text(top_word)
    host.faults.clear()
    page.click("#retry")
    holds(ready(page), "Hi Zorblax. Thank you very ")
    expect(page.locator("#problem")).to_be_hidden()
    has_learned(page, "Zorblax ×1")


@pytest.mark.parametrize("case", FIRST_LOAD)
def test_a_failed_load_gets_a_message_and_a_retry(blank, host, case):
    recovers(blank, host, *FIRST_LOAD[case], top_word="")


@pytest.mark.parametrize(
    ("pattern", "fault", "message"),
    [
        ("*/tables-*", "drop", "first, small part"),
        ("*/context-*", lambda data: data[:-1], "tables alone"),
        ("*/numpy-*", "drop", "tables alone"),
    ],
    ids=["tables", "context", "numpy"],
)
def test_it_goes_on_without_a_later_part(blank, whole_host, pattern, fault, message):
    recovers(blank, whole_host, pattern, fault, message, top_word="much")


def test_a_dead_worker_is_replaced(blank, host):
    blank.add_init_script(
        "window.Worker = class extends Worker { constructor(...a) { super(...a); window.last = this } }"
    )
    blank.goto(host.url)
    write(ready(blank), "Hi Zorblax. ")
    has_learned(blank, "Zorblax ×1")
    blank.evaluate("last.terminate()")
    write(blank, "Hi Quennell. Thank you very ", top="much")
    has_learned(blank, "Zorblax ×1", "Quennell ×1")


@pytest.fixture
def next_release(site, tmp_path):
    build(tmp_path, "thank you very kindly\n")
    shutil.copytree(site, tmp_path / "site")
    run("site", tmp_path / "site", "--model", tmp_path / "model")
    return tmp_path / "site"


def test_a_new_release_replaces_the_old_one_whole(page, context, host, next_release):
    offline_ready(page)
    write(page, "Hi Zorblax. Thank you very ", top="much")
    host.sites[PATH] = next_release
    host.faults["*first-*"] = 404  # half published, as far as this browser can tell
    page.reload()
    offline_ready(page)
    expect(page.locator("#top-word")).to_have_text("much")
    host.faults.clear()
    eventually(
        page,
        lambda: page.evaluate("dispatchEvent(new Event('online'))") and page.is_visible("#update"),
    )
    (other := context.new_page()).goto(host.url)
    expect(ready(other).locator("#top-word")).to_have_text("much")
    page.click("#update-now")
    expect(page.locator("#notice")).to_contain_text("other tabs")
    other.close()
    host.stop()
    page.click("#update-now")
    expect(page.locator("#top-word")).to_have_text("kindly")
    has_learned(page, "Zorblax ×1")
    assert len(page.evaluate("caches.keys()")) == 1


def test_a_release_that_appeared_while_offline_arrives_later(page, host, next_release):
    offline_ready(page)
    host.sites[PATH], host.faults["*"] = next_release, 503
    page.reload()
    write(ready(page), "thank you very ", top="much")
    offline_ready(page)
    host.faults.clear()
    eventually(
        page,
        lambda: page.evaluate("dispatchEvent(new Event('online'))") and page.is_visible("#update"),
    )
    page.add_init_script(
        "window.Worker = class extends Worker { constructor(...a) { super(...a); sessionStorage.firstStart ??= performance.timeOrigin } }"
    )
    page.reload()
    expect(page.locator("#top-word")).to_have_text("kindly")
    # Had the old release started Python, its fetches could have put the new one off.
    assert page.evaluate("sessionStorage.firstStart == performance.timeOrigin")


def test_an_evicted_cache_is_filled_again(page, host):
    offline_ready(page)
    write(page, "still here")
    page.evaluate("caches.keys().then((names) => Promise.all(names.map((n) => caches.delete(n))))")
    page.reload()
    offline_ready(page)
    host.stop()
    page.reload()
    holds(ready(page), "still here")


@pytest.mark.parametrize(
    "script",
    [
        "'many words in a line\\n\\n'.padEnd(200, 'of text ').repeat(25_000)",
        "'a'.repeat(100_000)",
        "'x\\ud83d \\udc00y'",
    ],
    ids=["5 MB", "one long word", "lone surrogates"],
)
def test_odd_text_is_kept_and_predicted_after(page, script):
    paste = "editor.value = TEXT + ' thank you very '; editor.dispatchEvent(new InputEvent('input', {bubbles: true}))"
    page.evaluate(paste.replace("TEXT", script))
    expect(page.locator("#top-word")).to_have_text("much")
    eventually(page, lambda: "thank you very" in stored(page))
    page.reload()
    assert ready(page).evaluate(f"editor.value === {script} + ' thank you very '")
