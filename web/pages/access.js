// Who has access: adding a colleague or an app, and removing them.

import { refresh } from "../lib/address.js";
import { getAll } from "../lib/api.js";
import { button, copyButton, field, fieldGrid, form, select, submit } from "../lib/controls.js";
import { cancelButton, confirmThen, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { capital, date } from "../lib/format.js";
import { caller } from "../lib/session.js";
import { badge, card, disclosure, hint, row } from "../lib/widgets.js";
import { post, remove } from "../lib/writing.js";
/** @import {Key, Role} from "../lib/types.js" */

/** @type {Record<Role, string>} */
const ROLES = {
  curator: "uploads, mines, reads example sentences and votes",
  reader: "reads suggestions without their sentences, and downloads",
  admin: "also decides, publishes, deletes and gives access",
  app: "a program that only queries published versions, and cannot sign in",
};

/** @param {{name: string, role: Role, key: string}} made */
function showKey({ name, role, key }) {
  const shown = h("pre", { class: "request" }, key);
  const use =
    role === "app"
      ? ["The app sends it with each request, as the ", h("a", { href: "/docs" }, "API reference"), " describes."]
      : `They sign in with it at ${location.origin}.`;
  openDialog(`The key for ${name}`, () => [
    h("p", {}, "It is shown only this once. Send it to them privately. ", use),
    shown,
    row(copyButton("Copy the key", shown), cancelButton("Done")),
  ]);
}

/** @param {FormData} data */
async function add(data) {
  const request = { name: data.get("name"), role: data.get("role") };
  let made = await post("/v1/keys", request);
  // The server shows a key only once. If that answer was lost, nobody has the key.
  if (!made.key) {
    await remove(`/v1/keys/${made.id}`);
    made = await post("/v1/keys", request);
  }
  showKey(made);
  refresh();
}

const addForm = () =>
  form(
    add,
    fieldGrid(
      field("Name", h("input", { name: "name", required: true, maxlength: 100 }), "Keys with one name share one vote."),
      field("Role", select(Object.keys(ROLES), null, { name: "role" })),
    ),
    h(
      "ul",
      { class: "reasons" },
      Object.entries(ROLES).map(([role, about]) => h("li", {}, h("strong", {}, capital(role)), `: ${about}.`)),
    ),
    row(submit("Give access")),
  );

/** @param {Key} key @param {boolean} isLastAdmin */
function keyItem({ id, name, role, created_at, revoked_at }, isLastAdmin) {
  const isOwn = id === caller?.id;
  const consequence = `${isOwn ? "This is your own key, so you will be signed out." : "This key stops working at once."} Its votes and decisions stay.`;
  const ask = () =>
    confirmThen(`Remove ${name}’s access?`, consequence, "Remove access", () => remove(`/v1/keys/${id}`).then(refresh));
  const action = isLastAdmin
    ? hint("The last admin cannot be removed.")
    : button("Remove…", ask, { class: "quiet", "aria-label": `Remove ${name}` });
  return h(
    "li",
    {},
    h(
      "div",
      {},
      row(h("strong", {}, name), badge(role), isOwn && badge("you")),
      hint(`Added ${date(created_at)}`, revoked_at && ` · removed ${date(revoked_at)}`),
    ),
    !revoked_at && action,
  );
}

export async function accessPage() {
  /** @type {Key[]} */
  const keys = await getAll("/v1/keys");
  const valid = keys.filter((key) => !key.revoked_at);
  const removed = keys.filter((key) => key.revoked_at);
  const admins = valid.filter((key) => key.role === "admin");
  /** @param {Key[]} some */
  const list = (some) =>
    h(
      "ul",
      { class: "items" },
      some.map((key) => keyItem(key, admins.length === 1 && admins[0] === key)),
    );
  return h(
    "div",
    { class: "columns" },
    card("Who has access", list(valid), removed.length > 0 && disclosure(`Removed (${removed.length})`, list(removed))),
    card("Add a colleague or an app", addForm()),
  );
}
