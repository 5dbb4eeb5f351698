import os
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

from helpers import FOUR_LINES, build, run


def test_a_site_replaces_its_last_release_and_nothing_else(tmp_path, capsys):
    site, model = tmp_path / "site", tmp_path / "model"
    for text in FOUR_LINES, "other words\n":
        build(tmp_path, text)
        (model / "private.txt").write_text("not for the public")
        run("site", site, "--model", model)
        (site / "CNAME").write_text("example.org")
    assert len(list(site.glob("model-*/"))) == 1
    assert not list(site.rglob("private.txt"))
    assert "reveals words and phrases" in capsys.readouterr().out
    (tmp_path / "index.html").write_text("my own page")
    with pytest.raises(SystemExit, match="not ours"):
        run("site", tmp_path, "--model", model)
    assert (tmp_path / "index.html").read_text() == "my own page"


def test_the_commands_work_from_an_installed_wheel(tmp_path):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        tmp_path / "lib",
    ]
    subprocess.run([*pip, Path(__file__).parents[1]], check=True)
    # With -S the checkout's own link is not followed, so only the wheel can serve.
    environment = os.environ | {
        "PYTHONPATH": f"{tmp_path / 'lib'}{os.pathsep}{sysconfig.get_path('purelib')}"
    }
    command = [sys.executable, "-S", tmp_path / "lib" / "bin" / "foreword"]
    options = {"cwd": tmp_path, "env": environment, "text": True}

    def foreword(*arguments):
        return subprocess.check_output([*command, *arguments], **options)

    assert foreword("predict", "Thank you very ").startswith("much")
    (tmp_path / "corpus.txt").write_text(FOUR_LINES)
    foreword("build", "corpus.txt", "--out", "model")
    foreword("site", "site", "--model", "model")
    assert (tmp_path / "site" / "sw.js").exists()
    with subprocess.Popen(
        [*command, "serve", "--port", "0"], stdout=subprocess.PIPE, **options
    ) as server:
        try:
            [address] = [
                word for word in server.stdout.readline().split() if "//127.0.0.1:" in word
            ]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert b'id="editor"' in page.read()
        finally:
            server.terminate()
