"""Times to write the report, and to open, search and sort it in Chromium: `python -m benchmarks.report`."""

import logging
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import fourfold as ff
from benchmarks import tasks
from fourfold.report.page import render_report

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def thinned(result: ff.Result, size: int) -> ff.Result:
    """The same run with fewer rules, evenly spread."""
    rules = result.rules.take(np.arange(size) * len(result.rules) // size)
    return ff.Result(rules, result.summary.model_copy(update={"rules": size}))


def in_browser(browser: Browser, file: Path) -> list[float]:
    """Seconds until the page is painted after opening it, searching and sorting."""
    page = browser.new_page()
    steps = [
        lambda: (page.goto(file.as_uri()), page.wait_for_selector("body[data-ready]")),
        lambda: page.fill("[name=search]", "age"),
        lambda: page.dispatch_event(".tabulator-col[tabulator-field=lift] button", "click"),
    ]
    seconds = []
    for step in steps:
        start = time.perf_counter()
        step()
        page.evaluate(_PAINTED)
        seconds.append(time.perf_counter() - start)
    page.close()
    return seconds


def main() -> None:
    logging.disable()
    result = ff.run(*tasks.adult_classic(support=0.0037))
    print(
        f"{'rules':>11}{'MB':>6}",
        *(f"{step:>9}" for step in ("write s", "cpu s", "open s", "search s", "sort s")),
    )
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE)
        file = Path(folder, "report.html")
        for size in (10_000, 100_000, len(result.rules)):
            run = thinned(result, size)
            wall, processor = time.perf_counter(), time.process_time()
            written = file.write_bytes(render_report(run.summary, run.rules).encode())
            seconds = [
                time.perf_counter() - wall,
                time.process_time() - processor,
                *in_browser(browser, file),
            ]
            print(f"{size:11,}{written / 1e6:6.1f}", *(f"{each:9.2f}" for each in seconds))


if __name__ == "__main__":
    main()
