// The map of a job's clusters, and what is in each.

import { href } from "../lib/address.js";
import { get, getAll } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { h, svg } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { loaded, region } from "../lib/loading.js";
import { empty, hint, linkButton, row } from "../lib/widgets.js";
import { clusterColour, clusterMap } from "../parts/cluster-map.js";
import { termButton } from "../parts/evidence.js";
import { aboutJob } from "../parts/scope.js";
/** @import {Cluster, Seed, Suggestion} from "../lib/types.js" */

export const clustersPage = aboutJob(async (job) => {
  const path = `/v1/jobs/${job.id}`;
  /** @type {[Seed[], Cluster[]]} */
  const [seeds, clusters] = await Promise.all([getAll(`${path}/seeds`), getAll(`${path}/clusters`)]);
  if (!seeds.length) return empty("There are no clusters", "The corpus holds too few of the vocabulary’s terms.");
  const [map, panel] = [clusterMap(seeds, choose), region()];

  const overview = () => [
    h("h2", { tabindex: -1 }, count(clusters.length, "cluster")),
    h(
      "ul",
      { class: "clusters" },
      clusters.map(({ id, size, seeds }) => {
        const swatch = svg(
          "svg",
          { viewBox: "0 0 2 2", "aria-hidden": "true" },
          svg("circle", { cx: 1, cy: 1, r: 1, fill: clusterColour(id) }),
        );
        return h(
          "li",
          {},
          button(
            [swatch, h("span", {}, seeds.slice(0, 3).join(", ")), h("small", {}, number(size))],
            () => choose(id),
            { class: "quiet" },
          ),
        );
      }),
    ),
  ];

  /** @param {Cluster} cluster */
  const detail = ({ id, size, seeds }) => [
    h(
      "header",
      {},
      h("h2", { tabindex: -1 }, `Cluster ${id}`),
      button("All clusters", () => choose(null)),
    ),
    h("h3", {}, count(size, "known term")),
    h("p", {}, seeds.slice(0, 20).join(", "), size > 20 && ", …"),
    h("h3", {}, "Suggestions near it"),
    loaded(async () => {
      /** @type {{items: Suggestion[]}} */
      const { items } = await get(`${path}/suggestions`, { cluster: id, limit: 10 });
      if (!items.length) return hint("There are none.");
      return [
        h(
          "ul",
          { class: "plain" },
          items.map((item) => h("li", {}, termButton(job, item))),
        ),
        row(linkButton("See all", href("suggestions", { job: job.id, cluster: id }))),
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
  const caption = `The ${number(seeds.length)} known terms, on their first two principal components, with crowded ranges stretched. Larger dots are used more.`;
  return h(
    "div",
    { class: "atlas" },
    h("figure", { class: "card" }, map.element, h("figcaption", { class: "hint" }, caption)),
    h("section", { class: "card" }, panel.element),
  );
});
