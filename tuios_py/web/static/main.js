// Logs in if need be, and shows the page that the address names.

import { paintBrowser } from "./colors.js";
import { button, element, panel, part } from "./dom.js";
import { showHome } from "./home.js";
import { showInbox } from "./inbox.js";
import { ask, base, isLoggedOut, logIn, reasonOf, sessionUrl } from "./server.js";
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
  showSession(session, rights);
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
