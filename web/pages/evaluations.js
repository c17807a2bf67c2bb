import { href } from "../lib/address.js";
import { get, getAll } from "../lib/api.js";
import { download, field, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { capital, count } from "../lib/format.js";
import { card, empty, figure, hint, linkButton, row, table, tableRow } from "../lib/widgets.js";
import { legend, lineChart } from "../parts/chart.js";
import { runsView } from "../parts/runs.js";
import { jobName } from "../parts/scope.js";
/** @import {Corpus, Evaluation, Results, Visit} from "../lib/types.js" */

/** @type {Record<string, string>} */
const PROTOCOLS = {
  he2017: "He 2017: 70/30 splits",
  mujib2018: "Mujib 2018: k-fold",
  zeng2007: "Zeng 2007: against decisions",
};
const PLOTTED = ["precision", "recall", "f_half", "true_positive_rate"];
/** @type {Record<string, string>} */
const HEADINGS = { f_half: "F0.5", percent: "Length, % of held-out terms", c_statistic: "c-statistic" };

const NOT_HELD_OUT =
  "“default” was trained on labelled terms that no fold can hide from it, so its figures flatter it. Do not compare them with the others.";

/** @param {string} method */
const methodLabel = (method) => (method === "default" ? "default (not held out)" : method);

/** @param {string} column */
const heading = (column) =>
  HEADINGS[column] ?? capital(column.replaceAll("_", " ").replace(/\b(auc|sd)\b/g, (short) => short.toUpperCase()));

/** @param {Evaluation} evaluation */
const design = ({ protocol, folds }) =>
  `${PROTOCOLS[protocol]}, ${count(folds, protocol === "he2017" ? "split" : "fold")}`;

/** @param {Results} curves */
function charts({ columns: [x, ...measures], rows }) {
  const methods = [...new Set(rows.map((row) => row.method))];
  const lines = (/** @type {string} */ y) =>
    methods.map((method) => ({
      name: methodLabel(method),
      points: rows.filter((row) => row.method === method).map((row) => [row[x], row[y]]),
    }));
  return [
    legend(methods.map(methodLabel)),
    h(
      "div",
      { class: "charts" },
      measures.filter((y) => PLOTTED.includes(y)).map((y) => lineChart(heading(x), heading(y), lines(y))),
    ),
  ];
}

/** @param {Results} results */
function resultTable({ columns, rows }) {
  const digits = columns.map((column) =>
    rows.some((row) => row[column] > 1) || rows.every((row) => row[column] === 0) ? 0 : 3,
  );
  const cell = (/** @type {number | null} */ value, /** @type {number} */ at) =>
    figure(
      value?.toLocaleString("en", { minimumFractionDigits: digits[at], maximumFractionDigits: digits[at] }) ?? "–",
    );
  return table(
    "Results",
    ["Method", ...columns.map((column) => figure(heading(column)))],
    rows.map((row) => tableRow(methodLabel(row.method), ...columns.map((column, at) => cell(row[column], at)))),
  );
}

/** @param {Evaluation} evaluation @param {Corpus[]} corpora */
function report(evaluation, corpora) {
  if (!evaluation.table) return empty("There are no results", `This evaluation’s status is “${evaluation.status}”.`);
  const path = `/v1/evaluations/${evaluation.id}/export`;
  return [
    evaluation.methods.includes("default") && h("p", { class: "notice warn" }, NOT_HELD_OUT),
    card(jobName(evaluation, corpora), hint(design(evaluation)), charts(evaluation.curves)),
    resultTable(evaluation.table),
    row(download("Table as CSV", path), download("Curves as CSV", `${path}?curves=true`)),
  ];
}

/** @param {AbortSignal} signal */
const overview = (signal) =>
  runsView(
    {
      collection: "/v1/evaluations",
      title: "New evaluation",
      verb: "Start the evaluation",
      methods: ["learned", "simiterm", "cvalue", "frequency"],
      methodLabel,
      fields: [
        field("Protocol", select(Object.entries(PROTOCOLS), null, { name: "protocol" })),
        field(
          "Folds or splits",
          h("input", { name: "folds", type: "number", min: 1, max: 100, value: 10, required: true }),
        ),
      ],
      extras: (data) => ({ protocol: data.get("protocol"), folds: Number(data.get("folds")) }),
      results: (/** @type {Evaluation} */ done) => [
        linkButton("See the results", href("evaluations", { id: done.id }), "primary"),
        hint(design(done)),
      ],
      none: empty(
        "No evaluations yet",
        "An evaluation hides some known terms, and measures how well each method finds them.",
      ),
    },
    signal,
  );

/** @param {Visit} visit */
export async function evaluationsPage({ params, tools, signal }) {
  const id = params.get("id");
  if (!id) return overview(signal);
  fill(tools, linkButton("All evaluations", href("evaluations")));
  return report(await get(`/v1/evaluations/${encodeURIComponent(id)}`), await getAll("/v1/corpora"));
}
