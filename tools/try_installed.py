"""A step of `check-install`: the installed tuios has all its files, and serves its web page.

Usage: PYTHON -P tools/try_installed.py CHECKOUT COMMIT
"""

import asyncio
import subprocess
import sys
from pathlib import Path

import aiohttp
import msgspec
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.web import WebServer

import tuios_py
from tuios_py.agents.manifests import Library
from tuios_py.protocol import page

_PACKAGE = Path(tuios_py.__file__).parent
_STATIC = "tuios_py/web/static/"
# Only `make lint-page` reads these.
_NOT_SHIPPED = {"biome.json", "package-lock.json", "package.json", "tsconfig.json"}
_NOT_SERVED = {"index.html", "messages.d.ts"}


def check_files(names: list[str]) -> None:
    wanted = [name for name in names if Path(name).name not in _NOT_SHIPPED]
    lacking = [name for name in wanted if not _installed(name).is_file()]
    assert not lacking, f"not installed: {lacking}. See package-data in pyproject.toml."
    manifests = {Path(name).stem for name in names if "/harnesses/" in name}
    assert manifests and manifests <= Library().current().keys(), "a manifest cannot be read"


async def check_page(server: WebServer, names: list[str]) -> None:
    headers = {"Origin": server.url.rstrip("/")}
    async with aiohttp.ClientSession(server.url, headers=headers) as browser:
        assert (await browser.get("")).status == 401, "the page lets a stranger in"
        login = await browser.post("-/login", data=server.token, raise_for_status=True)
        key = (await login.json())["key"]
        html = await (await browser.get("", raise_for_status=True)).read()
        assert html == _installed(f"{_STATIC}index.html").read_bytes(), "another page is served"
        for file in (_installed(name) for name in names if name.startswith(_STATIC)):
            if file.name not in _NOT_SERVED:
                answer = await browser.get(f"-/{file.name}", raise_for_status=True)
                assert await answer.read() == file.read_bytes(), f"{file.name} is not as installed"
        async with browser.ws_connect("-/socket", protocols=["tuios", key]) as socket:
            await _use_a_shell(socket)


async def _use_a_shell(socket: aiohttp.ClientWebSocketResponse) -> None:
    async def send(message: page.Message) -> None:
        await socket.send_str(msgspec.json.encode(message).decode())

    async def wait_for(text: str) -> None:
        while True:
            message = await socket.receive_json(timeout=60)
            assert message["type"] != "end", message
            if message["type"] == "rows":
                await send(page.Drawn(message["frame"]))
                if any(text in "".join(run[0] for run in runs) for _, runs in message["rows"]):
                    return

    await send(page.Hello("tab", "installed", True, "", 0, page.Size(80, 24, (8, 16), False)))
    await send(page.Presence(visible=True, focused=True))
    await wait_for("$ ")
    await send(page.Typed("echo served-$((6 * 7))\n", line=True))
    await wait_for("served-42")


def _installed(name: str) -> Path:
    return _PACKAGE / name.removeprefix("tuios_py/")


def main(checkout: str, commit: str) -> None:
    assert not _PACKAGE.is_relative_to(checkout), "this is the checkout, and no installation"
    listing = ["git", "-C", checkout, "ls-tree", "-r", "--name-only", commit]
    names = subprocess.check_output([*listing, "tuios_py", "e2e", "themes"], text=True).splitlines()
    check_files(names)
    with Sandbox(timeout=60) as box, WebServer(box) as server:
        asyncio.run(check_page(server, names))
    print("its files are installed, and a browser can log in and use a shell")


if __name__ == "__main__":
    main(*sys.argv[1:])
