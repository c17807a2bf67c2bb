// Everything that a vote carries besides its verdict: concepts, labels and a comment.

import { checkbox, form, group } from "../lib/controls.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { loaded } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { keycap } from "../lib/shortcuts.js";
import { pause } from "../lib/time.js";
import { hint, row } from "../lib/widgets.js";
import { castWithUndo } from "./ballots.js";
import { conceptPicker } from "./concept-picker.js";
import { conceptById, conceptsByMeaning, plausible } from "./concepts.js";
import { LABELS } from "./criteria.js";
/** @import {Choice} from "./concept-picker.js" */
/** @import {Concept, Judgement, Sense, Suggestion, Verdict} from "../lib/types.js" */
/** @typedef {{term: string, longForm?: string | null, proposed: Concept[], chosen: Choice[], labels: string[]}} Draft */

const PROPOSAL_WAIT_MS = 1500;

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
    chosen: proposal ? [{ concept: proposal, relation: proposal.relation }] : [],
    labels: isMisspelt(suggestion) ? ["disparaged"] : [],
  };
}

/** @param {string} vocabulary @param {Draft} draft */
export function judgementEditor(vocabulary, draft) {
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
    placeholder: "Comment",
    "aria-label": "Comment",
    "aria-keyshortcuts": "C",
    maxlength: 2000,
  });
  /** @param {Verdict} verdict @returns {Judgement} */
  function read(verdict) {
    const labels = [...boxes.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (verdict === "accept" && labels.includes("relation"))
      throw new Error("a relation is never a term; reject it, or drop the label");
    // Rejections that named different concepts would count as a dispute.
    const concepts = verdict === "accept" ? picker.senses() : [];
    return { term, verdict, concepts, labels, comment: comment.value.trim() || null };
  }
  return {
    element: h(
      "div",
      { class: "stack editor" },
      picker.element,
      boxes,
      h("span", { class: "keyed" }, comment, keycap("C")),
    ),
    names: picker.names,
    read,
  };
}

/** @param {string} vocabulary @param {string} term @param {Sense[]} senses @param {string[]} labels @returns {Promise<Draft>} */
export async function draftFrom(vocabulary, term, senses, labels) {
  const [chosen, near] = await Promise.all([
    Promise.all(senses.map(async ({ cui, relation }) => ({ concept: await conceptById(vocabulary, cui), relation }))),
    // A vocabulary's first mapping can take minutes, and the picker works without proposals.
    Promise.race([conceptsByMeaning(vocabulary, term).catch(() => []), pause(PROPOSAL_WAIT_MS).then(() => [])]),
  ]);
  return { term, chosen, labels, proposed: [...chosen.map((choice) => choice.concept), ...near] };
}

/** Outside the queue, an admin decides and a curator votes. @param {string} vocabulary @param {() => Promise<Draft> | Draft} draft @param {() => unknown} changed @param {() => void} close */
export const judgementForm = (vocabulary, draft, changed, close) =>
  loaded(async () => {
    const editor = judgementEditor(vocabulary, await draft());
    // Enter in a field would press Accept, whatever verdict was meant.
    editor.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
    });
    return form(
      async (_, submitter) => {
        const verdict = submitter?.matches(".reject") ? "reject" : "accept";
        await castWithUndo(vocabulary, [editor.read(verdict)], may("admin"), changed);
        close();
      },
      editor.element,
      hint(
        may("admin")
          ? "As an admin, you decide this at once."
          : "This is your vote. It replaces any that you cast on the term.",
      ),
      row(h("button", { class: "primary" }, "Accept"), h("button", { class: "reject" }, "Reject")),
    );
  });

/** @param {string} title @param {string} vocabulary @param {() => Promise<Draft>} draft @param {() => unknown} changed */
export const askForJudgement = (title, vocabulary, draft, changed) =>
  openDialog(title, (close) => judgementForm(vocabulary, draft, changed, close));
