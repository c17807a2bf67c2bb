// Deciding many suggestions at once.

import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { inPlace } from "../lib/memory.js";
import { hint, row } from "../lib/widgets.js";
import { castWithUndo } from "./ballots.js";
import { draftOf, sensesOf } from "./judgement.js";
/** @import {Suggestion, Verdict} from "../lib/types.js" */

/** @param {Suggestion} suggestion @param {Verdict} verdict */
function bulkJudgement(suggestion, verdict) {
  const { term, chosen, labels } = draftOf(suggestion);
  const concepts = sensesOf(chosen);
  return verdict === "accept" ? { term, verdict, concepts, labels } : { term, verdict, concepts: [], labels: [] };
}

/** @param {Suggestion} suggestion */
export const isDecided = ({ status }) => status === "accepted" || status === "rejected";

/** The ticked rows of a list, and the bar that decides them. @param {string} vocabulary @param {Element} list @param {() => unknown} changed */
export function bulkSelection(vocabulary, list, changed) {
  const ticks = inPlace("ticks", () => new Set());
  const bar = h("div", { class: "actions", hidden: true });
  const all = h("input", { type: "checkbox", "aria-label": "Select all shown", onchange: tickAll });
  /** @type {WeakMap<Element, Suggestion>} */
  const suggestions = new WeakMap();
  const shown = () =>
    [...list.querySelectorAll("input")].flatMap((box) => {
      const suggestion = suggestions.get(box);
      return suggestion ? [{ box, suggestion }] : [];
    });
  /** Nobody's vote is overruled by a guess, unless its row is ticked on its own. @param {Suggestion} suggestion */
  const isUntouched = (suggestion) => !isDecided(suggestion) && !suggestion.votes;

  function tickAll() {
    for (const { box, suggestion } of shown()) box.checked = all.checked && (box.checked || isUntouched(suggestion));
    show();
  }

  function show() {
    const rows = shown();
    for (const { box, suggestion } of rows) ticks[box.checked ? "add" : "delete"](suggestion.id);
    const selected = rows.filter(({ box }) => box.checked).map(({ suggestion }) => suggestion);
    const passed = rows.filter(({ box, suggestion }) => !box.checked && !isUntouched(suggestion)).length;
    const decide = (/** @type {Verdict} */ verdict) => () =>
      castWithUndo(
        { vocabulary, items: selected.map((suggestion) => bulkJudgement(suggestion, verdict)), isDecision: true },
        changed,
      );
    all.checked = selected.length > 0 && selected.length + passed === rows.length;
    bar.hidden = !selected.length;
    fill(
      bar,
      row(
        button(`Accept ${selected.length}`, decide("accept"), { class: "primary" }),
        button(`Reject ${selected.length}`, decide("reject"), { class: "reject" }),
      ),
      hint(
        all.checked && passed > 0 && h("strong", {}, `Passing over ${count(passed, "row")} with a decision or votes. `),
        "These are decisions. An accepted term gets the concept shown, or else a local one. Misspellings are labelled disparaged.",
      ),
    );
  }

  /** @param {Suggestion} suggestion */
  function box(suggestion) {
    const disabled = isDecided(suggestion);
    const checked = ticks.has(suggestion.id) && !disabled;
    const element = h("input", { type: "checkbox", "aria-label": `Select ${suggestion.term}`, disabled, checked });
    element.addEventListener("change", show);
    suggestions.set(element, suggestion);
    return element;
  }

  // The bar counts the rows that are on show, however they came or went.
  new MutationObserver(show).observe(list, { childList: true, subtree: true });
  return { all, bar, box };
}
