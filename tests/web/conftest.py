import itertools
import os
import shutil
from collections import defaultdict

import msgspec
import pytest
from playwright.sync_api import sync_playwright
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.web import CHROMIUM_FLAGS, WebServer

from tests.web.driving import DESKTOP, Caller, Tab
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.web import tokens

_numbers = itertools.count()


@pytest.fixture(scope="package")
def home():
    """One machine for all the tests. Each has a session of its own."""
    with Sandbox(timeout=40) as box:
        box.run("start-server")
        yield box


@pytest.fixture(scope="package")
def server(home):
    with WebServer(home) as server:
        yield server


@pytest.fixture(scope="package")
def browser():
    # The shell is the same engine without the browser's own interface, for a third less CPU.
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def session(home):
    name = f"s{next(_numbers)}"
    variables = [f"{key}={value}".encode() for key, value in home.env.items()]
    origin = msgspec.to_builtins(Origin(bytes(home.cwd), variables))
    home.call("new-session", session=name, origin=origin)
    yield name
    for row in home.call("list-sessions")["sessions"]:
        home.call("kill-session", session=row["name"])


@pytest.fixture
def new_token(home, monkeypatch):
    """As `tuios web token new` makes it, without the cost of a process."""
    monkeypatch.setenv("XDG_STATE_HOME", home.env["XDG_STATE_HOME"])
    return lambda **terms: tokens.create(**terms)[0]


@pytest.fixture
def caller(server, new_token):
    """Makes a logged-in client that is no browser, and sends whatever a test tells it to."""
    callers = []

    def make(at=server, **terms):
        callers.append(Caller(at))
        return callers[-1].log_in(new_token(**terms))

    yield make
    for each in callers:
        each.close()


@pytest.fixture(scope="package")
def idle_contexts():
    """By their options. Making one costs Chromium more than most tests do."""
    return defaultdict(list)


@pytest.fixture
def visit(home, server, browser, idle_contexts, new_token):
    """Opens a page, which must raise nothing, break no policy and fetch from nobody else."""
    tabs = []

    def visit(path="", url=server.url, token=None, alone=False, **options):
        """`alone` is for a test that leaves its browser unfit for others."""
        idle = [] if alone else idle_contexts[repr(options)]
        context = idle.pop() if idle else browser.new_context(**DESKTOP | options)
        context.set_default_timeout(home.timeout * 1000)
        tabs.append((tab := Tab(home, context.new_page(), url), idle))
        token = new_token() if token is None else token
        tab.page.goto(f"{url}{path}#token={token}" if token else url + path)
        return tab

    yield visit
    for tab, idle in tabs:
        context = tab.page.context
        for page in context.pages:
            if page is tab.page:
                page.evaluate("localStorage.clear()")
            page.close()
        context.clear_cookies()
        idle.append(context)
    assert [trouble for tab, _ in tabs for trouble in tab.troubles] == []
