// The terms that are rising, known or new.

import { amendAddress } from "../lib/address.js";
import { get, hasCode } from "../lib/api.js";
import { field, fieldGrid, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { explain, number } from "../lib/format.js";
import { listFrom, region } from "../lib/loading.js";
import { badge, empty, figure, hint, table, tableRow } from "../lib/widgets.js";
import { suggestionButton } from "../parts/evidence.js";
import { aboutJob } from "../parts/scope.js";
import { periodName, sparkline } from "../parts/timeline.js";
/** @import {Job, Page, Periods, Trend} from "../lib/types.js" */
/** @typedef {Page<Trend> & Periods} TrendPage */

const KINDS = [
  ["", "Known and new"],
  ["false", "New"],
  ["true", "Known"],
];

/** @param {Job} job @param {Trend} trend @param {Periods} periods */
function trendRow(job, trend, periods) {
  const { rank, term, known, suggestion, growth, first_used } = trend;
  return tableRow(
    figure(rank),
    [suggestion ? suggestionButton(job, suggestion, term) : term, " ", badge(known ? "known" : "new")],
    sparkline(trend, periods),
    figure(`× ${number(growth)}`),
    first_used && periodName(first_used, periods.unit),
  );
}

export const trendsPage = aboutJob(async (job, { params }) => {
  const path = `/v1/jobs/${job.id}/trends`;
  /** @type {TrendPage} */
  let usual;
  try {
    usual = await get(path, { limit: 1 });
  } catch (error) {
    if (hasCode(error, "invalid_request")) return empty("This job has no trends", explain(error));
    throw error;
  }
  const starts = usual.periods.slice(1).map(({ start }) => [start, periodName(start, usual.unit)]);
  const since = select(starts.toReversed(), params.get("since") ?? usual.since);
  const known = select(KINDS, params.get("known"));
  const results = region();

  async function list() {
    const query = { since: since.value, known: known.value };
    amendAddress("trends", { job: job.id, ...query });
    /** @type {TrendPage} */
    const page = await get(path, query);
    const headings = [figure("Rank"), "Term", `Authors by ${page.unit}`, figure("Growth"), "First used"];
    return listFrom(page, (cursor) => get(path, { ...query, cursor }), {
      item: (trend) => trendRow(job, trend, page),
      frame: (rows) => table("Rising terms", headings, rows),
      none: empty("Nothing is rising", "No term has grown by more than chance explains. Try another date."),
    });
  }

  results.show(list);
  return [
    h(
      "div",
      { class: "card", onchange: () => results.update(list) },
      fieldGrid(field("Since", since), field("Terms", known)),
      hint(
        "Growth is a term’s share of the health talk since then, over its share before. A person counts once, and a term’s busiest days do not count. Periods with very few authors are not shown.",
      ),
    ),
    results.element,
  ];
});
