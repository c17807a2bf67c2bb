// Reviews by status, with the disputed ones first.

import { href, refresh } from "../lib/address.js";
import { get, vocabularyPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { paged } from "../lib/loading.js";
import { empty } from "../lib/widgets.js";
import { caughtUp } from "../parts/outbox.js";
import { reviewCard } from "../parts/review-card.js";
import { aboutVocabulary } from "../parts/scope.js";
/** @import {Review} from "../lib/types.js" */

const TABS = [
  {
    status: "disputed",
    label: "Disputed",
    none: "Nothing is disputed",
    why: "A term comes here when a quorum has voted, and differs on the verdict or the concepts.",
  },
  {
    status: "open",
    label: "Short of a quorum",
    none: "No term is waiting for more votes",
    why: "A term comes here with its first vote.",
  },
  {
    status: "accepted",
    label: "Accepted",
    none: "Nothing is accepted yet",
    why: "That takes a unanimous quorum, or an admin.",
  },
  {
    status: "rejected",
    label: "Rejected",
    none: "Nothing is rejected yet",
    why: "That takes a unanimous quorum, or an admin.",
  },
];

export const disputesPage = aboutVocabulary(async (vocabulary, { params }) => {
  const path = vocabularyPath(vocabulary);
  const tab = TABS.find(({ status }) => status === params.get("status")) ?? TABS[0];
  await caughtUp();
  const [counts, reviews] = await Promise.all([
    get(`${path}/review`),
    paged(
      `${path}/reviews`,
      { status: tab.status, limit: 20 },
      {
        item: (/** @type {Review} */ review) => reviewCard(vocabulary, review, refresh),
        frame: (cards) => cards,
        none: empty(tab.none, tab.why),
      },
    ),
  ]);
  const links = TABS.map(({ status, label }) =>
    h(
      "a",
      { href: href("disputes", { vocabulary, status }), "aria-current": status === tab.status && "true" },
      label,
      h("span", { class: "badge" }, number(counts[status])),
    ),
  );
  return [h("nav", { class: "tabs", "aria-label": "Status" }, links), reviews];
});
