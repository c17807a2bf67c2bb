// What counts as a term, after Zeng et al. 2007, and the queue's keys.

import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { shortcutSwitch } from "../lib/shortcuts.js";
import { hint } from "../lib/widgets.js";

const CRITERIA = [
  ["It is a whole phrase.", "Most are noun phrases: “bypass surgery”, but not “fever in”."],
  ["It stands alone.", "A piece that only occurs inside longer terms, like “pox vaccine”, does not."],
  ["It is about health.", "Everyday words and the names of websites are not."],
  ["It carries meaning.", "“The”, “make” and “take” only hold a sentence together."],
  [
    "It need not have a concept yet.",
    "The name of a medical concept in the UMLS counts, and so can one that it lacks.",
  ],
  ["Eponyms count.", "“Parkinson’s” is a term."],
  ["Misspellings count.", "Accept them, with the label “disparaged”."],
  ["A clinical sense is enough.", "“Result” counts, however vague it is elsewhere."],
];

export const LABELS = [
  { name: "disparaged", key: "D", about: "A misspelling or an improper form. Apps recognise it, but never offer it." },
  { name: "modifier", key: "M", about: "It qualifies other terms, as “sexually” does. It can be accepted." },
  { name: "meta", key: "T", about: "A kind of information, such as “picture”. It can be accepted." },
  { name: "relation", key: "L", about: "It links concepts, as “caused by” does. Reject it." },
];

const KEYS = [
  ["A", "Accept, with the chosen concepts"],
  ["R", "Reject"],
  ["S", "Skip for now"],
  ["U", "Undo, and go back"],
  ["1–9", "Choose a concept. With Shift, as with Shift and a click, add it as another meaning"],
  ["0", "Choose no concept"],
  ["/", "Search. Enter chooses the first match by name; Esc only leaves the field"],
  ["N", "Make a local concept"],
  ["E", "Change the relation"],
  ["G", "Tick all the terms of the same meaning, or none"],
  ["C", "Comment. Enter leaves the field"],
  ...LABELS.map(({ name, key, about }) => [key, `Label as ${name}. ${about}`]),
];

export function showCriteria() {
  openDialog("Criteria and keys", () =>
    h(
      "div",
      { class: "columns help" },
      h(
        "section",
        { class: "stack" },
        h("h3", {}, "Is it a term?"),
        h(
          "ol",
          {},
          CRITERIA.map(([rule, example]) => h("li", {}, h("strong", {}, rule), " ", example)),
        ),
        hint("After Zeng et al., 2007."),
      ),
      h(
        "section",
        { class: "stack" },
        h("h3", {}, "Keys"),
        h(
          "dl",
          { class: "keys" },
          KEYS.map(([key, does]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, does)]),
        ),
        shortcutSwitch(),
      ),
    ),
  );
}
