// Puts runs of text on the grid, whatever widths the fonts give their characters.
//
// Most text stays inline and is spaced out to fit, since the browser's find stops at any box.

import { dot, drawingOf } from "./boxes.js";
import { BOLD, groundOf, ITALIC, styleOf } from "./colors.js";
import { element } from "./dom.js";
import { isSafe } from "./links.js";

/** @import { Run } from "./messages.js" */

const ASCII = /^[ -~]*$/;
// Scripts whose letters neither join nor reorder, so that each has a width of its own.
const STANDS_ALONE =
  /^[ -\u052f\u1e00-\u206f\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff00-\uff9f]$/;
const LINE_HEIGHT = 1.25;
const SAMPLES = 16;
const MOST_WIDTHS = 50000;
// A browser rounds each span's width up, which would add up along a row.
const SLACK = 0.0002;

export class Grid {
  /** @type {Map<string, number>} */
  #widths = new Map();
  /** @type {Map<string, ReturnType<typeof drawingOf>>} */
  #drawings = new Map();
  #ruler = element("div", { className: "ruler", ariaHidden: "true" });
  /** A cell is a whole number of these each way. @type {[number, number]} */
  #dots = [1, 1];
  width = 1;
  height = 1;

  /** @param {HTMLElement} screen */
  constructor(screen) {
    this.screen = screen;
    screen.append(this.#ruler);
  }

  /** A cell, in the device's pixels. @returns {[number, number]} */
  get pixels() {
    return [Math.round(this.width * devicePixelRatio), Math.round(this.height * devicePixelRatio)];
  }

  /** @param {number} size */
  useFont(size) {
    this.screen.style.fontSize = `${size}px`;
    this.#widths.clear();
    this.#drawings.clear();
    this.measure([["0"]]);
    const whole = (/** @type {number} */ length) => Math.round(length / dot()) || 1;
    this.#dots = [whole(this.#widthOf("0", 0)), whole(size * LINE_HEIGHT)];
    [this.width, this.height] = this.#dots.map((dots) => dots * dot());
    this.screen.style.setProperty("--cell-width", `${this.width}px`);
    this.screen.style.setProperty("--cell-height", `${this.height}px`);
  }

  /** All of a frame's new characters at once, since each measuring lays the page out. @param {Run[]} runs */
  measure(runs) {
    if (this.#widths.size > MOST_WIDTHS) this.#widths.clear();
    /** @type {Map<string, HTMLElement>} */
    const samples = new Map();
    for (const [text, , , , attributes = 0] of runs) {
      for (const character of ASCII.test(text) ? "0" : text) {
        const key = keyOf(character, attributes);
        if (this.#widths.has(key) || samples.has(key) || !STANDS_ALONE.test(character)) continue;
        const sample = element("div", {}, key.slice(1).repeat(SAMPLES));
        sample.style.cssText = styleOf(["", 1, 0, 0, attributes & (BOLD | ITALIC)]);
        samples.set(key, sample);
      }
    }
    if (!samples.size) return;
    for (const sample of samples.values()) this.#ruler.append(sample);
    for (const [key, sample] of samples) {
      this.#widths.set(key, sample.getBoundingClientRect().width / SAMPLES);
    }
    this.#ruler.replaceChildren();
  }

  /** The runs must have been measured. @param {Run[]} runs */
  nodesFor(runs) {
    return runs.flatMap((run) => {
      const [spans, link] = [this.#spansFor(run), run[7]];
      if (!link || !isSafe(link)) return spans;
      const anchor = { href: link, title: link, target: "_blank", rel: "noopener noreferrer" };
      return [element("a", { ...anchor, tabIndex: -1, draggable: false }, ...spans)];
    });
  }

  /** @param {Run} run @returns {HTMLElement[]} */
  #spansFor(run) {
    const [text, cells = 1, , , attributes = 0, isCluster] = run;
    const style = styleOf(run);
    if (isCluster) return [span(text, `${style}width:${cells * this.width}px`, "cell")];
    if (ASCII.test(text)) return [span(text, style + this.#spacing("0", cells, attributes))];
    /** @type {{ text: string, count: number, fit: string, kind: string }[]} */
    const pieces = [];
    for (const character of text) {
      const { fit, kind, joins } = this.#fit(character, cells, attributes);
      const last = pieces.at(-1);
      if (joins && last?.fit === fit) {
        last.text += character;
        last.count += 1;
      } else pieces.push({ text: character, count: 1, fit, kind });
    }
    return pieces.map(({ text, count, fit, kind }) => {
      const width = kind ? `width:${count * cells * this.width}px;` : "";
      const ground = kind === "drawn" ? `--ground:${groundOf(run)};` : "";
      return span(text, fit + width + ground + style, kind);
    });
  }

  /** @param {string} character @param {number} cells @param {number} attributes */
  #fit(character, cells, attributes) {
    if (STANDS_ALONE.test(character)) {
      return { fit: this.#spacing(character, cells, attributes), kind: "", joins: true };
    }
    if (!this.#drawings.has(character)) {
      this.#drawings.set(character, drawingOf(character, ...this.#dots));
    }
    const drawing = this.#drawings.get(character);
    if (!drawing) return { fit: "", kind: "cell", joins: false };
    return { fit: `background:${drawing.layers};`, kind: "drawn", joins: drawing.stretches };
  }

  /** @param {string} character @param {number} cells @param {number} attributes */
  #spacing(character, cells, attributes) {
    const spare = cells * this.width - this.#widthOf(character, attributes) - SLACK;
    return `letter-spacing:${spare.toFixed(5)}px;`;
  }

  /** @param {string} character @param {number} attributes */
  #widthOf(character, attributes) {
    return this.#widths.get(keyOf(character, attributes)) ?? this.width;
  }
}

/** The font is monospaced, so one character stands for all of ASCII. @param {string} character @param {number} attributes */
function keyOf(character, attributes) {
  return `${attributes & (BOLD | ITALIC)}${character <= "~" ? "0" : character}`;
}

/** @param {string} text @param {string} style */
function span(text, style, kind = "") {
  const made = document.createElement("span");
  made.textContent = text;
  made.style.cssText = style;
  if (kind) made.className = kind;
  if (kind === "drawn") made.ariaHidden = "true";
  return made;
}
