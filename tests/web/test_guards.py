"""Who gets in, and what they can do."""

import json
import socket
import ssl
import stat
import time
from contextlib import ExitStack
from pathlib import Path

import aiohttp
import pytest
from tuios_py.e2e.web import WebServer

from tests.web.driving import Caller, Recorder
from tests.web.proxy import Proxy
from tuios_py import web
from tuios_py.cli.web import _connect_as_viewer
from tuios_py.commands.verbs.panes import SendText
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.web import limits, tokens
from tuios_py.web.certificates import self_signed
from tuios_py.web.page_socket import MESSAGE_LIMIT
from tuios_py.web.server import REQUEST_LIMIT


def refusal_of_socket(caller, **headers):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
        caller.connect(**headers)
    return refused.value.status


def test_the_link_works_once_and_revoking_ends_its_tab(home, server, session, visit):
    printed = home.run("web", "token", "new", "laptop").stdout
    token = printed.rpartition("#token=")[2].strip()
    assert "█" in printed and "█" in server.output

    stranger = visit(session, token="")
    stranger.page.get_by_label("Link or token").wait_for()
    assert home.call("list-clients")["clients"] == []

    tab = visit(session, token=token).wait_for("$")
    (cookie,) = tab.page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert token not in tab.page.url
    key = tab.page.evaluate("localStorage.getItem('key /')")
    stored = tokens.folder() / "tokens.json"
    assert not any(secret in stored.read_text() for secret in (token, cookie["value"], key))
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600

    stranger.page.get_by_label("Link or token").fill(printed.splitlines()[-1])
    stranger.keys.press("Enter")
    stranger.page.get_by_text("wrong, used up or too old").wait_for()

    (row,) = [r for r in home.run("web", "token", "list").stdout.splitlines() if "laptop" in r]
    assert row.split()[-3:] == ["1", "no", "more"]
    home.run("web", "token", "revoke", "laptop")
    tab.page.get_by_text("its token was revoked").wait_for()
    home.wait_until(lambda: not home.call("list-clients")["clients"], "its client to go")
    tab.page.get_by_text("Open again").click()
    tab.page.get_by_label("Link or token").wait_for()


def test_nothing_is_told_without_both_halves_of_a_login(server, caller):
    owner = caller()
    assert owner.request("/-/me", "").status == owner.request("/").status == 200
    assert Caller(server).request("/").status == 401
    for missing in ("Cookie", "Tuios-Key"):
        for path in ("/-/me", "/-/logout"):
            assert owner.request(path, "", **{missing: None}).status == 401
        assert refusal_of_socket(owner, **{missing: ""}) == 401
    following = owner.connect()
    following.next("sessions")
    owner.request("/-/logout", "")
    assert "logged out" in following.next("end")["text"]
    assert owner.request("/-/me", "").status == 401


def test_host_and_origin(server, caller):
    owner, port = caller(), server.port
    for host in ("example.com", f"localhost.example.com:{port}", "localhost@example.com", ""):
        assert owner.request("/", Host=host, Origin=None).status == 421
    for host in (f"127.0.0.1:{port}", f"[::1]:{port}", "LOCALHOST"):
        assert owner.request("/", Host=host, Origin=None).status == 200
    others = [
        "https://example.com",
        "null",
        f"http://localhost:{port + 1}",
        f"https://localhost:{port}",
    ]
    for origin in others:
        assert owner.request("/-/me", "", Origin=origin).status == 403
        assert refusal_of_socket(owner, Origin=origin) == 403
    assert owner.request("/-/login", "token", Origin=None).status == 403


