// Small parts that a meeting's panels and a class's cards share.

import { clock, h, percent } from "../dom.js";
import { text } from "../words/index.js";

const COLOURS = 8;
const SIGNS = { low: "▼", middle: "◆", high: "▲" };
const NOTICEABLE_LAG = 3; // seconds
export const COUNTS = ["turns", "claims", "questions", "answers", "interruptions"];

export const speakerTag = (/** @type {number} */ colour, name) => h("span", `speaker colour-${colour % COLOURS}`, name);

export function verdict(/** @type {Segment | null | undefined} */ segment) {
  const rating = segment?.effectiveness;
  if (!segment || !rating)
    return h(
      "span",
      "verdict none",
      segment?.unscored && (segment.final || segment.unscored !== "too_short")
        ? text[segment.unscored]
        : text.noScoreYet,
    );
  const byPerson = segment.corrected.includes("effectiveness");
  const aside = byPerson ? text.by_person : !segment.final && text.soFar;
  const score = !byPerson && h("b", "score", rating.score?.toFixed(1));
  return h(
    "span",
    `verdict ${rating.level}`,
    score,
    ` ${SIGNS[rating.level]} ${text[rating.level]}`,
    aside && h("small", {}, ` (${aside})`),
  );
}

export const sign = (/** @type {Segment} */ { effectiveness }) => (effectiveness ? SIGNS[effectiveness.level] : "–");

export const cueText = (/** @type {Cue} */ { kind }, name = "") => text[`cue_${kind}`].replace("{name}", () => name);

export const shareRow = (tag, /** @type {number | null} */ share, label) =>
  h(
    "li",
    {},
    tag,
    h("meter", { value: share ?? 0, "aria-label": `${text.share}: ${label}` }),
    h("span", "share", percent(share)),
  );

export const figureCells = (/** @type {Figures} */ row) => [
  percent(row.share),
  clock(row.talk_time) || "–",
  ...COUNTS.map((name) => row[name] ?? "–"),
];

export const figureHeadings = () => [text.share, text.talk_time, ...COUNTS.map((name) => text[name])];

export function stateText(/** @type {Summary} */ { status, audio, deferred, done }, lag = 0) {
  if (status === "waiting" || status === "ended") return text[`state_${status}`];
  if (status !== "open") return deferred ? text.queued : `${text.analysing}${done == null ? "" : ` ${percent(done)}`}`;
  const behind = deferred
    ? text.deferred
    : lag >= NOTICEABLE_LAG && text.behind.replace("{n}", String(Math.round(lag)));
  return [text[`state_${audio}`], behind].filter(Boolean).join(" · ");
}

export const timeLeft = (/** @type {number} */ seconds) =>
  seconds < 0 ? text.overTime.replace("{t}", clock(-seconds)) : text.timeLeft.replace("{t}", clock(Math.ceil(seconds)));
