// The page of one session: it joins the screen, the input and the link.

import { countWaiting, inboxLink, ring, setTitle } from "./attention.js";
import { copy, paste } from "./clipboard.js";
import { colorReport, hex, paintBrowser, useTheme } from "./colors.js";
import { button, element, panel, part, toast } from "./dom.js";
import { KeyBar } from "./keybar.js";
import { Keyboard } from "./keyboard.js";
import { Link } from "./link.js";
import { openLink } from "./links.js";
import { Outbox } from "./outbox.js";
import { Pointer } from "./pointer.js";
import { Screen } from "./screen.js";
import { allowStart, sessionUrl } from "./server.js";
import { listenToFingers } from "./touch.js";

/** @import { About, Message, Report, Rights, Size } from "./messages.js" */

// A touch screen whose shorter side is under this shows one window at a time.
const PHONE_PIXELS = 600;
const RESIZE_MS = 60;

/** @param {string} name @param {Rights} rights */
export function showSession(name, rights) {
  new SessionPage(name, rights).start();
}

class SessionPage {
  #tab = crypto.getRandomValues(new Uint32Array(4)).join("-");
  #hasBeenShown = false;
  #resizing = 0;

  /** @param {string} name @param {Rights} rights */
  constructor(name, rights) {
    this.name = name;
    this.rights = rights;
    /** @type {string} */
    this.window = new URLSearchParams(location.search).get("window") ?? history.state?.window ?? "";
    const hasTouch = matchMedia("(pointer: coarse)").matches;
    this.isTouch = rights.touch === "auto" ? hasTouch : rights.touch === "on";
    this.isPhone = this.isTouch && Math.min(screen.width, screen.height) < PHONE_PIXELS;
    this.screen = new Screen(this.isPhone ? 12 : 14);
    /** @type {Outbox} */
    this.outbox = new Outbox((input) => this.link.send(input, true), confirmHeldInput);
    this.keyboard = new Keyboard(this.outbox, this.isTouch);
    this.pointer = new Pointer(this.screen, this.outbox);
    this.keyBar = this.isTouch && !rights.read_only ? new KeyBar(this.keyboard) : null;
    this.link = new Link(
      () => this.#hello(),
      (message) => this.#take(message),
      () => this.outbox.close(),
    );
  }

  start() {
    const { screen, keyboard, rights } = this;
    document.body.className = this.isTouch ? "session touch" : "session";
    part("h1").textContent = this.name;
    part("nav").append(...this.#tools());
    part("main").replaceChildren(screen.root, this.keyBar?.root ?? "");
    screen.caret.append(keyboard.preedit, keyboard.field);
    screen.start();
    screen.onResize = () => this.#reportSizeSoon();
    this.pointer.listen(() => keyboard.focus());
    listenToFingers(this.pointer, () => rights.read_only || keyboard.focus());
    if (!this.isTouch) keyboard.focus();
    for (const event of ["visibilitychange", "focus", "blur"]) {
      addEventListener(event, () => this.#reportPresence());
    }
    matchMedia("(prefers-color-scheme: dark)").onchange = () => {
      paintBrowser();
      this.link.send(colorReport());
    };
    stayAboveKeyboard();
    guardAgainstCtrlW();
  }

  #tools() {
    const { screen, rights } = this;
    /** @param {string} label @param {string} title @param {() => unknown} act */
    const tool = (label, title, act) => {
      const made = Object.assign(button(label, act, "quiet"), { title, ariaLabel: title });
      made.onmousedown = (event) => event.preventDefault(); // the session keeps the keys
      return made;
    };
    const forMouse = [
      tool("A−", "Smaller text", () => screen.setTextSize(screen.textSize - 1)),
      tool("A+", "Larger text", () => screen.setTextSize(screen.textSize + 1)),
      tool("Full screen", "Full screen, with every key", toggleFullScreen),
    ];
    const forTouch = rights.read_only ? [] : [tool("Paste", "Paste", () => paste(this.outbox))];
    return [
      rights.read_only ? element("span", { className: "tag" }, "Read-only") : "",
      ...(this.isTouch ? forTouch : forMouse),
      rights.only_session || rights.ephemeral ? "" : inboxLink,
    ];
  }

  /** @returns {Report} */
  #hello() {
    return {
      type: "hello",
      tab: this.#tab,
      session: this.name,
      create: !this.#hasBeenShown, // one that has ended meanwhile stays ended
      window: this.window.slice(0, 64),
      confirmed: this.outbox.confirmed,
      size: this.#size(),
    };
  }

