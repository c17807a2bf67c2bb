// One button on the Data page fetches the standard vocabulary.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { checkAccessible, inRepository, openPage, startBrowser, startServer, visit } from "./harness.js";

test("a failed import says why, and the next one publishes", async (t) => {
  const mirror = mkdtempSync(join(tmpdir(), "layterm-mirror-"));
  t.after(() => rmSync(mirror, { recursive: true }));
  cpSync(inRepository("tests/fixtures/mirror"), mirror, { recursive: true });
  const server = await startServer({ LAYTERM_MIRROR: mirror, LAYTERM_CACHE_DIR: join(mirror, "cache") });
  t.after(server.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());
  const faults = [];
  const page = await openPage(browser, faults);
  await page.goto(`${server.url}/#key=${server.adminKey}`);
  await visit(page, "Data");

  const fetchIt = () => page.getByRole("button", { name: "Fetch the standard vocabulary" }).click();
  await fetchIt();
  await page.getByText(/cannot fetch mesh/i).waitFor();
  await checkAccessible(page);

  writeFileSync(join(mirror, `desc${new Date().getFullYear()}.gz`), gzipSync(readFileSync(join(mirror, "desc.xml"))));
  await fetchIt();
  await page.getByText("With rxnorm, mesh, mondo, hpo").waitFor();
  await checkAccessible(page);
  assert.equal((await server.api("/v1/vocabularies/chv")).references.length, 4);

  // An update is not published until someone has seen what it changes.
  await page.getByRole("button", { name: "Update the standard vocabulary, as a draft" }).click();
  await page.getByRole("link", { name: "See its changes" }).click();
  await page.getByRole("heading", { name: "Draft 1" }).waitFor();
  assert.equal((await server.api("/v1/vocabularies/chv")).version, 1);
  assert.deepEqual(faults, []);
});
