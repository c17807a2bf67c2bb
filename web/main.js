// The frame around the pages: signing in, navigation, and which page the address names.

import { here, href } from "./lib/address.js";
import { button } from "./lib/controls.js";
import { sweepDialogs } from "./lib/dialog.js";
import { fill, h, svg } from "./lib/dom.js";
import { region } from "./lib/loading.js";
import { inPlace } from "./lib/memory.js";
import { ignoreRepeatedPresses } from "./lib/repeats.js";
import { caller, forget, may, resume, signIn, signOut } from "./lib/session.js";
import { dismissToast } from "./lib/toast.js";
import { empty, linkButton } from "./lib/widgets.js";
import { SECTIONS } from "./pages/index.js";
import { signInPage } from "./pages/sign-in.js";
import { caughtUp, outboxNotice } from "./parts/outbox.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let visit = new AbortController();
/** Draws the open page again, within its frame. */
let redraw = () => {};

async function leave() {
  await caughtUp();
  const ending = signOut();
  draw();
  try {
    await ending;
  } catch {
    if (!caller)
      draw("the server has not confirmed that you are signed out, so your sign-in may still work in this browser");
  }
}

/** @param {string} outline */
const icon = (outline) => svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outline }));

/** @param {string} current */
function sidebar(current) {
  const sections = SECTIONS.map(({ title, pages }) => {
    const links = pages
      .filter((page) => may(page.role))
      .map((page) =>
        h("a", { href: href(page.name), "aria-current": page.name === current && "page" }, icon(page.icon), page.title),
      );
    return links.length > 0 && h("div", {}, h("p", {}, title), links);
  });
  const reference = h("a", { href: "/docs", target: "_blank" }, icon("M8 7l-5 5 5 5m8-10l5 5-5 5"), "API reference");
  return h(
    "header",
    { class: "sidebar" },
    h("a", { class: "brand", href: "#/" }, h("img", { src: "/web/icon.svg", alt: "" }), "layterm"),
    h("nav", { "aria-label": "Pages" }, sections, h("div", {}, reference)),
    h(
      "div",
      { class: "account" },
      h("span", {}, h("strong", {}, caller?.name), h("small", {}, caller?.role)),
      button("Sign out", leave, { class: "quiet" }),
    ),
  );
}

/** @param {unknown} [problem] Why the user has to sign in. */
async function draw(problem) {
  visit.abort();
  redraw = () => {};
  sweepDialogs();
  if (!caller) {
    document.title = "Sign in · layterm";
    fill(app, signInPage(draw, problem));
    return app.querySelector("input")?.focus();
  }
  const name = here().page || (may("curator") ? "review" : "suggestions");
  const page = SECTIONS.flatMap((section) => section.pages).find((page) => page.name === name && may(page.role));
  const title = page?.title ?? "No such page";
  const [tools, content] = [h("div", { class: "tools" }), region()];
  const head = h("header", {}, h("div", {}, h("h1", {}, title), h("p", { class: "hint" }, page?.about)), tools);
  const main = h("main", { tabindex: -1, class: `page-${page?.name}` }, head, outboxNotice, content.element);
  document.title = `${title} · layterm`;
  fill(
    app,
    h(
      "div",
      { class: "frame" },
      button("Skip to the content", () => main.focus(), { class: "skip" }),
      sidebar(name),
      main,
    ),
  );
  app.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  main.focus({ preventScroll: true });
  const lost = () =>
    empty(
      "There is nothing here",
      "The address is wrong, or your role cannot open it.",
      linkButton("Go to the start", "#/"),
    );
  const place = inPlace("scroll", () => ({ top: 0 }));
  /** @param {typeof content.update} present */
  async function open(present) {
    visit.abort();
    const { signal } = (visit = new AbortController());
    await present(() => page?.draw({ params: here().params, tools, signal }) ?? lost());
    if (signal.aborted) return;
    if (present === content.show) scrollTo(place);
    addEventListener("scroll", () => (place.top = scrollY), { signal });
  }
  redraw = () => open(content.update);
  await open(content.show);
}

async function arrive() {
  const key = /^#key=(.*)/.exec(location.hash)?.[1];
  dismissToast();
  try {
    if (key !== undefined) {
      history.replaceState(null, "", "/");
      forget();
      await signIn(decodeURIComponent(key));
    } else if (!caller) await resume();
    draw();
  } catch (error) {
    draw(error);
  }
}

addEventListener("hashchange", arrive);
addEventListener("refresh", () => redraw());
addEventListener("session-ended", (event) => {
  const { status, message } = /** @type {CustomEvent} */ (event).detail;
  const reason = status === 401 ? "your sign-in has ended" : `${message}, so this tab has saved nothing more`;
  forget();
  draw(`${reason}. Sign in again to carry on: this tab keeps your unsent votes and what you had entered`);
});
history.scrollRestoration = "manual";
ignoreRepeatedPresses();
arrive();
