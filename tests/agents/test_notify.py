"""`[notify]`, against a server on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tuios_py.e2e.cases._steps import configure


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            self.server.posts.append((self.path, dict(self.headers), body))
            self.send_response(307 if self.path == "/moved" else 200)
            self.send_header("Location", "/new")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.posts, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.05]).start()
        yield running
        running.shutdown()


def set_up(box, options):
    configure(box, f"[notifications.agent]\nsettle_seconds = 0\n[notify]\n{options}\n")


def test_alerts_hold_no_pane_text_unless_asked_to(box, pane, server):
    ntfy = f'ntfy = {{ url = "{server.url}/topic", token = "t0ken" }}'
    set_up(box, f'{ntfy}\nwebhook.url = "{server.url}/hook"')
    pane.call("reload-config")
    pane.call("set-agent-state", state="done")
    pane.type("printf '\\033]2;SECRET\\a'; sh -c 'read -p \"SECRET? [y/n] \" x'\n")
    box.wait_until(lambda: len(server.posts) == 2)
    (_, headers, body), (_, _, fields) = server.posts
    assert (headers["Authorization"], body) == ("Bearer t0ken", "A window in main needs input")
    assert json.loads(fields)["event"] == "approval"
    assert "SECRET" not in repr(server.posts)
    assert pane.call("get-option", key="notify.ntfy.token")["value"] == "(hidden)"
    assert "Only config.toml" in box.run("set-config", "notify.content", "summary", code=1).stderr

    set_up(box, f'{ntfy}\ncontent = "summary"\ncooldown_seconds = 0\ntriggers.errored = true')
    pane.type("n\n")
    pane.call("set-agent-state", state="errored", message="SECRET 界")
    box.wait_until(lambda: server.posts[-1][2] == "SECRET 界")


def test_an_alert_waits_until_no_client_is_in_use(box, open_pane, peer, server):
    set_up(box, f'quiet_active_seconds = 3\nwebhook.url = "{server.url}"')
    answered, waiting = open_pane("answered"), open_pane("waiting")
    started = time.time()
    peer().attach("answered")
    for each in (answered, waiting):
        each.call("set-agent-state", state="needs_input")
    answered.type("\n")
    box.wait_until(lambda: server.posts)
    assert time.time() > started + 3
    assert [json.loads(body)["session"] for _, _, body in server.posts] == ["waiting"]


def test_a_redirect_is_refused_or_followed_without_the_token(box, server):
    assert "No provider" in box.run("notify", "test", code=1).stderr
    token = box.write("token", "t0ken\r\n")
    webhook = f'webhook = {{ url = "{server.url}/moved", token_file = "{token}" }}'
    set_up(box, webhook)
    assert "answered 307" in box.run("notify", "test", code=1).stdout
    set_up(box, f"{webhook}\nallow_http_redirects = true")
    assert box.run("notify", "test").stdout == "webhook: sent\n"
    tokens = [(path, headers.get("Authorization")) for path, headers, _ in server.posts]
    assert tokens == [*[("/moved", "Bearer t0ken")] * 2, ("/new", None)]
