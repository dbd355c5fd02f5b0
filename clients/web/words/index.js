// Everything that the page says, in the language that the browser prefers. Exports share the server's part of it.

import { PAIRS } from "./pairs.js";
import { REFUSALS } from "./refusals.js";

export const locale =
  navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => code === "en" || code === "ja") ?? "en";

/** @type {Record<string, string>} */
export const text = await (await fetch(`wording/${locale}`)).json();
for (const [key, [english, japanese]] of Object.entries(PAIRS)) text[key] = locale === "ja" ? japanese : english;

/** A part in brackets may hold brackets itself. One at the end takes all that is left, but for the full stop. */
function patternOf(/** @type {string} */ english) {
  const escaped = english.replace(/[.*+?^$|()[\]\\]/g, "\\$&");
  const source = escaped.replaceAll("({}", "((.*)").replaceAll("{}", "(.*?)");
  return new RegExp(`^${source}${english.endsWith("{}") ? "\\.?$" : ""}`, "s");
}

/** @returns {string} what the server said, in the page's language if that is known */
export function inOwnWords(/** @type {string} */ message) {
  for (const [english, japanese] of locale === "ja" ? REFUSALS : []) {
    const parts = message.match(patternOf(english));
    if (parts) return japanese.replace(/\$(\d)/g, (_, n) => inOwnWords(parts[n])).replace("。）", "）");
  }
  return message;
}
