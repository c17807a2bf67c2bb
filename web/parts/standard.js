// The button that fetches the standard vocabulary, and the progress of that import.

import { refresh } from "../lib/address.js";
import { get, post } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { confirmThen } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { capital, explain, percent } from "../lib/format.js";
import { may } from "../lib/session.js";
import { pause } from "../lib/time.js";
import { toast } from "../lib/toast.js";
import { hint, row } from "../lib/widgets.js";
/** @import {Job} from "../lib/types.js" */

const POLL_MS = 700;

/** @param {Job} job */
const isActive = ({ status }) => status === "queued" || status === "running";

const start = () => post("/v1/imports").then(refresh);

/** @param {Job} job @param {AbortSignal} signal */
function progress(job, signal) {
  const path = `/v1/jobs/${job.id}`;
  const bar = h("progress", { "aria-label": "Progress of the import" });
  const stage = hint();
  async function watch() {
    while (isActive(job)) {
      bar.value = job.progress;
      fill(stage, job.stage ? `${capital(job.stage)}… ${percent(job.progress)}` : "Waiting for a worker…");
      await pause(POLL_MS);
      if (signal.aborted) return;
      // A server that cannot be reached just now is asked again.
      job = await get(path).catch((error) => (error.isRefusal ? { ...job, status: "cancelled" } : job));
    }
    if (job.status === "succeeded") toast(`Published the standard vocabulary as “${job.vocabulary_name}”.`);
    refresh();
  }
  watch();
  return [bar, row(stage, button("Cancel", () => post(`${path}/cancel`)))];
}

/** @param {boolean} exists Whether there is a vocabulary called `chv`. */
function offer(exists) {
  if (!exists) return button("Fetch the standard vocabulary", start, { class: "primary" });
  const consequence =
    "This publishes the next version of “chv”, from today’s releases and with every decision so far. Apps get it at once.";
  const ask = () => confirmThen("Update the standard vocabulary?", consequence, "Fetch and publish", start, "primary");
  return may("admin") && button("Update the standard vocabulary…", ask);
}

/** @param {boolean} exists @param {AbortSignal} signal */
export async function standardImport(exists, signal) {
  /** @type {Job | undefined} */
  const latest = (await get("/v1/imports", { limit: 1 })).items[0];
  if (latest && isActive(latest)) return h("div", { class: "stack" }, progress(latest, signal));
  return h(
    "div",
    { class: "stack" },
    latest?.error && h("p", { class: "notice bad" }, explain(latest.error)),
    row(offer(exists)),
    !exists && hint("The CHV with RxNorm, MeSH, Mondo and HPO, from their publishers. It needs no licence."),
  );
}
