// Looking a term up, and adding, remapping or retiring it. The term never enters the address.

import { go } from "../lib/address.js";
import { get, vocabularyPath } from "../lib/api.js";
import { button, field } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { paged, region } from "../lib/loading.js";
import { inPlace } from "../lib/memory.js";
import { may } from "../lib/session.js";
import { debounced } from "../lib/time.js";
import { badge, disclosure, empty, hint, row } from "../lib/widgets.js";
import { conceptLabel, otherName, plainName } from "../parts/concepts.js";
import { flaggedDecisions } from "../parts/flagged.js";
import { askForJudgement } from "../parts/judgement-form.js";
import { askToEditConcept, isLocalConcept } from "../parts/local-concepts.js";
import { askToRetire } from "../parts/retire.js";
import { reviewCard } from "../parts/review-card.js";
import { aboutVocabulary } from "../parts/scope.js";
import { askForWording } from "../parts/wording.js";
/** @import {Definition, Review} from "../lib/types.js" */

/** What was last looked up here. */
const lastSearch = () => inPlace("search", () => ({ q: "" }));

/** @param {string} vocabulary @param {string} term */
export function openTerm(vocabulary, term) {
  go("terms", { vocabulary });
  lastSearch().q = term;
}

/** @param {string} vocabulary @param {Definition} concept @param {() => void} changed */
const editButton = (vocabulary, concept, changed) =>
  isLocalConcept(concept)
    ? button("Edit…", () => askToEditConcept(vocabulary, concept, changed), { class: "quiet" })
    : button("Reword…", () => askForWording(vocabulary, concept), { class: "quiet" });

/** @param {string} vocabulary @param {Definition} definition @param {() => void} changed */
function meaning(vocabulary, definition, changed) {
  const { cui, explanation, relation, local, attached, disparaged } = definition;
  return h(
    "li",
    {},
    h(
      "div",
      {},
      row(
        h("strong", {}, plainName(definition)),
        h("small", {}, cui),
        local && badge("local"),
        attached && badge("from a reference"),
        disparaged && badge("disparaged"),
        relation !== "exact" && badge(relation),
      ),
      otherName(definition) && hint(`Professional name: ${otherName(definition)}`),
      explanation && hint(explanation),
    ),
    may("curator") && editButton(vocabulary, definition, changed),
  );
}

/** One spelling's senses. A lookup can find several spellings, such as “AIDS” and “aid”. @param {string} vocabulary @param {Definition[]} senses @param {() => void} changed */
function entryCard(vocabulary, senses, changed) {
  const [{ term }] = senses;
  const onCard = senses.map(({ cui }) => cui);
  const judge = (/** @type {string} */ verb) =>
    button(`${verb}…`, () => askForJudgement(`${verb} “${term}”`, { vocabulary, term, changed, onCard }));
  const retire = button("Retire…", () => askToRetire(vocabulary, term, changed, onCard), { class: "reject" });
  const isOwn = senses.some((sense) => !sense.attached);
  return h(
    "article",
    { class: "card entry" },
    h(
      "header",
      {},
      h("h2", { class: "term" }, term),
      may("curator") && (isOwn ? row(judge("Remap"), retire) : judge("Add")),
    ),
    h(
      "ul",
      { class: "items" },
      senses.map((sense) => meaning(vocabulary, sense, changed)),
    ),
    may("curator") &&
      senses.some((sense) => sense.attached) &&
      hint("A meaning that comes from a reference stays for as long as that reference is attached."),
  );
}

/** Those that curators made, published or not. @param {string} vocabulary */
function localConcepts(vocabulary) {
  const list = region();
  /** @param {Definition} concept */
  const item = (concept) =>
    h(
      "li",
      {},
      h("div", {}, conceptLabel(concept), concept.explanation && hint(concept.explanation)),
      editButton(vocabulary, concept, () => list.update(read)),
    );
  const frame = (/** @type {Element[]} */ items) => h("ul", { class: "items" }, items);
  const none = hint("Curators have made none.");
  const read = () => paged(`${vocabularyPath(vocabulary)}/local-concepts`, { local: true }, { item, frame, none });
  const element = disclosure("Local concepts", list.element);
  element.addEventListener("toggle", () => element.open && list.show(read));
  return element;
}

export const termsPage = aboutVocabulary((vocabulary) => {
  const path = vocabularyPath(vocabulary);
  const [results, flagged] = [region(), region()];
  const last = lastSearch();
  const search = h("input", {
    value: last.q,
    type: "search",
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
    class: "large",
    oninput: debounced(() => lookUp()),
  });

  /** @param {string} q */
  async function answer(q) {
    /** @type {[{vocabulary: {version: number}, concepts: Definition[]}, {items: Definition[]}, {items: Review[]}]} */
    const [found, similar, reviews] = await Promise.all([
      get(`${path}/lookup`, { q }),
      get(`${path}/complete`, { q }),
      may("curator") ? get(`${path}/reviews`, { term: q }) : { items: [] },
    ]);
    const spellings = [...new Set(found.concepts.map(({ term }) => term.toLowerCase()))];
    const others = [...new Set(similar.items.map(({ term }) => term))].filter(
      (term) => !spellings.includes(term.toLowerCase()),
    );
    const add = () => askForJudgement(`Add “${q}”`, { vocabulary, term: q, changed });
    const version = `version ${found.vocabulary.version}`;
    return [
      others.length > 0 &&
        row(
          hint("Similar:"),
          others.map((term) => button(term, () => lookUp(term), { class: "chip" })),
        ),
      spellings.length
        ? [
            h("h2", { class: "eyebrow" }, `In ${version}`),
            spellings.map((spelling) =>
              entryCard(
                vocabulary,
                found.concepts.filter(({ term }) => term.toLowerCase() === spelling),
                changed,
              ),
            ),
          ]
        : empty(
            `“${q}” is not in ${version}`,
            "A term that is accepted appears once the next version is published.",
            may("curator") && button("Add this term…", add, { class: "primary" }),
          ),
      reviews.items.map((review) => [
        h("h2", { class: "eyebrow" }, "Its review"),
        reviewCard(vocabulary, review, changed),
      ]),
    ];
  }

  function lookUp(typed = search.value, present = results.show) {
    search.value = last.q = typed;
    const q = typed.trim();
    present(() =>
      q
        ? answer(q)
        : empty(
            "Type a term",
            may("curator")
              ? "See what it means, remap or retire it, or add it if it is missing."
              : "See each of its meanings.",
          ),
    );
  }

  function changed() {
    lookUp(search.value, results.update);
    if (may("curator")) flagged.update(() => flaggedDecisions(vocabulary, vocabulary, changed));
  }

  changed();
  return [
    h("div", { role: "search" }, field("Look a term up", search)),
    results.element,
    flagged.element,
    may("curator") && localConcepts(vocabulary),
  ];
});
