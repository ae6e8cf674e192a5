// The WebSocket to the server, made again whenever it drops or falls silent.

import { part } from "./dom.js";
import { ask, base, isLoggedOut, loginKey } from "./server.js";

/** @import { Input, Message, Report } from "./messages.js" */

const PAUSES_MS = [0, 100, 250, 500, 1000, 2000, 4000];
const PATIENCE_MS = 8000;
const PING_MS = 15000;
// Tells the server not to wait for this page to come back.
const LEAVING = 4000;

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #tries = 0;
  #redial = 0;
  #overdue = 0;
  #isOver = false;

  /**
   * @param {() => Report} greeting The first message on each connection.
   * @param {(message: Message) => void} onMessage
   */
  constructor(greeting, onMessage, onLost = () => {}) {
    this.greeting = greeting;
    this.onMessage = onMessage;
    this.onLost = onLost;
    this.#dial();
    // After sleep or a change of network a dead socket still looks open.
    const check = () => document.hidden || this.#check();
    setInterval(check, PING_MS);
    for (const event of ["online", "pageshow", "visibilitychange"]) addEventListener(event, check);
    addEventListener("pagehide", () => this.#drop(LEAVING));
  }

  /** While the link is down it is dropped. @param {Input | Report} message */
  send(message, isAnswered = false) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (isAnswered) this.#expectAnswer();
  }

  #check() {
    if (this.#socket) this.send({ type: "ping" }, true);
    else if (!this.#isOver) this.#dial();
  }

  #dial() {
    clearTimeout(this.#redial);
    const url = new URL("-/socket", base).href.replace(/^http/, "ws");
    const socket = new WebSocket(url, ["tuios", loginKey()]);
    this.#socket = socket;
    this.#expectAnswer();
    socket.onopen = () => this.send(this.greeting(), true);
    socket.onmessage = (event) => this.#take(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
  }

  /** @param {Message} message */
  #take(message) {
    this.#stopWaiting();
    if (message.type !== "welcome") this.#tries = 0;
    part("#status").textContent = "";
    this.#isOver = message.type === "end";
    if (this.#isOver) this.#drop(LEAVING);
    this.onMessage(message);
  }

  #expectAnswer() {
    this.#overdue ||= setTimeout(() => this.#lose(), PATIENCE_MS);
  }

  #stopWaiting() {
    clearTimeout(this.#overdue);
    this.#overdue = 0;
  }

  #drop(code = 1000) {
    this.#stopWaiting();
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close(code);
    }
    this.#socket = null;
    this.onLost();
  }

  #lose() {
    this.#drop();
    part("#status").textContent = "Reconnecting…";
    // A page is not told why its WebSocket was refused.
    if (this.#tries > 1) ask("me").catch((error) => isLoggedOut(error) && location.reload());
    const pause = PAUSES_MS[Math.min(this.#tries++, PAUSES_MS.length - 1)];
    this.#redial = setTimeout(() => this.#dial(), pause);
  }
}
