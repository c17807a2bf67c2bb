// A server that has mined the sample, and people at browsers that reach it over a link which can fail.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { inRepository, openPage, settled, startBrowser, startServer } from "./harness.js";
import { startLink } from "./link.js";

export const sample = (file) => readFileSync(inRepository(`assets/sample/${file}`), "utf8");
export const V = "/v1/vocabularies/sample";
export const currentTerm = (page) => page.locator(".evidence .term").textContent();

/** Polls until there is a value. */
export async function eventually(poll, what = String(poll)) {
  for (let tries = 0; tries < 1500; tries += 1) {
    const value = await poll();
    if (value) return value;
    await pause(100);
  }
  assert.fail(`it never came about: ${what}`);
}

export async function setStage(t, moreRows = "") {
  const server = await startServer();
  t.after(server.stop);
  const link = await startLink(server.url);
  t.after(link.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());

  await server.upload("/v1/vocabularies?name=sample", sample("vocabulary.tsv") + moreRows);
  const corpus = await server.upload("/v1/corpora?name=posts", sample("posts.jsonl"));
  async function mine(more = {}) {
    const { id } = await server.api("/v1/jobs", { corpora: [corpus.id], vocabulary: "sample", ...more });
    await eventually(async () => (await server.api(`/v1/jobs/${id}`)).status === "succeeded");
    return id;
  }
  const job = await mine();
  const keyFor = async (name, role) => (await server.api("/v1/keys", { name, role })).key;
  const reviewOf = async (term) => (await server.api(`${V}/reviews?term=${encodeURIComponent(term)}`)).items[0];
  /** The ballots on a term that stand, as `holder verdict`. */
  const ballotsOn = async (term) =>
    ((await reviewOf(term))?.history ?? [])
      .filter((ballot) => !ballot.undone_at)
      .map(({ holder, judgement }) => `${holder} ${judgement.verdict}`);

  /** A test in which a new person of this role has signed in. `body` gets their page, and their name and key. */
  let people = 0;
  const scene = (title, role, body) =>
    t.test(title, async () => {
      const name = `${role}-${(people += 1)}`;
      const key = await keyFor(name, role);
      const faults = [];
      const page = await openPage(browser, faults);
      try {
        await page.goto(`${link.url}/#key=${key}`);
        await settled(page);
        await body(page, { name, key });
        // These scenes make requests fail on purpose, which a browser logs.
        assert.deepEqual(
          faults.filter((fault) => !fault.startsWith("Failed to load resource")),
          [],
        );
      } finally {
        Object.assign(link, { latency: 0, losesAnswers: null, calls: [] });
        link.hang()();
        await page.context().close();
      }
    });
  return { server, link, job, mine, keyFor, reviewOf, ballotsOn, scene };
}
