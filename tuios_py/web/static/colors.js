// Cells' colours and attributes as CSS. The first sixteen colours are the theme's variables.

import { part } from "./dom.js";

/** @import { Report, Run } from "./messages.js" */

const RGB = 2 << 24;
export const BOLD = 1;
const FAINT = 2;
export const ITALIC = 4;
const BLINK = 8;
const INVERSE = 16;
const INVISIBLE = 32;
const STRIKETHROUGH = 64;
const OVERLINE = 128;
const UNDERLINE_SHIFT = 8;
const UNDERLINES = ["", "solid", "double", "wavy", "dotted", "dashed"];
const CUBE = [0, 95, 135, 175, 215, 255];

/** @param {number} rgb */
export function hex(rgb) {
  return `#${(rgb & 0xffffff).toString(16).padStart(6, "0")}`;
}

/** @param {number} color @param {string} fallback */
function cssColor(color, fallback) {
  if (!color) return fallback;
  if (color & RGB) return hex(color);
  const index = color & 0xff;
  if (index < 16) return `var(--c${index})`;
  if (index >= 232) return hex(0x010101 * (8 + 10 * (index - 232)));
  return `rgb(${[36, 6, 1].map((step) => CUBE[Math.floor((index - 16) / step) % 6])})`;
}

/** @param {Run} run */
export function styleOf([, , foreground = 0, background = 0, attributes = 0, , lineColor = 0]) {
  if (!(foreground || background || attributes)) return "";
  let ink = cssColor(foreground, "var(--fg)");
  let ground = cssColor(background, "var(--bg)");
  if (attributes & INVERSE) [ink, ground] = [ground, ink];
  if (attributes & FAINT) ink = `color-mix(in srgb,${ink} 60%,${ground})`;
  let style = `color:${attributes & INVISIBLE ? "transparent" : ink};`;
  if (ground !== "var(--bg)") style += `background-color:${ground};`;
  if (attributes & BOLD) style += "font-weight:bold;";
  if (attributes & ITALIC) style += "font-style:italic;";
  if (attributes & BLINK) style += "animation:var(--blink);";
  const underline = UNDERLINES[attributes >> UNDERLINE_SHIFT];
  const lines = [
    underline && "underline",
    attributes & STRIKETHROUGH && "line-through",
    attributes & OVERLINE && "overline",
  ].filter(Boolean);
  if (lines.length) {
    style += `text-decoration:${lines.join(" ")} ${underline} ${cssColor(lineColor, "")};`;
  }
  return style;
}

/** @param {Run} run */
export function groundOf([, , foreground = 0, background = 0, attributes = 0]) {
  return attributes & INVERSE
    ? cssColor(foreground, "var(--fg)")
    : cssColor(background, "var(--bg)");
}

/** Without variables, the page's own colours follow the system's. @param {Record<string, string>} variables */
export function useTheme(variables) {
  document.getElementById("theme")?.remove();
  const style = document.documentElement.style;
  style.cssText = "";
  for (const [name, value] of Object.entries(variables)) style.setProperty(name, value);
  paintBrowser();
}

/** The browser's own bars take the page's colour. */
export function paintBrowser() {
  part("[name=theme-color]").setAttribute("content", variable("--bg"));
}

/** What programs are told when they ask for the terminal's colours. @returns {Report} */
export function colorReport() {
  const rgb = (/** @type {string} */ name) => Number.parseInt(variable(name).slice(1), 16);
  const palette = Array.from({ length: 16 }, (_, index) => rgb(`--c${index}`));
  return { type: "colors", foreground: rgb("--fg"), background: rgb("--bg"), palette };
}

/** @param {string} name */
function variable(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** @param {Run} run */
export function isConcealed([, , , , attributes = 0]) {
  return Boolean(attributes & INVISIBLE);
}
