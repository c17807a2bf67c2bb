// Casting votes and decisions, and taking them back.

import { hasCode, vocabularyPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { count } from "../lib/format.js";
import { caller } from "../lib/session.js";
import { toast } from "../lib/toast.js";
import { post, unlessGone } from "../lib/writing.js";
/** @import {Judgement} from "../lib/types.js" */
/**
 * Votes, or an admin's decisions. Those overrule only the revisions that were `seen`. `localConcept` names a concept
 * that the outbox is to make, and give to every item.
 * @typedef {{vocabulary: string, items: Judgement[], isDecision: boolean, seen?: string[], localConcept?: string}} Casting
 */

/** @param {Casting} casting @returns {[path: string, body: object]} */
export function castRequest({ vocabulary, items, isDecision, seen = [] }) {
  const path = vocabularyPath(vocabulary);
  if (isDecision) return [`${path}/decisions`, { items, seen }];
  return items.length > 1 ? [`${path}/votes/batch`, { items }] : [`${path}/votes`, items[0]];
}

/** @param {string} vocabulary @param {string} action @returns {[path: string, body: object]} */
export const undoRequest = (vocabulary, action) => [`${vocabularyPath(vocabulary)}/undo`, { action }];

/** @param {string} vocabulary @param {string} action */
export const undo = (vocabulary, action) => post(...undoRequest(vocabulary, action)).catch(unlessGone);

/**
 * Casts, says so, and offers to undo.
 * @param {Casting} casting @param {() => unknown} changed Also called if someone else has changed a term.
 * @param {string} [deed] What to call it, if not by its verdict.
 */
export async function castWithUndo(casting, changed, deed) {
  const { vocabulary, items, isDecision } = casting;
  const voter = caller;
  const { action } = await post(...castRequest(casting)).catch((error) => {
    if (hasCode(error, "changed")) changed();
    throw error;
  });
  // The answer may come after they have signed out.
  if (caller !== voter) return;
  const [{ term, verdict }] = items;
  const what = items.length > 1 ? count(items.length, "term") : `“${term}”`;
  const takeBack = async () => {
    await undo(vocabulary, action);
    toast("Undone.");
    changed();
  };
  toast(`${isDecision ? "Decided" : "Voted"} to ${deed ?? `${verdict} ${what}`}.`, {
    action: button("Undo", takeBack),
  });
  changed();
}
