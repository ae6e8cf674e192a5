// Logs in if need be, and shows the page that the address names.

import { paintBrowser } from "./colors.js";
import { button, element, panel, part, toast } from "./dom.js";
import { showHome } from "./home.js";
import { showInbox } from "./inbox.js";
import { ask, base, isLoggedOut, isStartAllowed, logIn, reasonOf, sessionUrl } from "./server.js";
import { showSession } from "./session.js";

/** @import { Rights } from "./messages.js" */

/** @param {string} token */
async function start(token) {
  let problem = "";
  if (token) {
    try {
      await logIn(token);
    } catch (error) {
      problem = reasonOf(error);
    }
  }
  try {
    route(await ask("me?start"), Boolean(token));
    if (problem) toast([`${problem} This browser keeps its earlier login.`], 15);
  } catch (error) {
    if (isLoggedOut(error)) return showLogin(problem);
    const again = button("Try again", () => location.reload(), "primary");
    part("main").replaceChildren(panel("Not connected", element("p", {}, reasonOf(error)), again));
  }
}

/** @param {Rights} rights @param {boolean} hasJustLoggedIn */
function route(rights, hasJustLoggedIn) {
  const path = unescaped(location.pathname.slice(base.pathname.length).replace(/\/$/, ""));
  const named = path || new URLSearchParams(location.search).get("session");
  const first = hasJustLoggedIn ? rights.default_session : "";
  const session = rights.only_session || named || first;
  if (rights.ephemeral) return showSession(rights.only_session, rights);
  if (path === "inbox" && !rights.only_session) return showInbox(rights);
  if (!session) return showHome(rights);
  if (session !== named) history.replaceState(null, "", sessionUrl(session));
  const isWanted = isStartAllowed(session) || session === rights.default_session;
  if (isWanted || !rights.running || rights.running.includes(session)) showSession(session, rights);
  else offerToStart(session, rights);
}

/** Any site can link to any address of ours. @param {string} session @param {Rights} rights */
function offerToStart(session, rights) {
  const start = button("Start it", () => showSession(session, rights), "primary");
  const all = element("a", { href: ".", className: "button" }, "All sessions");
  const text = "No session of this name is running. If one is saved, it comes back.";
  const choices = element("div", {}, start, all);
  part("main").replaceChildren(panel(session, element("p", {}, text), choices));
}

/** @param {string} path */
function unescaped(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** @param {string} problem */
function showLogin(problem) {
  const field = element("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    placeholder: "Link or token",
    ariaLabel: "Link or token",
  });
  const form = element("form", {}, field, element("button", { className: "primary" }, "Log in"));
  form.onsubmit = (event) => {
    event.preventDefault();
    start(field.value.trim().replace(/.*#token=/, ""));
  };
  const command = element("code", {}, "tuios web token new");
  part("main").replaceChildren(
    panel(
      "Log in",
      element("p", {}, "Open the link that ", command, " prints, or paste it here."),
      form,
      element("p", { className: "problem", role: "alert" }, problem),
    ),
  );
  field.focus();
}

const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
if (token) history.replaceState(null, "", location.pathname + location.search);
// A link that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", () => location.reload());
paintBrowser();
start(token);