  /** @returns {Size} */
  #size() {
    return {
      type: "size",
      ...this.screen.size,
      cell: this.screen.grid.pixels,
      phone: this.isPhone,
    };
  }

  #reportSizeSoon() {
    clearTimeout(this.#resizing);
    this.#resizing = setTimeout(() => this.link.send(this.#size()), RESIZE_MS);
  }

  #reportPresence() {
    const visible = !document.hidden;
    // A phone's page may lack the focus until it is first touched.
    const focused = visible && (this.isPhone || document.hasFocus());
    this.link.send({ type: "presence", visible, focused });
  }

  /** @param {Message} message */
  #take(message) {
    const { link, outbox } = this;
    switch (message.type) {
      case "rows":
        this.screen.show(message);
        return requestAnimationFrame(() => link.send({ type: "drawn", frame: message.frame }));
      case "part":
        return this.screen.images.take(message).then(() => link.send({ type: "taken" }));
      case "received":
        return outbox.acknowledge(message.received);
      case "welcome":
        outbox.welcome(message.record, message.received);
        this.screen.images.forget();
        link.send(colorReport());
        return this.#reportPresence();
      case "ready":
        this.#hasBeenShown = true;
        return outbox.open(message.frontend, message.moved);
      case "about":
        return this.#describe(message);
      case "look":
        useTheme(message.variables);
        return link.send(colorReport());
      case "sessions":
        return countWaiting(message.sessions);
      case "alert":
        return ring(message.text);
      case "copy":
        return copy(message.text);
      case "askpaste":
        return paste(outbox);
      case "open":
        return openLink(message.url);
      case "end":
        return showEnd(message.text, this.name);
    }
  }

  /** @param {About} about */
  #describe(about) {
    const { session, window, title, cursor_color: color } = about;
    const name = this.rights.only_session || session;
    // In the history, so that a reload comes back to the same window.
    if (name !== this.name || window !== this.window) {
      history.replaceState({ window }, "", this.rights.ephemeral ? null : sessionUrl(name));
    }
    [this.name, this.window] = [name, window];
    part("h1").textContent = session;
    setTitle(title && title !== session ? `${title} · ${session}` : session);
    this.screen.root.style.setProperty("--cursor", color === null ? null : hex(color));
    this.keyboard.wantsReleases = about.wants_releases;
    this.pointer.wantsButtons = about.wants_mouse;
    this.pointer.wantsMotion = about.wants_motion;
    this.pointer.scrollLines = about.scroll_lines;
    if (this.keyBar) {
      this.keyBar.leader.title = about.leader;
      this.keyBar.leader.ariaPressed = String(about.is_after_leader);
    }
  }
}

/** @returns {Promise<boolean>} */
function confirmHeldInput() {
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ sends) => () => {
      question.remove();
      resolve(sends);
    };
    const text = "Your last keys may have arrived already, or may now go to another window.";
    const choices = [button("Send them", answer(true)), button("Discard them", answer(false))];
    const question = toast([text, ...choices], 0);
  });
}

/** @param {string} text @param {string} session */
function showEnd(text, session) {
  const reopen = () => {
    allowStart(session);
    location.reload();
  };
  const again = button("Open again", reopen, "primary");
  const all = element("a", { href: ".", className: "button" }, "All sessions");
  const reason = element("p", {}, text.replace(/^\[(.*)\]$/, "$1"));
  document.body.className = "";
  part("nav").replaceChildren();
  part("main").replaceChildren(panel("Disconnected", reason, element("div", {}, again, all)));
}

/** In full screen a browser hands over its own shortcuts too, such as Ctrl+W and Ctrl+T. */
async function toggleFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  await /** @type {{ keyboard?: { lock(): Promise<void> } }} */ (navigator).keyboard?.lock();
}

/** Safari lays its keyboard over the page, which other browsers shrink. */
function stayAboveKeyboard() {
  const view = visualViewport;
  const fit = () => {
    if (view?.scale !== 1) return;
    document.body.style.setProperty("--visible-height", `${view.height}px`);
    document.body.style.setProperty("--visible-top", `${view.offsetTop}px`);
  };
  view?.addEventListener("resize", fit);
  view?.addEventListener("scroll", fit);
}

/** A shell's key for deleting a word closes the tab, and a page can only have that asked first. */
function guardAgainstCtrlW() {
  let isDown = false;
  for (const name of /** @type {const} */ (["keydown", "keyup", "pointerdown"])) {
    addEventListener(name, (event) => {
      isDown = event.ctrlKey;
    });
  }
  addEventListener("beforeunload", (event) => isDown && event.preventDefault());
}
