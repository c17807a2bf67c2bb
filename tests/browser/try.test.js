// The page on which the routes for apps are tried.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { checkAccessible, inRepository, openPage, settled, startBrowser, startServer, visit } from "./harness.js";

test("a text shows its matches, completions and glosses", { timeout: 300_000 }, async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());
  const uploaded = await fetch(`${server.url}/v1/vocabularies?name=starter`, {
    method: "POST",
    headers: { Authorization: `Bearer ${server.adminKey}` },
    body: readFileSync(inRepository("assets/sample/vocabulary.tsv")),
  });
  assert.equal(uploaded.status, 201);
  const faults = [];
  const page = await openPage(browser, faults);
  await page.goto(`${server.url}/#key=${server.adminKey}`);
  await settled(page);
  await visit(page, "Try it");
  const input = page.getByRole("textbox", { name: "Text" });
  const section = (name) => page.locator("section", { has: page.getByRole("heading", { name }) });

  await input.fill("hart atack");
  await section("Completions").getByRole("button", { name: "heart attack" }).waitFor();

  const text = "🙂 <img src=x onerror=alert(1)> my head is pounding, it's melena, but no fever";
  await input.fill(text);
  await section("Matches").getByRole("row", { name: /fever.*negated/ }).waitFor();
  assert.equal(await section("Matches").locator(".passage").textContent(), text);
  assert.deepEqual(await section("Matches").locator("mark").allTextContents(), ["head is pounding", "fever"]);
  assert.match(await section("Glosses").locator(".passage").textContent(), /melena \(black, tarry stool\)/);

  await section("Matches").getByText("The request").click();
  const command = await section("Matches").locator("pre").textContent();
  const env = { ...process.env, KEY: server.adminKey };
  const answer = JSON.parse(execFileSync("sh", ["-c", command], { env, stdio: "pipe" }).toString());
  assert.equal(answer.matches.at(-1).negated, true);
  await checkAccessible(page);

  await section("Matches").getByRole("button", { name: "fever" }).click();
  await page.locator(".entry .term", { hasText: "fever" }).waitFor();
  assert.ok(!page.url().includes("fever"));
  await page.getByRole("button", { name: "Reword…" }).click();
  await page.getByLabel("In lay words").fill("high temperature");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Apps get it with the next version.").waitFor();
  const [wording] = (await server.api("/v1/vocabularies/starter/wordings")).items;
  assert.deepEqual([wording.cui, wording.consumer_name, wording.explanation], ["C0015967", "high temperature", null]);

  await visit(page, "Try it");
  assert.equal(await input.inputValue(), text);
  assert.deepEqual(faults, []);
});
