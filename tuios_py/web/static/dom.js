// Building the page. A string only ever becomes a text node, so nothing is read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => unknown} onclick */
export function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

/** A part of index.html. @param {string} selector */
export function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} heading @param {(Node | string)[]} children */
export function panel(heading, ...children) {
  return element("section", { className: "panel" }, element("h2", {}, heading), ...children);
}

/** It stays for `seconds`, or without them until it is removed. @param {(Node | string)[]} children */
export function toast(children, seconds = 6) {
  const made = element("div", { className: "toast" }, ...children);
  const toasts = part("#toasts");
  if (seconds) {
    toasts.querySelector(".passing")?.remove();
    made.classList.add("passing");
    setTimeout(() => made.remove(), seconds * 1000);
  }
  toasts.append(made);
  return made;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
