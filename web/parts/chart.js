// Line charts, as SVG.

import { h, svg } from "../lib/dom.js";
/** @typedef {{name: string, points: number[][]}} Line */

const COLOURS = 7;
const DASHES = ["none", "7 4", "2 4"];
const MARGIN = { left: 44, right: 14, top: 12, bottom: 44 };
const [WIDTH, HEIGHT] = [400, 310];

/** Round steps from 0 that reach the largest value. @param {number[]} values */
function ticks(values) {
  const most = Math.max(...values) || 1;
  const unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((factor) => unit * factor * 5 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, at) => Number((at * step).toPrecision(3)));
}

/** Lines differ by dashes too, for those who cannot tell the colours apart. @param {number} at */
const stroke = (at) => ({ class: `line series-${at % COLOURS}`, "stroke-dasharray": DASHES[at % DASHES.length] });

/** @param {string} xLabel @param {string} yLabel @param {Line[]} lines */
export function lineChart(xLabel, yLabel, lines) {
  const [xs, ys] = [0, 1].map((axis) => ticks(lines.flatMap((line) => line.points.map((point) => point[axis]))));
  const x = (/** @type {number} */ value) =>
    MARGIN.left + (value / xs[xs.length - 1]) * (WIDTH - MARGIN.left - MARGIN.right);
  const y = (/** @type {number} */ value) =>
    HEIGHT - MARGIN.bottom - (value / ys[ys.length - 1]) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, yLabel),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${yLabel} against ${xLabel}` },
      ys.map((tick) => [
        svg("path", { class: "grid", d: `M${x(0)} ${y(tick)}H${WIDTH - MARGIN.right}` }),
        svg("text", { x: x(0) - 8, y: y(tick) + 4, "text-anchor": "end" }, tick),
      ]),
      xs.map((tick) => svg("text", { x: x(tick), y: y(0) + 18, "text-anchor": "middle" }, tick)),
      svg("text", { x: (x(0) + WIDTH) / 2, y: HEIGHT - 5, "text-anchor": "middle" }, xLabel),
      lines.map(({ name, points }, at) =>
        svg(
          "polyline",
          { ...stroke(at), points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") },
          svg("title", {}, name),
        ),
      ),
    ),
  );
}

/** @param {string[]} names */
export const legend = (names) =>
  h(
    "ul",
    { class: "row legend" },
    names.map((name, at) =>
      h(
        "li",
        {},
        svg("svg", { viewBox: "0 0 30 8", "aria-hidden": "true" }, svg("path", { ...stroke(at), d: "M1 4h28" })),
        name,
      ),
    ),
  );
