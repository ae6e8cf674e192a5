// The tab's title and icon, and the link to the inbox, which show when something waits.

import { element, part } from "./dom.js";

/** @import { Session } from "./messages.js" */

const count = element("span", { className: "count" });
export const inboxLink = element("a", { href: "inbox" }, "Inbox", count);
let title = "";
let waiting = 0;
let hasRung = false;

/** @param {string} text */
export function setTitle(text) {
  title = text;
  show();
}

/** @param {Session[]} sessions */
export function countWaiting(sessions) {
  waiting = sessions.reduce((sum, { states }) => sum + (states.needs_input ?? 0), 0);
  navigator.setAppBadge?.(waiting).catch(() => {});
  show();
}

/** A bell or a notification, which marks a tab that is not in use. @param {string} text */
export function ring(text) {
  if (document.hasFocus()) return;
  hasRung = true;
  show();
  if (text && window.Notification?.permission === "granted") {
    try {
      new Notification("tuios", { body: text, tag: "tuios", icon: "-/icon.png" });
    } catch {
      // Android lets only a service worker notify.
    }
  }
}

function show() {
  const mark = waiting ? `▲${waiting} ` : hasRung ? "! " : "";
  document.title = `${mark}${title ? `${title} · ` : ""}tuios`;
  count.textContent = waiting ? `▲${waiting}` : "";
  const [icon, file] = [part("[rel=icon]"), mark ? "-/waiting.svg" : "-/icon.svg"];
  if (icon.getAttribute("href") !== file) icon.setAttribute("href", file);
}

addEventListener("focus", () => {
  hasRung = false;
  show();
});
