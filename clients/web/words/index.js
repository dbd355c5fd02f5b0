// Everything that the page says, in the language that the browser prefers. Exports share the server's part of it.

import { PAIRS } from "./pairs.js";

export const locale =
  navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => code === "en" || code === "ja") ?? "en";

/** @type {Record<string, string>} */
export const text = await (await fetch(`wording/${locale}`)).json();
for (const [key, [english, japanese]] of Object.entries(PAIRS)) text[key] = locale === "ja" ? japanese : english;
