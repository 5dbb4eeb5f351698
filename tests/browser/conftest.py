import os
import shutil

import pytest
from hosting import Host, ready
from playwright.sync_api import sync_playwright

from helpers import run
from predictor.build.output import Built, write
from predictor.files import open_model, shipped_model
from predictor.shards import Manifest, fetch


@pytest.fixture(scope="session")
def whole_site(tmp_path_factory):
    run("site", folder := tmp_path_factory.mktemp("whole"))
    return folder


@pytest.fixture(scope="session")
def light_model(tmp_path_factory):
    """The shipped model's first shard, which is quick to load."""
    read, folder = open_model(shipped_model()), tmp_path_factory.mktemp("light") / "English"
    manifest = Manifest(read)
    write(Built(manifest.facts, [fetch(manifest.having("first")[0], read)]), folder)
    return folder


@pytest.fixture(scope="session")
def site(tmp_path_factory, light_model):
    run("site", folder := tmp_path_factory.mktemp("site"), "--model", light_model)
    return folder


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def host(site):
    yield (host := Host(site))
    host.stop()


@pytest.fixture
def whole_host(host, whole_site):
    host.sites = dict.fromkeys(host.sites, whole_site)
    return host


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
    assert not errors


@pytest.fixture
def blank(context):
    return context.new_page()


@pytest.fixture
def page(blank, host):
    blank.goto(host.url)
    return ready(blank)
