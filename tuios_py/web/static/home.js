// The list of sessions.

import { countWaiting, inboxLink, setTitle } from "./attention.js";
import { button, counted, element, panel, part } from "./dom.js";
import { Link } from "./link.js";
import { allowStart, logOut, sessionUrl } from "./server.js";

/** @import { Rights, Session } from "./messages.js" */

/** By urgency. @type {Record<string, [mark: string, words: string]>} */
export const STATES = {
  needs_input: ["▲", "waiting"],
  errored: ["×", "failed"],
  done: ["■", "done"],
  working: ["●", "working"],
  idle: ["○", "idle"],
};

/** @param {Rights} rights */
export function showHome(rights) {
  const list = element("ul", { className: "sessions" });
  const heading = element("h2", {}, "Sessions");
  setTitle("Sessions");
  part("nav").append(button("Log out", logOut, "quiet"), inboxLink);
  part("main").replaceChildren(heading, list, rights.read_only ? "" : newSessionForm());
  if (window.Notification?.permission === "default" && matchMedia("(pointer: fine)").matches) {
    const ask = () => Notification.requestPermission().then(() => offer.remove());
    const offer = button("Let panes send desktop notifications", ask, "quiet");
    part("main").append(offer);
  }
  followSessions((sessions) => {
    const none = element("li", { className: "empty" }, "No session is running.");
    list.replaceChildren(...(sessions.length ? sessions.map(card) : [none]));
  });
}

/** @param {(sessions: Session[]) => void} show Called now, and after each change. */
export function followSessions(show) {
  new Link(
    () => ({ type: "ping" }),
    (message) => {
      if (message.type === "sessions") {
        countWaiting(message.sessions);
        show(message.sessions);
      } else if (message.type === "end") {
        const again = button("Try again", () => location.reload(), "primary");
        part("main").replaceChildren(panel("Disconnected", element("p", {}, message.text), again));
      }
    },
  );
}

/** @param {Session} session */
function card({ name, window_count, titles, states, is_attached }) {
  const marks = Object.entries(STATES)
    .filter(([state]) => states[state])
    .map(([state, [mark, words]]) =>
      element("span", { className: `tag ${state}` }, `${mark} ${states[state]} ${words}`),
    );
  const facts = counted(window_count, "window") + (is_attached ? " · attached" : "");
  const link = element(
    "a",
    { href: sessionUrl(name), className: states.needs_input ? "card waits" : "card" },
    element("h3", {}, name),
    element("div", { className: "marks" }, ...marks),
    element("p", { className: "titles" }, titles.join("  ·  ")),
    element("p", { className: "facts" }, facts),
  );
  return element("li", {}, link);
}

function newSessionForm() {
  const field = element("input", {
    required: true,
    maxLength: 64,
    pattern: "(?!\\.\\.?$)[^\\/\\\\]+",
    title: "A name without slashes",
    placeholder: "Name of a new session",
    ariaLabel: "Name of a new session",
    autocapitalize: "off",
  });
  const form = element("form", {}, field, element("button", { className: "primary" }, "Start"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const name = field.value.trim();
    allowStart(name);
    location.assign(sessionUrl(name));
  };
  return form;
}
