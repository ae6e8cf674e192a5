// Box lines and blocks as CSS backgrounds, which fill their cells exactly in any font.
// All lengths here are in dots.

/** @typedef {[x: number, y: number, width: number, height: number, color?: string]} Rect */

// From U+2500: the arms up, right, down and left, each none, light, heavy or double.
const ARMS = `
0101 0202 1010 2020 0000 0000 0000 0000 0000 0000 0000 0000 0110 0210 0120 0220
0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120
2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212
0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212
2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0000 0000 0000 0000
0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130
3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001
1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010`
  .trim()
  .split(/\s/);
const DOUBLE = 3;
// From U+2596: one bit for each quarter, in reading order.
const QUADRANTS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];
const ROUNDED = "╭╮╯╰";
// Powerline's two solid arrows, which few fonts have, and the side that each stands on.
const ARROWS = new Map([
  ["\ue0b0", "left"],
  ["\ue0b2", "right"],
]);

/**
 * Its background, and whether one of any width draws several in a row. Null leaves it to the font.
 * @param {string} character @param {number} width @param {number} height
 * @returns {{ layers: string, stretches: boolean } | null}
 */
export function drawingOf(character, width, height) {
  const code = character.charCodeAt(0);
  const side = ARROWS.get(character);
  if (side) return { layers: arrow(side), stretches: false };
  if (code < 0x2500 || code > 0x259f || ARMS[code - 0x2500] === "0000") return null;
  const arms = [...(ARMS[code - 0x2500] ?? "")].map(Number);
  if (ROUNDED.includes(character)) return { layers: arc(arms, width, height), stretches: false };
  const rects = arms.length ? lines(arms, width, height) : blocks(code, width, height);
  const [up, right, down, left] = arms;
  const stretches = arms.length
    ? !up && !down && left === right
    : rects.every((rect) => rect[2] === width);
  return { layers: rects.map((rect) => layer(rect, stretches)).join(), stretches };
}

/** A dot, in CSS pixels. It is near to one, and a whole number of the device's, so lines are sharp. */
export function dot() {
  return (Math.floor(devicePixelRatio) || 1) / devicePixelRatio;
}

/** @param {number} dots */
function px(dots) {
  return `${dots * dot()}px`;
}

/** @param {Rect} rect */
function layer([x, y, width, height, color = "currentColor"], stretches = false) {
  const [left, across] = stretches ? ["0", "100%"] : [px(x), px(width)];
  return `linear-gradient(${color} 0 0) ${left} ${px(y)}/${across} ${px(height)} no-repeat`;
}

/** @param {number} width */
function strokeFor(width) {
  return Math.max(1, Math.round(width / 10));
}

/** Where a line starts that runs through the middle. @param {number} side @param {number} thickness */
function centred(side, thickness) {
  return Math.floor((side - thickness) / 2);
}

/**
 * Front to back. A double line is a thick one with its middle painted over.
 * @param {number[]} arms @param {number} width @param {number} height
 */
function lines(arms, width, height) {
  const stroke = strokeFor(width);
  /** @param {number[]} thicknesses @param {string} [color] @returns {Rect[]} */
  const cross = ([up, right, down, left], color) => {
    const wide = Math.max(up, down) || Math.max(left, right);
    const tall = Math.max(left, right) || wide;
    const [x, y] = [centred(width, wide), centred(height, tall)];
    /** @type {Rect[]} */
    const rects = [
      [centred(width, up), 0, up, y + tall, color],
      [x, centred(height, right), width - x, right, color],
      [centred(width, down), y, down, height - y, color],
      [0, centred(height, left), x + wide, left, color],
    ];
    return rects.filter((rect) => rect[2] && rect[3]);
  };
  const gaps = arms.map((arm) => (arm === DOUBLE ? stroke : 0));
  return [...cross(gaps, "var(--ground)"), ...cross(arms.map((arm) => arm * stroke))];
}

/** A quarter of a ring, and the straight ends. @param {number[]} arms @param {number} width @param {number} height */
function arc([, right, down], width, height) {
  const stroke = strokeFor(width);
  const [x, y] = [centred(width, stroke), centred(height, stroke)];
  const size = x + stroke;
  const [left, top] = [right ? x : 0, down ? y : y + stroke - size];
  const centre = `${right ? "100%" : "0"} ${down ? "100%" : "0"}`;
  const stops = [
    `transparent ${px(size - stroke - 0.5)}`,
    `currentColor ${px(size - stroke + 0.3)} ${px(size - 0.3)}`,
    `transparent ${px(size + 0.5)}`,
  ];
  const place = `${px(left)} ${px(top)}/${px(size)} ${px(size)}`;
  return [
    `radial-gradient(circle at ${centre},${stops}) ${place} no-repeat`,
    layer(down ? [x, top + size, stroke, height - top - size] : [x, 0, stroke, top]),
    layer([left + size, y, right ? width - left - size : 0, stroke]),
  ].join();
}

/** @param {number} code @param {number} width @param {number} height @returns {Rect[]} */
function blocks(code, width, height) {
  /** In eighths. @type {(left: number, top: number, right: number, bottom: number) => Rect} */
  const area = (left, top, right, bottom) => {
    const [x, y] = [Math.round((left * width) / 8), Math.round((top * height) / 8)];
    return [x, y, Math.round((right * width) / 8) - x, Math.round((bottom * height) / 8) - y];
  };
  if (code === 0x2580) return [area(0, 0, 8, 4)];
  if (code <= 0x2588) return [area(0, 0x2588 - code, 8, 8)];
  if (code <= 0x258f) return [area(0, 0, 0x2590 - code, 8)];
  if (code === 0x2590) return [area(4, 0, 8, 8)];
  if (code <= 0x2593) {
    return [
      [0, 0, width, height, `color-mix(in srgb,currentColor ${(code - 0x2590) * 25}%,#0000)`],
    ];
  }
  if (code === 0x2594) return [area(0, 0, 8, 1)];
  if (code === 0x2595) return [area(7, 0, 8, 8)];
  const quarters = [area(0, 0, 4, 4), area(4, 0, 8, 4), area(0, 4, 4, 8), area(4, 4, 8, 8)];
  return quarters.filter((_, index) => QUADRANTS[code - 0x2596] & (1 << index));
}

/** @param {string} side */
function arrow(side) {
  /** @param {string} corner @param {string} half */
  const triangle = (corner, half) =>
    `linear-gradient(to ${corner} ${side},#0000 48%,currentColor 52%) ${half}/100% 51% no-repeat`;
  return `${triangle("bottom", "top")},${triangle("top", "bottom")}`;
}
