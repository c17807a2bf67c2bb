// Jobs and evaluations are started and watched in the same way.

import { refresh } from "../lib/address.js";
import { ApiError, get, getAll } from "../lib/api.js";
import { button, checkbox, field, fieldGrid, form, group, select, submit } from "../lib/controls.js";
import { confirmThen } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { capital, count, date, explain, percent } from "../lib/format.js";
import { paged } from "../lib/loading.js";
import { inPlainWords } from "../lib/problems.js";
import { may } from "../lib/session.js";
import { pause } from "../lib/time.js";
import { badge, disclosure, empty, hint, linkButton, row } from "../lib/widgets.js";
import { post, remove } from "../lib/writing.js";
import { followNewestJob, jobInputs, jobName, vocabularyNames } from "./scope.js";
/** @import {Child} from "../lib/dom.js" */
/** @import {Corpus, Job, Version} from "../lib/types.js" */
/**
 * @template T
 * @typedef {{collection: string, title: string, verb: string, methods: string[], fields?: Child,
 *   methodLabel?: (method: string) => string, extras?: (data: FormData) => object, results: (run: T) => Child, none: Child}} Kind
 */
/** @typedef {{corpora: Corpus[], versions: Version[]}} Inputs */

const POLL_MS = 700;

/** @type {Record<string, string>} */
export const METHODS = {
  default: "The terms that a curator is most likely to add",
  learned: "Likeness to the vocabulary’s terms, by boosted trees",
  simiterm: "Nearness to a cluster of known terms (He et al.)",
  context: "The likelihood of a phrase’s contexts (Mujib et al.)",
  logistic: "Stepwise logistic regression (Zeng et al.)",
  cvalue: "The C-value (Frantzi et al.)",
  frequency: "How often the phrase occurs",
  bag_of_words: "A baseline: the terms that share a sentence",
  random: "A baseline: a seeded shuffle",
};

const PARAMETERS = [
  { name: "min_frequency", label: "Fewest uses", placeholder: "3, or 5 if large", min: 1 },
  { name: "min_authors", label: "Fewest authors", placeholder: 3, min: 3, max: 32 },
  { name: "max_words", label: "Most words", placeholder: 5, min: 1, max: 12 },
  { name: "from", label: "From", type: "date" },
  { name: "until", label: "Until", type: "date" },
  { name: "clusters", label: "Clusters", placeholder: 150, min: 1, max: 1000 },
  { name: "q", label: "q, for context", placeholder: 0.5, min: 0.01, max: 0.99, step: 0.01 },
  { name: "seed", label: "Random seed", placeholder: 0, min: 0 },
];

/** @param {Job} run */
const isActive = ({ status }) => status === "queued" || status === "running";

/** @template T @param {Inputs} inputs @param {Kind<T>} kind @param {string} [usual] The vocabulary of the last run. */
function runForm({ corpora, versions }, { collection, verb, methods, methodLabel = String, fields, extras }, usual) {
  const names = vocabularyNames(versions);
  if (!corpora.length || !names.length) {
    return empty(
      "It needs a corpus and a vocabulary",
      "Upload one of each, and then come back.",
      linkButton("Upload files", "#/data", "primary"),
    );
  }
  const references = h("div");
  const vocabulary = select(names, usual, { name: "vocabulary", onchange: offerReferences });
  function offerReferences() {
    const others = names.filter((name) => name !== vocabulary.value);
    fill(
      references,
      others.length > 0 &&
        group(
          "References, which add concepts and semantic types",
          others.map((name) => checkbox(name, { name: "references", value: name })),
        ),
    );
  }
  offerReferences();
  return form(
    async (data) => {
      const lists = Object.fromEntries(["corpora", "references", "methods"].map((name) => [name, data.getAll(name)]));
      if (!lists.corpora.length || !lists.methods.length) throw new Error("choose at least one corpus and one method");
      const given = PARAMETERS.filter(({ name }) => data.get(name)).map(({ name, type }) => [
        name,
        type === "date" ? data.get(name) : Number(data.get(name)),
      ]);
      await post(collection, {
        ...lists,
        name: data.get("name"),
        vocabulary: vocabulary.value,
        parameters: Object.fromEntries(given),
        ...extras?.(data),
      });
      followNewestJob();
      refresh();
    },
    group(
      "Corpora",
      corpora.map(({ id, name, documents }, at) =>
        checkbox([name, h("small", {}, count(documents, "document"))], {
          name: "corpora",
          value: id,
          checked: at === 0,
        }),
      ),
    ),
    fieldGrid(
      field("Vocabulary to extend", vocabulary),
      field("Name", h("input", { name: "name", maxlength: 200, placeholder: "Optional" })),
      fields,
    ),
    references,
    group(
      "Methods",
      Object.entries(METHODS).map(([name, title]) =>
        checkbox(methodLabel(name), { name: "methods", value: name, title, checked: methods.includes(name) }),
      ),
    ),
    disclosure(
      "Parameters",
      fieldGrid(
        PARAMETERS.map(({ label, ...attributes }) => field(label, h("input", { type: "number", ...attributes }))),
      ),
    ),
    row(submit(verb)),
  );
}

