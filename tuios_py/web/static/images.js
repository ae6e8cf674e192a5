// Images, on one canvas under the text and one over it.

import { element } from "./dom.js";

/** @import { Grid } from "./grid.js" */
/** @import { Part, Placed } from "./messages.js" */

export class Images {
  under = element("canvas", { width: 0, height: 0, ariaHidden: "true" });
  over = element("canvas", { width: 0, height: 0, ariaHidden: "true" });
  /** Null while it is being decoded. @type {Map<string, ImageBitmap | null>} */
  #pictures = new Map();
  /** @type {Placed[]} */
  #placed = [];
  #arriving = new Uint8Array();

  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
  }

  /** Settles once the page is ready for more. @param {Part} part */
  async take({ picture, data, start, size }) {
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    if (!start) this.#arriving = new Uint8Array(size);
    if (this.#arriving.length !== size) return; // its start went with an earlier link
    this.#arriving.set(bytes, start);
    if (start + bytes.length < size) return;
    const file = new Blob([this.#arriving], { type: "image/png" });
    this.#arriving = new Uint8Array();
    this.#pictures.set(picture, null);
    const bitmap = await createImageBitmap(file).catch(() => null);
    if (bitmap && this.#pictures.has(picture)) this.#pictures.set(picture, bitmap);
    else this.#drop(picture);
    this.draw();
  }

  /** @param {Placed[]} placed @param {string[]} dropped */
  show(placed, dropped) {
    this.#placed = placed;
    for (const picture of dropped) this.#drop(picture);
    this.draw();
  }

  forget() {
    this.show([], [...this.#pictures.keys()]);
  }

  /** Not while a picture is being decoded, or a video would flicker. */
  draw() {
    if (this.#placed.some(([picture]) => this.#pictures.get(picture) === null)) return;
    for (const canvas of [this.under, this.over]) {
      const layer = this.#placed.filter((each) => each[4] === (canvas === this.under));
      this.#drawLayer(canvas, layer);
    }
  }

  /** @param {HTMLCanvasElement} canvas @param {Placed[]} layer */
  #drawLayer(canvas, layer) {
    const [across, down] = this.grid.pixels;
    const cols = Math.max(0, ...layer.map(([, , , [x, , width]]) => x + width));
    const rows = Math.max(0, ...layer.map(([, , , [, y, , height]]) => y + height));
    Object.assign(canvas, { width: cols * across, height: rows * down });
    canvas.style.width = `${cols * this.grid.width}px`;
    const context = layer.length ? canvas.getContext("2d") : null;
    if (!context) return;
    context.imageSmoothingQuality = "high";
    context.scale(across, down);
    for (const [picture, source, box, clip] of layer) {
      const bitmap = this.#pictures.get(picture);
      if (!bitmap) continue;
      context.save();
      context.beginPath();
      context.rect(...clip);
      context.clip();
      context.drawImage(bitmap, ...source, ...box);
      context.restore();
    }
  }

  /** @param {string} picture */
  #drop(picture) {
    this.#pictures.get(picture)?.close();
    this.#pictures.delete(picture);
  }
}
