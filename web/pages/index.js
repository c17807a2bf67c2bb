// Every page, in the order of the menu, with the least role that can use it.

import { accessPage } from "./access.js";
import { agreementPage } from "./agreement.js";
import { clustersPage } from "./clusters.js";
import { conflictsPage } from "./conflicts.js";
import { coveragePage } from "./coverage.js";
import { dataPage } from "./data.js";
import { disputesPage } from "./disputes.js";
import { evaluationsPage } from "./evaluations.js";
import { jobsPage } from "./jobs.js";
import { methodsPage } from "./methods.js";
import { reviewPage } from "./review.js";
import { suggestionsPage } from "./suggestions.js";
import { termsPage } from "./terms.js";
import { trendsPage } from "./trends.js";
import { tryPage } from "./try.js";
import { versionsPage } from "./versions.js";
/** @import {Child} from "../lib/dom.js" */
/** @import {Role, Visit} from "../lib/types.js" */
/** @typedef {{name: string, title: string, about: string, role: Role, icon: string, draw: (visit: Visit) => Promise<Child>}} Entry */

/** @type {{title: string, pages: Entry[]}[]} */
export const SECTIONS = [
  {
    title: "Curate",
    pages: [
      {
        name: "review",
        title: "Review",
        about: "Is it a health term, and what does it mean?",
        role: "curator",
        icon: "M4 12l5 5L20 6",
        draw: reviewPage,
      },
      {
        name: "suggestions",
        title: "Suggestions",
        about: "Everything that a job found, best first.",
        role: "reader",
        icon: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
        draw: suggestionsPage,
      },
      {
        name: "trends",
        title: "Trends",
        about: "The terms that more people use than did before.",
        role: "reader",
        icon: "M3 17l6-6 4 4 8-8m-5 0h5v5",
        draw: trendsPage,
      },
      {
        name: "conflicts",
        title: "Conflicts",
        about: "Known terms that seem to mean something else here.",
        role: "reader",
        icon: "M4 9h16M4 15h16M16 4L8 20",
        draw: conflictsPage,
      },
      {
        name: "disputes",
        title: "Disputes",
        about: "Terms on which curators differ, and every other vote.",
        role: "curator",
        icon: "M12 21v-8L5 5m7 8l7-8M4 9V4h5m6 0h5v5",
        draw: disputesPage,
      },
      {
        name: "agreement",
        title: "Agreement",
        about: "How far curators’ verdicts agree, beyond chance.",
        role: "curator",
        icon: "M9 6a6 6 0 100 12A6 6 0 009 6m6 0a6 6 0 100 12 6 6 0 000-12",
        draw: agreementPage,
      },
    ],
  },
  {
    title: "Vocabulary",
    pages: [
      {
        name: "terms",
        title: "Terms",
        about: "What the latest published version says.",
        role: "reader",
        icon: "M10 4a6 6 0 100 12 6 6 0 000-12m5 11l5 5",
        draw: termsPage,
      },
      {
        name: "try",
        title: "Try it",
        about: "What an app gets for a diary line, a search or a clinician’s note.",
        role: "reader",
        icon: "M4 5h16v11H10l-5 4v-4H4zM8 9h8M8 12h5",
        draw: tryPage,
      },
      {
        name: "coverage",
        title: "Coverage",
        about: "How much of a corpus’s health language is recognised.",
        role: "reader",
        icon: "M12 3a9 9 0 109 9h-9zM15 3.5V9h5.5",
        draw: coveragePage,
      },
      {
        name: "versions",
        title: "Versions",
        about: "Apps get decisions once they are published.",
        role: "reader",
        icon: "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
        draw: versionsPage,
      },
    ],
  },
  {
    title: "Mine",
    pages: [
      {
        name: "data",
        title: "Data",
        about: "The text to mine, and the vocabularies to extend.",
        role: "reader",
        icon: "M12 15V4M7 9l5-5 5 5M4 15v5h16v-5",
        draw: dataPage,
      },
      {
        name: "jobs",
        title: "Jobs",
        about: "A job finds the terms that a vocabulary lacks.",
        role: "reader",
        icon: "M7 4l13 8-13 8z",
        draw: jobsPage,
      },
    ],
  },
  {
    title: "Study",
    pages: [
      {
        name: "methods",
        title: "Methods",
        about: "Each method’s best terms, side by side.",
        role: "reader",
        icon: "M4 4h16v16H4zM9.3 4v16M14.7 4v16",
        draw: methodsPage,
      },
      {
        name: "clusters",
        title: "Clusters",
        about: "Known and new terms, by topic.",
        role: "reader",
        icon: "M7 4a3 3 0 100 6 3 3 0 000-6m11 3a2 2 0 100 4 2 2 0 000-4m-7 7a3 3 0 100 6 3 3 0 000-6",
        draw: clustersPage,
      },
      {
        name: "evaluations",
        title: "Evaluations",
        about: "How well each method ranks, by the papers’ experiments.",
        role: "reader",
        icon: "M4 4v16h16M8 16c1-6 5-9 12-9",
        draw: evaluationsPage,
      },
    ],
  },
  {
    title: "Manage",
    pages: [
      {
        name: "access",
        title: "Access",
        about: "The people and apps that hold a key.",
        role: "admin",
        icon: "M8 11a4 4 0 100 8 4 4 0 000-8m3 1l8-8m-3 3l3 3",
        draw: accessPage,
      },
    ],
  },
];
