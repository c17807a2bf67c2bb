// The decisions whose concept an import lacks.

import { vocabularyPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { paged } from "../lib/loading.js";
import { reviewCard } from "./review-card.js";
/** @import {Review} from "../lib/types.js" */

/** @param {string} name @param {string} version The name again, or a draft's id. @param {() => unknown} changed */
export const flaggedDecisions = (name, version, changed) =>
  paged(
    `${vocabularyPath(version)}/reviews`,
    { flagged: true, limit: 20 },
    {
      item: (/** @type {Review} */ review) => reviewCard(version, review, changed, name),
      frame: (cards) => [h("h2", { class: "eyebrow" }, "Flagged decisions"), cards],
      none: null,
    },
  );
