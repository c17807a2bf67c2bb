// One message at a time, which screen readers announce.

import { fill, h } from "./dom.js";
/** @import {Child} from "./dom.js" */

const SHOWN_MS = 5000;
const tray = h("div", { class: "tray", role: "status" });
document.body.append(tray);
let timer = 0;

export function dismissToast() {
  clearTimeout(timer);
  fill(tray);
}

addEventListener("caller-changed", dismissToast);

/** An error, or a message with an action, stays until it is dismissed. @param {string} message @param {{action?: Child, isError?: boolean}} options */
export function toast(message, { action, isError } = {}) {
  dismissToast();
  const close = h("button", { "aria-label": "Dismiss", onclick: dismissToast }, "×");
  fill(tray, h("div", { class: isError ? "toast failed" : "toast" }, h("span", {}, message), action, close));
  if (!action && !isError) timer = setTimeout(dismissToast, SHOWN_MS);
}
