"""The page and the embedded element, in Chromium."""

import gzip
import os
import shutil
import statistics
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from keys import Figures, Key, percentile, summary
from native import presage
from predictor import Predictor
from predictor.site.assembly import site_files
from predictor.site.folder import write_site
from predictor.site.runtime import stock_runtime
from predictor.site.server import make_server

_PROBES = Path(__file__).with_name("probes.js")
_STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));"""
_STOCK_PAGE = """<script>new Worker("worker.js", {type: "module"}).onmessage =
  () => (window.started = performance.now())</script>"""
_COMPRESSED = (".wasm", ".js", ".mjs", ".html", ".css", ".json", ".svg")  # by GitHub Pages
_LATER = ("tables-", "context-", "numpy-", "micropip-", "stdlib-whole")
_KEYS_TIMED = 160


@contextmanager
def _served() -> Iterator[tuple[Browser, str, dict[str, bytes]]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        make_server(Path(folder), 0) as server,
        sync_playwright() as playwright,
    ):
        write_site(files := site_files([], embed=False), Path(folder))
        stock = Path(shutil.copytree(stock_runtime(), Path(folder, "stock")))
        (stock / "worker.js").write_text(_STOCK_WORKER)
        (stock / "index.html").write_text(_STOCK_PAGE)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield (
            playwright.chromium.launch(executable_path=path),
            f"http://127.0.0.1:{server.server_port}/",
            files,
        )
        server.shutdown()


def _new_page(browser: Browser) -> Page:
    page = browser.new_page(bypass_csp=True)
    page.set_default_timeout(180_000)
    page.add_init_script(path=_PROBES)
    return page


def _loaded(browser: Browser, url: str, state: str = "[data-offline=ready]") -> Page:
    page = _new_page(browser)
    if "limited" in state:
        page.route("**/context-*", lambda route: route.abort())
    page.goto(url)
    page.wait_for_selector(f"html{state}")
    return page


def start() -> Figures:
    times: dict[str, list[float]] = {}
    with _served() as (browser, url, files):
        for _ in range(5):
            for name, address in (
                ("stock Pyodide's first statement", url + "stock/"),
                ("first suggestion", url),
            ):
                page = _new_page(browser)
                for warmth in "cold", "warm":
                    page.goto(address + "?typed")
                    page.wait_for_function("window.started")
                    times.setdefault(f"{name}, {warmth}, ms", []).append(page.evaluate("started"))
                    if address == url:
                        page.wait_for_selector("[data-offline=ready]")
                        times.setdefault(f"whole model, {warmth}, ms", []).append(
                            page.evaluate("whole")
                        )
                        times.setdefault("longest hold-up after the first, ms", []).append(
                            page.evaluate("holdUp")
                        )
                    page.goto("about:blank")
                page.context.close()
    sizes = {
        name: len(gzip.compress(data, 6) if name.endswith(_COMPRESSED) else data)
        for name, data in files.items()
    }
    early = sum(size for name, size in sizes.items() if not any(part in name for part in _LATER))
    return {name: statistics.median(each) for name, each in times.items()} | {
        "transferred for the first suggestion, MB": early / 1e6,
        "whole site as transferred, MB": sum(sizes.values()) / 1e6,
    }


def _in_worker(page: Page, keys: list[Key]) -> list[float]:
    times: list[float] = page.workers[-1].evaluate(
        f"(texts) => {{ {_PROBES.read_text()}; return timeRequests(texts) }}", [b for b, _ in keys]
    )
    return times


def _memory(page: Page) -> float:
    return float(page.workers[-1].evaluate("memoryBytes()")) / 1e6


def worker(keys: list[Key], texts: list[str]) -> Figures:
    figures = presage(keys)
    with _served() as (browser, url, _):
        page = _loaded(browser, url, "[data-state=limited]")
        page.wait_for_timeout(1000)
        figures |= summary("worker, tables alone", keys, _in_worker(page, keys))
        page.context.close()
        page = _loaded(browser, url)
        figures |= summary("worker, whole model", keys, _in_worker(page, keys))
        text = "\n".join(texts)
        figures["worker's memory before, MB"] = _memory(page)
        for done in range(10_000, 50_001, 10_000):
            _in_worker(
                page, [(text[max(n - 3500, 0) : n], True) for n in range(done - 10_000, done)]
            )
            figures[f"worker's memory after {done:,} more keys, MB"] = _memory(page)
    return figures


def _key_to_paint(page: Page, field: str, typed: str) -> list[float]:
    page.focus(field)
    page.wait_for_timeout(2500)
    page.evaluate("paints.length = 0")
    page.keyboard.type(typed, delay=110)
    times: list[float] = page.evaluate("paints")
    return times


def _bare_textarea(page: Page, text: str, typed: str) -> list[float]:
    """What the browser alone costs: each key is "answered" at once, with nothing."""
    page.goto("data:text/html,<textarea id=editor spellcheck=false rows=9 cols=60></textarea>")
    page.evaluate("(a) => setText(a)", [text, len(text)])
    page.evaluate("answerAtOnce()")
    return _key_to_paint(page, "#editor", typed)


def painting(texts: list[str]) -> Figures:
    everything = "\n\n".join(texts)
    typed = " ".join(texts[0][-3000:].split()[1:])[:_KEYS_TIMED]
    long = (everything * (1 + 560_000 // len(everything)))[:560_000] + "\n"
    learner = Predictor.load()
    learner.learn(everything + "\n" + " ".join(reversed(everything.split())))
    times = {}
    with _served() as (browser, url, _):
        page = _loaded(browser, url)
        times["page"] = _key_to_paint(page, "#editor", typed)
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.evaluate("setText(['', 0])")
        times["page, main thread slowed four times"] = _key_to_paint(page, "#editor", typed)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        for name, caret in ("end", len(long)), ("middle", long.index("\n", len(long) // 2)):
            page.evaluate("(a) => setText(a)", [long, caret])
            times[f"page, {name} of 100,000 words"] = _key_to_paint(page, "#editor", " " + typed)
        page.evaluate("setText(['', 0])")
        page.evaluate(
            "(words) => suggestions.engine.words.change('import', words)", learner.learned.export()
        )
        times["page, full store of learned words"] = _key_to_paint(page, "#editor", typed)
        _in_worker(page, [])
        memory = _memory(page)
        page.goto(url + "example.html")
        page.wait_for_function("document.querySelector('foreword-suggest').status.state == 'ready'")
        times["embedded element"] = _key_to_paint(page, "#message", typed)
        times["bare textarea, end of 100,000 words"] = _bare_textarea(page, long, typed)
    figures = {
        f"key to paint, {name}, p{share} ms": percentile(each, share)
        for name, each in times.items()
        for share in (50, 95)
    }
    return figures | {"worker's memory with a full store, MB": memory}
