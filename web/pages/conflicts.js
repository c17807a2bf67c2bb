// The queue of known terms that a corpus seems to use in another sense.

import { amendAddress } from "../lib/address.js";
import { get } from "../lib/api.js";
import { button, field, fieldGrid, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { loaded, paged, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { badge, empty, hint, row } from "../lib/widgets.js";
import { conceptLabel } from "../parts/concepts.js";
import { exampleList } from "../parts/evidence.js";
import { askForJudgement } from "../parts/judgement-form.js";
import { askToRetire } from "../parts/retire.js";
import { aboutJob, outdatedJob } from "../parts/scope.js";
/** @import {Conflict, Job} from "../lib/types.js" */

/** Each card fetches its examples. */
const CARDS = 10;

/** Each action opens the term's form, which shows what it would retire. @param {Job} job @param {Conflict} conflict @param {() => unknown} changed */
function actions({ vocabulary_name: vocabulary }, { term, long_form, proposal }, changed) {
  const chosen = proposal ? [{ concept: proposal, relation: proposal.relation }] : [];
  const draft = { term, longForm: long_form, proposed: proposal ? [proposal] : [], chosen, labels: [] };
  /** @param {string} label @param {"add" | "remap"} [change] */
  const open = (label, change) =>
    button(`${label}…`, () =>
      askForJudgement(`${label}: ${term}`, { vocabulary, term, changed, proposal: draft, change }),
    );
  return row(
    open("Add a sense", "add"),
    open("Remap", "remap"),
    open("Keep it"),
    button("Retire…", () => askToRetire(vocabulary, term, changed), { class: "reject" }),
  );
}

/** @param {Job} job @param {Conflict} conflict @param {() => unknown} changed */
function conflictCard(job, conflict, changed) {
  const { rank, term, authors, concepts, used_like, long_form, proposal, status } = conflict;
  /** @type {[string, import("../lib/dom.js").Child][]} */
  const facts = [
    ["Listed as", concepts.map((concept) => h("div", {}, conceptLabel(concept)))],
    ["Used like", used_like.join(", ")],
    ["May stand for", long_form],
    ["Proposal", proposal && [conceptLabel(proposal), proposal.relation !== "exact" && ` (${proposal.relation})`]],
  ];
  return h(
    "article",
    { class: "card" },
    h(
      "header",
      {},
      row(h("h2", { class: "term" }, term), status !== "open" && badge(status)),
      hint(count(authors, "author")),
    ),
    h(
      "dl",
      { class: "keys" },
      facts.map(([name, value]) => value && [h("dt", { class: "hint" }, name), h("dd", {}, value)]),
    ),
    may("curator") && [
      loaded(async () => exampleList((await get(`/v1/jobs/${job.id}/conflicts/${rank}`)).examples)),
      actions(job, conflict, changed),
    ],
  );
}

export const conflictsPage = aboutJob((job, { params }) => {
  const refusal = outdatedJob(job);
  if (refusal) return refusal;
  const shown = select(
    [
      ["", "Waiting for me"],
      ["all", "All"],
    ],
    params.get("show"),
  );
  const results = region();
  const changed = () => results.update(list);

  function list() {
    amendAddress("conflicts", { job: job.id, show: shown.value });
    const waiting = shown.value ? {} : { status: "open", unvoted: true };
    return paged(
      `/v1/jobs/${job.id}/conflicts`,
      { ...waiting, limit: CARDS },
      {
        item: (conflict) => conflictCard(job, conflict, changed),
        frame: (cards) => cards,
        none: empty("There are none", "No known term that seems to mean something else is waiting here."),
      },
    );
  }

  results.show(list);
  return [h("div", { class: "card", onchange: changed }, fieldGrid(field("Show", shown))), results.element];
});
