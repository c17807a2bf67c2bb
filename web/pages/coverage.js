// How much of a corpus's health language each version recognises, and which open terms would add most.

import { get } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { region } from "../lib/loading.js";
import { card, disclosure, empty, figure, hint, stats, table, tableRow } from "../lib/widgets.js";
import { lineChart } from "../parts/chart.js";
import { suggestionButton } from "../parts/evidence.js";
import { aboutJob, outdatedJob } from "../parts/scope.js";
/** @import {Coverage, Job} from "../lib/types.js" */

/** A day's review moves it by less than a whole percent. @param {number} share */
const points = (share, digits = 1) => (share * 100).toFixed(digits);

/** A version is measured only when asked for, since that loads it. @param {Coverage} report @param {(id: string) => unknown} measure */
function versionRows({ versions }, measure) {
  return versions
    .map(({ id, version, coverage }, at) => {
      const before = versions[at - 1]?.coverage ?? null;
      const change = coverage !== null && before !== null && coverage - before;
      return tableRow(
        version,
        coverage === null
          ? button("Measure", () => measure(id), { "aria-label": `Measure version ${version}` })
          : h("meter", { value: coverage, "aria-label": `Coverage of version ${version}` }),
        figure(coverage !== null && `${points(coverage)}%`),
        figure(change !== false && `${change < 0 ? "−" : "+"}${points(Math.abs(change))}`),
      );
    })
    .toReversed();
}

/** @param {Job} job @param {Coverage} report @param {() => unknown} changed */
function gapsView(job, { gaps }, changed) {
  if (!gaps.length) return hint("There are none.");
  let total = 0;
  const curve = [[0, 0], ...gaps.map(({ gain }, at) => [at + 1, (total += gain * 100)])];
  const rows = gaps.map(({ term, suggestion, mentions, gain }) =>
    tableRow(
      suggestion ? suggestionButton(job, suggestion, term, changed) : term,
      figure(number(mentions)),
      figure(`+${points(gain, 2)}`),
    ),
  );
  return [
    lineChart("Terms added, in this order", "Points of coverage gained", [{ name: "Gain", points: curve }]),
    table("Gaps", ["Term", figure("Mentions"), figure("Points")], rows),
  ];
}

export const coveragePage = aboutJob((job) => {
  const refusal = outdatedJob(job);
  if (refusal) return refusal;
  const path = `/v1/jobs/${job.id}/coverage`;
  const results = region();
  const changed = () => results.update(view);
  const measure = (/** @type {string} */ vocabulary) => get(path, { vocabulary, limit: 1 }).then(changed);

  async function view() {
    /** @type {Coverage} */
    const report = await get(path);
    if (report.coverage === null) return empty("There is too little text", "No health term is mentioned often enough.");
    return [
      card(
        "The latest version",
        stats([
          ["Recognised", `${points(report.coverage)}%`],
          ["Mentions of health terms", number(report.mentions)],
          ["Not recognised", number(report.mentions - report.recognised)],
        ]),
        disclosure("What is counted", hint(report.definition)),
      ),
      card(
        "By version",
        table(
          "Coverage by version",
          ["Version", "Coverage", figure("Recognised"), figure("Change")],
          versionRows(report, measure),
        ),
      ),
      card("The open terms that would add most", gapsView(job, report, changed)),
    ];
  }

  results.show(view, "Measuring…");
  return results.element;
});