def test_the_policy_is_strict_and_the_page_is_small_and_ours(server, caller):
    owner = caller()
    static = Path(web.__file__).with_name("static")
    for path in ("/", "/-/main.js", "/-/none.js"):
        policy = owner.request(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "require-trusted-types-for" in policy and "unsafe" not in policy
    assert owner.request("/-/..%2Ftokens.py").status == 404
    assert sum(file.stat().st_size for file in static.iterdir()) < 150_000


def test_a_viewer_only_watches_its_one_session(home, session, visit, caller, new_token):
    home.call("new-session", session="secret")
    recorder = Recorder(home, session)
    tab = visit("secret", token=new_token(session=session)).wait_for("recording")
    assert tab.page.url == tab.url + session
    assert [each["read_only"] for each in home.call("list-clients")["clients"]] == [True]
    tab.keys.type("x")
    home.call("set-agent-state", session="secret", state="needs_input")
    tab.wait_for("Read-only")
    assert "secret" not in tab.page.inner_text("body") and "▲" not in tab.page.title()

    viewer = caller(session=session)
    for name in ("secret", "absent"):
        assert viewer.connect(name, tab=name).next("end")["text"].startswith("No session named")
    assert [each["name"] for each in viewer.connect().next("sessions")["sessions"]] == [session]
    watching = viewer.connect(session)
    watching.send("presence", visible=True, focused=True)
    watching.send("typed", text="typed\n", line=True)
    watching.send("pasted", text="pasted")
    watching.send("chosen", action="new_window")
    watching.send("keystroke", key="q")
    assert "detached" in watching.next("end")["text"]
    home.call("send-text", session=session, text="owner")
    recorder.expect("owner")
    assert [row["window_count"] for row in home.call("list-sessions")["sessions"]] == [1, 1]


def test_the_daemon_refuses_a_viewers_connection_all_else(home, session, monkeypatch):
    home.call("new-session", session="secret")
    monkeypatch.setenv("XDG_RUNTIME_DIR", home.env["XDG_RUNTIME_DIR"])
    with _connect_as_viewer(session) as connection:
        with pytest.raises(TuiosError, match="read-only"):
            connection.call(SendText(session=session, text="x"))
        with pytest.raises(TuiosError, match="No session named"):
            connection.call(Attach(session="secret", origin=Origin(b"", []), viewport=Viewport()))


def test_sizes_connections_and_failed_logins_are_limited(home, session, caller):
    with WebServer(home, "--max-connections=2", "--read-only") as server:
        owner = caller(server)
        assert owner.request("/-/login", "x" * (REQUEST_LIMIT + 1)).status == 413
        for fields in ({"text": "x" * MESSAGE_LIMIT}, {"text": 5}):
            talker = owner.connect()
            talker.send("pasted", **fields)
            assert talker.next("nothing") is None

        # Even with --read-only and a request to create it.
        creator = owner.connect("absent")
        assert "No session named" in creator.next("end")["text"]
        assert creator.next("nothing") is None
        for _ in range(2):
            assert owner.connect().next("sessions", "end")["type"] == "sessions"
        assert "no more than 2" in owner.connect().next("end", "sessions")["text"]
        assert caller(server, session=session).connect().next("sessions")

        with ExitStack() as stack:
            idle = [
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
                for _ in range(limits.MOST_PLAIN_CONNECTIONS + 1)
            ]
            assert owner.request("/").status == 200
            idle[0].settimeout(limits.PLAIN_SECONDS / 2)
            assert idle[0].recv(1) == b""

        stranger = Caller(server)
        tries = [stranger.request("/-/login", "guess", X_Forwarded_For=str(n)) for n in range(11)]
        assert [each.status for each in tries] == [401] * 10 + [429]
        assert 0 < int(tries[-1].headers["Retry-After"]) <= 60
        assert owner.request("/-/me", "").status == 200
    assert not any(token.secret == tokens._hash(server.token) for token in tokens.current())
    assert session in home.run("ls").stdout


def test_tokens_lapse(new_token, monkeypatch):
    once, shared = new_token(seconds=60), new_token(is_reusable=True)
    logins = [tokens.log_in(shared) for _ in range(2)]
    assert all(map(tokens.access_of, logins)) and tokens.log_in("") is None
    now = time.time()
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda: now + 61)
        assert tokens.log_in(once) is None
        later.setattr(time, "time", lambda: now + tokens.LOGIN_SECONDS + 1)
        assert not any(map(tokens.access_of, logins))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--host=0.0.0.0", "needs TLS. Add --auto-tls"),
        ("--host=", "--host is empty"),
        ("--insecure", "There is no --insecure"),
        ("--behind-proxy=http://example.com", "takes the https address"),
        ("--cert=absent --key=absent", "Cannot read absent"),
    ],
)
def test_what_it_will_not_start_with(home, flags, words):
    assert words in home.run("web", "--port=0", *flags.split(), code=1).stderr


def test_an_address_alone_starts_no_session(home, session, visit):
    def names():
        return {row["name"] for row in home.call("list-sessions")["sessions"]}

    tab = visit("planted")
    tab.page.get_by_text("No session of this name is running").wait_for()
    assert names() == {session}
    tab.page.get_by_role("button", name="Start it").click()
    tab.wait(lambda: names() == {session, "planted"}, "the session")


def test_a_viewers_link_does_not_log_the_owner_out(visit, new_token):
    tab, token = visit(), new_token(session="demo")
    tab.page.get_by_role("heading", name="Sessions").wait_for()
    tab.page.goto(f"{tab.url}#token={token}")
    tab.page.get_by_text("Open it in a private window").wait_for()
    tab.page.get_by_role("heading", name="Sessions").wait_for()
    assert tokens.log_in(token)


def test_tls_with_a_certificate_that_is_kept(home, session, visit):
    with WebServer(home, "--auto-tls", f"--default-session={session}") as server:
        certificate = tokens.folder() / "cert.pem"
        made = certificate.read_bytes()
        trusting = ssl.create_default_context(cafile=certificate)
        with socket.create_connection(("127.0.0.1", server.port)) as plain:
            trusting.wrap_socket(plain, server_hostname="localhost").close()
        tab = visit(url=server.url, token=server.token).wait_for("$")
        assert tab.page.url == f"https://localhost:{server.port}/{session}"
        assert tab.page.context.cookies()[0]["secure"]

    assert self_signed(tokens.folder(), ["localhost"], 365).path.read_bytes() == made
    assert "phone.test" in self_signed(tokens.folder(), ["phone.test"], 365).names()
    home.run("web", "cert", "new", "-f", "--cert-host=other.test")
    assert "other.test" in home.run("web", "cert", "info").stdout
    assert stat.S_IMODE((tokens.folder() / "key.pem").stat().st_mode) == 0o600


def test_behind_a_proxy_under_a_path(home, session, visit, new_token):
    with Proxy(home.root / "proxy") as proxy:
        url = f"https://localhost:{proxy.port}/tools/tuios/"
        with WebServer(home, f"--behind-proxy={url.rstrip('/')}", "--ephemeral") as server:
            proxy.target = server.port
            tab = visit(url=server.url, token=server.token).wait_for("$")
            assert tab.page.context.cookies()[0]["path"] == "/tools/tuios/"
            # Its session is the tab's own.
            assert home.call("list-clients")["clients"] == []

            past = Caller(server)
            direct = f"http://localhost:{server.port}"
            assert past.request("/-/login", new_token(), Origin=direct).status == 403
            # A proxy may cut its path off.
            answer = past.request("/-/login", new_token(), Origin=f"https://localhost:{proxy.port}")
            assert "key" in json.loads(answer.text)
