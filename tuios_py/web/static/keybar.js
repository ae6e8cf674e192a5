// The keys that a phone's keyboard lacks, and the box in which a line is composed.

import { button, element } from "./dom.js";
import { ALT, CTRL, SHIFT } from "./keyboard.js";

/** @import { Keyboard } from "./keyboard.js" */

const ARROWS = { ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→" };
const REPEAT_AFTER_MS = 400;
const REPEAT_MS = 70;

export class KeyBar {
  /** A tap arms a modifier for one key, and a second tap locks it. @type {Map<number, HTMLElement>} */
  #modifiers = new Map();
  #box = element("textarea", {
    rows: 1,
    placeholder: "Compose a line",
    ariaLabel: "Compose a line",
    enterKeyHint: "send",
    autocapitalize: "off",
  });

  /** @param {Keyboard} keyboard */
  constructor(keyboard) {
    this.keyboard = keyboard;
    keyboard.takeSticky = () => this.#takeSticky();
    this.leader = this.#key("Leader", "Leader");
    const choose = (/** @type {string} */ action) => () => {
      keyboard.outbox.add({ type: "chosen", action });
    };
    const send = button("Send", () => this.#sendLine(), "primary");
    const composer = element("div", { className: "composer", hidden: true }, this.#box, send);
    const compose = button("Compose", () => {
      composer.hidden = !composer.hidden;
      compose.ariaPressed = String(!composer.hidden);
      if (composer.hidden) keyboard.focus();
      else this.#box.focus();
    });
    const commands = [
      this.leader,
      button("Windows", choose("window_switcher")),
      button("New", choose("new_window")),
      button("Menu", choose("command_palette")),
      button("⇧Tab", () => keyboard.press("Tab", SHIFT)),
      compose,
    ];
    const keys = [
      this.#key("Esc", "Escape"),
      this.#key("Tab", "Tab"),
      this.#modifier("Ctrl", CTRL),
      this.#modifier("Alt", ALT),
      ...Object.entries(ARROWS).map(([key, label]) => this.#repeating(label, key)),
      this.#key("↵", "Enter"),
    ];
    this.root = element(
      "div",
      { className: "keybar", role: "toolbar", ariaLabel: "Keys" },
      composer,
      element("div", { className: "commands" }, ...commands),
      element("div", { className: "keys" }, ...keys),
    );
    // A button that took the focus would put the phone's keyboard away.
    this.root.onmousedown = (event) => event.target === this.#box || event.preventDefault();
    this.#box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#sendLine();
    };
  }

  /** @param {string} label @param {string} key */
  #key(label, key) {
    const made = button(label, () => this.keyboard.press(key));
    if (label.length === 1) made.ariaLabel = key.replace("Arrow", "");
    return made;
  }

  /** @param {string} label @param {string} key */
  #repeating(label, key) {
    const made = this.#key(label, key);
    let timer = 0;
    const repeat = () => {
      this.keyboard.press(key);
      timer = setTimeout(repeat, REPEAT_MS);
    };
    made.onpointerdown = () => {
      clearTimeout(timer);
      timer = setTimeout(repeat, REPEAT_AFTER_MS);
    };
    made.onpointerup = made.onpointerleave = made.onpointercancel = () => clearTimeout(timer);
    made.oncontextmenu = (event) => event.preventDefault();
    return made;
  }

  /** @param {string} label @param {number} mod */
  #modifier(label, mod) {
    const made = button(label, () => {
      const wasOff = made.ariaPressed === "false";
      made.ariaPressed = wasOff ? "mixed" : made.ariaPressed === "mixed" ? "true" : "false";
      if (wasOff) this.keyboard.focus();
    });
    made.ariaPressed = "false";
    this.#modifiers.set(mod, made);
    return made;
  }

  #takeSticky() {
    let mods = 0;
    for (const [mod, key] of this.#modifiers) {
      if (key.ariaPressed !== "false") mods |= mod;
      if (key.ariaPressed === "mixed") key.ariaPressed = "false";
    }
    return mods;
  }

  /** Several lines go as a paste, so that a program can take them as one. */
  #sendLine() {
    const text = this.#box.value;
    this.#box.value = "";
    if (text.includes("\n")) this.keyboard.outbox.paste(text);
    this.keyboard.type(text.includes("\n") ? "\n" : `${text}\n`, true);
  }
}
