// Keys, pastes, and the text of dead keys, input methods and phones' keyboards.

import { element } from "./dom.js";

/** @import { Outbox } from "./outbox.js" */

export const SHIFT = 1;
export const ALT = 2;
export const CTRL = 4;
const SUPER = 8;
const CAPS_LOCK = 64;
const [PRESS, REPEAT, RELEASE] = [1, 2, 3];
const COMPOSING = 229;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const LONGEST_TEXT = 1000;
const graphemes = new Intl.Segmenter();

/** @param {KeyboardEvent | MouseEvent} event */
export function modsOf({ shiftKey, altKey, ctrlKey }) {
  return (shiftKey ? SHIFT : 0) | (altKey ? ALT : 0) | (ctrlKey ? CTRL : 0);
}

export class Keyboard {
  field = element("textarea", {
    ariaLabel: "Terminal input",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
  });
  preedit = element("span", { className: "preedit", ariaHidden: "true" });
  wantsReleases = false;
  /** The modifiers that the key bar holds for the next key. */
  takeSticky = () => 0;
  // The part of the field's text that has been typed into the session. Only the difference is
  // ever sent, so a keyboard that writes a word again, or completes it, doubles nothing.
  #sent = "";
  #isComposing = false;
  #leftAltIsDown = false;
  /** @type {Set<string>} */
  #down = new Set();

  /** @param {Outbox} outbox @param {boolean} isTouch */
  constructor(outbox, isTouch) {
    this.outbox = outbox;
    this.isTouch = isTouch;
    const field = this.field;
    field.setAttribute("autocorrect", "off");
    field.addEventListener("compositionstart", () => {
      this.#isComposing = true;
    });
    field.addEventListener("compositionend", () => {
      this.#isComposing = false;
      this.#followField();
    });
    field.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    field.addEventListener("input", () => this.#followField());
    field.addEventListener("blur", () => this.#forgetField());
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#keyUp(event));
    addEventListener("paste", (event) => {
      if (!this.#isOurs(event)) return;
      event.preventDefault();
      this.#forgetField();
      outbox.paste(event.clipboardData?.getData("text/plain") ?? "");
    });
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  /** A key by its name in a KeyboardEvent. @param {string} key */
  press(key, mods = 0, code = "", action = PRESS) {
    this.outbox.add({ type: "keystroke", key, code, mods: mods | this.takeSticky(), action });
    this.#forgetField();
  }

  /** @param {string} text */
  type(text, line = false) {
    const characters = [...text.toWellFormed()];
    const mods = characters.length && !line ? this.takeSticky() : 0;
    if (mods) this.outbox.add({ type: "keystroke", key: characters.shift() ?? "", mods });
    while (characters.length) {
      this.outbox.add({ type: "typed", text: characters.splice(0, LONGEST_TEXT).join(""), line });
    }
  }

  /** @param {Event} event */
  #isOurs({ target }) {
    const isOnControl = target instanceof Element && target.closest("textarea, button, a");
    return this.field.isConnected && (target === this.field || !isOnControl);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if (event.code === "AltLeft") this.#leftAltIsDown = true;
    if (!this.#isOurs(event) || event.isComposing || event.keyCode === COMPOSING) return;
    const { key, mods } = this.#read(event);
    if (MODIFIERS.includes(key)) {
      if (this.wantsReleases) this.#sendAsItIs(event, PRESS);
      this.#down.add(event.code);
      return;
    }
    if (mods === (CTRL | SHIFT) && event.code === "KeyC") {
      event.preventDefault();
      document.execCommand("copy");
      return;
    }
    if (isTheBrowsers(event)) return;
    this.focus();
    if (["Dead", "Process", "Unidentified"].includes(key)) return;
    event.preventDefault();
    this.#down.add(event.code);
    if ([...key].length === 1 && /\p{Co}|\p{M}/u.test(key)) this.type(key);
    else this.press(key, mods, event.code, event.repeat ? REPEAT : PRESS);
  }

  /** @param {KeyboardEvent} event */
  #keyUp(event) {
    if (event.code === "AltLeft") this.#leftAltIsDown = false;
    if (this.#down.delete(event.code) && this.wantsReleases) this.#sendAsItIs(event, RELEASE);
  }

  /** @param {KeyboardEvent} event @param {number} action */
  #sendAsItIs(event, action) {
    this.outbox.add({ type: "keystroke", ...this.#read(event), code: event.code, action });
  }

  /** AltGr makes text, and so does a Mac's right Option key. Its left one is Alt. @param {KeyboardEvent} event */
  #read(event) {
    let { key } = event;
    let mods = modsOf(event) | (event.metaKey ? SUPER : 0);
    if (event.getModifierState("CapsLock")) mods |= CAPS_LOCK;
    if (IS_MAC && event.altKey && !event.ctrlKey && (key.length === 1 || key === "Dead")) {
      const plain = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
      // Many layouts have @, | or a bracket only under Option.
      if (!plain || !this.#leftAltIsDown || /^[!-~]$/.test(key)) mods &= ~ALT;
      else key = event.shiftKey ? plain : plain.toLowerCase();
    } else if (key.length === 1 && event.getModifierState("AltGraph")) mods &= ~(CTRL | ALT);
    return { key, mods };
  }

  /** With nothing to delete, a phone's Backspace changes no text. @param {InputEvent} event */
  #beforeInput(event) {
    if (event.inputType === "deleteContentBackward" && !this.field.value) this.press("Backspace");
  }

  #followField() {
    const text = this.field.value;
    const [before, now] = [this.#sent, text].map((each) => [...graphemes.segment(each)]);
    let same = 0;
    while (same < before.length && before[same].segment === now[same]?.segment) same += 1;
    const added = text.slice(now[same]?.index ?? text.length);
    // Android composes every word, but an editor or a prompt needs each letter as it is typed.
    const waits = this.#isComposing && !(this.isTouch && /^[ -~]*$/.test(added));
    this.preedit.textContent = waits ? added : "";
    if (waits) return;
    for (let count = before.length - same; count > 0; count--) {
      this.outbox.add({ type: "keystroke", key: "Backspace", mods: 0 });
    }
    this.type(added.replaceAll("\u00a0", " "));
    this.#sent = text;
    // A phone's keyboard goes on editing what it has written, so that stays until the line ends.
    if (!this.isTouch || text.endsWith("\n")) this.#forgetField();
  }

  /** Never during a composition, which the keyboard would then write a second time. */
  #forgetField() {
    if (this.#isComposing) return;
    this.#sent = "";
    if (this.field.value) this.field.value = "";
  }
}

/** Zooming, pasting, finding, and copying what the browser has selected. @param {KeyboardEvent} event */
function isTheBrowsers(event) {
  const [mods, key] = [modsOf(event), event.key.toLowerCase()];
  if (event.metaKey || (!mods && key === "f11") || (mods === SHIFT && key === "insert"))
    return true;
  if (mods === (CTRL | SHIFT)) return ["KeyV", "KeyG"].includes(event.code) || key === "+";
  if (mods !== CTRL) return false;
  const hasSelection = getSelection()?.isCollapsed === false;
  return ["+", "=", "-", "0"].includes(key) || (hasSelection && ["c", "f", "insert"].includes(key));
}
