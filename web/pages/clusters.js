// The map of a job's clusters, and what is in each.

import { go, href } from "../lib/address.js";
import { get, getAll } from "../lib/api.js";
import { button, field, fieldGrid, select } from "../lib/controls.js";
import { h, svg } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { loaded, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { empty, hint, linkButton, row } from "../lib/widgets.js";
import { clusterColour, clusterMap } from "../parts/cluster-map.js";
import { termButton } from "../parts/evidence.js";
import { aboutJob } from "../parts/scope.js";
/** @import {Cluster, Seed, Suggestion} from "../lib/types.js" */

/** The best suggestions are drawn among the known terms. */
const NEW_TERMS_DRAWN = 200;

export const clustersPage = aboutJob(async (job, { params }) => {
  const path = `/v1/jobs/${job.id}`;
  const formMethod = job.methods.find((method) => method !== "default");
  const byMeaning = Boolean(job.summary?.topics) && !(formMethod && params.get("by") === "form");
  const method = byMeaning ? "default" : formMethod;
  /** @type {[Seed[], Cluster[], {items: Suggestion[]}]} */
  const [seeds, clusters, best] = await Promise.all([
    getAll(`${path}/seeds`, { method }),
    getAll(`${path}/clusters`, { method }),
    byMeaning ? get(`${path}/suggestions`, { method, status: "open", limit: NEW_TERMS_DRAWN }) : { items: [] },
  ]);
  const newTerms = best.items.map(({ term, frequency, cluster: { id, position = [] } }) => ({
    term,
    frequency,
    cluster: id,
    position,
    isNew: true,
  }));
  if (!seeds.length) return empty("There are no clusters", "The corpus holds too few of the vocabulary’s terms.");
  const [map, panel] = [clusterMap([...seeds, ...newTerms], choose, { stretches: !byMeaning }), region()];

  const overview = () => [
    h("h2", { tabindex: -1 }, count(clusters.length, "cluster")),
    h(
      "ul",
      { class: "clusters" },
      clusters.map(({ id, name, size }) => {
        const swatch = svg(
          "svg",
          { viewBox: "0 0 2 2", "aria-hidden": "true" },
          svg("circle", { cx: 1, cy: 1, r: 1, fill: clusterColour(id) }),
        );
        return h(
          "li",
          {},
          button([swatch, h("span", {}, name || `Cluster ${id}`), h("small", {}, number(size))], () => choose(id), {
            class: "quiet",
          }),
        );
      }),
    ),
  ];

  /** @param {Cluster} cluster */
  const detail = ({ id, name, size, seeds }) => [
    h(
      "header",
      {},
      h("h2", { tabindex: -1 }, name || `Cluster ${id}`),
      button("All clusters", () => choose(null)),
    ),
    h("h3", {}, count(size, "known term")),
    h("p", {}, seeds.slice(0, 20).join(", "), size > 20 && ", …"),
    h("h3", {}, "Suggestions near it"),
    loaded(async () => {
      /** @type {{items: Suggestion[]}} */
      const { items } = await get(`${path}/suggestions`, { method, cluster: id, limit: 10 });
      if (!items.length) return hint("There are none.");
      return [
        h(
          "ul",
          { class: "plain" },
          items.map((item) => h("li", {}, termButton(job, item))),
        ),
        row(
          may("curator") && linkButton("Review these", href("review", { job: job.id, method, cluster: id }), "primary"),
          linkButton("See all", href("suggestions", { job: job.id, method, cluster: id })),
        ),
      ];
    }),
  ];

  /** @param {number | null} id */
  async function choose(id) {
    const cluster = clusters.find((cluster) => cluster.id === id);
    map.highlight(id);
    await panel.show(() => (cluster ? detail(cluster) : overview()));
    panel.element.querySelector("h2")?.focus();
  }

  panel.show(overview);
  const caption = byMeaning
    ? `The ${number(seeds.length)} known terms as dots, and the ${number(newTerms.length)} best open suggestions as rings. Like topics lie together. Larger ones are used more.`
    : `The ${number(seeds.length)} known terms, on their first two principal components, with crowded ranges stretched. Larger dots are used more.`;
  const bases = [
    ["meaning", "Meaning"],
    ["form", "Form, as in simiTerm"],
  ];
  const basis = select(bases, params.get("by"), { onchange: () => go("clusters", { job: job.id, by: basis.value }) });
  return h(
    "div",
    { class: "atlas" },
    h(
      "figure",
      { class: "card" },
      formMethod && Boolean(job.summary?.topics) && fieldGrid(field("Cluster by", basis)),
      map.element,
      h("figcaption", { class: "hint" }, caption),
    ),
    h("section", { class: "card" }, panel.element),
  );
});
