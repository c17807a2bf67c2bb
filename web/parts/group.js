// The other suggestions that mean the same as the one on the card. Those that stay ticked share its verdict.

import { checkbox, group } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { keycap } from "../lib/shortcuts.js";
import { badge, hint } from "../lib/widgets.js";
import { draftOf } from "./judgement.js";
/** @import {Draft} from "./judgement.js" */
/** @import {Group, Judgement, Suggestion} from "../lib/types.js" */

/** Starts from the group's concept, which the term alone may not have led to. @param {Suggestion} suggestion @param {Group} group @returns {Draft} */
export function draftInGroup(suggestion, { members, proposal, local_concept }) {
  const draft = draftOf(suggestion);
  const { relation = "exact", labels = draft.labels } = members.find(({ term }) => term === suggestion.term) ?? {};
  return {
    ...draft,
    labels,
    longForm: local_concept ?? draft.longForm,
    proposed: proposal ? [proposal, ...draft.proposed] : draft.proposed,
    chosen: proposal ? [{ concept: proposal, relation, isProposal: true }] : [],
    ifNone: local_concept ? `If accepted, it gets the local concept “${local_concept}”.` : undefined,
  };
}

/** @param {Suggestion} suggestion @param {Group} group @param {Set<string>} passed Terms that have had their card. */
export function groupPicker(suggestion, { members, proposal, local_concept }, passed) {
  const own = members.find(({ term }) => term === suggestion.term);
  const others = members.filter((one) => one !== own && one.status === "open" && !one.voted && !passed.has(one.term));
  const boxes = others.map(({ term, labels }) => checkbox([term, labels.map(badge)], { checked: true }));
  const inputs = boxes.flatMap((box) => [...box.querySelectorAll("input")]);
  const ticked = () => others.filter((_, at) => inputs[at].checked);

  function toggleAll() {
    const checked = !ticked().length;
    inputs.forEach((input) => (input.checked = checked));
    all.dispatchEvent(new Event("change", { bubbles: true }));
  }
  const all = h(
    "button",
    { type: "button", class: "quiet", "aria-keyshortcuts": "G", onclick: toggleAll },
    "All or none",
    keycap("G"),
  );

  /** The votes of the card's term and the ticked ones, and the concept to make for them first, if any. @param {Judgement} judgement */
  function widen(judgement) {
    const items = ticked().map(({ term, relation, labels }) => ({
      ...judgement,
      term,
      // Another concept or relation than the proposed one is the curator's word on all of them.
      concepts: judgement.concepts.map((sense) =>
        sense.cui === proposal?.cui && sense.relation === own?.relation ? { ...sense, relation } : sense,
      ),
      labels: [...judgement.labels.filter((label) => label !== "disparaged"), ...labels],
    }));
    const needsConcept = judgement.verdict === "accept" && !judgement.concepts.length;
    const localConcept = local_concept ?? (items.length ? judgement.term : undefined);
    return { items: [judgement, ...items], localConcept: needsConcept ? localConcept : undefined };
  }

  return {
    element:
      others.length > 0 &&
      h(
        "div",
        { class: "stack synonyms" },
        group("The same meaning", boxes, all),
        hint("The ticked terms share this verdict. One that you untick gets a card of its own."),
      ),
    terms: () => ticked().map(({ term }) => term),
    unticked: () => others.filter((_, at) => !inputs[at].checked).map(({ term }) => term),
    widen,
  };
}
