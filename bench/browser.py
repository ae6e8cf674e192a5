"""A session at 200x50 in headless Chromium, through `tuios web` on loopback."""

import shutil
import time

from playwright.sync_api import Page, sync_playwright
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.web import CHROMIUM_FLAGS, WebServer

from bench.subjects import Subject, Tuios
from bench.timing import Readings, percentiles
from bench.workloads import COLS, ROWS

_KEYS = 200
# No multiple of a frame, so that keys fall on every part of one.
_KEY_GAP_SECONDS = 0.037
# From the browser's time of a key until it has painted the frame that holds the key's echo.
_TIME_NEXT_KEY = """count => {
  const rows = document.querySelector('.rows');
  window.echo = new Promise(resolve => addEventListener('keydown', key => {
    const watcher = new MutationObserver(() => {
      if (rows.textContent.split('#').length <= count) return;
      watcher.disconnect();
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => resolve((performance.now() - key.timeStamp) / 1000);
      requestAnimationFrame(() => afterPaint.port2.postMessage(0));
    });
    watcher.observe(rows, { childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""
_SIZES = """['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))
  .map(each => [each.decodedBodySize, each.transferSize])"""
_SPARE_PIXELS = """([cols, rows]) => {
  const surface = document.querySelector('.surface'), style = getComputedStyle(surface);
  const cell = name => parseFloat(style.getPropertyValue(name));
  return [surface.clientWidth - cols * cell('--cell-width'),
          surface.clientHeight - rows * cell('--cell-height')];
}"""


def browser(subject: Subject) -> Readings:
    if not (isinstance(subject, Tuios) and (chromium := shutil.which("chromium"))):
        return
    with Sandbox(timeout=30) as box, WebServer(box) as server, sync_playwright() as playwright:
        running = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = running.new_page(viewport={"width": 1600, "height": 900})
        page.goto(f"{server.url}bench#token={server.token}")
        page.get_by_role("button", name="Start it").click()
        page.get_by_text("$").wait_for()
        decoded, transferred = map(sum, zip(*page.evaluate(_SIZES), strict=True))
        yield "browser: the page, KB", decoded / 1000
        yield "browser: the page as it is sent, KB", transferred / 1000

        across, down = page.evaluate(_SPARE_PIXELS, [COLS, ROWS])
        page.set_viewport_size({"width": round(1600 - across), "height": round(900 - down)})
        page.locator(".rows > div").nth(ROWS - 1).wait_for()
        yield from percentiles("browser: key echo drawn", _echo_times(page))
        running.close()


def _echo_times(page: Page) -> list[float]:
    """Typed into `cat`, so that the kernel echoes and no shell is measured."""
    page.keyboard.type("clear; echo ready$?; cat >/dev/null\n")
    page.get_by_text("ready0").wait_for()
    times = []
    for count in range(1, _KEYS + 1):
        page.evaluate(_TIME_NEXT_KEY, count)
        time.sleep(_KEY_GAP_SECONDS)
        page.keyboard.down("#")
        times.append(page.evaluate("echo"))
        page.keyboard.up("#")
    return times
