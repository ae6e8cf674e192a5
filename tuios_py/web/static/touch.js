// Fingers: a tap clicks, a pan scrolls, and a pinch sizes the text. A long press is the browser's.

import { addressAt, offerLink } from "./links.js";
import { LEFT, PRESS, RELEASE } from "./pointer.js";

/** @import { Pointer } from "./pointer.js" */

const TAP_PIXELS = 10;
const TAP_MS = 450;
// In pixels a millisecond, and the share of it that is left after each millisecond.
const SLOWEST_GLIDE = 0.1;
const FRICTION = 0.996;
const RESTING_MS = 80;

/** @param {Pointer} pointer @param {() => void} onTap */
export function listenToFingers(pointer, onTap) {
  const screen = pointer.screen;
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** @type {PointerEvent} */
  let first;
  let gesture = "tap";
  let sizePerPixel = 0;
  let speed = 0;
  let gliding = 0;

  const spread = () => {
    const [one, other] = fingers.values();
    return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  };

  /** @param {number} since */
  const glide = (since) => {
    gliding = requestAnimationFrame((now) => {
      const passed = Math.max(now - since, 0);
      speed *= FRICTION ** passed;
      if (Math.abs(speed) < SLOWEST_GLIDE) return;
      pointer.scroll(speed * passed, first);
      glide(now);
    });
  };

  /** @param {PointerEvent} event */
  const tap = (event) => {
    const { x, y } = screen.cellAt(event);
    const anchor = document.elementFromPoint(event.clientX, event.clientY)?.closest("a");
    const link = anchor?.href ?? addressAt(screen.cellsOf(y), x);
    if (link) return offerLink(link);
    pointer.send(PRESS, LEFT, event);
    pointer.send(RELEASE, LEFT, event);
    getSelection()?.isCollapsed || getSelection()?.removeAllRanges();
    onTap();
  };

  screen.root.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    // The row under a finger may be replaced at any time, and its events would go with it.
    screen.root.setPointerCapture(event.pointerId);
    cancelAnimationFrame(gliding);
    fingers.set(event.pointerId, event);
    if (fingers.size === 1) [first, gesture, speed] = [event, "tap", 0];
    else [gesture, sizePerPixel] = ["pinch", screen.textSize / spread()];
  });

  screen.root.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    const distance = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
    if (gesture === "tap" && distance <= TAP_PIXELS) return;
    fingers.set(event.pointerId, event);
    if (gesture === "pinch") {
      if (fingers.size > 1) screen.setTextSize(sizePerPixel * spread());
      return;
    }
    gesture = "pan";
    const pixels = last.clientY - event.clientY;
    speed = (speed + pixels / Math.max(event.timeStamp - last.timeStamp, 8)) / 2;
    pointer.scroll(pixels, first);
  });

  screen.root.addEventListener("pointerup", (event) => {
    const last = fingers.get(event.pointerId);
    if (!fingers.delete(event.pointerId) || !last) return;
    if (gesture === "tap" && event.timeStamp - first.timeStamp < TAP_MS) tap(event);
    if (gesture === "pan" && event.timeStamp - last.timeStamp < RESTING_MS) glide(event.timeStamp);
  });
  screen.root.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  // The mouse events that a browser makes up after a tap would take the focus, and so the keyboard.
  screen.root.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
}
