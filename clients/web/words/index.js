// Everything that the page says, in the language that the browser prefers. Exports share the server's part of it.

import { PAIRS } from "./pairs.js";
import { REFUSALS } from "./refusals.js";

export const locale =
  navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => code === "en" || code === "ja") ?? "en";

/** @type {Record<string, string>} */
export const text = await (await fetch(`wording/${locale}`)).json();
for (const [key, [english, japanese]] of Object.entries(PAIRS)) text[key] = locale === "ja" ? japanese : english;

export function inOwnWords(/** @type {string} */ message) {
  const known = locale === "ja" && REFUSALS.find(([pattern]) => pattern.test(message));
  return known ? message.replace(...known) : message;
}
