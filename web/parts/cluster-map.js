// Terms on a plane, coloured by cluster.

import { fill, svg } from "../lib/dom.js";
import { count } from "../lib/format.js";
/** @import {Seed} from "../lib/types.js" */

const PADDING = 24;
const RANK_WEIGHT = 0.6;
const MOST_LABELS = 40;
const LETTER = { width: 6.6, height: 20 };

/** The golden angle keeps the hues of successive clusters apart. @param {number} cluster */
export const clusterColour = (cluster) => `oklch(0.66 0.14 ${Math.round((cluster * 137.5 + 180) % 360)})`;

/** A place that is partly a rank spreads clumps out, and keeps their order. @param {number[]} values @param {number} length @param {number} rankWeight */
function scale(values, length, rankWeight) {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, range] = [sorted[0], sorted[sorted.length - 1] - sorted[0]];
  return (/** @type {number} */ value) => {
    const share =
      rankWeight * (sorted.indexOf(value) / sorted.length) + (1 - rankWeight) * ((value - low) / (range || 1));
    return PADDING + share * (length - 2 * PADDING);
  };
}

/** @param {(Seed & {isNew?: boolean})[]} terms @param {(cluster: number) => void} choose @param {{stretches: boolean}} options */
export function clusterMap(terms, choose, { stretches }) {
  const seeds = terms.toSorted((a, b) => b.frequency - a.frequency);
  // Drawn near its size on screen, so that labels stay readable.
  const [width, height] = innerWidth < 700 ? [340, 400] : [640, 560];
  const [x, y] = [width, height].map((length, axis) =>
    scale(
      seeds.map((seed) => seed.position[axis] ?? 0),
      length,
      stretches ? RANK_WEIGHT : 0,
    ),
  );
  const points = seeds.map((seed) => {
    const [cx, cy] = [x(seed.position[0] ?? 0), height - y(seed.position[1] ?? 0)];
    const colour = clusterColour(seed.cluster);
    const paint = seed.isNew ? { class: "new", stroke: colour } : { fill: colour };
    const r = 3 + 7 * Math.sqrt(seed.frequency / seeds[0].frequency);
    const title = svg("title", {}, `${seed.term}${seed.isNew ? " (new)" : ""}, ${count(seed.frequency, "use")}`);
    return {
      seed,
      cx,
      cy,
      r,
      dot: svg("circle", { cx, cy, r, ...paint, onclick: () => choose(seed.cluster) }, title),
    };
  });
  const labels = svg("g");

  /** Labels as many as fit, and dims the rest. @param {number | null} cluster */
  function highlight(cluster) {
    /** @type {{left: number, right: number, y: number, term: string}[]} */
    const placed = [];
    for (const { seed, cx, cy, r, dot } of points) {
      const isLit = cluster === null || seed.cluster === cluster;
      dot.classList.toggle("dim", !isLit);
      if (!isLit || placed.length === MOST_LABELS) continue;
      const length = seed.term.length * LETTER.width;
      const left = cx + r + 3 + length < width ? cx + r + 3 : cx - r - 3 - length;
      const isFree = placed.every(
        (other) => Math.abs(other.y - cy) > LETTER.height || other.right < left || other.left > left + length + 8,
      );
      if (isFree) placed.push({ left, right: left + length + 8, y: cy, term: seed.term });
    }
    fill(
      labels,
      placed.map(({ left, y, term }) => svg("text", { x: left, y: y + 4 }, term)),
    );
  }

  highlight(null);
  const label = "A map of the terms. The list of clusters gives the same choices.";
  return {
    element: svg(
      "svg",
      { class: "map", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      points.map(({ dot }) => dot),
      labels,
    ),
    highlight,
  };
}
