// Helps a phone to trust this server's certificate. It is served over plain HTTP, and holds nothing secret.

import { card, fill, h } from "./dom.js";
import { locale, text } from "./words/index.js";

const { port, fingerprint } = await (await fetch("trust")).json();
const steps = (key) =>
  h(
    "ol",
    "steps",
    text[key].split("|").map((step) => h("li", {}, step)),
  );

document.documentElement.lang = locale;
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  h(
    "div",
    "narrow stack",
    h("h1", {}, text.trustTitle),
    card(
      "",
      h("p", {}, `✓ ${text.trustReached}`),
      h("p", {}, text.trustWhy),
      h("a", { className: "button primary", href: "giron.crt" }, text.trustDownload),
      h("p", "note", `${text.trustCompare} ${fingerprint}`),
    ),
    card("iPhone, iPad", steps("trustApple")),
    card("Android", steps("trustAndroid")),
    card(
      text.trustTry,
      h("p", {}, text.trustTryHint),
      h("a", { className: "button", href: `https://${location.hostname}:${port}/healthz` }, text.trustTry),
    ),
  ),
);
