// Buttons and forms. Each shows that it is busy, runs once at a time, and reports its own failure.

import { ApiError, get } from "./api.js";
import { fill, h } from "./dom.js";
import { explain } from "./format.js";
import { toast } from "./toast.js";
import { failure } from "./widgets.js";
/** @import {Attributes, Child} from "./dom.js" */

/** Marks the element and does not disable it, which would drop the focus. @param {Element} element @param {() => unknown} work @param {(error: unknown) => void} report */
async function whileBusy(element, work, report) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    element.removeAttribute("aria-busy");
  }
}

/** Once the sign-in has ended, the sign-in page says so, and nothing of that person's may be shown. @param {unknown} error */
function reportInToast(error) {
  if (!(error instanceof ApiError && error.endsSession)) toast(explain(error), { isError: true });
}

/** @param {Child} label @param {() => unknown} action @param {Attributes} [attributes] */
export function button(label, action, attributes) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => whileBusy(element, action, reportInToast));
  return element;
}

/** A browser says nothing of a download that is refused, so the sign-in is checked first. @param {string} label @param {string} href */
export function download(label, href) {
  async function start() {
    await get("/v1/session");
    h("a", { href, download: true }).click();
  }
  const element = h("a", { class: "button", href, download: true }, label);
  element.addEventListener("click", (event) => {
    event.preventDefault();
    whileBusy(element, start, reportInToast);
  });
  return element;
}

/** @param {string} label @param {Element} source */
export const copyButton = (label, source) =>
  button(label, async () => {
    // Without HTTPS, a page has no clipboard.
    if (!navigator.clipboard) return getSelection()?.selectAllChildren(source);
    await navigator.clipboard.writeText(source.textContent ?? "");
    toast("Copied.");
  });

/** @param {string} label */
export const submit = (label, kind = "primary") => h("button", { class: kind }, label);

/** @param {(data: FormData, submitter: HTMLElement | null) => unknown} send @param {Child[]} children */
export function form(send, ...children) {
  const problem = h("div");
  const element = h("form", { class: "stack", autocomplete: "off" }, children, problem);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(problem);
    whileBusy(
      element,
      () => send(new FormData(element), event.submitter),
      (error) => {
        fill(problem, failure(error));
        problem.scrollIntoView({ block: "nearest" });
      },
    );
  });
  return element;
}

let fields = 0;

/** @param {Child} label @param {HTMLElement} control @param {string} [help] */
export function field(label, control, help) {
  const id = (control.id ||= `field-${++fields}`);
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    control,
    help && h("small", { id: `${id}-help` }, help),
  );
}

/** @param {Child[]} children */
export const fieldGrid = (...children) => h("div", { class: "fields" }, children);

/** @param {string} legend @param {Child[]} children */
export const group = (legend, ...children) =>
  h("fieldset", {}, h("legend", {}, legend), h("div", { class: "row" }, children));

/** @param {(string | string[])[]} options Values, or pairs of a value and its label. @param {string | null} [chosen] @param {Attributes} [attributes] */
export function select(options, chosen, attributes) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return h(
    "select",
    attributes,
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** @param {Child} label @param {Attributes} attributes */
export const checkbox = (label, { title, ...attributes }) =>
  h("label", { class: "check", title }, h("input", { type: "checkbox", ...attributes }), label);
