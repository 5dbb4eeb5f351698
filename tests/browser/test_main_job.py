import itertools

import pytest
from hosting import PATH, choose, holds, offline_ready, ready, write
from playwright.sync_api import expect

from helpers import FOUR_LINES, PARAGRAPHS, build, run

RECTANGLES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def test_it_predicts_offline_under_a_sub_path_and_sends_nothing(context, blank, whole_host):
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    blank.goto(whole_host.url)
    offline_ready(blank)
    assert requests
    assert all(url.startswith(whole_host.url) for url in requests)
    site = whole_host.sites[PATH]
    assert all(
        (site / (path.removeprefix(PATH) or "index.html")).is_file() for path in whole_host.requests
    )
    assert sum(path.stat().st_size for path in site.rglob("*") if path.suffix != ".wasm") < 26e6
    requests.clear()
    write(blank, "Hi Zorblax. Thank you very ", top="much")
    expect(blank.locator("#sentence")).to_have_text("Thank you very much")
    expect(blank.locator("#cloud button").first).to_have_text("much")
    assert not requests
    whole_host.stop()
    blank.reload()
    holds(ready(blank), "Hi Zorblax. Thank you very ")
    blank.click("#top-word")
    holds(blank, "Hi Zorblax. Thank you very much ")
    blank.click("text=How it works")
    blank.click("text=model card")
    expect(blank.locator("h1")).to_have_text("Model card")


def test_cpython_and_pyodide_give_the_same_lists(blank, whole_host, english):
    blank.goto(whole_host.url)
    text = " ".join(PARAGRAPHS * 2)
    cases = [text[:end] for end in range(0, len(text), 23)] + [
        "becuase",
        "😀 caf",
        "didn’",
        "\ud83d",
    ]
    ask = """(cases) => Promise.all(cases.map((points) =>
        document.getElementById("suggestions").suggest(String.fromCodePoint(...points), {k: 8})))"""
    found = ready(blank).evaluate(ask, [list(map(ord, case)) for case in cases])
    for before, theirs in zip(cases, found, strict=True):
        ours = english.suggest(before, 8)
        assert [each["insert"] for each in theirs] == [each.insert for each in ours]
        assert [each["probability"] for each in theirs] == pytest.approx(
            [s.probability for s in ours], rel=1e-3
        )


@pytest.mark.parametrize("width", [1280, 320])
def test_the_cloud_has_forty_words_sized_by_probability_without_overlap(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    write(page, "We need to inte")
    words = page.locator("#cloud button")
    expect(words.first).to_contain_text("inte")
    expect(words).to_have_count(40)
    boxes = words.evaluate_all(RECTANGLES)
    assert boxes[0]["height"] > boxes[-1]["height"]
    for a, b in itertools.combinations(boxes, 2):
        assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or (
            min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])
        )
    assert all(box["left"] >= 0 and box["right"] <= width for box in boxes)
    word = words.nth(7).inner_text()
    words.nth(7).click()
    holds(page, f"We need to {word} ")


def test_modes(page):
    expect(page.locator(".suggestion")).to_have_count(8)
    page.check("[value=basic]")
    page.reload()
    write(ready(page), "thank you very ", top="much")
    for hidden in "#cloud", "#sentence", ".list", "#why":
        expect(page.locator(hidden)).to_be_hidden()


def test_why_this_word(page):
    page.click("#why summary")
    write(page, "thank u fucking very ")
    expect(page.locator("#why-read")).to_have_text("<line> thank you very")
    expect(page.locator("#why-orders tr").nth(1)).to_contain_text("very muchyes")
    expect(page.locator("#why-parts tr")).to_have_count(4)


def test_it_installs_as_an_app(page, context):
    offline_ready(page)
    manifest = context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["startUrl"] == page.url


def test_a_site_can_carry_several_models(blank, host, light_model, tmp_path):
    build(tmp_path, FOUR_LINES)
    run("site", tmp_path / "site", "--model", light_model, "--model", tmp_path / "model")
    host.sites[PATH] = tmp_path / "site"
    blank.goto(host.url)
    choose(ready(blank), model="model")
    write(blank, "the dog ", top="sat")


def test_a_model_opens_from_a_file_and_stays(page, host, tmp_path):
    build(tmp_path, "the quick zebra\n")
    run("build", tmp_path / "corpus.txt", "--out", tmp_path / "own.zip")
    page.click("#open-settings")
    page.set_input_files("#model-file", tmp_path / "corpus.txt")
    expect(page.locator("#settings .notice")).to_contain_text("not a zip of a model")
    page.set_input_files("#model-file", tmp_path / "own.zip")
    expect(page.locator("#settings .notice")).to_have_text("Now using own.zip.")
    page.reload()
    write(ready(page), "the quick ", top="zebra")
    assert not [path for path in host.requests if "own" in path]
