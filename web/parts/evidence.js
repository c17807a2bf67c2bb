// A suggestion, and the evidence for it.

import { get, getAll } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { loaded } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { badge, disclosure, hint, row } from "../lib/widgets.js";
import { askForJudgement } from "./judgement-form.js";
import { draftOf } from "./judgement.js";
import { useOverTime } from "./timeline.js";
/** @import {Evidence, Example, Job, Suggestion} from "../lib/types.js" */

const MOST_VARIANTS = 6;
const JOBS_SEARCHED = 5;

/** @param {Job} job @param {{id: string}} suggestion @returns {Promise<Suggestion & Evidence>} */
export const fetchEvidence = (job, { id }) => get(`/v1/jobs/${job.id}/suggestions/${id}`);

/** Offsets count code points, and JavaScript's strings do not. @param {Example} example */
function marked({ text, start, end }) {
  const points = [...text];
  return h(
    "li",
    {},
    points.slice(0, start).join(""),
    h("mark", {}, points.slice(start, end).join("")),
    points.slice(end).join(""),
  );
}

/** @param {Example[]} examples */
export function exampleList(examples) {
  const absent = may("curator")
    ? "There are no examples. They go when their corpus is deleted."
    : "Only curators see example sentences.";
  return examples.length ? h("ul", { class: "examples" }, examples.map(marked)) : hint(absent);
}

/** @param {Suggestion} suggestion */
export function facts({ kind, long_form, variants, frequency, documents, authors, in_references, semantic_types }) {
  const counts = [count(frequency, "use"), count(documents, "document"), count(authors, "author")].join(" · ");
  return h(
    "div",
    { class: "facts" },
    row(
      badge(kind),
      long_form && h("span", {}, "for ", h("strong", {}, long_form)),
      in_references && badge("in a reference"),
      semantic_types.map(({ name }) => badge(name)),
      hint(counts),
    ),
    variants.length > 0 &&
      hint(
        "Also written ",
        variants.slice(0, MOST_VARIANTS).map((variant, at) => [at > 0 && ", ", h("i", {}, variant)]),
      ),
  );
}

/** @param {Suggestion} suggestion @param {Evidence} evidence */
export function evidenceView({ cluster }, { examples, reasons, ranks, timeline }) {
  const places = Object.entries(ranks)
    .sort(([, a], [, b]) => a.rank - b.rank)
    .map(([method, { rank }]) => `${method} ${number(rank)}`);
  return [
    h("h3", {}, "In people’s words"),
    exampleList(examples),
    useOverTime(timeline),
    h("h3", {}, "Why it ranks here"),
    h(
      "ul",
      { class: "reasons" },
      reasons.map((reason) => h("li", {}, reason)),
      cluster.seeds.length > 0 && h("li", {}, `Known terms in its cluster: ${cluster.seeds.join(", ")}.`),
      places.length > 1 && h("li", {}, `Rank by method: ${places.join(", ")}.`),
    ),
  ];
}

/** A term's examples from the vocabulary's newest jobs, fetched when they are opened. @param {string} vocabulary @param {string} term */
export function examplesOnDemand(vocabulary, term) {
  async function examples() {
    /** @type {Job[]} */
    const jobs = await getAll("/v1/jobs", { status: "succeeded" });
    for (const job of jobs.filter(({ vocabulary_name }) => vocabulary_name === vocabulary).slice(0, JOBS_SEARCHED)) {
      /** @type {{items: Suggestion[]}} */
      const { items } = await get(`/v1/jobs/${job.id}/suggestions`, {
        q: term,
        words: term.split(/[ -]/).length,
        limit: 200,
      });
      const suggestion = items.find((item) => item.term.toLowerCase() === term.toLowerCase());
      const found = suggestion ? (await fetchEvidence(job, suggestion)).examples : [];
      if (found.length) return exampleList(found);
    }
    return hint("No recent job has examples of it.");
  }
  const element = disclosure("In people’s words");
  element.addEventListener("toggle", () => element.append(loaded(examples)), { once: true });
  return element;
}

/** Its evidence, where a curator can also judge it. @param {Job} job @param {Suggestion} suggestion @param {() => unknown} changed @param {Evidence} [fetched] */
function openSuggestion(job, suggestion, changed, fetched) {
  const { term } = suggestion;
  const evidence = loaded(async () => evidenceView(suggestion, fetched ?? (await fetchEvidence(job, suggestion))));
  const beside = h("div", { class: "stack" }, facts(suggestion), evidence);
  const subject = { vocabulary: job.vocabulary_name, term, changed, proposal: draftOf(suggestion) };
  if (may("curator")) askForJudgement(term, subject, beside);
  else openDialog(term, () => beside);
}

/** A term that opens its evidence. @param {Job} job @param {Suggestion} suggestion @param {() => unknown} changed */
export function termButton(job, suggestion, changed = () => {}) {
  const onclick = () => openSuggestion(job, suggestion, changed);
  return h("button", { type: "button", class: "link", "data-focus": suggestion.id, onclick }, suggestion.term);
}

/** The same, where only the suggestion's id is at hand. @param {Job} job @param {string} id @param {string} term @param {() => unknown} changed */
export function suggestionButton(job, id, term, changed = () => {}) {
  const open = () => fetchEvidence(job, { id }).then((detail) => openSuggestion(job, detail, changed, detail));
  return button(term, open, { class: "link", "data-focus": id });
}
