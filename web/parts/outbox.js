// Sends the queue's votes in the background, in order. One that fails stays on every page until it is dealt with.

import { ApiError } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, explain } from "../lib/format.js";
import { caller } from "../lib/session.js";
import { failure } from "../lib/widgets.js";
import { cast, undo } from "./ballots.js";
/** @import {Judgement} from "../lib/types.js" */
/**
 * @typedef {{vocabulary: string, judgement: Judgement, isDecision: boolean, holder?: string, key: string,
 *   action?: string, error?: unknown}} Letter
 */

const RETRY_MS = 5000;
/** @type {Set<Letter>} */
const unsent = new Set();
let sending = Promise.resolve();
let retry = 0;
let reported = "";

export const outboxNotice = h("div", { class: "outbox" });

/** @param {Letter} letter */
const isRefused = ({ error }) => error instanceof ApiError && error.isRefusal;

/** Another person's votes wait, unseen, until they sign in again. */
const ownLetters = () => [...unsent].filter((letter) => letter.holder === caller?.name);

function report() {
  const failed = ownLetters().filter((letter) => letter.error);
  const terms = failed.map((letter) => `“${letter.judgement.term}”`).join(", ");
  const message = failed.length
    ? `${count(failed.length, "vote is", "votes are")} not saved: ${terms}. ${explain(failed[0].error)}`
    : "";
  // A retry that fails in the same way is not announced again.
  if (message === reported) return;
  reported = message;
  const discard = () => {
    failed.forEach((letter) => unsent.delete(letter));
    report();
  };
  fill(
    outboxNotice,
    message &&
      failure(
        message,
        button("Send again", () => flush(true)),
        button("Discard", discard),
      ),
  );
}

/** @param {Letter} letter */
async function deliver(letter) {
  if (letter.holder !== caller?.name) return;
  try {
    // With the key, a vote whose answer was lost is not cast twice.
    letter.action = await cast(letter.vocabulary, [letter.judgement], letter.isDecision, {
      "Idempotency-Key": letter.key,
    });
    unsent.delete(letter);
  } catch (error) {
    letter.error = error;
  }
}

/** Tries everything that is waiting. It never rejects. */
export function flush(evenRefused = false) {
  sending = sending.then(async () => {
    clearTimeout(retry);
    for (const letter of unsent) if (evenRefused || !isRefused(letter)) await deliver(letter);
    report();
    if (ownLetters().some((letter) => !isRefused(letter))) retry = setTimeout(flush, RETRY_MS);
  });
  return sending;
}

/** @param {string} vocabulary @param {Judgement} judgement @param {boolean} isDecision */
export function send(vocabulary, judgement, isDecision) {
  // randomUUID is missing on plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @type {Letter} */
  const letter = { vocabulary, judgement, isDecision, holder: caller?.name, key };
  // A late retry of an earlier vote on the term would replace this one.
  for (const earlier of ownLetters())
    if (earlier.vocabulary === vocabulary && earlier.judgement.term === judgement.term) unsent.delete(earlier);
  unsent.add(letter);
  flush();
  return letter;
}

/** Takes a vote back. It throws where the server might still hold the vote. @param {Letter} letter */
export async function recall(letter) {
  await flush();
  if (letter.action) await undo(letter.vocabulary, letter.action);
  else if (unsent.has(letter) && !isRefused(letter)) throw letter.error;
  unsent.delete(letter);
  report();
}

addEventListener("caller-changed", () => {
  report();
  flush();
});
addEventListener("online", () => flush());
addEventListener("beforeunload", (event) => {
  if (unsent.size) event.preventDefault();
});
