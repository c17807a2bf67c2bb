// A decision changes only what its maker saw, and leaves them where they were.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccessible, doubleClick, press, see, settled, visit } from "./harness.js";
import { V, currentTerm, eventually, sample, setStage } from "./stage.js";

const HOMONYMS = `chill\tC9000001\tacute coryza nos\thead cold
chills\tC9000001\tacute coryza nos\thead cold
chill\tC9000002\tcold sensation (finding)\tcold sensation (finding)
chill\tC9000003\tlow temperature\tcold weather
tear\tC9000004\tlacrimal fluid\ttear from eye
tears\tC9000004\tlacrimal fluid\ttear from eye
tear\tC9000005\tlaceration\ttorn skin
`;
const accept = (term, ...cuis) => ({ term, verdict: "accept", concepts: cuis.map((cui) => ({ cui })) });

test("nothing is decided or published blind", { timeout: 900_000 }, async (t) => {
  const { server, job, keyFor, reviewOf, ballotsOn, scene } = await setStage(t, HOMONYMS);
  const decide = (...items) => server.api(`${V}/decisions`, { items });
  const meanings = async (term) => (await server.api(`${V}/lookup?q=${term}`)).concepts.map(({ cui }) => cui);
  const dialog = (page) => page.getByRole("dialog");
  const cardOf = (page, name) =>
    page.locator("article", { has: page.getByRole("heading", { name, exact: true }) }).last();

  async function previewed(page) {
    await settled(page);
    return dialog(page)
      .locator("tbody tr")
      .evaluateAll((rows) => rows.map((row) => `${row.cells[0].textContent} ${row.cells[1].textContent}`));
  }

  async function lookUp(page, term) {
    await page.getByLabel("Look a term up").fill(term);
    await page.locator(".entry .term").getByText(term, { exact: true }).waitFor();
  }

  await scene("Remap and Retire keep to their card", "admin", async (page) => {
    await visit(page, "Terms");
    await lookUp(page, "chills");
    await cardOf(page, "chill").getByRole("button", { name: "Remap…" }).click();
    await press(page, "Drop cold sensation");
    await see(page, "Accepting retires: cold sensation.");
    await checkAccessible(page);
    await press(page, "Accept");
    await see(page, "Decided to accept “chill”");
    await lookUp(page, "tear");
    await press(page, "Retire…");
    await see(page, "“tears” would lose it too");
    await checkAccessible(page);
    await press(page, "Retire");
    await see(page, "Decided to retire 1 meaning of “tear”");

    await visit(page, "Versions");
    await press(page, "Publish…");
    assert.deepEqual(await previewed(page), ["retired chill", "retired tear"]);
    await checkAccessible(page);
    await press(page, "Publish");
    await see(page, "Published version 2");
    assert.deepEqual([await meanings("chills"), await meanings("tears")], [["C9000001", "C9000003"], ["C9000004"]]);
  });

  await scene("Publish shows an undo, asks again after a change, and makes no empty version", "admin", async (page) => {
    await decide(accept("jelly legs"), accept("wobbly knees"));
    await server.api(`${V}/versions`, {});
    await visit(page, "Versions");
    await press(page, "Publish…");
    await see(page, "Nothing would change");
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: /^\d+$/ }).first().click();
    await cardOf(page, "jelly legs").getByText("History").click();
    await press(page, "Undo all 2 of its batch…");
    await press(page, "Undo 2 decisions");
    await cardOf(page, "jelly legs").waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Short of a quorum" }).click();
    await see(page, "No term is waiting");

    await visit(page, "Versions");
    await press(page, "Publish…");
    assert.deepEqual(await previewed(page), ["retired jelly legs", "retired wobbly knees"]);
    await decide(accept("wobbly knees"));
    await press(page, "Publish");
    await see(page, "no longer those that you saw");
    assert.deepEqual(await previewed(page), ["retired jelly legs"]);
    await dialog(page).getByRole("button", { name: "Publish" }).press("Enter");
    await see(page, "Published version 4");
  });

  await scene("a curator learns that only an admin can mend a draft", "curator", async (page) => {
    await decide(accept("nippy", "C9000003"));
    const table =
      sample("vocabulary.tsv") + HOMONYMS.replace("C9000003\tlow temperature\tcold weather", "C9000006\tfrost\tfrost");
    await server.upload("/v1/vocabularies?name=sample", table);
    await visit(page, "Versions");
    await cardOf(page, "nippy")
      .getByText(/This import lacks cold weather.*only an admin can mend it/)
      .waitFor();
  });

  await scene("an admin mends the draft, and publishes it by name", "admin", async (page) => {
    await visit(page, "Versions");
    await checkAccessible(page);
    await press(page, "Publish…");
    await see(page, "It uses no draft");
    await page.keyboard.press("Escape");
    await cardOf(page, "nippy").getByRole("button", { name: "Decide…" }).click();
    await page.getByLabel("Search concepts").fill("c9000006");
    await page.getByRole("checkbox", { name: "frost" }).click();
    await press(page, "Accept");
    await cardOf(page, "nippy").waitFor({ state: "detached" });
    await press(page, "Publish the draft…");
    await dialog(page)
      .getByText(/“sample”/)
      .first()
      .waitFor();
    await dialog(page)
      .getByText(/^Draft 1 .* replaces the import of version 4/)
      .waitFor();
    assert.ok((await previewed(page)).includes("added nippy"));
    await press(page, "Publish");
    await see(page, "Published version 5");
    assert.deepEqual(await meanings("nippy"), ["C9000006"]);
  });

  await scene(
    "a concept that is clicked replaces the proposal, and a vote is changed from itself",
    "curator",
    async (page) => {
      while (!(await page.locator(".outcome strong").count())) await page.keyboard.press("s");
      const term = await currentTerm(page);
      await page.getByLabel("Search concepts").fill("acute coryza");
      await page.getByRole("checkbox", { name: "head cold" }).click();
      await page.keyboard.type("emcmy reason\na");
      await see(page, `Accepted “${term}”`);
      const cast = (await reviewOf(term)).history.at(-1).judgement;
      assert.deepEqual(cast.concepts, [{ cui: "C9000001", relation: "broad" }]);

      await visit(page, "Disputes");
      await page.getByRole("link", { name: "Short of a quorum" }).click();
      await press(page, "Change my vote…");
      await press(page, "Accept");
      await see(page, "Voted to accept");
      const { history } = await reviewOf(term);
      assert.deepEqual([history.length, history.at(-1).judgement], [2, cast]);
    },
  );

  await scene("a stale page does not overrule another admin", "admin", async (page) => {
    for (const [at, cui] of ["C9000001", "C9000002", "C9000005"].entries()) {
      const key = await keyFor(`voter-${at}`, "curator");
      for (const term of ["blergh", "meh", "ugh"]) await server.api(`${V}/votes`, accept(term, cui), { key });
    }
    await visit(page, "Disputes");
    await cardOf(page, "blergh").getByRole("button", { name: "Decide…" }).click();
    for (const name of ["head cold", "cold sensation", "torn skin"])
      await page.getByRole("checkbox", { name }).waitFor();
    await page.keyboard.press("Escape");

    await decide({ term: "blergh", verdict: "reject" });
    const settle = page.getByRole("button", { name: "Settle this way, as voter-0 voted" }).first();
    await settle.click();
    await see(page, "“blergh” has changed meanwhile, and is now rejected by admin");
    await cardOf(page, "blergh").waitFor({ state: "detached" });
    await page.mouse.click(0, 0);
    await page.waitForTimeout(400);
    await doubleClick(settle, () => cardOf(page, "meh").waitFor({ state: "detached" }));
    await see(page, "Decided to accept “meh”");
    await visit(page, "Terms");
    const statuses = await Promise.all(["blergh", "meh", "ugh"].map(async (term) => (await reviewOf(term)).status));
    assert.deepEqual(statuses, ["rejected", "accepted", "disputed"]);
  });

  await scene(
    "the table keeps its place, and bulk decisions pass over decided rows",
    "admin",
    async (page, { name }) => {
      const { items } = await server.api(`/v1/jobs/${job}/suggestions?limit=100`);
      const [byHand, ticked, later] = [items[55].term, items[56].term, items[57].term];
      const rowOf = (term) =>
        page.getByRole("row").filter({ has: page.getByRole("button", { name: term, exact: true }) });
      await visit(page, "Suggestions");
      await press(page, "Show more");
      await rowOf(ticked).getByRole("checkbox").check();
      await press(page, byHand);
      await page.getByLabel("Search concepts").fill("head cold");
      await page.getByRole("checkbox", { name: /^head cold/ }).click();
      const top = await page.evaluate(() => scrollY);
      await dialog(page).getByRole("button", { name: "Accept" }).click();
      await rowOf(byHand).getByText("head cold").waitFor();
      assert.ok(await rowOf(ticked).getByRole("checkbox").isChecked());
      assert.ok(top > 1000 && Math.abs((await page.evaluate(() => scrollY)) - top) < 50);

      await page.getByLabel("Select all shown").check();
      await see(page, "Passing over 2 rows");
      await decide({ term: later, verdict: "reject" });
      const acceptAll = page.getByRole("button", { name: /^Accept \d+$/ });
      await acceptAll.click();
      await see(page, `“${later}” has changed meanwhile`);
      await see(page, "Passing over 3 rows");
      await acceptAll.press("Enter");
      await see(page, `Decided to accept ${items.length - 3} terms`);
      assert.deepEqual([await ballotsOn(byHand), await ballotsOn(later)], [[`${name} accept`], ["admin reject"]]);

      const singular = items.find(
        ({ term }) => /^[a-z]+[bdgkmnpt]$/.test(term) && !term.endsWith("ed") && !term.endsWith("ing"),
      ).term;
      await page.getByLabel("Term contains").fill(`${singular}s`);
      await eventually(async () => (await page.getByRole("row").count()) < 20 && rowOf(singular).count());
      await visit(page, "Jobs");
      await page.goBack();
      await rowOf(singular).waitFor();
      assert.equal(await page.getByLabel("Term contains").inputValue(), `${singular}s`);
    },
  );
});
