// Chooses what a term means, among proposed concepts, found ones and new ones.

import { button, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, explain, percent } from "../lib/format.js";
import { keycap } from "../lib/shortcuts.js";
import { debounced } from "../lib/time.js";
import { hint, unseen } from "../lib/widgets.js";
import { askForLocalConcept, conceptsByMeaning, conceptsByName, distinct } from "./concepts.js";
/** @import {Draft} from "./judgement.js" */
/** @import {Concept} from "../lib/types.js" */
/** @typedef {{concept: Concept, relation: string}} Choice */

const MOST_FOUND = 7;
const RELATIONS = [
  ["exact", "means exactly"],
  ["broad", "is a kind of (broad)"],
  ["narrow", "includes (narrow)"],
  ["related", "is related to"],
];

/** @param {Concept} concept */
function describe({ cui, name, consumer_name, matched_term, score, ingredients }) {
  const others = new Map([consumer_name, matched_term ?? name].map((other) => [other.toLowerCase(), other]));
  others.delete(name.toLowerCase());
  if (ingredients) others.set("", `a brand of ${ingredients.map((drug) => drug.name).join(", ")}`);
  return [
    h("span", { class: "names" }, h("strong", {}, name), h("small", {}, [...others.values(), cui].join(" · "))),
    score !== undefined &&
      h("span", { class: "score", title: "The estimated chance that it is right" }, percent(score)),
  ];
}

/** @param {string} vocabulary @param {Draft} draft */
export function conceptPicker(vocabulary, { term, longForm, proposed, chosen }) {
  const list = h("div", { class: "options", role: "group", "aria-label": "Concepts", tabindex: -1 });
  const outcome = h("div", { class: "outcome", "aria-live": "polite" });
  const status = h("p", { class: "hint", role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: "Search concepts",
    "aria-label": "Search concepts",
    "aria-keyshortcuts": "/",
    maxlength: 200,
  });
  /** @type {Concept[]} */
  let shown = [];
  /** The matches by name of the latest search. @type {Promise<Concept[]>} */
  let named = Promise.resolve([]);
  let searched = "";

  /** @param {Concept} concept */
  const isChosen = ({ cui }) => chosen.some((choice) => choice.concept.cui === cui);

  /** @param {Choice[]} choices */
  function choose(choices) {
    chosen = choices;
    list.dispatchEvent(new Event("chosen", { bubbles: true }));
    list.querySelectorAll("input").forEach((box, at) => (box.checked = isChosen(shown[at])));
    fill(
      outcome,
      chosen.map(sense),
      !chosen.length && hint("No concept is chosen. If accepted, a new term becomes a local concept of its own."),
    );
  }

  /** @param {Concept} concept @param {boolean} keepsOthers */
  function toggle(concept, keepsOthers) {
    const others = keepsOthers ? chosen.filter((choice) => choice.concept.cui !== concept.cui) : [];
    choose(keepsOthers && isChosen(concept) ? others : [...others, { concept, relation: "exact" }]);
  }

  /** @param {Choice} choice @param {number} at */
  function sense(choice, at) {
    const isLast = at === chosen.length - 1;
    const relation = select(RELATIONS, choice.relation, {
      "aria-label": `Relation to ${choice.concept.name}`,
      "aria-keyshortcuts": isLast && "E",
      onchange: () => (choice.relation = relation.value),
      onshortcut: (event) => {
        event.preventDefault();
        relation.selectedIndex = (relation.selectedIndex + 1) % RELATIONS.length;
        choice.relation = relation.value;
      },
    });
    const drop = button("×", () => toggle(choice.concept, true), {
      class: "quiet",
      "aria-label": `Drop ${choice.concept.name}`,
    });
    return h("p", {}, unseen(term), isLast && keycap("E"), relation, h("strong", {}, choice.concept.name), drop);
  }

  /** @param {Concept[]} concepts */
  function offer(concepts) {
    shown = distinct(concepts);
    fill(
      list,
      shown.map((concept, at) => {
        const key = at < 9 && String(at + 1);
        const box = h("input", {
          type: "checkbox",
          checked: isChosen(concept),
          "aria-keyshortcuts": key,
          onchange: () => toggle(concept, true),
          onshortcut: (event) => {
            event.preventDefault();
            toggle(concept, event.detail.shiftKey);
          },
        });
        return h("label", { class: "option" }, key && keycap(key), box, describe(concept));
      }),
    );
  }

  function offerProposed() {
    offer([...proposed, ...chosen.map((choice) => choice.concept)]);
    fill(status, !shown.length && "No known concept comes close. Search for one, or make one.");
  }

  /** Matches by name come at once. Those by meaning can be slow, so they are added below, and no number changes. */
  async function find() {
    const q = search.value.trim();
    if (q === searched) return;
    searched = q;
    named = q ? conceptsByName(vocabulary, q) : Promise.resolve([]);
    if (!q) return offerProposed();
    fill(status, "Searching…");
    try {
      const byName = await named;
      if (q !== searched) return;
      offer(byName.slice(0, MOST_FOUND));
      const byMeaning = await conceptsByMeaning(vocabulary, q);
      if (q !== searched) return;
      const room = Math.max(0, MOST_FOUND - shown.length);
      offer([...shown, ...byMeaning.slice(0, room)]);
      const advice = byName.length
        ? `${count(shown.length, "concept")} found.`
        : "No name matches. These are near in meaning.";
      fill(status, shown.length ? advice : "Nothing was found. Try other words, or make a concept.");
    } catch (error) {
      if (q === searched) fill(status, explain(error));
    }
  }

  search.addEventListener("input", debounced(find));
  search.addEventListener("keydown", async (event) => {
    // Escape would clear the results, just as the curator leaves the field to choose one by number.
    if (event.key === "Escape" && !search.closest("dialog")) event.preventDefault();
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    find();
    // Only a match by name is chosen unseen: the nearest in meaning is often wrong.
    const [first] = await named.catch(() => []);
    if (first) toggle(first, false);
    // The field is left, so that the keys work again.
    list.focus();
  });

  const create = () =>
    askForLocalConcept(vocabulary, search.value.trim() || longForm || term, (concept) => {
      offer([...shown, concept]);
      toggle(concept, false);
    });
  const tools = h(
    "div",
    { class: "search" },
    h("span", { class: "keyed" }, search, keycap("/")),
    button(["None", keycap("0")], () => choose([]), { "aria-keyshortcuts": "0" }),
    button(["New", unseen(" local concept"), keycap("N")], create, { "aria-keyshortcuts": "N" }),
  );
  offerProposed();
  choose(chosen);
  return {
    element: h("div", { class: "picker" }, tools, list, status, outcome),
    names: () => chosen.map(({ concept }) => concept.name),
    senses: () => chosen.map(({ concept, relation }) => ({ cui: concept.cui, relation })),
  };
}
