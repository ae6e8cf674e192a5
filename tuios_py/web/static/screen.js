// The rows and the cursor.

import { isConcealed } from "./colors.js";
import { element } from "./dom.js";
import { Grid } from "./grid.js";
import { Images } from "./images.js";

/** @import { Cursor, Rows, Run } from "./messages.js" */

const SMALLEST_TEXT = 6;
const LARGEST_TEXT = 32;
const LONGEST_SIDE = 1000;
const SHAPES = ["block", "block", "block", "underline", "underline", "bar", "bar"];

export class Screen {
  /** @type {Run[][]} */
  #runs = [];
  /** @type {Cursor} */
  #place = [0, 0, false, 0];
  #rows = element("div", { className: "rows", role: "document", ariaLabel: "The session" });
  #cursor = element("div", { className: "cursor", ariaHidden: "true" });
  /** It stands at the cursor, where an input method's window belongs. */
  caret = element("div", { className: "caret" }, this.#cursor);
  /** What is placed by cells goes in here. */
  surface = element("div", { className: "surface" }, this.#rows, this.caret);
  root = element("div", { className: "screen" }, this.surface);
  grid = new Grid(this.root);
  images = new Images(this.grid);
  onResize = () => {};

  /** @param {number} usualSize Of the text, unless the user has chosen one. */
  constructor(usualSize) {
    this.textSize = Number(localStorage.getItem("text size")) || usualSize;
    this.#rows.before(this.images.under);
    this.#rows.after(this.images.over);
  }

  /** Once it is in the page. */
  start() {
    new ResizeObserver(() => this.onResize()).observe(this.root);
    const followZoom = () => {
      this.#useFont();
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", followZoom, { once: true });
    };
    followZoom();
  }

  /** @param {number} wanted */
  setTextSize(wanted) {
    const size = clamp(Math.round(wanted), SMALLEST_TEXT, LARGEST_TEXT);
    if (size === this.textSize) return;
    this.textSize = size;
    localStorage.setItem("text size", String(size));
    this.#useFont();
  }

  /** The columns and rows that fit. */
  get size() {
    const { width, height } = this.surface.getBoundingClientRect();
    const fit = (/** @type {number} */ count) => clamp(Math.floor(count), 1, LONGEST_SIDE);
    return { cols: fit(width / this.grid.width), rows: fit(height / this.grid.height) };
  }

  /** @param {{ clientX: number, clientY: number }} pointer */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    const { cols, rows } = this.size;
    return {
      x: clamp(Math.floor((clientX - left) / this.grid.width), 0, cols - 1),
      y: clamp(Math.floor((clientY - top) / this.grid.height), 0, rows - 1),
    };
  }

  /** One entry for each cell. The second of a wide character's is empty. @param {number} y */
  cellsOf(y) {
    return (this.#runs[y] ?? []).flatMap(([text, width = 1, , , , isCluster]) => {
      const characters = isCluster ? [text] : [...text];
      return width === 1 ? characters : characters.flatMap((character) => [character, ""]);
    });
  }

  /** @param {Pick<Rows, "height" | "rows" | "cursor" | "images">} frame */
  show({ height, rows, cursor, images }) {
    const lines = this.#rows.children;
    while (lines.length < height) this.#rows.append(element("div"));
    while (lines.length > height) this.#rows.lastChild?.remove();
    this.#runs.length = height;
    this.grid.measure(rows.flatMap(([, runs]) => runs));
    for (const [y, runs] of rows) {
      this.#runs[y] = runs;
      // A row with nothing in it would be missing from a copy.
      lines[y].replaceChildren(...(runs.length ? this.grid.nodesFor(runs) : [element("br")]));
    }
    if (images) this.images.show(...images);
    this.#moveCursor(cursor);
  }

  /** @param {Cursor} place */
  #moveCursor(place) {
    this.#place = place;
    const [x, y, isVisible, shape] = place;
    const cells = this.cellsOf(y);
    this.caret.style.translate = `${x * this.grid.width}px ${y * this.grid.height}px`;
    this.#cursor.hidden = !isVisible;
    this.#cursor.className = `cursor ${SHAPES[shape] ?? "block"} ${cells[x + 1] === "" ? "wide" : ""}`;
    const run = this.#runAt(x, y);
    this.#cursor.dataset.text = run && isConcealed(run) ? "" : (cells[x] ?? "");
  }

  /** @param {number} x @param {number} y */
  #runAt(x, y) {
    let end = 0;
    return this.#runs[y]?.find(([text, width = 1, , , , isCluster]) => {
      end += width * (isCluster ? 1 : [...text].length);
      return x < end;
    });
  }

  #useFont() {
    this.grid.useFont(this.textSize);
    const rows = [...this.#runs.entries()].filter(([, runs]) => runs);
    this.show({ height: this.#runs.length, rows, cursor: this.#place, images: null });
    this.images.draw();
    this.onResize();
  }
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
