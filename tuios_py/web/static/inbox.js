// The inbox: each question that waits, with its pane's last lines and buttons to answer it.

import { setTitle } from "./attention.js";
import { button, element, part, toast } from "./dom.js";
import { followSessions, STATES } from "./home.js";
import { ask, reasonOf, sessionUrl } from "./server.js";

/** @import { InboxItem, Rights } from "./messages.js" */

// A question can change with no change of state, which is all that the server tells of.
const REFRESH_MS = 2000;
// After the list has shifted, a tap that was already on its way must answer nothing.
const SHIFT_MS = 600;
// A line across a wide pane, or the padding of a box, would wrap into many rows.
const LONG_RULE = /(([ \u2500-\u257f])\2{23})\2+/g;

/** @param {Rights} rights */
export function showInbox(rights) {
  const inbox = new Inbox(rights.read_only);
  setTitle("Inbox");
  part("nav").append(element("a", { href: "." }, "Sessions"));
  part("main").replaceChildren(element("h2", {}, "Inbox"), inbox.list, inbox.empty);
  const refresh = () => document.hidden || inbox.refresh();
  followSessions(refresh);
  setInterval(refresh, REFRESH_MS);
  addEventListener("visibilitychange", refresh);
}

class Inbox {
  list = element("ul", { className: "inbox" });
  empty = element("p", { className: "empty", hidden: true }, "Nothing waits for you.");
  /** By token, so that a card lasts exactly as long as its question. @type {Map<string, Card>} */
  #cards = new Map();
  #asked = 0;
  #shown = 0;
  #settling = 0;
  #linked = new URLSearchParams(location.search).get("item");

  /** @param {boolean} onlyWatches */
  constructor(onlyWatches) {
    this.onlyWatches = onlyWatches;
  }

  async refresh() {
    const number = ++this.#asked;
    try {
      const { items } = await ask("verb/list-inbox", "{}");
      if (number < this.#shown) return;
      this.#shown = number;
      this.#show(items);
    } catch (error) {
      if (!this.#cards.size)
        Object.assign(this.empty, { hidden: false, textContent: reasonOf(error) });
    }
  }

  /** @param {InboxItem[]} items */
  #show(items) {
    const tokens = new Set(items.map((item) => item.token));
    for (const [token, card] of this.#cards) {
      if (tokens.has(token)) continue;
      card.root.remove();
      this.#cards.delete(token);
      this.#ignoreTapsBriefly();
    }
    for (const item of items) (this.#cards.get(item.token) ?? this.#add(item)).update(item);
    Object.assign(this.empty, { hidden: items.length > 0, textContent: "Nothing waits for you." });
    const linked = items.find((item) => item.window_id === this.#linked);
    if (linked) this.#cards.get(linked.token)?.root.scrollIntoView({ block: "center" });
    this.#linked = null;
  }

  /** At the end, where it moves no other. @param {InboxItem} item */
  #add(item) {
    const card = new Card(item, this.onlyWatches, () => this.refresh());
    this.#cards.set(item.token, card);
    this.list.append(card.root);
    return card;
  }

  #ignoreTapsBriefly() {
    this.list.classList.add("shifting");
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.list.classList.remove("shifting"), SHIFT_MS);
  }
}

class Card {
  #facts = element("p", { className: "facts" });
  #lines = element("pre", { tabIndex: 0, ariaLabel: "The pane's last lines" });
  #controls = element("fieldset");

  /** @param {InboxItem} item @param {boolean} onlyWatches @param {() => Promise<void>} onAnswered */
  constructor(item, onlyWatches, onAnswered) {
    this.item = item;
    this.onAnswered = onAnswered;
    const [mark, words] = STATES[item.state] ?? ["", item.state];
    const href = sessionUrl(item.session_label, item.window_id);
    const others = element("div", { className: "others" });
    others.append(element("a", { href, className: "button" }, "Open the window"));
    if (!onlyWatches) {
      const where = { session: item.session, window: item.window_id };
      others.append(button("Dismiss", () => this.#send("dismiss-agent", where)));
      this.#controls.append(...this.#answers());
    }
    this.#controls.append(others);
    const state = element("span", { className: `tag ${item.state}` }, `${mark} ${words}`);
    this.root = element(
      "li",
      { className: item.state === "needs_input" ? "card waits" : "card" },
      element("div", { className: "source" }, state, this.#facts),
      element("h3", {}, item.message || item.title),
      this.#lines,
      this.#controls,
    );
  }

  /** @param {InboxItem} item */
  update({ session_label, harness_id, title, agent_state_at, context }) {
    this.#facts.textContent = `${session_label} · ${harness_id || title} · ${age(agent_state_at)}`;
    const text = context.join("\n").replace(LONG_RULE, "$1");
    if (text === this.#lines.textContent) return;
    this.#lines.textContent = text;
    this.#lines.scrollTop = this.#lines.scrollHeight;
  }

  #answers() {
    const { token, choices, takes_text, kind, state } = this.item;
    const answer = (/** @type {object} */ how) => this.#send("answer-agent", { token, ...how });
    /** @type {HTMLElement[]} */
    const ways = choices.map((label, index) =>
      button(label, () => answer({ choice: index + 1 }), "choice"),
    );
    if (takes_text) {
      const field = element("input", {
        type: kind === "auth" ? "password" : "text",
        placeholder: kind === "auth" ? "Password" : "Type an answer",
        ariaLabel: "Answer",
        autocomplete: "off",
        autocapitalize: "off",
        enterKeyHint: "send",
      });
      const form = element("form", {}, field, element("button", { className: "primary" }, "Send"));
      form.onsubmit = (event) => {
        event.preventDefault();
        answer({ text: field.value });
      };
      ways.push(form);
    } else if (!choices.length && state === "needs_input") {
      ways.push(button("Press Enter", () => answer({ keys: "enter" }), "choice"));
      ways.push(button("Press Esc", () => answer({ keys: "esc" }), "choice"));
    }
    return ways;
  }

  /** @param {string} verb @param {object} parameters */
  async #send(verb, parameters) {
    this.#controls.disabled = true;
    try {
      await ask(`verb/${verb}`, JSON.stringify(parameters));
    } catch (error) {
      toast([reasonOf(error)]);
    }
    await this.onAnswered();
    this.#controls.disabled = false;
  }
}

/** @param {number} nanoseconds Since 1970. */
function age(nanoseconds) {
  const minutes = Math.floor((Date.now() - nanoseconds / 1e6) / 60000);
  if (minutes < 1) return "just now";
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}
