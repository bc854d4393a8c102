"""Opens a report in headless Chromium, and keeps note of what the page did."""

import os
import shutil
from contextlib import contextmanager

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@contextmanager
def chromium():
    path = os.environ.get("SCOREHOUSE_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, _NAMES)), None
    )
    if not path:
        pytest.skip("Chromium is not on PATH, and SCOREHOUSE_TEST_CHROMIUM does not name it")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET.split())
        yield browser
        browser.close()


@contextmanager
def opened(browser, report, **options):
    """Yield the page once it is drawn. On leaving, fail if it complained or fetched anything."""
    complaints, requests = [], []
    page = browser.new_page(**options)
    page.set_default_timeout(60_000)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    try:
        page.goto(report.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_selector("html.ready")
        yield page
    finally:
        page.close()
    assert complaints == []
    assert {url.partition("#")[0] for url in requests} == {report.as_uri()}


def choose(page, **choices):
    """Set controls, named as in the address but with `_` for `-`, and wait for the drawing."""
    for name, value in choices.items():
        control = page.locator("#" + name.replace("_", "-"))
        (control.fill if name.endswith("search") else control.select_option)(value)
        page.evaluate("drawing")


def visit(page, fragment=""):
    """Follow an address within the open page, as when it is pasted."""
    page.evaluate(
        """fragment => new Promise(done => {
            if (location.hash.slice(1) === fragment) return done();
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = fragment;
        })""",
        fragment,
    )
    page.wait_for_selector("html.ready")


def press(page, selector):
    page.click(selector)
    page.wait_for_selector("html.ready")


def cells(page, table):
    """Return the text of each body cell of a table, row by row. A footnote's mark is `^1`."""
    return page.locator(f"{table} tbody tr").evaluate_all(
        """rows => rows.map(row => [...row.cells].map(cell => [...cell.childNodes]
            .map(node => (node.nodeName === "SUP" ? "^" : "") + node.textContent).join("").trim()
        ))"""
    )


def grid(page, table):
    """Return a table as {(row's name, column's name): text}."""
    header = page.locator(f"{table} thead th").all_text_contents()
    return {
        (name, column): text
        for name, *row in cells(page, table)
        for column, text in zip(header[1:], row, strict=True)
    }
