// What a vocabulary and its curators already say of a term. A dialog reads it afresh, and shows all that it can change.

import { get, vocabularyPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { caller } from "../lib/session.js";
import { badge, hint, row } from "../lib/widgets.js";
import { conceptName, distinct } from "./concepts.js";
/** @import {EntryRow, Judgement, Review} from "../lib/types.js" */
/**
 * `alsoWritten` has the other spellings that lose the meaning with this one, since apps take them for one term.
 * `isAnotherWord` is set if one of those has other meanings than this spelling has, as “tears” has beside “tear”.
 * @typedef {EntryRow & {alsoWritten: string[], isAnotherWord: boolean}} Meaning
 */
/** @typedef {{meanings: Meaning[], review?: Review, seen: string[]}} Entry */

/** @param {string} one @param {string} other */
const isSameSpelling = (one, other) => one.toLowerCase() === other.toLowerCase();

/** @param {EntryRow[]} rows @param {string} term @returns {Meaning[]} */
function meaningsOf(rows, term) {
  const spelled = (/** @type {string} */ spelling) => rows.filter((row) => isSameSpelling(row.term, spelling));
  const concepts = (/** @type {string} */ spelling) =>
    String(
      distinct(spelled(spelling))
        .map((row) => row.cui)
        .sort(),
    );
  return distinct(spelled(term)).map((meaning) => {
    const sharing = rows.filter((row) => row.cui === meaning.cui && !row.decided && !isSameSpelling(row.term, term));
    const alsoWritten = [...new Set(sharing.map((row) => row.term))];
    return { ...meaning, alsoWritten, isAnotherWord: alsoWritten.some((other) => concepts(other) !== concepts(term)) };
  });
}

/** @param {string} vocabulary @param {string} term @returns {Promise<Entry>} */
export async function readEntry(vocabulary, term) {
  const path = vocabularyPath(vocabulary);
  /** @type {[{items: EntryRow[]}, {items: Review[]}]} */
  const [rows, reviews] = await Promise.all([get(`${path}/entries`, { term }), get(`${path}/reviews`, { term })]);
  const meanings = meaningsOf(
    rows.items.filter((row) => !row.attached),
    term,
  );
  // Spellings share a review, unless the import lists them.
  const isImported = meanings.some((meaning) => !meaning.decided);
  const review =
    reviews.items.findLast((review) => isSameSpelling(review.term, term)) ??
    reviews.items.find((review) => !review.was_listed && !isImported);
  return { meanings, review, seen: reviews.items.map(({ revision }) => revision) };
}

/** Each person's latest vote. @param {Review} [review] */
export function standingVotes(review) {
  const votes = review?.history.filter((ballot) => !ballot.undone_at && !ballot.is_decision) ?? [];
  return new Map(votes.map((ballot) => [ballot.holder, ballot]));
}

/** The caller's latest vote or decision. @param {Review} [review] */
export const ownJudgement = (review) =>
  review?.history.findLast((ballot) => !ballot.undone_at && ballot.holder === caller?.name)?.judgement;

/** @param {string} vocabulary @param {Omit<Judgement, "term">} judgement @param {(cui: string) => Element} [name] */
export function opinion(
  vocabulary,
  { verdict, concepts, labels, comment },
  name = (cui) => conceptName(vocabulary, cui),
) {
  const senses = concepts.map(({ cui, relation }) =>
    h("span", {}, name(cui), relation !== "exact" && ` (${relation})`),
  );
  const remark = verdict === "accept" ? !senses.length && "a concept of its own" : senses.length > 0 && "only as";
  return h(
    "div",
    { class: "opinion" },
    row(badge(verdict), remark && hint(remark), senses, labels.map(badge)),
    comment && h("q", {}, comment),
  );
}

/** What stands now, and what the caller's verdict will do to it. @param {string} vocabulary @param {Review | undefined} review */
export function standingNotice(vocabulary, review) {
  const isAdmin = caller?.role === "admin";
  if (!review?.decision)
    return hint(
      isAdmin
        ? "As an admin, you decide this at once."
        : "This is your vote. It replaces any that you cast on the term.",
    );
  const forCurators = review.is_settled
    ? "Only an admin can change that. Your vote is kept for them to see."
    : "A vote that differs makes it disputed.";
  const effect = isAdmin ? "Your decision replaces it." : forCurators;
  return h(
    "div",
    { class: "standing" },
    hint(`Already decided by ${review.decision.by.join(", ")}. ${effect}`),
    opinion(vocabulary, review.decision),
  );
}
