// The terms that wait for this curator. It reads ahead, so that the next one never waits for the network.

import { get } from "../lib/api.js";
import { fetchEvidence } from "./evidence.js";
/** @import {Query} from "../lib/api.js" */
/** @import {Evidence, Job, Page, Suggestion} from "../lib/types.js" */
/** @typedef {{suggestion: Suggestion, evidence?: Evidence, fetching?: Promise<Evidence>}} Entry */

const TERMS_AHEAD = 20;
const EVIDENCE_AHEAD = 6;

export class Queue {
  /** The current term is the first. @type {Entry[]} */
  entries = [];
  isComplete = false;
  /** @type {string | null} */
  #cursor = null;
  /** @type {Promise<void> | undefined} */
  #extending;

  /** @param {Job} job @param {Query} filter @param {Set<string>} voted Terms whose votes the server may not have yet. */
  constructor(job, filter, voted) {
    this.voted = voted;
    this.job = job;
    this.filter = filter;
  }

  /** Adds the next page. */
  extend() {
    const read = async () => {
      /** @type {Page<Suggestion>} */
      const page = await get(`/v1/jobs/${this.job.id}/suggestions`, {
        ...this.filter,
        status: "open",
        unvoted: true,
        cursor: this.#cursor,
      });
      this.entries.push(
        ...page.items.filter(({ term }) => !this.voted.has(term)).map((suggestion) => ({ suggestion })),
      );
      this.#cursor = page.next_cursor;
      this.isComplete = !page.next_cursor;
    };
    return (this.#extending ??= read().finally(() => (this.#extending = undefined)));
  }

  /** Takes out terms that were voted on with another, here or on a page to come. Gives the entries that it had. @param {string[]} terms */
  withdraw(terms) {
    terms.forEach((term) => this.voted.add(term));
    const withdrawn = this.entries.filter(({ suggestion }) => terms.includes(suggestion.term));
    this.entries = this.entries.filter((entry) => !withdrawn.includes(entry));
    return withdrawn;
  }

  /** Undoes that. @param {string[]} terms @param {Entry[]} entries */
  restore(terms, entries) {
    terms.forEach((term) => this.voted.delete(term));
    this.entries = [...this.entries, ...entries].sort((a, b) => a.suggestion.rank - b.suggestion.rank);
  }

  /** @param {Entry} entry */
  async evidence(entry) {
    entry.fetching ??= fetchEvidence(this.job, entry.suggestion).finally(() => (entry.fetching = undefined));
    return (entry.evidence = await entry.fetching);
  }

  /** Failures are ignored here: what is missing is asked for again, and reported, when it is needed. */
  readAhead() {
    const lacking = this.entries.slice(0, EVIDENCE_AHEAD).filter((entry) => !entry.evidence);
    const isShort = !this.isComplete && this.entries.length < TERMS_AHEAD;
    Promise.allSettled([...lacking.map((entry) => this.evidence(entry)), isShort && this.extend()]);
  }
}
