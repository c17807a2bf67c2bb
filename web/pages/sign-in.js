import { field, form, submit } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { signIn } from "../lib/session.js";
import { failure, hint } from "../lib/widgets.js";

/** @param {() => unknown} signedIn @param {unknown} problem */
export function signInPage(signedIn, problem) {
  // It has no name, so no form submission could ever put it in an address.
  const key = h("input", { type: "password", required: true, autocomplete: "off" });
  return h(
    "main",
    { class: "sign-in" },
    h("h1", { class: "brand" }, h("img", { src: "/web/icon.svg", alt: "" }), "layterm"),
    h("p", { class: "motto" }, "Health, in ", h("mark", {}, "people’s own words"), "."),
    h(
      "div",
      { class: "card" },
      problem != null && failure(problem),
      form(
        async () => {
          await signIn(key.value.trim());
          signedIn();
        },
        field("Key", key),
        submit("Sign in"),
      ),
      hint("An admin gives you a key. This browser does not keep it."),
      hint(h("a", { href: "/docs" }, "API reference")),
    ),
  );
}
