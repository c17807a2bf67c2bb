// Shows what publishing would change, and publishes exactly that.

import { refresh } from "../lib/address.js";
import { get, hasCode, vocabularyPath } from "../lib/api.js";
import { field, form, select, submit } from "../lib/controls.js";
import { cancelButton, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, quoteSome } from "../lib/format.js";
import { listFrom, region } from "../lib/loading.js";
import { toast } from "../lib/toast.js";
import { hint, row } from "../lib/widgets.js";
import { post } from "../lib/writing.js";
import { CHANGE_WORDS, changeCount, changesView, totalsView } from "./changes.js";
import { caughtUp } from "./outbox.js";
/** @import {Child} from "../lib/dom.js" */
/** @import {Pending, Review} from "../lib/types.js" */
/**
 * `base` is a name, or a draft's id. `isNews` is set where the import or the references differ, so that a version is
 * worth making even if no row does.
 * @typedef {{name: string, base: string, about: Child, isNews?: boolean, references?: string[]}} Publication
 */

const PAGE = 50;

/** @param {string} base @param {{change?: string, cursor?: string | null}} query @returns {Promise<Pending>} */
export const readPending = (base, query = {}) => get(`${vocabularyPath(base)}/pending`, { ...query, limit: PAGE });

/** @param {string} base @param {Pending} first */
export function pendingList(base, first) {
  const list = region();
  /** @param {Pending} page @param {string} [change] */
  const rows = (page, change) =>
    listFrom(page, (cursor) => readPending(base, { change, cursor }), changesView("Pending changes"));
  const kinds = select([["", "All"], ...Object.entries(CHANGE_WORDS)], null, {
    onchange: () => list.show(async () => rows(await readPending(base, { change: kinds.value }), kinds.value)),
  });
  list.show(() => rows(first));
  return [first.next_cursor && row(field("Show", kinds)), list.element];
}

/** @param {{items: Review[]}} flagged */
const flaggedNotice = ({ items }) =>
  items.length > 0 &&
  h(
    "p",
    { class: "notice warn" },
    `This import lacks a concept of ${quoteSome(items.map(({ term }) => term))}, so apps will not get that meaning.`,
  );

/** @param {Publication} publication */
export function askToPublish({ name, base, about, isNews, references }) {
  const path = vocabularyPath(base);
  const preview = region();

  /** @param {() => void} close @param {boolean} [hasMoved] */
  async function content(close, hasMoved) {
    await caughtUp();
    const [pending, flagged] = await Promise.all([
      readPending(base),
      get(`${path}/reviews`, { flagged: true, limit: 200 }),
    ]);
    const total = changeCount(pending.totals);
    if (!total && !isNews)
      return [h("p", {}, "Nothing would change, so there is no version to make."), row(cancelButton("Close this"))];
    async function publish() {
      try {
        const { version } = await post(`${path}/versions`, { references, digest: pending.digest }, { isLong: true });
        close();
        toast(`Published version ${version} of “${name}”.`);
        refresh();
      } catch (error) {
        if (!hasCode(error, "changed")) throw error;
        preview.show(() => content(close, true));
      }
    }
    const moved =
      "The changes are no longer those that you saw, so nothing was published. Here they are as they stand.";
    return form(
      publish,
      hasMoved && h("p", { class: "notice warn", role: "alert" }, moved),
      flaggedNotice(flagged),
      totalsView(pending.totals),
      h("div", { class: "stack preview" }, pendingList(base, pending)),
      hint(`Apps get exactly what is listed, at once: ${count(total, "change")}. A version can never be changed.`),
      row(submit("Publish"), cancelButton()),
    );
  }

  openDialog(`Publish the next version of “${name}”?`, (close) => {
    preview.show(() => content(close), "Working out the changes…");
    return h("div", { class: "stack wide" }, about, preview.element);
  });
}
