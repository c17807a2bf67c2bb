// The button that fetches the standard vocabulary, and the progress of that import.

import { href, refresh } from "../lib/address.js";
import { get, vocabularyPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { capital, explain, percent } from "../lib/format.js";
import { inPlainWords } from "../lib/problems.js";
import { may } from "../lib/session.js";
import { pause } from "../lib/time.js";
import { toast } from "../lib/toast.js";
import { hint, linkButton, row } from "../lib/widgets.js";
import { post } from "../lib/writing.js";
/** @import {Job} from "../lib/types.js" */

const POLL_MS = 700;

/** @param {Job} job */
const isActive = ({ status }) => status === "queued" || status === "running";

/** The import whose end this tab has yet to announce. A quick one ends before its progress is ever shown. */
let awaited = "";

async function start() {
  awaited = (await post("/v1/imports", { draft: true })).id;
  refresh();
}

/** @param {Job} job */
async function announce({ vocabulary, vocabulary_name: name }) {
  const isDraft = !(await get(vocabularyPath(vocabulary))).published_at;
  const action = linkButton("See its changes", href("versions", { vocabulary: name }));
  if (isDraft) toast(`Today’s releases are now a draft of “${name}”.`, { action });
  else toast(`Published the standard vocabulary as “${name}”.`);
}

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
    refresh();
  }
  awaited = job.id;
  watch();
  return [
    bar,
    row(
      stage,
      button("Cancel", () => post(`${path}/cancel`)),
    ),
  ];
}

/** @param {boolean} exists Whether there is a vocabulary called `chv`. */
function offer(exists) {
  if (!exists) return button("Fetch the standard vocabulary", start, { class: "primary" });
  return may("admin") && button("Update the standard vocabulary, as a draft", start);
}

/** @returns {Promise<Job | undefined>} */
export const latestImport = async () => (await get("/v1/imports", { limit: 1 })).items[0];

/** @param {Job | undefined} latest @param {boolean} exists @param {AbortSignal} signal */
export function standardImport(latest, exists, signal) {
  if (latest && isActive(latest)) return h("div", { class: "stack" }, progress(latest, signal));
  if (latest?.id === awaited && latest.status === "succeeded") {
    awaited = "";
    // The list shows the outcome too, so a failure here loses nothing.
    announce(latest).catch(() => {});
  }
  return h(
    "div",
    { class: "stack" },
    latest?.error && h("p", { class: "notice bad" }, explain(inPlainWords(latest.error))),
    row(offer(exists)),
    !exists && hint("The CHV with RxNorm, MeSH, Mondo and HPO, from their publishers. It needs no licence."),
  );
}
