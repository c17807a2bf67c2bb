// One story, told through the pages: from the first upload to a new term in a new version. Each step needs the last.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  checkAccessible,
  inRepository,
  openPage,
  press,
  see,
  settled,
  startBrowser,
  startServer,
  visit,
} from "./harness.js";
import { currentTerm } from "./stage.js";

const MARKUP = `<script>alert(1)</script><img src=x onerror=alert(2)>`;
// The emoji is two UTF-16 units, so a mark that was placed by those would be off by one.
const HOSTILE_POSTS = ["at night", "after lunch", "on the stairs", "when I run"].map((when, at) =>
  JSON.stringify({ author: `author-x${at}`, text: `${MARKUP} &lt;script&gt; 🙂 my zorbitis flares ${when}` }),
);

test("from an upload to a published term", { timeout: 600_000 }, async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());
  const faults = [];
  const reviewOf = async (term) =>
    (await server.api(`/v1/vocabularies/sample/reviews?term=${encodeURIComponent(term)}`)).items[0];

  let hasFailed = false;
  const step = (name, body) =>
    t.test(name, { skip: hasFailed }, async () => {
      hasFailed = true;
      await body();
      assert.deepEqual(faults, []);
      hasFailed = false;
    });

  async function signedIn(name, role) {
    const { key } = await server.api("/v1/keys", { name, role });
    const page = await openPage(browser, faults);
    await page.goto(`${server.url}/#key=${key}`);
    await settled(page);
    assert.equal(page.url().includes(key), false);
    return page;
  }

  const admin = await openPage(browser, faults);
  const curators = [];
  let agreed, disputed;

  await step("signing in keeps the key nowhere", async () => {
    const response = await admin.goto(server.url);
    assert.match(response.headers()["content-security-policy"], /require-trusted-types-for/);
    await admin.getByLabel("Key").fill("wrong");
    await press(admin, "Sign in");
    await admin.getByRole("alert").waitFor();
    await checkAccessible(admin);
    await admin.getByLabel("Key").fill(server.adminKey);
    await press(admin, "Sign in");
    await see(admin, "Nothing has been mined yet");
    assert.deepEqual(await admin.evaluate(() => [document.cookie, localStorage.length, sessionStorage.length]), [
      "",
      0,
      0,
    ]);
  });

  await step("files are previewed, and then stored", async () => {
    await visit(admin, "Data");
    await admin.getByLabel("Drop a vocabulary").setInputFiles(inRepository("assets/sample/vocabulary.tsv"));
    await see(admin, "abdominal pain");
    await admin.getByLabel("Name", { exact: true }).fill("sample");
    await press(admin, "Store the vocabulary");
    await see(admin, "Version 1");

    const posts = [...HOSTILE_POSTS, readFileSync(inRepository("assets/sample/posts.jsonl"), "utf8")].join("\n");
    const dataTransfer = await admin.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "posts.jsonl"));
      return transfer;
    }, posts);
    await admin.getByText("Drop a corpus").dispatchEvent("drop", { dataTransfer });
    await see(admin, MARKUP);
    await checkAccessible(admin);
    await press(admin, "Store the corpus");
    await admin.getByRole("link", { name: "Start a job" }).click();
  });

  await step("a job runs to its end", async () => {
    await admin.getByLabel("frequency", { exact: true }).check();
    await press(admin, "Start mining");
    await admin.getByRole("link", { name: "Review its terms" }).waitFor({ timeout: 180_000 });
    await checkAccessible(admin);
  });

  await step("markup in a post stays text", async () => {
    await visit(admin, "Suggestions");
    await Promise.all([admin.waitForResponse(/q=zorbitis/), admin.getByLabel("Term contains").fill("zorbitis")]);
    await press(admin, "zorbitis");
    const example = admin.locator("dialog .examples li").first();
    assert.match(await example.textContent(), /<script>.*🙂/);
    assert.equal(await example.locator("mark").textContent(), "zorbitis");
    assert.equal(await admin.locator("body script, dialog img").count(), 0);
    assert.doesNotMatch(admin.url(), /zorbitis/);
    await checkAccessible(admin);
    await admin.keyboard.press("Escape");
  });

  await step("three curators vote by keyboard", async () => {
    for (const number of [1, 2, 3]) {
      const page = await signedIn(`curator-${number}`, "curator");
      curators.push(page);
      agreed = await currentTerm(page);
      // A slip, taken back.
      await page.keyboard.press("r");
      disputed = await currentTerm(page);
      await page.keyboard.press("u");
      await see(page, "Your vote is taken back");
      assert.equal(await currentTerm(page), agreed);
      await page.keyboard.type("1a");
      if (number < 3) {
        await page.keyboard.type("/hair loss\n");
        await page.locator(".outcome").getByText("hair loss").waitFor();
        await page.keyboard.type("ea");
      } else await page.keyboard.type(`c${MARKUP}\nr`);
      await visit(page, "Disputes");
    }
    assert.equal((await reviewOf(agreed)).status, "accepted");
    assert.equal((await reviewOf(disputed)).status, "disputed");
    assert.equal(await curators[2].getByRole("button", { name: "Settle this way" }).count(), 0);
  });

  await step("an admin settles the dispute", async () => {
    await visit(admin, "Disputes");
    await see(admin, MARKUP);
    await admin.getByText("In people’s words").click();
    assert.equal((await admin.locator(".examples mark").first().textContent()).toLowerCase(), disputed.toLowerCase());
    await checkAccessible(admin);
    await press(admin, "Settle this way, as curator-1 voted");
    await see(admin, "Nothing is disputed");
    assert.deepEqual((await reviewOf(disputed)).decision.concepts, [{ cui: "C0002170", relation: "broad" }]);
  });

  await step("bulk decisions can be undone", async () => {
    await visit(admin, "Suggestions");
    await admin.getByLabel("Select all shown").check();
    await press(admin, "Reject 48");
    await see(admin, "Decided to reject 48 terms");
    await press(admin, "Undo");
    await see(admin, "Undone.");
    assert.equal((await server.api("/v1/vocabularies/sample/review")).rejected, 0);
  });

  await step("terms are added and retired by hand", async () => {
    await visit(admin, "Terms");
    await admin.getByLabel("Look a term up").fill("wobbly knees");
    await press(admin, "Add this term…");
    await press(admin, "New local concept");
    await admin.getByLabel("Professional name").fill("knee instability");
    await press(admin, "Make the concept");
    await admin.locator(".outcome").getByText("knee instability").waitFor();
    await press(admin, "Accept");
    await see(admin, "Its review");
    await admin.getByLabel("Look a term up").fill("acetaminophen");
    await press(admin, "Retire…");
    await press(admin, "Retire");
    await see(admin, "Decided to retire “acetaminophen”");
  });

  await step("the new version has the new terms", async () => {
    await visit(admin, "Versions");
    await press(admin, "Publish…");
    await press(admin, "Publish");
    const changes = admin.getByRole("region", { name: "Changes since Version 1" });
    for (const change of [`added ${agreed}`, `added ${disputed}`, "added wobbly knees", "retired acetaminophen"]) {
      await changes.getByRole("row", { name: change }).waitFor();
    }
    await checkAccessible(admin);
    await visit(admin, "Terms");
    await admin.getByLabel("Look a term up").fill(disputed);
    await see(admin, "In version 2");
    assert.match(await admin.locator(".entry").textContent(), /hair loss.*local.*alopecia/);
    assert.equal(new URL(admin.url()).hash, "#/terms");
    await checkAccessible(admin);
  });

  await step("a version can be downloaded", async () => {
    await visit(admin, "Versions");
    await admin.getByRole("button", { name: "Download…" }).first().click();
    await admin.getByLabel("Only what curators added").check();
    const [download] = await Promise.all([
      admin.waitForEvent("download"),
      admin.getByRole("link", { name: "CSV" }).click(),
    ]);
    const rows = readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n");
    assert.deepEqual(
      rows
        .slice(1)
        .map((row) => row.split(",")[0])
        .sort(),
      [agreed, disputed, "wobbly knees"].sort(),
    );
    await admin.keyboard.press("Escape");
  });

  await step("an evaluation draws its curves", async () => {
    await visit(admin, "Evaluations");
    // In Firefox, `fill` adds to a number instead of replacing it.
    await admin.getByLabel("Folds or splits").press("ControlOrMeta+a");
    await admin.keyboard.type("1");
    await admin.getByLabel("default (not held out)").check();
    await press(admin, "Start the evaluation");
    await admin.getByRole("link", { name: "See the results" }).click({ timeout: 180_000 });
    await admin.getByRole("img", { name: "Precision against" }).waitFor();
    await admin.getByRole("cell", { name: "default (not held out)" }).first().waitFor();
    await checkAccessible(admin);
  });

  await step("a reader gets no examples, and nothing to change", async () => {
    const page = await signedIn("reader-1", "reader");
    await page.locator("tbody button").first().click();
    await see(page, "Only curators see example sentences");
    await page.keyboard.press("Escape");
    assert.equal(await page.getByRole("link", { name: /Review|Disputes/ }).count(), 0);
    for (const name of ["Data", "Jobs", "Versions", "Evaluations"]) {
      await visit(page, name);
      assert.deepEqual(await page.getByText(/^(Drop a|Start |Publish|Delete)/).allTextContents(), []);
    }
  });

  await step("deleting the corpus removes its examples, and keeps the decisions", async () => {
    await visit(admin, "Data");
    await press(admin, "Delete posts");
    await press(admin, "Delete the corpus");
    await see(admin, "No corpora yet");
    await visit(admin, "Review");
    await see(admin, "There are no examples");
    assert.equal((await reviewOf(agreed)).status, "accepted");
    await press(admin, "Sign out");
    await admin.getByLabel("Key").waitFor();
  });
});