/** All that a run was given. @param {Job} run @param {Inputs} inputs */
function settings(run, { corpora, versions }) {
  /** @param {string} id */
  function versionName(id) {
    const found = versions.find((version) => version.id === id);
    return found ? `${found.name}, version ${found.version}` : "a deleted version";
  }
  const isSet = (/** @type {unknown} */ value) => value !== false && value !== null && String(value) !== "";
  const label = (/** @type {string} */ name) =>
    PARAMETERS.find((parameter) => parameter.name === name)?.label ?? capital(name.replaceAll("_", " "));
  const parameters = Object.entries(run.parameters).filter(([, value]) => isSet(value));
  const pairs = [
    ["Mined", jobInputs(run, corpora)],
    ["Vocabulary", versionName(run.vocabulary)],
    ["References", run.references.map(versionName).join("; ") || "none of its own"],
    ...parameters.map(([name, value]) => [label(name), value === true ? "yes" : [value].flat().join(", ")]),
  ];
  return disclosure(
    "Its parameters",
    h(
      "dl",
      { class: "keys" },
      pairs.map(([name, value]) => [h("dt", { class: "hint" }, name), h("dd", {}, value)]),
    ),
  );
}

/**
 * A run that follows its own progress until it ends.
 * @template {Job} T
 * @param {T} run @param {Inputs} inputs @param {Kind<T>} kind @param {AbortSignal} signal
 */
function runCard(run, inputs, { collection, results, methodLabel = String }, signal) {
  const path = `${collection}/${run.id}`;
  const [status, body] = [h("span", { role: "status" }), h("div", { class: "stack" })];
  const [bar, stage] = [h("progress", { "aria-label": "Progress" }), hint()];
  const name = jobName(run, inputs.corpora);
  const askToDelete = () =>
    confirmThen(`Delete “${name}”?`, "Its results cannot be brought back. Votes and decisions stay.", "Delete", () =>
      remove(path).then(refresh),
    );

  /** @param {T} latest */
  function update(latest) {
    run = latest;
    bar.value = run.progress;
    fill(stage, run.stage ? `${capital(run.stage)}… ${percent(run.progress)}` : "Waiting for a worker…");
    if (status.textContent === run.status) return;
    fill(status, badge(run.status));
    const cancel = may("curator") && button("Cancel", async () => update(await post(`${path}/cancel`)));
    fill(
      body,
      run.error && h("p", { class: "notice bad" }, explain(inPlainWords(run.error))),
      isActive(run)
        ? [bar, row(stage, cancel)]
        : row(
            run.status === "succeeded" && results(run),
            may("admin") && button("Delete…", askToDelete, { class: "quiet" }),
          ),
    );
  }

  async function watch() {
    while (isActive(run)) {
      await pause(POLL_MS);
      if (signal.aborted) return;
      try {
        update(await get(path));
      } catch (error) {
        fill(stage, explain(error));
        if (error instanceof ApiError && error.isRefusal) return;
      }
    }
  }

  update(run);
  watch();
  return h(
    "article",
    { class: "card run" },
    h("header", {}, row(h("h2", {}, name), status), hint(date(run.created_at))),
    hint(run.methods.map(methodLabel).join(", ")),
    settings(run, inputs),
    body,
  );
}

/** The form, and the runs so far. @template {Job} T @param {Kind<T>} kind @param {AbortSignal} signal */
export async function runsView(kind, signal) {
  const [corpora, versions] = await Promise.all([getAll("/v1/corpora"), getAll("/v1/vocabularies")]);
  const inputs = { corpora, versions };
  let isBusy = false;
  /** @type {string | undefined} */
  let usual;
  /** @param {T} run */
  function item(run) {
    isBusy ||= isActive(run);
    usual ??= run.vocabulary_name;
    return runCard(run, inputs, kind, signal);
  }
  const list = await paged(kind.collection, { limit: 10 }, { item, frame: (cards) => cards, none: kind.none });
  // The form folds away while something runs, so that its progress is in view.
  return [
    may("curator") &&
      h(
        "details",
        { class: "card new-run", open: !isBusy },
        h("summary", {}, kind.title),
        runForm(inputs, kind, usual),
      ),
    list,
  ];
}
