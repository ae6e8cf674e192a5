// Opening what a pane links to. A file: link would name a file of the wrong machine.

import { element, toast } from "./dom.js";

const SAFE_SCHEMES = ["http:", "https:", "mailto:"];
const IN_TEXT = /https?:\/\/[^\s<>"'`\u2500-\u259f]*[^\s<>"'`\u2500-\u259f.,;:!?)\]]/g;

/** @param {string} url */
export function isSafe(url) {
  return URL.canParse(url) && SAFE_SCHEMES.includes(new URL(url).protocol);
}

/** @param {string} url */
export function openLink(url) {
  // Without a click or key just before, the browser would block the new tab.
  if (isSafe(url) && navigator.userActivation?.isActive) open(url, "_blank", "noopener,noreferrer");
  else offerLink(url);
}

/** Shows where it really leads, to be tapped. @param {string} url */
export function offerLink(url) {
  if (!isSafe(url)) return toast(["Only http, https and mailto links open in a browser."]);
  const { href } = new URL(url);
  return toast([element("a", { href, target: "_blank", rel: "noopener noreferrer" }, href)]);
}

/** The address that is written out over a row's cell. @param {string[]} cells @param {number} x */
export function addressAt(cells, x) {
  const at = cells.slice(0, x).join("").length;
  const found = [...cells.join("").matchAll(IN_TEXT)];
  return found.find(({ index, 0: text }) => index <= at && at < index + text.length)?.[0];
}
