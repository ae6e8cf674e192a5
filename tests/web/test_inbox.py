"""Answering from a phone."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import msgspec
from playwright.sync_api import expect

from tests.web.driving import HOSTILE, PHONE
from tuios_py.agents.alert import Alert
from tuios_py.agents.push import deliver
from tuios_py.config.notify import Notify


def ask_in_pane(home, session, script):
    home.call("send-text", session=session, text=f"clear; sh {home.write('asker', script)}\n")


def test_questions_are_answered_in_place(home, session, visit):
    ask_in_pane(
        home,
        session,
        f"""echo '{HOSTILE}'
        printf 'Delete 3 branches? [y/N] '; read sure
        stty -echo; printf 'Password: '; read secret; stty echo
        echo "$sure $secret" >answers; echo
        printf 'Push as well? [y/N] '; read push
        printf 'And reboot? [y/N] '; read reboot
        echo "$push $reboot" >more""",
    )
    tab = visit("inbox", **PHONE)
    page = tab.page
    page.get_by_role("heading", name="Delete 3 branches?").wait_for()
    assert HOSTILE in page.inner_text("pre") and page.locator("main img").count() == 0
    tab.wait(lambda: page.title() == "▲1 Inbox · tuios", "the title")
    yes = page.get_by_role("button", name="Yes")
    assert yes.bounding_box()["height"] >= 48
    yes.tap()

    page.locator("input[type=password]").fill("hunter 2")
    page.get_by_role("button", name="Send").tap()
    page.get_by_role("heading", name="Push as well?").wait_for()
    assert (home.cwd / "answers").read_text() == "y hunter 2\n"
    assert home.call("list-clients")["clients"] == []

    # Somebody at the desk is quicker, and the page has not heard.
    tab.set_hidden(True)
    home.call("send-text", session=session, text="n\n")
    home.wait_until(lambda: "reboot?" in home.call("capture-pane", session=session)["content"])
    yes.tap()
    page.get_by_text("nothing was sent").wait_for()
    tab.set_hidden(False)
    page.get_by_role("heading", name="And reboot?").wait_for()
    page.get_by_role("button", name="No").tap()
    page.get_by_text("Nothing waits for you").wait_for()
    more = home.cwd / "more"
    home.wait_until(lambda: more.exists() and more.read_text() == "n n\n", "the last answers")


def test_only_an_owner_reaches_the_inbox(home, session, caller):
    ask_in_pane(home, session, "printf 'Go on? [y/N] '; read answer")
    (item,) = home.wait_until(lambda: home.call("list-inbox")["items"])
    answer = json.dumps({"token": item["token"], "choice": 1})
    owner, viewer = caller(), caller(session=session)
    assert viewer.request("/-/verb/list-inbox", "{}").status == 403
    assert viewer.request("/-/verb/answer-agent", answer).status == 403
    assert owner.request("/-/verb/answer-agent", answer, Cookie=None).status == 401
    assert owner.request("/-/verb/answer-agent", answer, Origin="https://example.com").status == 403
    assert owner.request("/-/verb/answer-agent", "[").status == 400
    assert owner.request("/-/verb/send-text", '{"text": "x"}').status == 404
    assert [each["token"] for each in home.call("list-inbox")["items"]] == [item["token"]]


def test_a_push_notice_leads_to_its_card_and_on_to_the_window(home, server, session, visit):
    links = []

    class Ntfy(BaseHTTPRequestHandler):
        def do_POST(self):
            links.append(self.headers["Click"])
            self.send_response(200)
            self.end_headers()

    for _ in range(3):
        home.call("new-window", session=session)
        home.call("set-agent-state", session=session, state="needs_input", message="Earlier")
    home.call("new-window", session=session, name="linked")
    home.call("set-agent-state", session=session, state="needs_input", message="This one?")
    home.call("focus-window", session=session, relative="next")
    window = home.wait_until(lambda: home.call("list-inbox")["items"][3:])[0]["window_id"]
    with HTTPServer(("127.0.0.1", 0), Ntfy) as ntfy:
        threading.Thread(target=ntfy.handle_request, daemon=True).start()
        given = {"web_url": server.link, "ntfy": {"url": f"http://127.0.0.1:{ntfy.server_port}/"}}
        deliver(msgspec.convert(given, Notify), Alert("question", "Title", window_id=window))
    assert links == [f"{server.url}inbox?item={window}"]

    tab = visit(links[0].removeprefix(server.url), **PHONE)
    card = tab.page.locator(".card", has_text="This one?")
    expect(card).to_be_in_viewport(timeout=home.timeout * 1000)
    card.get_by_text("Open the window").tap()
    tab.page.locator(".rows > div", has_text=re.compile("╰.*linked")).wait_for()
