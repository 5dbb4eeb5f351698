import shutil
from pathlib import Path

import pytest
from hosting import PATH, eventually, stored
from playwright.sync_api import expect

from helpers import run

MODULES = Path(__file__).parents[2] / "node_modules"
REACT_PAGE = """<!doctype html><div id="root"></div>
<script src="react.production.min.js"></script><script src="react-dom.production.min.js"></script>
<script type="module" src="foreword.js"></script>
<script>
  const h = React.createElement;
  function App() {
    const [text, setText] = React.useState("");
    return h("div", null,
      h("textarea", { id: "note", value: text, onChange: (event) => setText(event.target.value) }),
      h("foreword-suggest", { for: "note" }), h("output", null, text));
  }
  ReactDOM.createRoot(document.getElementById("root")).render(h(App));
</script>"""


@pytest.fixture
def example(blank, host, light_model, tmp_path):
    run("site", tmp_path, "--embed", "--model", light_model)
    host.sites[PATH] = tmp_path
    blank.goto(host.url + "example.html")
    return blank


def test_fields_share_a_worker_store_nothing_and_can_be_left_alone(example):
    for field in "subject", "message":
        example.locator(f"#{field}").press_sequentially("Hi Zorblax. Thank you very ")
        example.locator(f"[for={field}] .suggestion", has_text="much").click()
        expect(example.locator(f"#{field}")).to_have_value("Hi Zorblax. Thank you very much ")
    assert len(example.workers) == 1
    assert stored(example) == "[{},{}]"
    assert example.evaluate("navigator.serviceWorker.getRegistrations().then((r) => r.length)") == 0
    example.evaluate(
        "document.querySelectorAll('foreword-suggest').forEach((each) => each.remove())"
    )
    eventually(example, lambda: not example.workers)
    example.press("#message", "F1")
    expect(example.locator("#message")).to_have_value("Hi Zorblax. Thank you very much ")


def test_it_remembers_when_asked(example):
    example.evaluate(
        "document.querySelector('foreword-suggest[for=message]').toggleAttribute('remember')"
    )
    example.locator("#message").press_sequentially("Hi Zorblax. ")
    eventually(example, lambda: "Zorblax" in stored(example))


def test_a_password_field_is_never_read(example):
    example.evaluate(
        """() => {
          window.sent = "";
          const post = Worker.prototype.postMessage;
          Worker.prototype.postMessage = function (m) { sent += JSON.stringify(m); post.call(this, m) };
          document.body.insertAdjacentHTML("beforeend",
            '<input id=secret type=password><foreword-suggest for=secret remember></foreword-suggest>');
        }"""
    )
    example.locator("#secret").press_sequentially("sword")
    example.evaluate("secret.type = 'text'")
    example.locator("#secret").press_sequentially("fish")
    example.locator("#message").press_sequentially("public")
    eventually(example, lambda: "public" in example.evaluate("sent"))
    assert "sword" not in example.evaluate("sent")


def test_react_sees_an_accepted_word(example, host, tmp_path):
    for name in "react", "react-dom":
        shutil.copy(MODULES / name / "umd" / f"{name}.production.min.js", tmp_path)
    (tmp_path / "react.html").write_text(REACT_PAGE)
    example.goto(host.url + "react.html")
    example.locator("#note").press_sequentially("thank you very ")
    example.locator(".suggestion", has_text="much").click()
    example.keyboard.type("!")
    expect(example.locator("output")).to_have_text("thank you very much!")
