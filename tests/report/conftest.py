import shutil

import pytest

import fourfold as ff
from fourfold.report.page import render_report
from tests.report import studies

_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="package")
def result():
    return ff.run(studies.plain(), data=studies.table())


@pytest.fixture(scope="package")
def awkward():
    """A run in which names and categories look like markup, formulas and control codes."""
    return ff.run(studies.awkward(), data=studies.awkward_table())


@pytest.fixture(scope="package")
def no_rules():
    return ff.run(studies.plain(quantifier={"support": 0.05, "confidence": 0.99}), data=studies.table())


@pytest.fixture(scope="package")
def no_knowledge():
    return ff.run(studies.plain(knowledge=[]), data=studies.table())


@pytest.fixture(scope="package")
def incomplete():
    return ff.run(studies.plain(max_rules=5), data=studies.table())


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("The report's browser tests need chromium on PATH.")
    sync_api = pytest.importorskip("playwright.sync_api")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report. The test fails if the page logs anything or asks for any other file."""
    faults = []
    context = browser.new_context()
    file = tmp_path / "report.html"

    def open_report(result, width=1200, **options):
        file.write_text(render_report(result.summary, result.rules, **options), encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    context.close()
    assert faults == []
