import importlib.util
import json
import os

import pytest

import harness
from capture import synthetic
from formats.firefox import Firefox


@pytest.fixture
def write(tmp_path):
    return lambda records: synthetic.write(tmp_path / "capture.jsonl", records)


@pytest.fixture(scope="session")
def browser():
    harness.need(importlib.util.find_spec("selenium"), "python3-selenium")
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    options = webdriver.ChromeOptions()
    options.binary_location = harness.need_program("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1240,1600", *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(service=Service(harness.need_program("chromedriver")),
                              options=options)
    yield driver
    driver.quit()


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    driver = Firefox(harness.need_program("firefox-esr"), tmp_path_factory.mktemp("firefox"))
    try:
        driver.connect()
        yield driver
    finally:
        driver.quit()


@pytest.fixture(params=["browser", "firefox"], ids=["chromium", "firefox"])
def any_browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a capture's page. The test then fails on any console message or other request."""
    page = tmp_path / "report.html"

    def open_page(capture, *options):
        assert harness.run(harness.FIPS, "report", capture, "-o", page, *options).returncode == 0
        browser.get(page.as_uri())
        return page

    browser.get("about:blank")
    browser.get_log("performance")
    browser.get_log("browser")
    yield open_page
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith("data:image/png;")} == {page.as_uri()}
