"""A page in Chromium, and a client of the server that is no browser."""

import asyncio
import http.client
import json
import threading
from http.cookies import SimpleCookie

import aiohttp

DESKTOP = {
    "viewport": {"width": 900, "height": 500},
    "color_scheme": "dark",
    "permissions": ["clipboard-read", "clipboard-write"],
    "ignore_https_errors": True,
}
PHONE = {
    "viewport": {"width": 390, "height": 700},
    "screen": {"width": 390, "height": 844},
    "is_mobile": True,
    "has_touch": True,
}
HOSTILE = "<img src=x onerror=alert(1)>"

_LINES = "[...document.querySelectorAll('.rows > div')].map(row => row.textContent)"
# Where each occurrence of a text starts, in cells, and the middle of its first cell in pixels.
_PLACES = """text => {
  const rows = document.querySelector('.rows'), corner = rows.getBoundingClientRect();
  const width = parseFloat(getComputedStyle(rows).getPropertyValue('--cell-width'));
  const walker = document.createTreeWalker(rows, NodeFilter.SHOW_TEXT), places = [];
  for (let node; (node = walker.nextNode()); ) {
    for (let at = -1; (at = node.data.indexOf(text, at + 1)) >= 0; ) {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const box = range.getBoundingClientRect();
      const column = (box.left - corner.left) / width;
      places.push({ column, x: box.left + width / 2, y: box.top + box.height / 2 });
    }
  }
  return places;
}"""


class Tab:
    def __init__(self, box, page, url):
        self.box, self.page, self.url = box, page, url
        self.keys = page.keyboard
        self.troubles = []
        page.on("pageerror", lambda error: self.troubles.append(error))
        page.on("dialog", lambda dialog: self.troubles.append(dialog.message))
        page.on("console", self._hear)
        page.on("request", self._see)

    def _hear(self, message):
        if not message.text.startswith(("Failed to load resource", "WebSocket")):
            self.troubles.append(message.text)

    def _see(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url.rsplit("/", 2)[0]):
            self.troubles.append(request.url)

    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def lines(self):
        return self.page.evaluate(_LINES)

    def text(self):
        return "\n".join(self.lines())

    def pane(self):
        """The rows inside the frame of the only window."""
        return [line[1:-1].rstrip() for line in self.lines() if line.startswith("│")]

    def places(self, text):
        return self.page.evaluate(_PLACES, text)

    def point(self, text):
        place = self.wait(lambda: self.places(text), repr(text))[-1]
        return place["x"], place["y"]

    def wait(self, check, what="a condition"):
        def after_a_pause():
            return check() or self.page.wait_for_timeout(100)  # which lets events in too

        try:
            return self.box.wait_until(after_a_pause, what)
        except Exception as error:
            error.add_note(self.page.inner_text("body"))
            raise

    def wait_for(self, text):
        self.wait(lambda: text in self.text(), repr(text))
        return self

    def run(self, command):
        self.keys.insert_text(command)
        self.keys.press("Enter")

    def set_hidden(self, hidden):
        """A headless browser hides no tab, so the page is only told so."""
        self.page.evaluate(
            """hidden => {
              Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
              document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
            }""",
            hidden,
        )


class Recorder:
    """Has a session's pane write every byte that it is sent to a file."""

    def __init__(self, box, session, modes=""):
        self.box, self.file = box, box.cwd / f"{session}.bytes"
        script = f"stty raw -echo; printf '{modes}record''ing'; exec cat >{self.file}\n"
        box.call("send-text", session=session, text=script)
        box.wait_until(self.file.exists, "the recorder")
        self._expected = b""

    def expect(self, more):
        """These come next, and nothing besides."""
        self._expected += more.encode()
        self.box.wait_until(
            lambda: self.file.stat().st_size >= len(self._expected), repr(more[:40])
        )
        assert self.file.read_bytes() == self._expected


class Caller:
    def __init__(self, server):
        self.server = server
        self.headers = {"Origin": server.url.rstrip("/")}
        self._sockets = []

    def request(self, path, body=None, **headers):
        """A header that is None is left out."""
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=30)
        sent = {"Host": f"localhost:{self.server.port}"} | self.headers
        sent |= {name.replace("_", "-"): value for name, value in headers.items()}
        sent = {name: value for name, value in sent.items() if value is not None}
        connection.request("GET" if body is None else "POST", path, body, sent)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def log_in(self, token):
        response = self.request("/-/login", token)
        assert response.status == 200, response.text
        (self.cookie,) = SimpleCookie(response.headers["Set-Cookie"]).values()
        self.headers["Cookie"] = f"{self.cookie.key}={self.cookie.value}"
        self.headers["Tuios-Key"] = json.loads(response.text)["key"]
        return self

    def connect(self, session=None, tab="tab", **headers):
        """With a session it says hello, and otherwise only follows the list."""
        url = f"ws://localhost:{self.server.port}/-/socket"
        self._sockets.append(socket := Socket())
        socket.open(url, self.headers | headers)
        size = {"type": "size", "cols": 80, "rows": 24, "cell": [8, 16], "phone": False}
        hello = {"tab": tab, "session": session, "create": True, "window": "", "confirmed": 0}
        socket.send("ping") if session is None else socket.send("hello", **hello, size=size)
        return socket

    def close(self):
        for socket in self._sockets:
            socket.close()


class Socket:
    """On a thread, since Playwright keeps this one's event loop."""

    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._socket = None

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, 40), self._loop).result()

    def open(self, url, headers):
        async def dial():
            self._session = aiohttp.ClientSession()
            self._socket = await self._session.ws_connect(url, headers=headers, protocols=["tuios"])

        self._run(dial())

    def send(self, type, **fields):
        self._run(self._socket.send_json({"type": type, **fields}))

    def next(self, *types):
        """The next message of one of these types, or None once the socket is closed."""
        while (message := self._run(self._socket.receive())).type is aiohttp.WSMsgType.TEXT:
            if (decoded := message.json())["type"] in types:
                return decoded
        return None

    def close(self):
        if self._socket:
            self._run(self._socket.close())
        self._run(self._session.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
