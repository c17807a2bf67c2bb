// The pages on a bad link, in two tabs, and after the sign-in has ended.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccessible, doubleClick, press, see, settled, signIn, visit } from "./harness.js";
import { V, currentTerm, eventually, sample, setStage } from "./stage.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

test("the pages tell the truth when things go wrong", { timeout: 900_000 }, async (t) => {
  const { server, link, keyFor, reviewOf, ballotsOn, scene } = await setStage(t);
  const verdictOf = async (name, term) => (await ballotsOn(term)).findLast((ballot) => ballot.startsWith(`${name} `));

  /** Presses a key for each of the next terms, and gives the terms. */
  async function vote(page, keys) {
    const terms = [];
    for (const key of keys) {
      terms.push(await currentTerm(page));
      await page.keyboard.press(key);
    }
    return terms;
  }

  await scene("a server that hangs", "curator", async (page, { name }) => {
    const resume = link.hang();
    const terms = await vote(page, "ara");
    await see(page, "3 votes are not saved yet");
    assert.match(
      await page.locator(".news").textContent(),
      /Accepting.*0 accepted · 0 rejected · 0 skipped · 3 unsent/,
    );
    await checkAccessible(page);
    await press(page, "Discard…");
    await see(page, "Discard 3 unsent votes?");
    await press(page, "Cancel");
    // The keys go on working.
    await page.keyboard.type("ur");
    resume();
    await see(page, "1 accepted · 2 rejected");
    assert.equal(await page.getByRole("alert").count(), 0);
    const verdicts = await Promise.all(terms.map((term) => verdictOf(name, term)));
    assert.deepEqual(verdicts, [`${name} accept`, `${name} reject`, `${name} reject`]);
  });

  await scene("a dialog on a server that hangs", "admin", async (page) => {
    await visit(page, "Terms");
    await page.getByLabel("Look a term up").fill("wobbly knees");
    await press(page, "Add this term…");
    await settled(page);
    const resume = link.hang();
    await press(page, "Accept");
    await page.getByRole("dialog").getByText("Not saved yet").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").getByText("The server has not answered").waitFor();
    resume();
    await press(page, "Accept");
    await see(page, "Decided to accept “wobbly knees”");
    assert.equal((await reviewOf("wobbly knees")).history.length, 1);
  });

  await scene("lost answers to a vote and to an undo", "curator", async (page, { name, key }) => {
    link.losesAnswers = /votes/;
    const [first, second, third] = await vote(page, "rrr");
    await see(page, "3 votes are not saved yet");
    link.losesAnswers = /undo/;
    await see(page, "3 rejected");
    const own = async (term) => (await reviewOf(term)).history.filter(({ holder }) => holder === name);
    assert.equal((await own(first)).length, 1);

    await page.keyboard.press("u");
    await see(page, `1 change is not saved yet: “${third}”`);
    link.losesAnswers = null;
    await see(page, "Your vote is taken back");
    // Another tab has undone the vote before.
    await server.api(`${V}/undo`, {}, { key });
    await page.keyboard.press("u");
    assert.equal(await currentTerm(page), second);
    await page.keyboard.press("u");
    assert.equal(await currentTerm(page), first);
    await eventually(async () => !(await verdictOf(name, first)));
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  await scene("lost answers to Store, Publish and a new key", "admin", async (page) => {
    async function pressTwice(verb, route) {
      link.losesAnswers = route;
      await press(page, verb);
      await see(page, "Trying again is safe");
      link.losesAnswers = null;
      await page.getByRole("button", { name: verb, exact: true }).press("Enter");
    }
    await visit(page, "Data");
    const file = { name: "more.jsonl", mimeType: "text/plain", buffer: Buffer.from(sample("posts.jsonl")) };
    await page.getByLabel("Drop a corpus").setInputFiles(file);
    await see(page, "With an author");
    await pressTwice("Store the corpus", /^POST \/v1\/corpora/);
    await see(page, "Stored the corpus");
    assert.equal((await server.api("/v1/corpora")).items.filter(({ name }) => name === "more").length, 1);

    await server.api(`${V}/decisions`, { items: [{ term: "jelly legs", verdict: "accept" }] });
    await visit(page, "Versions");
    await press(page, "Publish…");
    await pressTwice("Publish", /versions/);
    await see(page, "Published version 2");
    assert.equal((await server.api(V)).version, 2);

    await visit(page, "Access");
    await page.getByLabel("Name").fill("newcomer");
    await pressTwice("Give access", /^POST \/v1\/keys/);
    const key = await page.getByRole("dialog").locator("pre").textContent();
    assert.equal((await server.api("/v1/session", undefined, { key })).name, "newcomer");
    const { items } = await server.api("/v1/keys");
    assert.equal(items.filter(({ name, revoked_at }) => name === "newcomer" && !revoked_at).length, 1);
  });

  await scene("keys typed ahead of 200 ms of latency", "curator", async (page, { name }) => {
    link.latency = 200;
    const first = await currentTerm(page);
    await page.keyboard.type("aur");
    await see(page, "0 accepted · 1 rejected · 0 skipped");
    assert.equal(await verdictOf(name, first), `${name} reject`);

    const undone = await vote(page, "aaa");
    await see(page, "3 accepted");
    await page.keyboard.type("uuu");
    assert.equal(await currentTerm(page), undone[0]);
    await see(page, "Your vote is taken back");
    assert.deepEqual(await Promise.all(undone.map((term) => verdictOf(name, term))), Array(3).fill(undefined));

    await page.keyboard.type("/hair loss\necan aside\na");
    await see(page, `Accepted “${undone[0]}”`);
    const { concepts, comment } = (await reviewOf(undone[0])).history.at(-1).judgement;
    assert.deepEqual([concepts, comment], [[{ cui: "C0002170", relation: "broad" }], "an aside"]);
  });

  await scene("a search that failed takes no vote with it, and can be repeated", "curator", async (page) => {
    const term = await currentTerm(page);
    Object.assign(link, { latency: 1000, losesAnswers: /q=hair/ });
    await page.keyboard.type("/hair loss\na");
    await see(page, "were ignored");
    assert.equal(await currentTerm(page), term);
    Object.assign(link, { latency: 0, losesAnswers: null });
    await page.keyboard.type("/\n");
    await page.locator(".outcome").getByText("hair loss").waitFor();
  });

  await scene("a double click and a held key decide one term", "curator", async (page, { name }) => {
    const accept = page.getByRole("button", { name: "Accept" });
    await doubleClick(accept, () => see(page, "1 accepted"));
    await accept.focus();
    for (let repeats = 0; repeats < 10; repeats += 1) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await visit(page, "Disputes");
    const { items } = await server.api(`${V}/reviews`);
    assert.equal(items.flatMap(({ history }) => history).filter(({ holder }) => holder === name).length, 2);
  });

  await scene("two tabs, two people", "curator", async (page, { name, key }) => {
    const term = await currentTerm(page);
    const other = await page.context().newPage();
    await other.goto(`${link.url}/#key=${await keyFor("colleague", "curator")}`);
    await settled(other);
    await other.keyboard.press("a");
    await see(other, `Accepted “${term}”`);

    await page.bringToFront();
    await page.keyboard.press("r");
    await see(page, "Colleague has since signed in to this browser");
    assert.deepEqual(
      [await verdictOf("colleague", term), await verdictOf(name, term)],
      ["colleague accept", undefined],
    );
    await signIn(page, key);
    await eventually(async () => (await verdictOf(name, term)) === `${name} reject`);
    assert.equal(await verdictOf("colleague", term), "colleague accept");
  });

  await scene("an expired sign-in", "curator", async (page, { name, key }) => {
    const expire = () => page.context().clearCookies();
    async function isSignedOut() {
      await page.getByLabel("Key", { exact: true }).waitFor();
      assert.equal(await page.locator(".examples, table, .toast").count(), 0);
    }
    const resume = link.hang();
    const [unsent] = await vote(page, "r");
    const [waiting] = await vote(page, "r");
    const drafted = await currentTerm(page);
    await page.keyboard.type("chalf a thought\nm");
    await expire();
    resume();
    await see(page, "Your sign-in has ended");
    await isSignedOut();
    await signIn(page, key);
    assert.equal(await currentTerm(page), drafted);
    assert.equal(await page.getByLabel("Comment").inputValue(), "half a thought");
    assert.ok(await page.getByLabel("modifier").isChecked());
    const rejections = [`${name} reject`, `${name} reject`];
    await eventually(async () => same([await verdictOf(name, unsent), await verdictOf(name, waiting)], rejections));

    await expire();
    await press(page, "Sign out");
    await isSignedOut();
    await signIn(page, key);
    await visit(page, "Suggestions");
    await expire();
    await page.getByRole("link", { name: "Download CSV" }).click();
    await isSignedOut();
  });
});
