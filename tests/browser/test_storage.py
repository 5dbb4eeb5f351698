import contextlib
import json
from pathlib import Path

from hosting import (
    PATH,
    choose,
    eventually,
    has_learned,
    holds,
    offline_ready,
    ready,
    stored,
    write,
)
from playwright.sync_api import Error, expect

STORED = Path(__file__).parents[1] / "stored"


def test_sentences_are_learned_once_and_kept(page):
    write(page, "Hi Zorblax\nMy card is 4111 and tbe code is Tr0ub4dor&3 so ring Quennell. ")
    has_learned(page, "Zorblax ×1", "Quennell ×1")
    page.reload()
    for _ in ". ":
        ready(page).press("#editor", "Backspace")
    write(page, " soon. Then Wibbly came. ")
    has_learned(page, "Wibbly ×1", "Zorblax ×1", "Quennell ×1")
    page.click("#clear")
    eventually(page, lambda: "Tr0ub" not in stored(page))
    assert not [piece for piece in ("4111", "tbe", "tr0ub") if piece in stored(page)]
    write(page, "Zorb", top="Zorblax")


def test_words_can_be_managed(page, tmp_path):
    (tmp_path / "diary.txt").write_bytes("I met Zorblax.\r\nI met Quennell.".encode("utf-8-sig"))
    (tmp_path / "latin.txt").write_bytes("café".encode("cp1252"))
    page.click("#open-words")
    page.set_input_files("#learn-file", tmp_path / "latin.txt")
    expect(page.locator("#my-words .notice")).to_contain_text(
        "latin.txt is not plain text in UTF-8"
    )
    page.set_input_files("#learn-file", tmp_path / "diary.txt")
    page.get_by_label("Forget Quennell").click()
    page.fill("[name=short]", "cmw")
    page.fill("[name=long]", "call me whenever")
    page.press("[name=long]", "Enter")
    expect(page.locator("#abbreviations li")).to_have_count(1)
    with page.expect_download() as saving:
        page.click("#export-words")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#erase-words")
    expect(page.locator("#learned li")).to_have_count(0)
    assert "zorblax" not in stored(page)
    page.set_input_files("#import-file", saving.value.path())
    expect(page.locator("#barred")).to_contain_text("quennell (forgotten)")
    page.reload()
    write(ready(page), "Zorb", top="Zorblax")
    write(page, " cmw", top="call me whenever")


def test_private_mode_stores_nothing(page):
    choose(page, private=True)
    before = stored(page)
    choose(page, theme="dark")
    write(page, "Hi Zorblax. Thank you very ", top="much")
    page.click("#copy")
    page.reload()
    holds(ready(page), "")
    assert stored(page) == before
    expect(page.locator("#private-badge")).to_be_visible()


def test_the_draft_survives_a_crash(page, context, host):
    write(page, "Do not lose this")
    eventually(page, lambda: "Do not lose this" in stored(page))
    with contextlib.suppress(Error):
        page.goto("chrome://crash")
    page.close()
    (later := context.new_page()).goto(host.url)
    holds(later, "Do not lose this")


def test_two_tabs_writing_at_once_lose_nothing(page, context, host):
    write(page, "Hi ")
    (other := context.new_page()).goto(host.url)
    holds(ready(other), "Hi ")
    write(page, "Zorblax.")
    write(other, "Quennell.")
    for tab in page, other:
        write(tab, " ")
    for tab, name in (page, "Zorblax"), (other, "Quennell"):
        has_learned(tab, "Zorblax ×1", "Quennell ×1")
        tab.reload()
        holds(tab, f"Hi {name}. ")
    expect(other.locator("#drafts")).to_contain_text("Hi Zorblax.")


def test_two_sites_on_one_origin_keep_apart(page, context, host):
    host.sites["/other/"] = host.sites[PATH]
    write(page, "Hi Zorblax. ")
    has_learned(page, "Zorblax ×1")
    offline_ready(page)
    (other := context.new_page()).goto(host.origin + "/other/")
    offline_ready(other)
    holds(other, "")
    other.click("#open-words")
    expect(other.locator("#word-total")).to_have_text("0 learned")
    host.stop()
    page.reload()
    holds(ready(page), "Hi Zorblax. ")


def test_full_storage_is_reported_and_nothing_is_lost_meanwhile(page, context, host):
    offline_ready(page)
    session = context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": 1})
    write(page, "Hi Zorblax. Zorb", top="Zorblax")
    expect(page.locator("#unsaved")).to_be_visible()
    has_learned(page, "Zorblax ×1")
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin})
    write(page, "lax came. ")
    expect(page.locator("#unsaved")).to_be_hidden()
    has_learned(page, "Zorblax ×2")
    page.reload()
    has_learned(ready(page), "Zorblax ×2")


def test_denied_storage_is_reported(blank, host):
    deny = "Object.defineProperty(window, name, {get() { throw new DOMException('denied') }})"
    blank.add_init_script(
        f"for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) {deny}"
    )
    blank.goto(host.url)
    write(ready(blank), "thank you very ", top="much")
    expect(blank.locator("#unsaved")).to_be_visible()


def test_what_release_1_stored_opens_whole(blank, host):
    sample = json.loads((STORED / "browser-1.json").read_text(encoding="utf-8"))
    sample["values"]["learned"]["exported"] = (STORED / "learned-1.json").read_text()
    blank.goto(host.url + "icon.svg")
    blank.evaluate(
        """([scope, {settings, values}]) => new Promise((done) => {
          localStorage.setItem(`${scope} settings`, JSON.stringify(settings));
          const opening = indexedDB.open(scope, 1);
          opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore("values");
            for (const [key, value] of Object.entries(values)) store.put(value, key);
          };
          opening.onsuccess = () => done();
        })""",
        [f"foreword {PATH}", sample],
    )
    blank.goto(host.url)
    holds(ready(blank), "Hi Quennell, hi Wibbly. ")
    has_learned(blank, "Zorblax ×2", "Wibbly ×1")
    expect(blank.locator("html")).to_have_attribute("data-theme", "contrast")
