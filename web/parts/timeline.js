// A term's authors over time, as bars.

import { h, svg } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
/** @import {Periods, Timeline} from "../lib/types.js" */

/** More bars than this would be too thin to see. */
const MAX_BARS = { small: 24, large: 48 };
/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const FORMATS = { year: { year: "numeric" }, month: { year: "numeric", month: "short" } };

/** @param {string} start @param {string} unit */
export const periodName = (start, unit) =>
  new Date(start).toLocaleDateString(undefined, { ...(FORMATS[unit] ?? { dateStyle: "medium" }), timeZone: "UTC" });

/** The latest periods, those from `since` on in colour. @param {Timeline} timeline @param {Periods} periods @param {"small" | "large"} size */
export function sparkline({ authors }, { periods, unit, since }, size = "small") {
  const bars = periods.map(({ start }, at) => ({ start, people: authors[at] })).slice(-MAX_BARS[size]);
  const most = Math.max(0, ...bars.map(({ people }) => people ?? 0));
  const [first, last] = [bars[0], bars[bars.length - 1]].map(({ start }) => periodName(start, unit));
  const peak = most ? `at most ${number(most)}` : "always too few to show";
  const label = `Authors by ${unit}, ${first} to ${last}: ${peak}`;
  const plot = svg(
    "svg",
    {
      class: `spark ${size}`,
      viewBox: `0 0 ${bars.length} 1`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
    },
    bars.map(({ start, people }, at) => {
      const height = people ? people / most : 0.04;
      return svg(
        "rect",
        { x: at + 0.1, y: 1 - height, width: 0.8, height, class: people && start >= since ? "recent" : null },
        svg("title", {}, `${periodName(start, unit)}: ${people ? count(people, "author") : "too few to show"}`),
      );
    }),
  );
  return size === "small" ? plot : h("figure", {}, plot, h("figcaption", { class: "hint" }, `${label}.`));
}

/** For a card. @param {(Timeline & Periods) | null} timeline */
export const useOverTime = (timeline) =>
  timeline && [
    h("h3", {}, timeline.first_used ? `In use since ${periodName(timeline.first_used, timeline.unit)}` : "Over time"),
    sparkline(timeline, timeline, "large"),
  ];
