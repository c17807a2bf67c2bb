// LHC-Forms, the NLM's form renderer, completes a term from /fhir. `make test-outside` unpacks it into target/lforms.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { inRepository, startBrowser, startServer } from "../browser/harness.js";

const SCRIPTS = ["webcomponent/assets/lib/zone.min.js", "webcomponent/lhc-forms.js", "fhir/R4/lformsFHIR.min.js"];
const packaged = (file) => inRepository(`target/lforms/dist/lforms/${file}`);

function questionnaire(terminologyServer) {
  const extension = (name, value) => ({ url: `http://hl7.org/fhir/${name}`, ...value });
  const autocomplete = { system: "http://hl7.org/fhir/questionnaire-item-control", code: "autocomplete" };
  const item = {
    linkId: "condition",
    text: "Condition",
    type: "choice",
    answerValueSet: "urn:layterm:starter?fhir_vs",
    extension: [
      extension("StructureDefinition/questionnaire-itemControl", { valueCodeableConcept: { coding: [autocomplete] } }),
      extension("uv/sdc/StructureDefinition/sdc-questionnaire-preferredTerminologyServer", {
        valueUrl: terminologyServer,
      }),
    ],
  };
  return { resourceType: "Questionnaire", status: "active", item: [item] };
}

test("a form on another site completes a term, with an app key in its base URL", async (context) => {
  const site = createServer((_, response) => response.end('<!doctype html><meta charset="utf-8"><div id="form"></div>'));
  await once(site.listen(0, "127.0.0.1"), "listening");
  context.after(() => site.close());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const server = await startServer({ LAYTERM_CORS_ORIGINS: origin });
  context.after(server.stop);
  await fetch(`${server.url}/v1/vocabularies?name=starter`, {
    method: "POST",
    headers: { Authorization: `Bearer ${server.adminKey}` },
    body: readFileSync(inRepository("assets/sample/vocabulary.tsv")),
  });
  const { key } = await server.api("/v1/keys", { name: "form", role: "app" });

  const browser = await startBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin);
  await page.addStyleTag({ path: packaged("webcomponent/styles.css") });
  for (const script of SCRIPTS) await page.addScriptTag({ path: packaged(script) });
  await page.evaluate(
    (form) => window.LForms.Util.addFormToPage(form, "form", { fhirVersion: "R4" }),
    questionnaire(`${server.url}/fhir/${key}`),
  );

  await page.getByRole("combobox").pressSequentially("hart atack");
  const offer = page.locator("#completionOptions").getByText("heart attack", { exact: true });
  await offer.waitFor();
  assert.match(await page.locator("#lhc-tools-searchCount").innerText(), /^\d+ of \d+ total/);
  await offer.click();
  // The form takes the choice a moment after the click.
  const answer = await page.waitForFunction(
    () => window.LForms.Util.getFormFHIRData("QuestionnaireResponse", "R4", "#form").item?.[0].answer,
  );
  const chosen = { system: "urn:layterm:starter", code: "C0027051", display: "heart attack" };
  assert.deepEqual(await answer.jsonValue(), [{ valueCoding: chosen }]);
});
