// The rows in which one version differs from another.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { badge, hint, stats, table, tableRow } from "../lib/widgets.js";
import { conceptLabel } from "./concepts.js";
/** @import {Change, RowState, Totals} from "../lib/types.js" */

/** @type {Record<string, string>} */
export const CHANGE_WORDS = { added: "added", removed: "retired", changed: "changed", reworded: "reworded" };

/** @type {[string, (state: RowState) => string][]} */
const ASPECTS = [
  ["Relation", ({ relation }) => relation],
  ["Label", ({ disparaged }) => (disparaged ? "disparaged" : "")],
  ["Name", ({ name }) => name],
  ["In lay words", ({ consumer_name }) => consumer_name],
  ["Explanation", ({ explanation }) => explanation],
  ["Codes", ({ codes }) => codes.join(", ")],
];

/** @param {RowState} before @param {RowState} after */
const differences = (before, after) =>
  ASPECTS.filter(([, read]) => read(before) !== read(after)).map(([aspect, read]) =>
    hint(`${aspect}: ${read(before) || "none"} → ${read(after) || "none"}`),
  );

/** @param {Change} row */
function changeRow(row) {
  const { change, term, cui, relation, disparaged, source, provenance, before } = row;
  const remarks = [relation !== "exact" && [" ", badge(relation)], disparaged && [" ", badge("disparaged")]];
  return tableRow(badge(CHANGE_WORDS[change]), term ? h("strong", {}, term) : h("small", {}, "All its terms"), [
    cui ? conceptLabel(row) : h("small", {}, "No concept"),
    before ? differences(before, row) : remarks,
    change === "added" && hint(provenance ?? (source === "table" ? "imported" : `imported from ${source}`)),
  ]);
}

/** @param {string} label */
export const changesView = (label) => ({
  item: changeRow,
  frame: (/** @type {Element[]} */ rows) => table(label, ["Change", "Term", "Meaning"], rows),
  none: hint("No row differs."),
});

/** @param {Totals} totals */
export const changeCount = ({ added, removed, changed, reworded }) => added + removed + changed + reworded;

/** @param {Totals} totals */
export function totalsView({ added, removed, changed, reworded, remapped_terms }) {
  /** @type {[string, number][]} */
  const lesser = [
    ["Rows changed", changed],
    ["Concepts reworded", reworded],
  ];
  return stats([
    ["Meanings added", number(added)],
    ["Meanings retired", number(removed)],
    ["Terms remapped", number(remapped_terms)],
    ...lesser
      .filter(([, total]) => total)
      .map(([label, total]) => /** @type {[string, string]} */ ([label, number(total)])),
  ]);
}
