"""The main job and the offline reload, in Firefox and WebKit where they are installed."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def found(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    options = {"bin": found("firefox-esr"), "headless": True, "gecko_log": str(folder / "log")}
    driver = Marionette(port=free_port(), **options)
    driver.start_session()
    try:
        yield driver, driver.navigate
    finally:
        driver.quit(in_app=False)
        driver.cleanup()


@contextmanager
def webkit(folder):
    from selenium import webdriver

    program, screen = found("WebKitWebDriver"), found("Xvfb")
    with subprocess.Popen([screen, "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            environment = os.environ | {
                "DISPLAY": f":{xvfb.stdout.readline().strip()}",
                "HOME": str(folder),
            }
            service = webdriver.WebKitGTKService(program, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver, driver.get
        finally:
            xvfb.terminate()


def wait_for(driver, expression, value):
    deadline = time.monotonic() + 120
    while (seen := driver.execute_script(f"return {expression}")) != value:
        assert time.monotonic() < deadline, (seen, driver.find_element("id", "problem").text)
        time.sleep(0.2)


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_predicts_and_reloads_offline(engine, whole_host, tmp_path):
    top_word, text = (
        "document.getElementById('top-word').textContent",
        "document.getElementById('editor').value",
    )
    with engine(tmp_path) as (driver, visit):
        visit(whole_host.url)
        wait_for(driver, "document.documentElement.dataset.offline", "ready")
        driver.find_element("id", "editor").send_keys("Thank you very ")
        wait_for(driver, top_word, "much")
        whole_host.stop()
        visit("about:blank")  # Marionette's own refresh bypasses service workers
        visit(whole_host.url)
        wait_for(driver, "document.documentElement.dataset.state", "ready")
        wait_for(driver, top_word, "much")
        driver.find_element("id", "top-word").click()
        wait_for(driver, text, "Thank you very much ")
        driver.find_element("id", "editor").send_keys(".")
        wait_for(driver, text, "Thank you very much.")
