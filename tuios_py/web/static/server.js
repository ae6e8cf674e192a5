// Requests to the server, and the addresses of its pages.

export const base = new URL(document.baseURI);
const KEY = `key ${base.pathname}`;
const START = `start ${base.pathname}`;

export class Refusal extends Error {
  /** @param {number} status @param {string} text */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

/** The half of a login that, unlike the cookie, no server on another port is sent. */
export function loginKey() {
  return localStorage.getItem(KEY) ?? "none";
}

/** @param {string} name */
export async function ask(name, body = "") {
  const headers = { "Tuios-Key": loginKey() };
  const response = await fetch(`-/${name}`, { method: "POST", headers, body });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response.json();
}

/** @param {string} token */
export async function logIn(token) {
  localStorage.setItem(KEY, (await ask("login", token)).key);
}

export async function logOut() {
  await ask("logout");
  localStorage.removeItem(KEY);
  location.assign(base);
}

/** @param {unknown} error */
export function isLoggedOut(error) {
  return error instanceof Refusal && error.status === 401;
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "The server is out of reach.";
}

/** Lets this tab's next page start that session, which no link can do. @param {string} name */
export function allowStart(name) {
  sessionStorage.setItem(START, name);
}

/** It holds for one page. @param {string} name */
export function isStartAllowed(name) {
  const allowed = sessionStorage.getItem(START);
  sessionStorage.removeItem(START);
  return allowed === name;
}

/** @param {string} name */
export function sessionUrl(name, window = "") {
  const url = new URL(name === "inbox" ? "?session=inbox" : `./${encodeURIComponent(name)}`, base);
  if (window) url.searchParams.set("window", window);
  return url.href;
}
