// Everything that a vote carries besides its verdict: concepts, labels and a comment.

import { checkbox, group } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { remembered } from "../lib/memory.js";
import { keycap } from "../lib/shortcuts.js";
import { conceptPicker } from "./concept-picker.js";
import { plausible } from "./concepts.js";
import { LABELS } from "./criteria.js";
/** @import {Choice} from "./concept-picker.js" */
/** @import {Concept, Judgement, Suggestion, Verdict} from "../lib/types.js" */
/**
 * `ifNone` says what accepting with no concept does, if not the usual.
 * @typedef {{term: string, longForm?: string | null, proposed: Concept[], chosen: Choice[], labels: string[],
 *   comment?: string | null, ifNone?: string}} Draft
 */

/** What the caller has entered and not yet sent, by term. @param {string} vocabulary @returns {Map<string, Partial<Draft>>} */
const unsentDrafts = (vocabulary) => remembered(`drafts ${vocabulary}`, () => new Map());

/** @param {string} vocabulary @param {string} term */
export const forgetDraft = (vocabulary, term) => unsentDrafts(vocabulary).delete(term);

/** @param {Choice[]} choices */
export const sensesOf = (choices) => choices.map(({ concept, relation }) => ({ cui: concept.cui, relation }));

/** “Prediabetic” for “pre diabetic” is a misspelling to the miner, but no improper form. @param {Suggestion} suggestion */
function isMisspelt({ kind, term, long_form }) {
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[\s-]/g, "");
  return kind === "misspelling" && letters(term) !== letters(long_form ?? "");
}

/** What accepting a suggestion means, unless the curator changes it. @param {Suggestion} suggestion @returns {Draft} */
export function draftOf(suggestion) {
  const { proposal } = suggestion;
  return {
    term: suggestion.term,
    longForm: suggestion.long_form,
    proposed: plausible(suggestion.mappings),
    chosen: proposal ? [{ concept: proposal, relation: proposal.relation, isProposal: true }] : [],
    labels: isMisspelt(suggestion) ? ["disparaged"] : [],
  };
}

/** @param {string} vocabulary @param {Draft} start */
export function judgementEditor(vocabulary, start) {
  const drafts = unsentDrafts(vocabulary);
  const draft = { ...start, ...drafts.get(start.term) };
  const { term, labels } = draft;
  const picker = conceptPicker(vocabulary, draft);
  const boxes = group(
    "Labels",
    LABELS.map(({ name, key, about }) =>
      checkbox([name, keycap(key)], {
        value: name,
        title: about,
        checked: labels.includes(name),
        "aria-keyshortcuts": key,
      }),
    ),
  );
  const comment = h("input", {
    value: draft.comment,
    placeholder: "Comment",
    "aria-label": "Comment",
    "aria-keyshortcuts": "C",
    maxlength: 2000,
  });
  const ticked = () => [...boxes.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  const keep = () => drafts.set(term, { chosen: picker.choices(), labels: ticked(), comment: comment.value });
  /** @param {Verdict} verdict @returns {Judgement} */
  function read(verdict) {
    const labels = ticked();
    if (verdict === "accept" && labels.includes("relation"))
      throw new Error("a relation is never a term; reject it, or drop the label");
    // Rejections that named different concepts would count as a dispute.
    const concepts = verdict === "accept" ? sensesOf(picker.choices()) : [];
    return { term, verdict, concepts, labels, comment: comment.value.trim() || null };
  }
  return {
    element: h(
      "div",
      { class: "stack editor", oninput: keep, onchosen: keep },
      picker.element,
      boxes,
      h("span", { class: "keyed" }, comment, keycap("C")),
    ),
    concepts: () => picker.choices().map(({ concept }) => concept),
    read,
  };
}
