"""A server that can misbehave, and short ways to drive the page."""

import threading
from fnmatch import fnmatch
from pathlib import Path

from playwright.sync_api import expect

from predictor.site.server import Handler, make_server

PATH = "/some/repo/"
expect.set_options(timeout=30_000)


class Host:
    """Serves sites under sub-paths. `faults` maps a pattern of paths to what goes wrong there."""

    def __init__(self, site):
        self.sites, self.faults, self.requests = {PATH: site}, {}, []
        self.released = threading.Event()
        host = self

        class Faulty(Handler):
            def translate_path(self, path):
                prefix = next((p for p in host.sites if path.startswith(p)), None)
                name = path.removeprefix(prefix or "").partition("?")[0] or "index.html"
                return str(host.sites[prefix] / name) if prefix else "/nowhere"

            def do_GET(self):
                host.requests.append(self.path)
                fault = next(
                    (f for p, f in list(host.faults.items()) if fnmatch(self.path, p)), None
                )
                if fault == "stall":
                    host.released.wait(60)
                if fault in (None, "stall"):
                    super().do_GET()
                elif isinstance(fault, int):
                    self.send_error(fault)
                else:
                    data = Path(self.translate_path(self.path)).read_bytes()
                    sent = data[: len(data) // 2] if fault == "drop" else fault(data)
                    self.send_response(200)
                    self.send_header("Content-Type", self.guess_type(self.path))
                    self.send_header("Content-Length", len(data if fault == "drop" else sent))
                    self.end_headers()
                    self.wfile.write(sent)

        self._server = make_server(site, 0, Faulty)
        self._server.handle_error = lambda *_: None  # browsers hang up on purpose
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + PATH
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


def ready(page):
    expect(page.locator("html")).to_have_attribute("data-state", "ready")
    expect(page.locator("#top-word")).to_be_enabled()
    return page


def offline_ready(page):
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")


def write(page, text, top=None):
    page.focus("#editor")
    page.keyboard.type(text)
    if top:
        expect(page.locator("#top-word")).to_have_text(top)


def holds(page, text):
    expect(page.locator("#editor")).to_have_value(text)


def choose(page, **settings):
    page.click("#open-settings")
    for name, value in settings.items():
        control = page.locator(f"#settings [name={name}]")
        if isinstance(value, bool):
            control.set_checked(value)
        elif isinstance(value, str):
            control.select_option(value)
        else:
            control.fill(str(value))
            control.blur()
    page.click("#settings .close")


def has_learned(page, *entries):
    page.click("#open-words")
    for entry in entries:
        expect(page.locator("#learned bdi").get_by_text(entry, exact=True)).to_be_attached()
    page.click("#my-words .close")


def stored(page):
    """Everything in the origin's IndexedDB and web storage, as text."""
    return page.evaluate(
        """async () => {
          const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
          const found = [{ ...localStorage }, { ...sessionStorage }];
          for (const { name } of await indexedDB.databases()) {
            const database = await done(indexedDB.open(name));
            found.push(await done(database.transaction("values").objectStore("values").getAll()));
            database.close();
          }
          return JSON.stringify(found);
        }"""
    )


def eventually(page, condition):
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(100)
    raise AssertionError("the condition never held")
