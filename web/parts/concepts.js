// Finding and naming concepts.

import { ask, get, vocabularyPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
/** @import {Concept} from "../lib/types.js" */

/** Below this score, a runner-up is only noise to read. */
const PLAUSIBLE = 0.05;
/** What terminologies add to a name only to file it: `[d]cramp nos (finding)`. */
const FILING_MARKS = [
  /^\[[a-z]{1,2}\] ?/i,
  / \((disorder|finding|procedure|qualifier value|observable entity|substance|body structure|morphologic abnormality|physical object|organism|regime\/therapy|product|occupation|attribute|environment|cell|cell structure|assessment scale|ethnic group|person|geographic location|situation|event|function|specimen|context-dependent category)\)$/,
  /,? nos$/i,
];

/** @param {string} name */
const unfiled = (name) => FILING_MARKS.reduce((text, mark) => text.replace(mark, ""), name) || name;

/** What the pages call a concept. @param {Concept} concept */
export const plainName = ({ cui, name, consumer_name }) => unfiled(consumer_name || name) || cui;

/** Its professional name, if that says more than the plain one. @param {Concept} concept */
export function otherName(concept) {
  const name = unfiled(concept.name);
  return name.toLowerCase() === plainName(concept).toLowerCase() ? "" : name;
}

/** @param {Concept} concept */
export function conceptLabel(concept) {
  const details = [otherName(concept), concept.cui].filter((detail) => detail && detail !== plainName(concept));
  return [plainName(concept), " ", h("small", {}, details.join(" · "))];
}

/** @param {Concept[]} mappings */
export const plausible = (mappings) => mappings.filter(({ score = 1 }) => score >= PLAUSIBLE);

/** @template {{cui: string}} T @param {T[]} concepts */
export const distinct = (concepts) =>
  concepts.filter(({ cui }, at) => concepts.findIndex((other) => other.cui === cui) === at);

/** @param {string} vocabulary @param {string} route @param {string} q @returns {Promise<(Concept & {term?: string})[]>} */
const search = async (vocabulary, route, q) =>
  (await get(`${vocabularyPath(vocabulary)}/${route}`, { q, limit: 5 })).items;

/** By id, name or term. One that is called just so comes first. @param {string} vocabulary @param {string} q @returns {Promise<Concept[]>} */
export async function conceptsByName(vocabulary, q) {
  const routes = ["local-concepts", "concepts", "complete"];
  const [own, named, completed] = await Promise.all(routes.map((route) => search(vocabulary, route, q)));
  const [likeliest, ...others] = completed.map((item) => ({ ...item, matched_term: item.term }));
  const all = distinct([...(likeliest ? [likeliest] : []), ...own, ...others, ...named]);
  /** @param {Concept} concept */
  const isCalledSo = (concept) =>
    [concept.cui, concept.name, plainName(concept), otherName(concept)].some(
      (name) => name.toLowerCase() === q.toLowerCase(),
    );
  return distinct([...all.filter(isCalledSo), ...all]);
}

/** @param {string} vocabulary @param {string} phrase @returns {Promise<Concept[]>} */
export const conceptsByMeaning = async (vocabulary, phrase) =>
  plausible((await ask(`${vocabularyPath(vocabulary)}/map`, { phrases: [phrase], limit: 5 })).results[0].mappings);

/** @type {Map<string, Promise<Concept>>} */
const known = new Map();
export const forgetConcepts = () => known.clear();
for (const type of ["caller-changed", "hashchange"]) addEventListener(type, forgetConcepts);

/** Votes hold only ids. A concept that cannot be read goes by its id. @param {string} vocabulary @param {string} cui */
export function conceptById(vocabulary, cui) {
  const key = `${vocabulary} ${cui}`;
  const unnamed = { cui, name: cui, consumer_name: cui };
  async function read() {
    const own = (await search(vocabulary, "local-concepts", cui)).find((concept) => concept.cui === cui);
    return own ?? (await search(vocabulary, "concepts", cui))[0] ?? unnamed;
  }
  const concept =
    known.get(key) ??
    read().catch(() => {
      known.delete(key);
      return unnamed;
    });
  known.set(key, concept);
  return concept;
}

/** Shows the id until the name has come. @param {string} vocabulary @param {string} cui */
export function conceptName(vocabulary, cui) {
  const element = h("span", {}, cui);
  conceptById(vocabulary, cui).then((concept) => fill(element, conceptLabel(concept)));
  return element;
}
