// Access, uploads, jobs and vocabularies, and how every page looks with long names.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { checkAccessible, press, see, settled, visit } from "./harness.js";
import { V, sample, setStage } from "./stage.js";

const LONG = "pneumonoultramicroscopicsilicovolcanoconiosis".repeat(2);

test("admins and curators can manage what they made", { timeout: 900_000 }, async (t) => {
  const { server, link, job, mine, keyFor, scene } = await setStage(t);
  const folder = mkdtempSync(join(tmpdir(), "layterm-files-"));
  t.after(() => rmSync(folder, { recursive: true }));

  await scene("an upload offers its columns, and is sent once", "curator", async (page) => {
    const path = join(folder, "survey.csv");
    writeFileSync(path, "");
    await visit(page, "Data");
    await page.getByLabel("Drop a corpus").setInputFiles(path);
    await page.getByRole("button", { name: "Choose the file again" }).waitFor();
    await page.keyboard.press("Escape");

    writeFileSync(path, 'who,"What, if anything, hurts"\nfirst one,my knee\nsecond one,sore throat\n');
    link.calls = [];
    await page.getByLabel("Drop a corpus").setInputFiles(path);
    await see(page, "choose it under “Text”");
    await page.getByLabel("What, if anything, hurts").check();
    await see(page, "my knee");
    await page.getByLabel("Author", { exact: true }).selectOption("who");
    await see(page, "Author: who");
    await checkAccessible(page);

    const resume = link.hang();
    await press(page, "Store the corpus");
    await press(page, "Cancel");
    assert.ok(await page.getByRole("dialog").isVisible());
    resume();
    await see(page, "Stored the corpus “survey”");
    assert.equal(link.calls.filter(({ bytes }) => bytes > 0).length, 1);
  });

  await scene("jobs have names and parameters, and a reference is not preselected", "admin", async (page) => {
    await server.upload("/v1/vocabularies?name=drugs", sample("drugs.tsv"));
    await visit(page, "Jobs");
    assert.equal(await page.getByLabel("Vocabulary to extend").inputValue(), "sample");
    await page.getByLabel("survey").uncheck();
    await page.getByLabel(/^posts/).check();
    await page.getByLabel("Name", { exact: true }).fill("Short terms");
    await page.getByText("Parameters", { exact: true }).click();
    await page.getByLabel("Most words").fill("1");
    await press(page, "Start mining");
    const card = page.locator("article", { hasText: "Short terms" });
    await card.getByText("Its parameters").click();
    assert.match(await card.locator("dl").textContent(), /sample, version 1.*Most words1/);
    await card.getByRole("link", { name: "See the table" }).click({ timeout: 180_000 });

    await page.getByLabel("New since").selectOption(job);
    await see(page, "No suggestion matches");
    await server.api(`/v1/jobs/${job}`, undefined, { method: "DELETE" });
    await visit(page, "Jobs");
    await page.goBack();
    await see(page, "The job to compare with has been deleted");

    await visit(page, "Evaluations");
    assert.equal(await page.getByLabel("default (not held out)").isChecked(), false);
  });

  await scene("a local concept is edited, and a vocabulary deleted", "admin", async (page) => {
    await server.api(`${V}/local-concepts`, {
      name: "knee instabilty",
      codes: [{ system: "ICD10CM", code: "M25.36" }],
    });
    await visit(page, "Terms");
    await page.getByText("Local concepts").click();
    await press(page, "Edit…");
    await page.getByLabel("Professional name").fill("knee instability");
    await press(page, "Save");
    await page.getByRole("listitem").getByText("knee instability").waitFor();
    assert.equal((await server.api(`${V}/local-concepts`)).items[0].codes[0].code, "M25.36");

    await visit(page, "Data");
    await press(page, "Delete drugs");
    await press(page, "Delete the vocabulary");
    await page.getByRole("link", { name: "Versions of drugs" }).waitFor({ state: "detached" });
    assert.deepEqual((await server.api("/v1/vocabularies?name=drugs")).items, []);
  });

  await scene("errors speak of what the pages show", "admin", async (page) => {
    const [stale] = (await server.api("/v1/corpora")).items;
    await visit(page, "Jobs");
    await server.api(`/v1/corpora/${stale.id}`, undefined, { method: "DELETE" });
    await press(page, "Start mining");
    assert.equal(
      await page.getByRole("alert").textContent(),
      "That is no longer among the corpora; someone may have deleted it.",
    );
  });

  await scene("every page fits a phone, whatever the names", "admin", async (page) => {
    await server.upload(`/v1/vocabularies?name=${LONG}`, `term,cui,name\n${LONG},C9000001,${LONG}\n`);
    await server.upload(`/v1/corpora?name=${LONG}`, "A post.");
    await mine({ name: LONG, methods: ["default", "frequency"] });
    for (const [at, verdict] of ["accept", "reject", "accept"].entries()) {
      const vote = { term: LONG, verdict, comment: LONG, concepts: verdict === "accept" ? [{ cui: "C9000001" }] : [] };
      await server.api(`${V}/votes`, vote, { key: await keyFor(LONG + at, "curator") });
    }
    await server.api(`${V}/decisions`, { items: [{ term: `${LONG} pain`, verdict: "accept" }] });
    await server.api(`${V}/versions`, {});
    await page.reload();
    await settled(page);
    const menu = page.getByRole("navigation", { name: "Pages" }).locator("a[href^='#']");
    for (const name of await menu.allTextContents()) {
      await visit(page, name);
      if (name === "Terms") {
        await page.getByLabel("Look a term up").fill(`${LONG} pain`);
        await page.locator(".entry").waitFor();
      }
      await checkAccessible(page);
    }
  });

  await scene("a colleague is added and removed, but not the last admin", "admin", async (page, { name }) => {
    await visit(page, "Access");
    await page.getByLabel("Name").fill("colleague");
    await press(page, "Give access");
    const key = await page.getByRole("dialog").locator("pre").textContent();
    await checkAccessible(page);
    await press(page, "Done");
    assert.equal((await server.api("/v1/session", undefined, { key })).role, "curator");

    const { items } = await server.api("/v1/keys");
    for (const other of items.filter((other) => other.role === "admin" && ![name, "admin"].includes(other.name)))
      await server.api(`/v1/keys/${other.id}`, undefined, { method: "DELETE" });
    for (const other of ["colleague", "admin"]) {
      await press(page, `Remove ${other}`);
      await press(page, "Remove access");
      await page.getByRole("button", { name: `Remove ${other}`, exact: true }).waitFor({ state: "detached" });
    }
    await assert.rejects(server.api("/v1/session", undefined, { key }), /401/);
    await see(page, "The last admin cannot be removed");

    // The reference's own requests carry the cookie, and no header of ours.
    await page.goto(link.url + (await page.getByRole("link", { name: "API reference" }).getAttribute("href")));
    const tried = () =>
      fetch("/v1/keys", { method: "POST", body: '{"name": "tried", "role": "app"}' }).then(({ status }) => status);
    assert.equal(await page.evaluate(tried), 201);
  });
});
