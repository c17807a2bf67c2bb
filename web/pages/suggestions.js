// A job's suggestions as a table, with filters and bulk decisions.

import { amendAddress, href } from "../lib/address.js";
import { withQuery } from "../lib/api.js";
import { download, field, fieldGrid, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";
import { paged, region } from "../lib/loading.js";
import { inPlace } from "../lib/memory.js";
import { may } from "../lib/session.js";
import { debounced } from "../lib/time.js";
import { badge, disclosure, empty, figure, hint, linkButton, row, table, tableRow } from "../lib/widgets.js";
import { bulkSelection, isDecided } from "../parts/bulk.js";
import { conceptName, otherName, plainName } from "../parts/concepts.js";
import { termButton } from "../parts/evidence.js";
import { caughtUp } from "../parts/outbox.js";
import { aboutJob, goneComparison } from "../parts/scope.js";
/** @import {Job, Suggestion} from "../lib/types.js" */

const ANY = ["", "Any"];

/** @param {Job} job @param {URLSearchParams} params @param {string[][]} otherJobs @param {string} q */
function filterForm(job, params, otherJobs, q) {
  /** @param {string} label @param {string} name @param {(string | string[])[]} options */
  const choice = (label, name, options) => field(label, select(options, params.get(name), { name }));
  /** @param {string} label @param {string} name */
  const entry = (label, name, attributes = {}) =>
    field(label, h("input", { name, value: params.get(name), ...attributes }));
  const more = disclosure(
    "More filters",
    fieldGrid(
      entry("Words", "words", { type: "number", min: 1, max: 12 }),
      entry("Fewest uses", "min_frequency", { type: "number", min: 0 }),
      entry("Cluster", "cluster", { type: "number", min: 0 }),
      entry("Semantic type", "semantic_type", { placeholder: "T184, or its name" }),
      choice("In a reference", "in_references", [ANY, ["true", "Yes"], ["false", "No"]]),
      may("curator") && choice("My vote", "unvoted", [ANY, ["true", "Not cast"]]),
    ),
  );
  more.open = [...params.keys()].some((name) => more.querySelector(`[name="${CSS.escape(name)}"]`));
  return h(
    "form",
    { class: "card", role: "search", autocomplete: "off", onsubmit: (event) => event.preventDefault() },
    fieldGrid(
      entry("Term contains", "q", { type: "search", value: q }),
      choice(
        "Method",
        "method",
        job.methods.toSorted((a, b) => Number(b === "default") - Number(a === "default")),
      ),
      choice("Kind", "kind", [ANY, "synonym", "abbreviation", "misspelling", "unmapped"]),
      choice("Status", "status", [ANY, "open", "disputed", "accepted", "rejected"]),
      otherJobs.length > 0 && choice("New since", "new_since", [["", "Any time"], ...otherJobs]),
    ),
    more,
  );
}

/** The decision, if there is one, or else the proposal. @param {string} vocabulary @param {Suggestion} suggestion */
function conceptCell(vocabulary, { decision, proposal, status }) {
  const related = (/** @type {string} */ relation) => (relation === "exact" ? "" : `${relation}, `);
  if (status === "rejected") return null;
  if (status === "accepted") {
    if (!decision) return h("small", {}, "As curators decided");
    const senses = decision.concepts.map(({ cui, relation }) =>
      h("div", {}, conceptName(vocabulary, cui), relation !== "exact" && ` (${relation})`),
    );
    return senses.length ? senses : h("small", {}, "A concept of its own");
  }
  if (!proposal) return h("small", {}, "None proposed");
  const name = h("span", { title: otherName(proposal) || null }, plainName(proposal));
  return [name, " ", h("small", {}, related(proposal.relation) + percent(proposal.score ?? 0))];
}

export const suggestionsPage = aboutJob(async (job, { params, signal }, otherJobs) => {
  const gone = goneComparison(
    params,
    otherJobs,
    href("suggestions", { ...Object.fromEntries(params), new_since: null }),
  );
  if (gone) return gone;
  // What was typed as a term stays out of the address, and so out of the browser's history.
  const typed = inPlace("search", () => ({ q: "" }));
  const [filters, results, links] = [filterForm(job, params, otherJobs, typed.q), region(), row()];
  const changed = () => load(results.update);
  const selection = may("admin") ? bulkSelection(job.vocabulary_name, results.element, changed) : null;

  /** @param {Suggestion} suggestion */
  function line(suggestion) {
    const { rank, kind, long_form, frequency, authors, status, votes } = suggestion;
    return tableRow(
      ...(selection ? [selection.box(suggestion)] : []),
      figure(number(rank)),
      [termButton(job, suggestion, changed), long_form && h("small", {}, ` ${long_form}`)],
      badge(kind),
      conceptCell(job.vocabulary_name, suggestion),
      figure(number(frequency)),
      figure(number(authors)),
      [badge(status), !isDecided(suggestion) && votes > 0 && hint(count(votes, "vote"))],
    );
  }

  /** @param {Element[]} rows */
  function frame(rows) {
    const headings = [figure("Rank"), "Term", "Kind", "Concept", figure("Uses"), figure("Authors"), "Status"];
    return table("Suggestions", [...(selection ? [selection.all] : []), ...headings], rows);
  }

  /** @param {typeof results.update} present */
  async function load(present) {
    if (signal.aborted) return;
    const { q, ...choices } = Object.fromEntries(
      [...new FormData(filters)].map(([name, value]) => [name, String(value).trim()]),
    );
    typed.q = q;
    amendAddress("suggestions", { job: job.id, ...choices });
    fill(
      links,
      download("Download CSV", withQuery(`/v1/jobs/${job.id}/export`, { q, ...choices })),
      may("curator") &&
        !q &&
        linkButton("Review these", href("review", { job: job.id, ...choices, status: null, unvoted: null })),
    );
    const none = empty("No suggestion matches", "Loosen a filter, or mine more text.");
    await present(() => paged(`/v1/jobs/${job.id}/suggestions`, { q, ...choices }, { item: line, frame, none }));
  }

  filters.addEventListener(
    "input",
    debounced(() => load(results.show)),
  );
  filters.append(links);
  await caughtUp();
  await load(results.show);
  return [filters, results.element, selection?.bar];
});
