// Modal dialogs. The browser keeps the focus inside, and gives it back.

import { button, form, submit } from "./controls.js";
import { h } from "./dom.js";
import { raiseToast } from "./toast.js";
import { row } from "./widgets.js";
/** @import {Child} from "./dom.js" */

/** @param {Element} dialog */
function takeAway(dialog) {
  dialog.remove();
  raiseToast();
}

/** Closing would not stop what is being sent, and would only hide its outcome. @param {Element} dialog */
const isSending = (dialog) => dialog.querySelector("form[aria-busy]") !== null;

/** It is off while the dialog's form is being sent. @param {Child} label */
export function cancelButton(label = "Cancel", attributes = {}) {
  const cancel = () => {
    const dialog = element.closest("dialog");
    if (dialog && !isSending(dialog)) dialog.close();
  };
  /** @type {HTMLButtonElement} */
  const element = button(label, cancel, { "data-cancels": true, ...attributes });
  return element;
}

/**
 * @param {string} title @param {(close: () => void) => Child} content
 * @param {() => void} [closed] Not called if the dialog is swept away with its page.
 */
export function openDialog(title, content, closed) {
  const head = h("header", {}, h("h2", {}, title), cancelButton("×", { class: "quiet", "aria-label": "Close" }));
  const keepOpen = (/** @type {Event} */ event) => isSending(dialog) && event.preventDefault();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", {
    "aria-label": title,
    oncancel: keepOpen,
    // Browsers let a second Escape through, whatever `cancel` says.
    onkeydown: (event) => event.key === "Escape" && keepOpen(event),
    onclose: () => {
      takeAway(dialog);
      closed?.();
    },
  });
  const body = content(() => dialog.close());
  dialog.append(h("div", { class: "stack" }, head, body));
  document.body.append(dialog);
  dialog.showModal();
}

export const sweepDialogs = () => document.querySelectorAll("dialog").forEach(takeAway);

/** Asks before doing what cannot be undone. @param {string} title @param {Child} consequence @param {string} verb @param {() => unknown} action */
export function confirmThen(title, consequence, verb, action, kind = "danger") {
  openDialog(title, (close) =>
    form(
      async () => {
        await action();
        close();
      },
      h("p", {}, consequence),
      row(submit(verb, kind), cancelButton()),
    ),
  );
}
