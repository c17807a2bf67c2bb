// One message at a time, which screen readers announce.

import { fill, h } from "./dom.js";
/** @import {Child} from "./dom.js" */

const SHOWN_MS = 5000;
const tray = h("div", { class: "tray", role: "status" });
let timer = 0;

/** A modal dialog covers all that is outside it, so the message goes inside the topmost one. */
export function raiseToast() {
  const home = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (tray.parentNode !== home) home.append(tray);
}

export function dismissToast() {
  clearTimeout(timer);
  fill(tray);
}

raiseToast();
addEventListener("caller-changed", dismissToast);

/**
 * An error, or a message with an action, stays until it is dismissed.
 * @param {string} message @param {{action?: Child, isError?: boolean, stays?: boolean}} options
 * @returns {() => void} Removes this message, and no later one.
 */
export function toast(message, { action, isError, stays = Boolean(action || isError) } = {}) {
  dismissToast();
  raiseToast();
  const close = h("button", { type: "button", "aria-label": "Dismiss", onclick: dismissToast }, "×");
  const element = h("div", { class: isError ? "toast failed" : "toast" }, h("span", {}, message), action, close);
  fill(tray, element);
  if (!stays) timer = setTimeout(dismissToast, SHOWN_MS);
  return () => element.remove();
}
