"""The built book in a real browser, on loopback, with every other host blocked."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from booktools.building import find_browser
from tests.browser.checks import finish_loading
from tests.harness.pages import ROOT


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser(request):
    if find_browser() is None:
        stop = pytest.fail if request.config.option.require_browser else pytest.skip
        stop("The browser tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_browser(),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory, testrun_uid):
    # Tests never download, so a case study without its data is built without it.
    start = (
        "from helpers import downloads; downloads.HOST = 'http://127.0.0.1:0';"
        "from jupyter_book.cli.main import main; main()"
    )
    # The workers share one build, which must not change under their browsers.
    done = tmp_path_factory.getbasetemp().parent / f"built-{testrun_uid}"
    with FileLock(f"{done}.lock"):
        if not done.exists():
            subprocess.run([sys.executable, "-c", start, "build", ROOT], check=True)
            done.touch()
    handler = partial(Quiet, directory=Path(ROOT, "_build/html"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    faults = []

    def visit(name, query="", **options):
        page = browser.new_page(**options)
        page.on("pageerror", faults.append)
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on(
            "response", lambda reply: reply.status < 400 or faults.append(reply.url)
        )
        page.goto(f"{site}/{name}.html{query}")
        finish_loading(page)
        return page

    yield visit
    found = list(faults)
    for context in browser.contexts:
        context.close()
    assert found == []
