// Two people take turns at one tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, see, signIn, visit } from "./harness.js";
import { currentTerm, eventually, setStage } from "./stage.js";

test("signing out", { timeout: 300_000 }, async (t) => {
  const { link, keyFor, ballotsOn, scene } = await setStage(t);

  await scene("nothing of one person's is shown to the next", "curator", async (page, { name, key }) => {
    await visit(page, "Try it");
    await page.getByRole("textbox", { name: "Text" }).fill("my wobbly knees");
    await see(page, "No jargon was found");
    await visit(page, "Review");
    link.losesAnswers = /votes/;
    await page.keyboard.press("r");
    const unsentTerm = await currentTerm(page);
    await page.keyboard.press("r");
    await see(page, "not saved");

    const leftovers = () => page.getByText(new RegExp(`wobbly knees|not saved|${name}`)).allTextContents();
    await press(page, "Sign out");
    await page.getByLabel("Key", { exact: true }).waitFor();
    link.losesAnswers = null;
    assert.deepEqual(await leftovers(), []);
    await signIn(page, await keyFor("next", "curator"));
    await visit(page, "Try it");
    assert.equal(await page.getByRole("textbox", { name: "Text" }).inputValue(), "");
    await visit(page, "Terms");
    await page.getByLabel("Look a term up").fill("jelly legs");
    await press(page, "Add this term…");
    await press(page, "Accept");
    await see(page, "Voted to accept “jelly legs”");
    assert.deepEqual([await leftovers(), await ballotsOn(unsentTerm)], [[], []]);

    // The unsent vote waits for its owner.
    await press(page, "Sign out");
    await signIn(page, key);
    assert.equal(await page.getByText("jelly legs").count(), 0);
    await eventually(async () => (await ballotsOn(unsentTerm)).includes(`${name} reject`));
  });
});
