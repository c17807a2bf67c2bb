// Finding, naming and making concepts.

import { get, post, vocabularyPath } from "../lib/api.js";
import { field, form, submit } from "../lib/controls.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { hint, row } from "../lib/widgets.js";
/** @import {Concept} from "../lib/types.js" */

/** Below this score, a runner-up is only noise to read. */
const PLAUSIBLE = 0.05;

/** @param {Concept[]} mappings */
export const plausible = (mappings) => mappings.filter(({ score = 1 }) => score >= PLAUSIBLE);

/** @param {Concept[]} concepts */
export const distinct = (concepts) =>
  concepts.filter(({ cui }, at) => concepts.findIndex((other) => other.cui === cui) === at);

/** @param {string} vocabulary @param {string} q @returns {Promise<Concept[]>} */
const ownConcepts = async (vocabulary, q) =>
  (await get(`${vocabularyPath(vocabulary)}/local-concepts`, { q, limit: 3 })).items;

/** @param {string} vocabulary @param {string} q @returns {Promise<Concept[]>} */
export async function conceptsByName(vocabulary, q) {
  if (/^(CL?\d{7,}|[A-Z]+:[A-Z]?\d+)$/.test(q)) return [await conceptById(vocabulary, q)].filter(({ name }) => name !== q);
  const [own, { items }] = await Promise.all([
    ownConcepts(vocabulary, q),
    get(`${vocabularyPath(vocabulary)}/complete`, { q, limit: 5 }),
  ]);
  const completed = items.map((/** @type {Concept & {term: string}} */ item) => ({ ...item, matched_term: item.term }));
  return [...completed.slice(0, 1), ...own, ...completed.slice(1)];
}

/** @param {string} vocabulary @param {string} phrase @returns {Promise<Concept[]>} */
export const conceptsByMeaning = async (vocabulary, phrase) =>
  plausible((await post(`${vocabularyPath(vocabulary)}/map`, { phrases: [phrase], limit: 5 })).results[0].mappings);

/** @type {Map<string, Promise<Concept>>} */
const known = new Map();
addEventListener("caller-changed", () => known.clear());

/** Votes hold only ids. A concept that cannot be read goes by its id. @param {string} vocabulary @param {string} cui */
export function conceptById(vocabulary, cui) {
  const path = `${vocabularyPath(vocabulary)}/concepts/${encodeURIComponent(cui)}`;
  const read = async () => (await ownConcepts(vocabulary, cui)).find((own) => own.cui === cui) ?? (await get(path));
  const concept =
    known.get(path) ??
    read().catch(() => {
      known.delete(path);
      return { cui, name: cui, consumer_name: cui };
    });
  known.set(path, concept);
  return concept;
}

/** @param {string} text CURIEs, with commas between them. */
function parseCodes(text) {
  const curies = text.split(",").filter((curie) => curie.trim());
  return curies.map((curie) => {
    const [system, ...code] = curie.split(":");
    return { system: system.trim(), code: code.join(":").trim() };
  });
}

/** @param {string} vocabulary @param {string} name @param {(concept: Concept) => void} made */
export function askForLocalConcept(vocabulary, name, made) {
  openDialog("New local concept", (close) =>
    form(
      async (data) => {
        const request = Object.fromEntries([...data].filter(([, value]) => value));
        const codes = parseCodes(String(data.get("codes")));
        const concept = await post(`${vocabularyPath(vocabulary)}/local-concepts`, { ...request, codes });
        close();
        made(concept);
      },
      hint("For a meaning that the vocabulary lacks. It is marked as local, and other curators can find it."),
      field(
        "Professional name",
        h("input", { name: "name", value: name, required: true, maxlength: 200, autofocus: true }),
      ),
      field("Lay name", h("input", { name: "consumer_name", maxlength: 200 }), "If it differs."),
      field("Explanation", h("input", { name: "explanation", maxlength: 2000 })),
      field("Codes", h("input", { name: "codes" }), "Optional, such as SNOMEDCT:12345, ICD10CM:R51.9"),
      row(submit("Make the concept")),
    ),
  );
}
