// Trends, conflicts, coverage, groups and topics, as a curator meets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccessible, press, see, settled, visit } from "./harness.js";
import { V, currentTerm, eventually, setStage } from "./stage.js";

const ROWS = "CW\tC0332290\tconsistent with\tconsistent with\nweight\tC0005910\tbody weight\tbody weight\n";
const SPELLINGS = ["zorvatide", "zorvatyde", "zorvatid"];

/** Posts with a new drug in three spellings, and an abbreviation in another sense than the vocabulary's. */
function morePosts() {
  const posts = [];
  const add = (people, write) =>
    posts.push(
      ...Array.from({ length: people }, (_, at) => ({ author: write(at), time: "2025-01-01", text: write(at) })),
    );
  SPELLINGS.forEach((spelling, place) => add(place ? 6 : 20, (at) => `I asked about ${spelling} on day ${at}.`));
  for (const name of ["CW", "current weight"]) add(20, (at) => `My ${name} is ${150 + at} pounds today.`);
  return posts.map((post) => JSON.stringify(post)).join("\n");
}

test("a vocabulary is kept up", { timeout: 900_000 }, async (t) => {
  const { server, link, mine, reviewOf, ballotsOn, scene } = await setStage(t, ROWS);
  const [sample] = (await server.api("/v1/corpora")).items;
  const more = await server.upload("/v1/corpora?name=more", morePosts());
  const job = await mine({ corpora: [sample.id, more.id] });

  await scene("a rising term shows its history, and can be judged", "curator", async (page, { name }) => {
    await visit(page, "Trends");
    await page.getByLabel("Since").selectOption("2025-10-01");
    await page
      .getByRole("img", { name: /Authors by month/ })
      .first()
      .waitFor();
    await checkAccessible(page);
    await press(page, "long covid");
    await see(page, "In use since");
    await checkAccessible(page);
    await press(page, "Accept");
    await see(page, "Voted to accept");
    assert.deepEqual(await ballotsOn("long covid"), [`${name} accept`]);
    await page.getByLabel("Terms", { exact: true }).selectOption("Known");
    await see(page, "Nothing is rising");
  });

  await scene(
    "one key accepts a group as one new concept, but for a term that is split off",
    "curator",
    async (page, { name }) => {
      await page.goto(`${link.url}/#/review?job=${job}&q=zorvat&words=1`);
      await see(page, "The same meaning");
      await checkAccessible(page);
      const first = await currentTerm(page);
      const [kept, split] = SPELLINGS.filter((spelling) => spelling !== first);
      await page.getByRole("checkbox", { name: new RegExp(`^${split}( |disparaged|$)`) }).uncheck();
      await page.keyboard.press("a");
      await see(page, `Accepted “${first}” and 1 more`);
      assert.equal(await currentTerm(page), split);

      const [concept] = (await server.api(`${V}/local-concepts`)).items;
      assert.equal(concept.name, "zorvatide");
      for (const term of [first, kept]) {
        const { concepts, labels } = (await reviewOf(term)).history[0].judgement;
        assert.deepEqual([concepts[0].cui, labels], [concept.cui, term === "zorvatide" ? [] : ["disparaged"]]);
      }
      assert.deepEqual([await ballotsOn(kept), await ballotsOn(split)], [[`${name} accept`], []]);
      await page.keyboard.press("u");
      await eventually(async () => !(await ballotsOn(first)).length && !(await ballotsOn(kept)).length);
    },
  );

  await scene("a conflict is remapped, and leaves the queue", "admin", async (page) => {
    await visit(page, "Conflicts");
    const card = page.locator("article", { has: page.getByRole("heading", { name: "CW", exact: true }) });
    await card.getByText("current weight").first().waitFor();
    await card.locator("mark").first().waitFor();
    await checkAccessible(page);
    await card.getByRole("button", { name: "Remap…" }).click();
    await page.getByLabel("Search concepts").fill("body weight");
    await page.keyboard.press("Enter");
    await see(page, "Accepting retires: consistent with.");
    await press(page, "Accept");
    await card.waitFor({ state: "detached" });
    assert.deepEqual(
      (await reviewOf("CW")).decision.concepts.map(({ cui }) => cui),
      ["C0005910"],
    );
  });

  await scene("coverage shows what a version gained", "reader", async (page) => {
    const [gap] = (await server.api(`/v1/jobs/${job}/coverage`)).gaps;
    await server.api(`${V}/decisions`, { items: [{ term: gap.term, verdict: "accept" }] });
    await server.api(`${V}/versions`, {});
    await visit(page, "Coverage");
    const versions = page.getByRole("region", { name: "Coverage by version" });
    await versions.getByText(`+${(gap.gain * 100).toFixed(1)}`).waitFor();
    await checkAccessible(page);
  });

  await scene("a topic is reviewed on its own", "curator", async (page) => {
    await visit(page, "Clusters");
    assert.ok(await page.locator(".map .new").count());
    await page.locator(".clusters button").nth(1).click();
    await checkAccessible(page);
    await page.getByRole("link", { name: "Review these" }).click();
    await see(page, "cluster 1");
    await settled(page);
    const [best] = (await server.api(`/v1/jobs/${job}/suggestions?cluster=1&status=open`)).items;
    assert.equal(await currentTerm(page), best.term);
  });
});
