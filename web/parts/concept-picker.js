// Chooses what a term means, among proposed concepts, found ones and new ones.

import { button, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, explain, percent } from "../lib/format.js";
import { keycap } from "../lib/shortcuts.js";
import { debounced } from "../lib/time.js";
import { toast } from "../lib/toast.js";
import { holdingKeys } from "../lib/type-ahead.js";
import { hint, unseen } from "../lib/widgets.js";
import { conceptsByMeaning, conceptsByName, distinct, otherName, plainName } from "./concepts.js";
import { askForLocalConcept } from "./local-concepts.js";
/** @import {Draft} from "./judgement.js" */
/** @import {Concept} from "../lib/types.js" */
/**
 * The miner's proposal gives way to whatever the curator chooses. A pinned choice goes only if it is itself dropped.
 * @typedef {{concept: Concept, relation: string, isProposal?: boolean, isPinned?: boolean}} Choice
 */

const MOST_FOUND = 7;
const OWN_CONCEPT = "If accepted, the term becomes a local concept of its own.";
const RELATIONS = [
  ["exact", "means exactly"],
  ["broad", "is a kind of (broad)"],
  ["narrow", "includes (narrow)"],
  ["related", "is related to"],
];

/** @param {Concept} concept */
function describe(concept) {
  const { cui, matched_term = "", score, ingredients } = concept;
  const name = plainName(concept);
  const others = new Map([otherName(concept), matched_term].map((other) => [other.toLowerCase(), other]));
  others.delete("");
  others.delete(name.toLowerCase());
  if (ingredients) others.set("", `a brand of ${ingredients.map((drug) => drug.name).join(", ")}`);
  return [
    h("span", { class: "names" }, h("strong", {}, name), h("small", {}, [...others.values(), cui].join(" · "))),
    score !== undefined &&
      h("span", { class: "score", title: "The estimated chance that it is right" }, percent(score)),
  ];
}

/** @param {string} vocabulary @param {Draft} draft */
export function conceptPicker(vocabulary, { term, longForm, proposed, chosen, ifNone = OWN_CONCEPT }) {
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
  /** @type {string | null} */
  let searched = "";

  /** @param {Concept} concept */
  const isChosen = ({ cui }) => chosen.some((choice) => choice.concept.cui === cui);

  const announce = () => list.dispatchEvent(new Event("chosen", { bubbles: true }));

  /** @param {Choice[]} choices */
  function choose(choices) {
    chosen = choices;
    announce();
    list.querySelectorAll("input").forEach((box, at) => (box.checked = isChosen(shown[at])));
    fill(outcome, chosen.map(sense), !chosen.length && hint(`No concept is chosen. ${ifNone}`));
  }

  /** @param {Concept} concept @param {boolean} keepsOthers */
  function toggle(concept, keepsOthers) {
    const others = chosen.filter((choice) => choice.concept.cui !== concept.cui && (keepsOthers || choice.isPinned));
    choose(keepsOthers && isChosen(concept) ? others : [...others, { concept, relation: "exact" }]);
  }

  /** @param {Concept} concept @param {boolean} keepsProposal */
  function tick(concept, keepsProposal) {
    if (!isChosen(concept)) chosen = chosen.filter((choice) => keepsProposal || !choice.isProposal);
    toggle(concept, true);
  }

  /** @param {Choice} choice @param {number} at */
  function sense(choice, at) {
    const isLast = at === chosen.length - 1;
    const name = plainName(choice.concept);
    function relate() {
      Object.assign(choice, { relation: relation.value, isProposal: false });
      announce();
    }
    const relation = select(RELATIONS, choice.relation, {
      "aria-label": `Relation to ${name}`,
      "aria-keyshortcuts": isLast && "E",
      onchange: relate,
      onshortcut: (event) => {
        event.preventDefault();
        relation.selectedIndex = (relation.selectedIndex + 1) % RELATIONS.length;
        relate();
      },
    });
    const drop = button("×", () => toggle(choice.concept, true), {
      class: "quiet",
      "aria-label": `Drop ${name}`,
    });
    return h("p", {}, unseen(term), isLast && keycap("E"), relation, h("strong", {}, name), drop);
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
          onclick: (event) => tick(concept, event.shiftKey),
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
      if (q !== searched) return;
      // Otherwise the same words could not be searched for again.
      searched = null;
      fill(status, explain(error), " ", button("Search again", find, { class: "chip" }));
    }
  }

  /** Only a match by name is chosen unseen: the nearest in meaning is often wrong. */
  async function chooseFirst() {
    find();
    const [first] = await named.catch(() => []);
    if (first) toggle(first, false);
    // The field is left, so that the keys work again.
    list.focus();
    return first !== undefined || !search.value.trim();
  }

  search.addEventListener("input", debounced(find));
  search.addEventListener("keydown", async (event) => {
    // Escape would clear the results, just as the curator leaves the field to choose one by number.
    if (event.key === "Escape" && !search.closest("dialog")) event.preventDefault();
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const dropped = await holdingKeys(chooseFirst);
    if (dropped) toast("No concept was chosen, so the keys that you typed after the search were ignored.");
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
    button(["None", keycap("0")], () => choose(chosen.filter((choice) => choice.isPinned)), {
      "aria-keyshortcuts": "0",
    }),
    button(["New", unseen(" local concept"), keycap("N")], create, { "aria-keyshortcuts": "N" }),
  );
  offerProposed();
  choose(chosen);
  return {
    element: h("div", { class: "picker" }, tools, list, status, outcome),
    choices: () => chosen,
  };
}
