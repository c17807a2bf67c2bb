// Pieces that only show something.

import { h } from "./dom.js";
import { explain } from "./format.js";
/** @import {Child} from "./dom.js" */

/** @type {Record<string, string>} */
const TONES = {
  accept: "good",
  accepted: "good",
  succeeded: "good",
  added: "good",
  latest: "good",
  reject: "bad",
  rejected: "bad",
  failed: "bad",
  retired: "bad",
  changed: "info",
  reworded: "info",
  you: "good",
  disputed: "warn",
  draft: "warn",
  flagged: "warn",
  misspelling: "warn",
  disparaged: "warn",
  negated: "warn",
  "other person": "info",
  running: "info",
  abbreviation: "info",
  synonym: "info",
  local: "info",
  new: "info",
};

/** @param {string} word */
export const badge = (word) => h("span", { class: `badge ${TONES[word] ?? ""}` }, word);

/** @param {Child[]} text */
export const hint = (...text) => h("p", { class: "hint" }, text);

/** @param {Child[]} children */
export const row = (...children) => h("div", { class: "row" }, children);

/** Text that only screen readers get. @param {string} text */
export const unseen = (text) => h("span", { class: "unseen" }, text);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

/** @param {string} label @param {string} href */
export const linkButton = (label, href, kind = "") => h("a", { class: `button ${kind}`, href }, label);

/** @param {string} title @param {string} advice @param {Child[]} actions */
export const empty = (title, advice, ...actions) =>
  h("div", { class: "empty" }, h("strong", {}, title), hint(advice), actions.some(Boolean) && row(actions));

export const spinner = (label = "Loading…") => h("p", { class: "loading", role: "status" }, label);

/** @param {unknown} error @param {Child[]} actions */
export const failure = (error, ...actions) =>
  h("div", { class: "notice bad", role: "alert" }, h("span", {}, explain(error)), actions);

/** @param {[label: string, value: Child][]} figures */
export const stats = (figures) =>
  h(
    "dl",
    { class: "stats" },
    figures.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );

/** @param {string} summary @param {Child[]} children */
export const disclosure = (summary, ...children) => h("details", {}, h("summary", {}, summary), children);

/** A number in a table. @param {Child} value */
export const figure = (value) => h("span", { class: "figure" }, value);

/** @param {Child[]} cells */
export const tableRow = (...cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );

/** It scrolls sideways where it is too wide, so the keyboard must be able to reach it. @param {string} label @param {Child[]} headings @param {Child} rows */
export function table(label, headings, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  return h(
    "div",
    { class: "table", role: "region", "aria-label": label, tabindex: 0 },
    h("table", {}, head, h("tbody", {}, rows)),
  );
}
