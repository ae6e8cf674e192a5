// The clipboard of the browser's machine. Without a recent click or key, a page may be denied it.

import { button, toast } from "./dom.js";

/** @import { Outbox } from "./outbox.js" */

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const again = () => navigator.clipboard.writeText(text).then(() => offer.remove());
    const offer = toast(["The browser wants a click before it copies.", button("Copy", again)], 20);
  }
}

/** @param {Outbox} outbox */
export async function paste(outbox) {
  try {
    outbox.paste(await navigator.clipboard.readText());
  } catch {
    toast(["The browser keeps its clipboard to itself. Paste with Ctrl+Shift+V or ⌘V."]);
  }
}
