// Keeps the keys that are typed while an earlier one waits for the server, and plays them afterwards, in order.

import { pause } from "./time.js";

/** @type {KeyboardEvent[]} */
const held = [];
let waits = 0;
let isPlaying = false;

/** @param {KeyboardEvent} event */
function hold(event) {
  const isTyping = event.key.length === 1 || ["Enter", "Backspace", "Escape"].includes(event.key);
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing;
  if (!(waits || isPlaying) || !event.isTrusted || !isTyping || !isPlain) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat) held.push(event);
}

/** A key that a script sends has no effect of its own, so the typing is done here. @param {KeyboardEvent} original */
function play({ key, code, shiftKey }) {
  const target = document.activeElement ?? document.body;
  const event = new KeyboardEvent("keydown", { key, code, shiftKey, bubbles: true, cancelable: true });
  if (!target.dispatchEvent(event) || !(target instanceof HTMLInputElement) || target.selectionStart === null) return;
  const [start, end] = [target.selectionStart, target.selectionEnd ?? 0];
  if (key === "Backspace") target.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
  else if (key.length === 1) target.setRangeText(key, start, end, "end");
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

async function playHeld() {
  if (isPlaying) return;
  isPlaying = true;
  // A key that is played may itself have to wait.
  while (!waits && held.length) {
    play(/** @type {KeyboardEvent} */ (held.shift()));
    await pause(0);
  }
  isPlaying = false;
}

/**
 * Holds the keys until the work ends. They counted on its success, so if it gives false they are dropped.
 * @param {() => Promise<boolean>} work
 * @returns {Promise<number>} How many were dropped.
 */
export async function holdingKeys(work) {
  waits += 1;
  const hasSucceeded = await work().catch(() => false);
  waits -= 1;
  const dropped = hasSucceeded ? [] : held.splice(0);
  playHeld();
  return dropped.length;
}

addEventListener("keydown", hold, { capture: true });
// They were meant for the page that was left.
for (const type of ["hashchange", "caller-changed"]) addEventListener(type, () => held.splice(0));
