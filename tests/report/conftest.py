import json
import os
import shutil

import pytest

from sayonce.cli.main import run

QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")


@pytest.fixture
def sayonce(capfd):
    def call(*arguments, status=0):
        capfd.readouterr()
        assert run([str(argument) for argument in arguments]) == status
        captured = capfd.readouterr()
        if status:
            return captured.err
        return json.loads(captured.out) if "--json" in arguments else captured.out

    return call


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=[*QUIET, "--disable-sync"], env=variables)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a file with all its folds open. The page gets `requests` and `complaints`, as the browser saw them."""
    context = browser.new_context(offline=True)

    def open_file(file, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.requests, page.complaints = [], []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("console", lambda message: page.complaints.append(message.text))
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        return page

    yield open_file
    context.close()
