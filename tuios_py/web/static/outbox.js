// The input that the server has not confirmed, kept so that a reconnect loses and repeats none.

/** @import { Input } from "./messages.js" */

// So that a long paste on a slow link is confirmed as it goes, and is not taken for silence.
const MOST_IN_FLIGHT = 256;
const PASTE_PIECE = 16 * 1024;
const PIECES_IN_FLIGHT = 8;

export class Outbox {
  /** @type {Input[]} */
  #queue = [];
  #sent = 0; // how many of them are on their way
  #isWelcomed = false;
  #isOpen = false;
  #isHeld = false;
  #record = "";
  #frontend = "";
  #isInDoubt = false;
  confirmed = 0;

  /**
   * @param {(input: Input) => void} send
   * @param {() => Promise<boolean>} confirm Asks whether to send what may be doubled or misplaced.
   */
  constructor(send, confirm) {
    this.send = send;
    this.confirm = confirm;
  }

  get isOpen() {
    return this.#isOpen && !this.#isHeld;
  }

  /** @param {Input} input */
  add(input) {
    this.#queue.push(input);
    this.#flush();
  }

  /** @param {string} text */
  paste(text) {
    const whole = text.toWellFormed();
    for (let start = 0, stop = 0; start < whole.length; start = stop) {
      stop = start + PASTE_PIECE;
      if ((whole.codePointAt(stop - 1) ?? 0) > 0xffff) stop += 1;
      this.add({ type: "pasted", text: whole.slice(start, stop), more: stop < whole.length });
    }
  }

  close() {
    this.#isWelcomed = this.#isOpen = false;
  }

  /** @param {number} received */
  acknowledge(received) {
    const count = this.#queue.splice(0, received - this.confirmed).length;
    this.#sent = Math.max(this.#sent - count, 0);
    this.confirmed = received;
    this.#flush();
  }

  /** A server that has restarted cannot know what the last one got. @param {string} record @param {number} received */
  welcome(record, received) {
    this.#isInDoubt ||= record !== this.#record && this.#sent > 0;
    this.#record = record;
    this.acknowledge(received);
    this.#sent = 0;
    this.#isWelcomed = true;
  }

  /** A new frontend lacks the start of a paste, and may have the focus elsewhere. @param {string} frontend @param {boolean} moved */
  async open(frontend, moved) {
    if (!this.#isWelcomed) return; // it was meant for an earlier link
    const isNew = frontend !== this.#frontend;
    const isRisky = this.#isInDoubt || (isNew && (moved || this.#queue[0]?.type === "pasted"));
    const isFirst = !this.#frontend;
    this.#frontend = frontend;
    this.#isInDoubt = false;
    this.#isOpen = true;
    if (isRisky && !isFirst && this.#queue.length && !this.#isHeld) {
      this.#isHeld = true;
      if (!(await this.confirm())) this.#queue = [];
      this.#isHeld = false;
    }
    this.#flush();
  }

  #flush() {
    while (this.isOpen && this.#sent < this.#queue.length) {
      const next = this.#queue[this.#sent];
      if (this.#sent >= (next.type === "pasted" ? PIECES_IN_FLIGHT : MOST_IN_FLIGHT)) return;
      this.#sent += 1;
      this.send(next);
    }
  }
}
