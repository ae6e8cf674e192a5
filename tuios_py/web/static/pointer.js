// The mouse and the wheel. With Shift, or unless the frontend wants them, buttons are the browser's.

import { CTRL, modsOf } from "./keyboard.js";

/** @import { Outbox } from "./outbox.js" */
/** @import { Screen } from "./screen.js" */
/** @typedef {{ clientX: number, clientY: number }} Place */

export const [PRESS, RELEASE, MOVE] = [1, 2, 3];
export const LEFT = 0;
const NONE = 3;
const WHEEL_UP = 64;
const WHEEL_LEFT = 66;
// By MouseEvent.button.
const BUTTONS = [0, 1, 2, 128, 129];

export class Pointer {
  wantsButtons = false;
  wantsMotion = false;
  scrollLines = 3;
  #held = NONE;
  #lastCell = "";
  #unspent = [0, 0]; // pixels that have not yet made a step of the wheel

  /** @param {Screen} screen @param {Outbox} outbox */
  constructor(screen, outbox) {
    this.screen = screen;
    this.outbox = outbox;
  }

  /** @param {() => void} focus */
  listen(focus) {
    const root = this.screen.root;
    let isTouch = false;
    root.addEventListener("pointerdown", (event) => {
      isTouch = event.pointerType === "touch";
    });
    root.addEventListener("mousedown", (event) => {
      if (isTouch || !this.wantsButtons) return;
      if (event.shiftKey && !event.ctrlKey) return event.button === LEFT && startSelecting(event);
      event.preventDefault();
      focus();
      this.#held = BUTTONS[event.button] ?? NONE;
      this.#report(PRESS, this.#held, event);
    });
    addEventListener("mousemove", (event) => {
      const isOver = event.target instanceof Node && root.contains(event.target);
      if (this.#held !== NONE || (this.wantsMotion && isOver && !event.buttons)) {
        this.#report(MOVE, this.#held, event);
      }
    });
    addEventListener("mouseup", (event) => {
      if (this.#held === NONE) return;
      event.preventDefault(); // the side buttons would leave the page
      this.#report(RELEASE, BUTTONS[event.button] ?? NONE, event);
      if (!event.buttons) this.#held = NONE;
    });
    root.addEventListener("contextmenu", (event) => {
      if (this.wantsButtons && !(isTouch || event.shiftKey)) event.preventDefault();
    });
    // Only the frontend opens a link, after it has shown one that hides its target.
    for (const name of ["click", "auxclick"]) {
      root.addEventListener(name, (event) => this.wantsButtons && event.preventDefault());
    }
    root.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Nothing waits for a link that is down: the screen may be another by then. @param {number} action @param {number} button @param {Place} place */
  send(action, button, place, mods = 0) {
    const input = { action, button, ...this.screen.cellAt(place), mods };
    if (this.outbox.isOpen) this.outbox.add({ type: "pointed", ...input });
  }

  /** The text follows pixel for pixel, as nearly as steps allow. @param {number} pixels @param {Place} place */
  scroll(pixels, place, isSideways = false, mods = 0) {
    const [axis, step] = [Number(isSideways), this.scrollLines * this.screen.grid.height];
    if (pixels * this.#unspent[axis] < 0) this.#unspent[axis] = 0;
    this.#unspent[axis] += pixels;
    const steps = Math.trunc(this.#unspent[axis] / step);
    this.#unspent[axis] -= steps * step;
    const button = (isSideways ? WHEEL_LEFT : WHEEL_UP) + Number(steps > 0);
    for (let left = Math.abs(steps); left > 0; left--) this.send(PRESS, button, place, mods);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (event.ctrlKey) return; // the browser zooms
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : this.screen.grid.height;
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    this.scroll(
      (isSideways ? event.deltaX : event.deltaY) * unit,
      event,
      isSideways,
      modsOf(event),
    );
  }

  /** @param {number} action @param {number} button @param {MouseEvent} event */
  #report(action, button, event) {
    const cell = JSON.stringify(this.screen.cellAt(event));
    if (action === MOVE && cell === this.#lastCell) return;
    this.#lastCell = cell;
    // On a Mac, Ctrl and a click is the right button.
    this.send(action, button, event, modsOf(event) | (event.metaKey ? CTRL : 0));
  }
}

/** Shift would extend the last selection, so one is begun at the pointer. @param {MouseEvent} event */
function startSelecting({ clientX, clientY }) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (caret) getSelection()?.collapse(caret.offsetNode, caret.offset);
}
