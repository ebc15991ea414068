"""Real browsers and the real binary: on PATH, or named by CHROMIUM, FIREFOX and MILLSTAT."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SMALL = PHONE | {"viewport": {"width": 320, "height": 454}}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 360}}

expect.set_options(timeout=30_000)


def program(name):
    variable = name.split("-")[0].upper()
    path = shutil.which(os.environ.get(variable, name))
    assert path, f"{name} is neither on PATH nor named by {variable}"
    return os.path.abspath(path)


@pytest.fixture(scope="session")
def browsers():
    with sync_playwright() as playwright:
        path, flags = program("chromium"), ["--disable-gpu", "--disable-quic"]
        yield [playwright.chromium.launch(executable_path=path, args=flags) for _ in range(2)]


def watched_page(browser, device):
    """A page that must have no error, and fit its screen."""
    context, errors = browser.new_context(**device), []
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    # It would stop the page, which then counts as away.
    page.on("dialog", lambda dialog: errors.append(dialog.message) or dialog.dismiss())
    yield page
    widths = "[document.documentElement, window.pane].map(it => it?.scrollWidth ?? 0)"
    assert max(page.evaluate(widths)) <= page.viewport_size["width"]
    context.close()
    assert errors == []


@pytest.fixture
def desktop(browsers):
    yield from watched_page(browsers[0], DESKTOP)


@pytest.fixture
def phone(browsers):
    yield from watched_page(browsers[1], PHONE)


@pytest.fixture
def small(browsers):
    yield from watched_page(browsers[1], SMALL)


@pytest.fixture
def sideways(browsers):
    yield from watched_page(browsers[1], SIDEWAYS)


@pytest.fixture
def millstat(tmp_path):
    def run(words):
        command = [program("millstat"), *words.split()]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    return run


@pytest.fixture(scope="session")
def servers():
    """They outlive the pages, which would otherwise report a lost connection."""
    started = []
    yield started
    for server in started:
        server.kill()
        server.communicate()


@pytest.fixture
def serve(tmp_path, servers):
    def start(flags=""):
        command = [program("millstat"), "web", "--port", "0", *flags.split()]
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return servers[-1].stdout.readline().split()[2]

    return start
