// The job or the vocabulary that a page is about. The choice follows the user from page to page.

import { go, here, href } from "../lib/address.js";
import { getAll } from "../lib/api.js";
import { field, select } from "../lib/controls.js";
import { fill } from "../lib/dom.js";
import { date } from "../lib/format.js";
import { may } from "../lib/session.js";
import { empty, linkButton } from "../lib/widgets.js";
/** @import {Child} from "../lib/dom.js" */
/** @import {Corpus, Job, Version, Visit} from "../lib/types.js" */

const last = { job: "", vocabulary: "" };

/** @param {Job} job @param {Corpus[]} corpora */
export function jobInputs(job, corpora) {
  const names = job.corpora.map((id) => corpora.find((corpus) => corpus.id === id)?.name ?? "deleted corpus");
  return `${names.join(" + ")} → ${job.vocabulary_name}`;
}

/** A job that was given no name goes by its inputs, and the random end of its id. @param {Job} job @param {Corpus[]} corpora */
export const jobName = (job, corpora) => job.name ?? `${jobInputs(job, corpora)} #${job.id.slice(-4)}`;

/** Says so if the address compares with a job that is gone. @param {URLSearchParams} params @param {string[][]} otherJobs @param {string} without The address without the comparison. */
export function goneComparison(params, otherJobs, without) {
  const since = params.get("new_since");
  if (!since || otherJobs.some(([id]) => id === since)) return null;
  return empty(
    "The job to compare with has been deleted",
    "So there is no telling which terms are new since then.",
    linkButton("Show all terms", without, "primary"),
  );
}

/** Says so if an earlier release ran the job, which then has no conflicts or coverage. @param {Job} job */
export const outdatedJob = ({ summary }) =>
  summary?.conflicts === null &&
  empty(
    "An earlier release ran this job",
    "Mine its corpora again to get this.",
    linkButton("Go to the jobs", href("jobs")),
  );

/** Makes the newest job the one that pages open on. */
export function followNewestJob() {
  last.job = "";
}

/** @param {Visit} visit @param {"job" | "vocabulary"} name @param {string} label @param {string[][]} options */
function choose({ params, tools }, name, label, options) {
  const wanted = params.get(name) ?? last[name];
  const isOffered = options.some(([value]) => value === wanted);
  if (params.has(name) && !isOffered)
    throw new Error(`that ${name} has been deleted, or is not ready; open the page from the menu`);
  const chosen = (last[name] = isOffered ? wanted : options[0][0]);
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) =>
    go(here().page, { [name]: event.target.value });
  fill(tools, field(label, select(options, chosen, { onchange })));
  return chosen;
}

/** @param {(job: Job, visit: Visit, otherJobs: string[][]) => Promise<Child> | Child} draw */
export const aboutJob = (draw) => async (/** @type {Visit} */ visit) => {
  /** @type {[Job[], Corpus[]]} */
  const [jobs, corpora] = await Promise.all([getAll("/v1/jobs", { status: "succeeded" }), getAll("/v1/corpora")]);
  if (!jobs.length) {
    const next = corpora.length
      ? linkButton("Go to the jobs", href("jobs"), "primary")
      : linkButton("Upload files", href("data"), "primary");
    return empty(
      "Nothing has been mined yet",
      "Suggestions come from a job, which needs a corpus and a vocabulary.",
      may("curator") && next,
    );
  }
  const options = jobs.map((job) => [job.id, `${jobName(job, corpora)} · ${date(job.created_at)}`]);
  const id = choose(visit, "job", "Job", options);
  const job = jobs.find((job) => job.id === id) ?? jobs[0];
  last.vocabulary = job.vocabulary_name;
  return draw(
    job,
    visit,
    options.filter(([other]) => other !== id),
  );
};

/**
 * The names that have a published version. The likeliest to be worked on come first: those that are nobody's reference,
 * and of those the oldest, since references are mostly uploaded later.
 * @param {Version[]} versions Newest first.
 */
export function vocabularyNames(versions) {
  const published = versions.filter((version) => version.published_at).toReversed();
  const attached = new Set(published.flatMap((version) => version.references.map(({ name }) => name)));
  const names = [...new Set(published.map((version) => version.name))];
  return names.sort((a, b) => Number(attached.has(a)) - Number(attached.has(b)));
}

/** @param {(name: string, visit: Visit, versions: Version[]) => Promise<Child> | Child} draw */
export const aboutVocabulary = (draw) => async (/** @type {Visit} */ visit) => {
  /** @type {Version[]} */
  const versions = await getAll("/v1/vocabularies");
  const options = vocabularyNames(versions).map((name) => [name, name]);
  if (!options.length) {
    return empty(
      "There is no vocabulary yet",
      "It starts from a file, such as the CHV's.",
      may("curator") && linkButton("Upload one", href("data"), "primary"),
    );
  }
  const name = choose(visit, "vocabulary", "Vocabulary", options);
  return draw(
    name,
    visit,
    versions.filter((version) => version.name === name),
  );
};
