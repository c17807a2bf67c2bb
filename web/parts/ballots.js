// Casting votes and decisions, and taking them back.

import { call, post, vocabularyPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { caller } from "../lib/session.js";
import { toast } from "../lib/toast.js";
/** @import {Judgement} from "../lib/types.js" */

/**
 * One vote, or any number of an admin's decisions. Gives the id that `undo` takes.
 * @param {string} vocabulary @param {Judgement[]} items @param {boolean} isDecision @param {Record<string, string>} [headers]
 * @returns {Promise<string>}
 */
export async function cast(vocabulary, items, isDecision, headers) {
  const [route, body] = isDecision ? ["decisions", { items }] : ["votes", items[0]];
  return (await call("POST", `${vocabularyPath(vocabulary)}/${route}`, body, headers)).action;
}

/** @param {string} vocabulary @param {string} action */
export const undo = (vocabulary, action) => post(`${vocabularyPath(vocabulary)}/undo`, { action });

/** Casts, says so, and offers to undo. @param {string} vocabulary @param {Judgement[]} items @param {boolean} isDecision @param {() => unknown} changed */
export async function castWithUndo(vocabulary, items, isDecision, changed) {
  const voter = caller;
  const action = await cast(vocabulary, items, isDecision);
  // The answer may come after they have signed out.
  if (caller !== voter) return;
  const [{ term, verdict }] = items;
  const what = items.length > 1 ? `${items.length} terms` : `“${term}”`;
  const takeBack = async () => {
    await undo(vocabulary, action);
    toast("Undone.");
    changed();
  };
  toast(`${isDecision ? "Decided" : "Voted"} to ${verdict} ${what}.`, { action: button("Undo", takeBack) });
  changed();
}
