// A job's suggestions as a table, with filters and bulk decisions.

import { href } from "../lib/address.js";
import { withQuery } from "../lib/api.js";
import { button, field, fieldGrid, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { paged, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { debounced } from "../lib/time.js";
import { badge, disclosure, download, empty, figure, hint, linkButton, row, table, tableRow } from "../lib/widgets.js";
import { castWithUndo } from "../parts/ballots.js";
import { termButton } from "../parts/evidence.js";
import { draftOf } from "../parts/judgement.js";
import { aboutJob } from "../parts/scope.js";
/** @import {Job, Suggestion, Verdict} from "../lib/types.js" */

const ANY = ["", "Any"];

/** @param {Job} job @param {URLSearchParams} params @param {string[][]} otherJobs */
function filterForm(job, params, otherJobs) {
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
      entry("Term contains", "q", { type: "search" }),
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

/** @param {Suggestion} suggestion @param {Verdict} verdict */
function bulkJudgement(suggestion, verdict) {
  const { term, chosen, labels } = draftOf(suggestion);
  const concepts = chosen.map(({ concept, relation }) => ({ cui: concept.cui, relation }));
  return verdict === "accept" ? { term, verdict, concepts, labels } : { term, verdict, concepts: [], labels: [] };
}

/** @param {Suggestion["proposal"]} proposal */
function proposalCell(proposal) {
  if (!proposal) return h("small", {}, "None");
  const relation = proposal.relation === "exact" ? "" : `${proposal.relation}, `;
  return [proposal.name, " ", h("small", {}, relation + percent(proposal.score ?? 0))];
}

export const suggestionsPage = aboutJob((job, { params, signal }, otherJobs) => {
  const [filters, results, links] = [filterForm(job, params, otherJobs), region(), row()];
  const bulk = h("div", { class: "actions", hidden: true });
  /** @type {Map<HTMLInputElement, Suggestion>} */
  let boxes = new Map();

  function showSelection() {
    const selected = [...boxes].filter(([box]) => box.checked).map(([, suggestion]) => suggestion);
    const decide = (/** @type {Verdict} */ verdict) => () =>
      castWithUndo(
        job.vocabulary_name,
        selected.map((suggestion) => bulkJudgement(suggestion, verdict)),
        true,
        load,
      );
    bulk.hidden = !selected.length;
    fill(
      bulk,
      row(
        button(`Accept ${selected.length}`, decide("accept"), { class: "primary" }),
        button(`Reject ${selected.length}`, decide("reject"), { class: "reject" }),
      ),
      hint(
        "These are decisions. An accepted term gets the concept shown, or else a local one. Misspellings are labelled disparaged.",
      ),
    );
  }

  /** @param {Suggestion} suggestion @param {typeof boxes} own */
  function line(suggestion, own) {
    const { rank, term, kind, long_form, frequency, authors, status, proposal } = suggestion;
    const box = h("input", { type: "checkbox", "aria-label": `Select ${term}`, onchange: showSelection });
    own.set(box, suggestion);
    return tableRow(
      ...(may("admin") ? [box] : []),
      figure(number(rank)),
      [termButton(job, suggestion, load), long_form && h("small", {}, ` ${long_form}`)],
      badge(kind),
      proposalCell(proposal),
      figure(number(frequency)),
      figure(number(authors)),
      badge(status),
    );
  }

  function load() {
    if (signal.aborted) return;
    const { q, ...choices } = Object.fromEntries(
      [...new FormData(filters)].map(([name, value]) => [name, String(value).trim()]),
    );
    // What was typed as a term stays out of the address, and so out of the browser's history.
    history.replaceState(null, "", href("suggestions", { job: job.id, ...choices }));
    fill(
      links,
      download("Download CSV", withQuery(`/v1/jobs/${job.id}/export`, { q, ...choices })),
      may("curator") &&
        !q &&
        linkButton("Review these", href("review", { job: job.id, ...choices, status: null, unvoted: null })),
    );
    const own = (boxes = new Map());
    showSelection();
    const all = h("input", { type: "checkbox", "aria-label": "Select all shown" });
    all.addEventListener("change", () => {
      for (const box of own.keys()) box.checked = all.checked;
      showSelection();
    });
    const headings = [
      ...(may("admin") ? [all] : []),
      figure("Rank"),
      "Term",
      "Kind",
      "Likely concept",
      figure("Uses"),
      figure("Authors"),
      "Status",
    ];
    results.show(() =>
      paged(
        `/v1/jobs/${job.id}/suggestions`,
        { q, ...choices },
        {
          item: (/** @type {Suggestion} */ suggestion) => line(suggestion, own),
          frame: (rows) => table("Suggestions", headings, rows),
          none: empty("No suggestion matches", "Loosen a filter, or mine more text."),
        },
      ),
    );
  }

  filters.addEventListener("input", debounced(load));
  filters.append(links);
  load();
  return [filters, results.element, bulk];
});
