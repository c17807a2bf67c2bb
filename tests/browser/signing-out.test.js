// Two people take turns at one tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { inRepository, openPage, settled, startBrowser, startServer, visit } from "./harness.js";

test("nothing of one person's is shown to the next", { timeout: 300_000 }, async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());

  async function upload(path, file) {
    const headers = { Authorization: `Bearer ${server.adminKey}` };
    const body = readFileSync(inRepository(`assets/sample/${file}`));
    return (await (await fetch(server.url + path, { method: "POST", headers, body })).json()).id;
  }
  await upload("/v1/vocabularies?name=sample", "vocabulary.tsv");
  const corpora = [await upload("/v1/corpora", "posts.jsonl")];
  const job = await server.api("/v1/jobs", { corpora, vocabulary: "sample" });
  while ((await server.api(`/v1/jobs/${job.id}`)).status !== "succeeded") await pause(100);
  const curator = await server.api("/v1/keys", { name: "curator-1", role: "curator" });
  const reader = await server.api("/v1/keys", { name: "reader-1", role: "reader" });

  const page = await openPage(browser, []);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  async function signIn({ key }) {
    await page.getByLabel("Key", { exact: true }).fill(key);
    await press("Sign in");
    await page.getByRole("button", { name: "Sign out" }).waitFor();
    await settled(page);
  }
  await page.goto(server.url);
  await signIn(curator);

  const unsentTerm = await page.locator(".evidence .term").textContent();
  const isUnsent = (route) => route.request().postDataJSON().term === unsentTerm;
  await page.route("**/votes", (route) => (isUnsent(route) ? route.abort() : route.continue()));
  await page.keyboard.press("r");
  await page.getByText("not saved").waitFor();
  await page.evaluate(async () => {
    const { castWithUndo } = await import("/web/parts/ballots.js");
    await castWithUndo("sample", [{ term: "wobbly knees", verdict: "accept" }], false, () => {});
  });
  await page.getByText("Voted to accept “wobbly knees”").waitFor();

  const leftovers = () => page.getByText(/wobbly knees|not saved|curator-1/).allTextContents();
  await press("Sign out");
  await page.getByLabel("Key", { exact: true }).waitFor();
  assert.deepEqual(await leftovers(), []);
  await signIn(reader);
  await visit(page, "Jobs");
  assert.deepEqual(await leftovers(), []);

  // The unsent vote waits for its owner.
  await press("Sign out");
  await page.unroute("**/votes");
  const sent = page.waitForResponse("**/votes");
  await signIn(curator);
  assert.equal((await (await sent).json()).term, unsentTerm);
});
