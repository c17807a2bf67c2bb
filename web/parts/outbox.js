// Sends the queue's votes and undos in the background, in order. One that is late or fails is shown on every page.

import { ApiError, getAll, vocabularyPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { confirmThen } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { count, explain, quoteSome } from "../lib/format.js";
import { randomId } from "../lib/random.js";
import { caller } from "../lib/session.js";
import { pause } from "../lib/time.js";
import { failure } from "../lib/widgets.js";
import { PATIENCE_MS, attempt, unlessGone } from "../lib/writing.js";
import { castRequest, undoRequest } from "./ballots.js";
/** @import {Casting} from "./ballots.js" */
/**
 * A vote, or with `recalls`, the undoing of one. `action` is the server's id of a vote that it has stored.
 * @typedef {{casting: Casting, recalls?: Letter, holder?: string, key: string, postedAt: number, isTried?: boolean,
 *   isSaved?: boolean, action?: string, error?: unknown}} Letter
 */

const RETRY_MS = 3000;
/** Oldest first. @type {Set<Letter>} */
const unsent = new Set();
let sending = Promise.resolve();
let retry = 0;
let reported = "";

export const outboxNotice = h("div", { class: "outbox stack" });

/** @param {Letter} letter */
const isRefused = ({ error }) => error instanceof ApiError && error.isRefusal;

/** @param {Letter} letter */
const termOf = (letter) => letter.casting.items[0].term;

/** Another person's votes wait, unseen, until they sign in again. */
const ownLetters = () => [...unsent].filter((letter) => letter.holder === caller?.name);

const waitingLetters = () => ownLetters().filter((letter) => !isRefused(letter));

/** @param {Letter} letter */
export function stateOf(letter) {
  if (letter.isSaved) return "saved";
  return unsent.has(letter) && !isRefused(letter) ? "waiting" : "failed";
}

/** The terms on which a vote of this person's is on its way. @param {string} vocabulary */
export function termsInTransit(vocabulary) {
  const letters = waitingLetters().filter((letter) => letter.casting.vocabulary === vocabulary);
  const latest = new Map(letters.flatMap((letter) => letter.casting.items.map(({ term }) => [term, letter])));
  return new Set([...latest].filter(([, letter]) => !letter.recalls).map(([term]) => term));
}

/** @param {Letter[]} letters */
function askToDiscard(letters) {
  const doubt = letters.some((letter) => letter.isTried && !isRefused(letter))
    ? " The first was sent but not answered, so it may still count."
    : "";
  confirmThen(
    `Discard ${count(letters.length, "unsent vote")}?`,
    `What you entered for ${quoteSome(letters.map(termOf))} is lost.${doubt}`,
    `Discard ${letters.length}`,
    () => {
      letters.forEach((letter) => unsent.delete(letter));
      report();
    },
  );
}

/** @param {Letter[]} letters @param {string} state */
function message(letters, state) {
  if (!letters.length) return "";
  const subject = letters.some((letter) => letter.recalls) ? "change" : "vote";
  const reason = letters[0].error ? explain(letters[0].error) : "Waiting for the server.";
  const how = count(letters.length, `${subject} is`, `${subject}s are`);
  return `${how} ${state}: ${quoteSome(letters.map(termOf))}. ${reason}`;
}

function report() {
  dispatchEvent(new Event("outbox-changed"));
  const waiting = waitingLetters();
  const isLate = waiting.some((letter) => letter.error || performance.now() - letter.postedAt >= PATIENCE_MS);
  const groups = [isLate ? waiting : [], ownLetters().filter(isRefused)];
  const messages = [message(groups[0], "not saved yet"), message(groups[1], "not saved")];
  // A retry that fails in the same way is not announced again.
  if (messages.join() === reported) return;
  reported = messages.join();
  /** @param {Letter[]} letters @param {string} text */
  const notice = (letters, text) =>
    failure(
      text,
      button("Send again", () => sendAgain(letters)),
      button("Discard…", () => askToDiscard(letters.filter((letter) => unsent.has(letter)))),
    );
  fill(
    outboxNotice,
    groups.map((letters, at) => letters.length > 0 && notice(letters, messages[at])),
  );
}

/** Gives the items their local concept, which another curator may have made. @param {Letter} letter @returns {Promise<Casting>} */
async function withConcept({ casting, key }) {
  const { vocabulary, localConcept: name, items } = casting;
  if (!name) return casting;
  const path = `${vocabularyPath(vocabulary)}/local-concepts`;
  const namesakes = await getAll(path, { q: name, local: true });
  const made = namesakes.find((concept) => concept.name.toLowerCase() === name.toLowerCase());
  const { cui } = made ?? (await attempt("POST", path, { name }, `${key}-concept`));
  return { ...casting, items: items.map((item) => ({ ...item, concepts: [{ cui, relation: "exact" }] })) };
}

/** @param {Letter} letter */
async function deliver(letter) {
  const { casting, recalls, key } = letter;
  letter.isTried = true;
  try {
    if (!recalls) letter.action = (await attempt("POST", ...castRequest(await withConcept(letter)), key)).action;
    else if (!recalls.action) unsent.delete(recalls);
    else await attempt("POST", ...undoRequest(casting.vocabulary, recalls.action), key).catch(unlessGone);
    letter.isSaved = true;
    unsent.delete(letter);
  } catch (error) {
    letter.error = error;
  }
}

/** Sends what is waiting. None goes ahead of one that got no answer, which may yet arrive. It never rejects. */
function flush() {
  async function sendAll() {
    clearTimeout(retry);
    for (let [next] = waitingLetters(); next; [next] = waitingLetters()) {
      await deliver(next);
      report();
      if (waitingLetters()[0] === next) {
        retry = setTimeout(flush, RETRY_MS);
        return;
      }
    }
  }
  return (sending = sending.then(sendAll));
}

/** @param {Letter[]} letters */
function sendAgain(letters) {
  letters.filter(isRefused).forEach((letter) => (letter.error = undefined));
  return flush();
}

/** Lets a page show the votes that were just cast, without hanging on a server that does. */
export const caughtUp = () => Promise.race([flush(), pause(PATIENCE_MS)]);

/** @param {Casting} casting @param {Letter} [recalls] */
function enqueue(casting, recalls) {
  /** @type {Letter} */
  const letter = { casting, recalls, holder: caller?.name, key: randomId(), postedAt: performance.now() };
  const isIdle = !waitingLetters().length;
  unsent.add(letter);
  // A little late, since timers and the clock may differ by a tick.
  setTimeout(report, PATIENCE_MS + 50);
  report();
  if (isIdle) flush();
  return letter;
}

/** @param {Casting} casting */
export function send(casting) {
  // If a refused vote on the term were sent again, it would replace this one.
  for (const earlier of ownLetters().filter(isRefused))
    if (earlier.casting.vocabulary === casting.vocabulary && termOf(earlier) === casting.items[0].term)
      unsent.delete(earlier);
  return enqueue(casting);
}

/** Takes a vote back. Gives the letter that does so, unless the server cannot have the vote. @param {Letter} letter */
export function recall(letter) {
  if (letter.isTried && stateOf(letter) !== "failed") return enqueue(letter.casting, letter);
  unsent.delete(letter);
  report();
}

addEventListener("caller-changed", () => {
  report();
  flush();
});
addEventListener("online", flush);
addEventListener("beforeunload", (event) => {
  if (unsent.size) event.preventDefault();
});
