// Editing a concept's consumer name and explanation.

import { get, vocabularyPath } from "../lib/api.js";
import { button, field, form, submit } from "../lib/controls.js";
import { cancelButton, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/toast.js";
import { hint, row } from "../lib/widgets.js";
import { write } from "../lib/writing.js";
import { plainName } from "./concepts.js";
/** @import {Definition} from "../lib/types.js" */
/** @typedef {{consumer_name?: string | null, explanation?: string | null}} Wording */

/** @param {string} vocabulary @param {Definition} concept As the latest version has it. */
export async function askForWording(vocabulary, concept) {
  const path = `${vocabularyPath(vocabulary)}/wordings`;
  /** @type {Wording} */
  const edited = (await get(path, { cui: concept.cui })).items[0] ?? {};
  const shown = {
    consumer_name: edited.consumer_name ?? concept.consumer_name,
    explanation: edited.explanation ?? concept.explanation ?? "",
  };
  openDialog(`Reword “${plainName(concept)}”`, (close) => {
    /** @param {Wording} wording */
    async function save(wording) {
      await write("PUT", `${path}/${encodeURIComponent(concept.cui)}`, wording);
      close();
      toast("Saved. Apps get it with the next version.");
    }
    /** What is left untouched keeps following the import. @param {FormData} data @param {keyof Wording} name */
    const entered = (data, name) => (data.get(name) === shown[name] ? edited[name] : String(data.get(name)));
    const isEdited = edited.consumer_name != null || edited.explanation != null;
    return form(
      (data) => save({ consumer_name: entered(data, "consumer_name"), explanation: entered(data, "explanation") }),
      hint(`It stays ${concept.cui}, with all its terms and codes.`),
      field(
        "In lay words",
        h("input", { name: "consumer_name", value: shown.consumer_name, required: true, maxlength: 200 }),
        "Apps show this, and it may take the professional name’s place in a sentence.",
      ),
      field("Explanation", h("input", { name: "explanation", value: shown.explanation, maxlength: 2000 })),
      row(submit("Save"), isEdited && button("Use the imported words", () => save({})), cancelButton()),
    );
  });
}
