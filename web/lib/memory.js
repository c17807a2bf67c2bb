// What a person has entered or opened. It lasts as long as the tab, is never stored, and is hidden from the next person.

import { randomId } from "./random.js";
import { caller } from "./session.js";

/** @type {Map<string, any>} */
const all = new Map();

/** The signed-in person's own thing of this name, made on first use. @template T @param {string} name @param {() => T} make @returns {T} */
export function remembered(name, make) {
  const key = JSON.stringify([caller?.name, name]);
  if (!all.has(key)) all.set(key, make());
  return all.get(key);
}

/**
 * Likewise, for this entry of the browser's history. Back finds it again, and a link from the menu starts afresh.
 * @template T @param {string} name @param {() => T} make
 */
export function inPlace(name, make) {
  if (!history.state?.entry) history.replaceState({ entry: randomId() }, "");
  return remembered(`${history.state.entry} ${name}`, make);
}
