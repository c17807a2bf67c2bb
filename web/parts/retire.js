// Retiring some or all of a term's meanings.

import { checkbox, form, group, submit } from "../lib/controls.js";
import { cancelButton, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, quoteSome } from "../lib/format.js";
import { loaded } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { hint, row } from "../lib/widgets.js";
import { castWithUndo } from "./ballots.js";
import { conceptLabel } from "./concepts.js";
import { readEntry, standingNotice } from "./entry.js";
/** @import {Meaning} from "./entry.js" */
/** @import {Judgement} from "../lib/types.js" */

/** @param {string} term @param {Meaning[]} going @param {Meaning[]} staying @returns {Judgement} */
function retirement(term, going, staying) {
  if (!staying.length) return { term, verdict: "reject", concepts: [], labels: [] };
  if (!staying.some((meaning) => meaning.decided))
    return { term, verdict: "reject", concepts: going.map(({ cui }) => ({ cui, relation: "exact" })), labels: [] };
  // This decision replaces the one that made those rows, so it has to state them again.
  const concepts = staying.map(({ cui, relation }) => ({ cui, relation }));
  return { term, verdict: "accept", concepts, labels: staying.every((row) => row.disparaged) ? ["disparaged"] : [] };
}

/** The meanings that start ticked. One that another word would lose has to be chosen, unless there is no other. @param {Meaning[]} shown */
const likelyMeant = (shown) => shown.filter((meaning) => !meaning.isAnotherWord || shown.length === 1);

/** @param {Meaning} meaning @param {boolean} checked */
function meaningBox(meaning, checked) {
  const { cui, alsoWritten } = meaning;
  const shared =
    alsoWritten.length > 0 && h("small", { class: "shared" }, `${quoteSome(alsoWritten)} would lose it too`);
  return checkbox(h("span", {}, conceptLabel(meaning), shared), { name: "cui", value: cui, checked });
}

/** @param {string} vocabulary @param {string} term @param {() => unknown} changed @param {string[]} [onCard] The concepts that the caller was looking at. */
export function askToRetire(vocabulary, term, changed, onCard) {
  /** @param {() => void} close */
  async function content(close) {
    const { meanings, review, seen } = await readEntry(vocabulary, term);
    const meant = likelyMeant(meanings.filter(({ cui }) => onCard?.includes(cui) ?? true));
    const retiredAlready = review?.decision?.verdict === "reject" ? review.decision.concepts : [];
    const ticked = [...meant, ...retiredAlready].map(({ cui }) => cui);
    return form(
      async (data) => {
        const going = meanings.filter(({ cui }) => data.getAll("cui").includes(cui));
        const staying = meanings.filter((meaning) => !going.includes(meaning));
        if (!going.length) throw new Error("tick at least one meaning");
        const deed = `retire ${staying.length ? `${count(going.length, "meaning")} of ` : ""}“${term}”`;
        const items = [retirement(term, going, staying)];
        await castWithUndo({ vocabulary, items, isDecision: may("admin"), seen }, changed, deed);
        close();
      },
      h(
        "div",
        { class: "meanings" },
        group(
          "The meanings to retire",
          meanings.map((meaning) => meaningBox(meaning, ticked.includes(meaning.cui))),
        ),
      ),
      hint("Those that are not ticked stay. Apps lose the others with the next version."),
      standingNotice(vocabulary, review),
      row(submit("Retire", "danger"), cancelButton()),
    );
  }
  openDialog(`Retire “${term}”`, (close) => loaded(() => content(close)));
}
