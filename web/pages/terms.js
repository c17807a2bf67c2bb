// Looking a term up, and adding, remapping or retiring it. The term never enters the address.

import { go } from "../lib/address.js";
import { get, vocabularyPath } from "../lib/api.js";
import { button, field } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { paged, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { debounced } from "../lib/time.js";
import { badge, empty, hint, row } from "../lib/widgets.js";
import { castWithUndo } from "../parts/ballots.js";
import { askForJudgement, draftFrom } from "../parts/judgement.js";
import { reviewCard } from "../parts/review-card.js";
import { aboutVocabulary } from "../parts/scope.js";
import { askForWording } from "../parts/wording.js";
/** @import {Definition, Review} from "../lib/types.js" */

/** The term that another page sent the user here to see. */
let awaited = "";

/** @param {string} vocabulary @param {string} term */
export function openTerm(vocabulary, term) {
  awaited = term;
  go("terms", { vocabulary });
}

/** @param {string} vocabulary @param {Definition} definition */
function meaning(vocabulary, definition) {
  const { cui, name, consumer_name, explanation, relation, local, disparaged } = definition;
  return h(
    "li",
    {},
    h(
      "div",
      {},
      row(
        h("strong", {}, name),
        h("small", {}, cui),
        local && badge("local"),
        disparaged && badge("disparaged"),
        relation !== "exact" && badge(relation),
      ),
      consumer_name.toLowerCase() !== name.toLowerCase() && hint(`In lay words: ${consumer_name}`),
      explanation && hint(explanation),
    ),
    may("curator") && button("Reword…", () => askForWording(vocabulary, definition), { class: "quiet" }),
  );
}

/** One spelling's senses. A lookup can find several spellings, such as “AIDS” and “aid”. @param {string} vocabulary @param {Definition[]} senses @param {() => void} changed */
function entryCard(vocabulary, senses, changed) {
  const [{ term, disparaged }] = senses;
  const remap = () =>
    askForJudgement(
      `Remap “${term}”`,
      vocabulary,
      () => draftFrom(vocabulary, term, senses, disparaged ? ["disparaged"] : []),
      changed,
    );
  const retire = () =>
    castWithUndo(vocabulary, [{ term, verdict: "reject", concepts: [], labels: [] }], may("admin"), changed);
  return h(
    "article",
    { class: "card entry" },
    h(
      "header",
      {},
      h("h2", { class: "term" }, term),
      may("curator") && row(button("Remap…", remap), button("Retire", retire, { class: "reject" })),
    ),
    h("ul", { class: "items" }, senses.map((sense) => meaning(vocabulary, sense))),
  );
}

export const termsPage = aboutVocabulary((vocabulary) => {
  const path = vocabularyPath(vocabulary);
  const [results, flagged] = [region(), region()];
  const search = h("input", {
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
    const add = () => askForJudgement(`Add “${q}”`, vocabulary, () => draftFrom(vocabulary, q, [], []), changed);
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

  function lookUp(typed = search.value) {
    search.value = typed;
    const q = typed.trim();
    results.show(() =>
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
    lookUp();
    if (!may("curator")) return;
    flagged.show(() =>
      paged(
        `${path}/reviews`,
        { flagged: true, limit: 20 },
        {
          item: (/** @type {Review} */ review) => reviewCard(vocabulary, review, changed),
          frame: (cards) => [h("h2", { class: "eyebrow" }, "Flagged decisions"), cards],
          none: hint("No decision is flagged. One would be listed here if a new import dropped its concept."),
        },
      ),
    );
  }

  search.value = awaited;
  awaited = "";
  changed();
  return [h("div", { role: "search" }, field("Look a term up", search)), results.element, flagged.element];
});
