// What stands beside the transcript. Buttons name their action in `data-` attributes, which the view carries out.

import { card, clock, h, percent, table } from "../dom.js";
import { text } from "../words/index.js";
import { cueText, figureCells, figureHeadings, shareRow, sign, speakerTag, verdict } from "./parts.js";

/** @typedef {import("./state.js").MeetingState} Meeting */

const MOST_CLAIMS = 5;
const CUE_SHOWN = 45; // seconds

const action = (name, value, className, ...children) =>
  h("button", { type: "button", className, [`data-${name}`]: value }, ...children);

function quote(/** @type {Meeting} */ meeting, /** @type {string} */ id, ...more) {
  const said = meeting.utterances.get(id);
  return (
    said && h("li", {}, action("show", id, "quote", h("b", {}, meeting.name(said.speaker)), " ", said.text), ...more)
  );
}

const quotes = (title, /** @type {any[]} */ items) =>
  items.length > 0 && [h("h3", {}, title), h("ul", "quotes", items)];

function reasons(/** @type {Meeting} */ meeting, /** @type {Segment} */ { effectiveness: rating }) {
  const dimension = ([name, value]) =>
    h(
      "li",
      {},
      text[name],
      h("meter", { min: 1, max: 3, value, "aria-label": text[name] }),
      h("span", "share", `${value.toFixed(1)}/3`),
    );
  const evidence = (direction) =>
    (rating?.evidence ?? [])
      .filter(({ effect }) => direction * effect > 0)
      .map(({ utterance }) => quote(meeting, utterance));
  return [
    rating?.confidence && h("p", "note", `${text.confidence} ${percent(rating.confidence)}`),
    rating?.dimensions && h("ul", "bars", Object.entries(rating.dimensions).map(dimension)),
    quotes(text.raises, evidence(1)),
    quotes(text.lowers, evidence(-1)),
  ];
}

export function shares(/** @type {Meeting} */ meeting) {
  const rows = (meeting.summary.speakers ?? []).map(({ speaker, name, share }) =>
    shareRow(speakerTag(meeting.colour(speaker), name), share, name),
  );
  return h("ul", "bars shares", rows);
}

function cueLine(/** @type {Meeting} */ meeting, /** @type {Cue} */ cue) {
  const asked = cue.kind === "hanging" && meeting.utterances.get(cue.utterances[0]);
  return action(
    "show",
    cue.utterances.join(" "),
    "quote",
    cueText(cue, meeting.name(cue.speaker ?? "")),
    asked && h("q", {}, asked.text),
  );
}

export function recentCue(/** @type {Meeting} */ meeting) {
  const [cue, { status, seconds }] = [meeting.cues.at(-1), meeting.summary];
  return cue && status === "open" && seconds - cue.time < CUE_SHOWN && cueLine(meeting, cue);
}

/** A bar for each topic: as wide as it is long, and as high as its score. */
export function timeline(/** @type {Meeting} */ meeting) {
  return meeting.ordered.map((segment) => {
    const { id, title, first, last, effectiveness: rating } = segment;
    const label = `${title ?? ""}: ${verdict(segment).textContent}`;
    const bar = h("span", { className: "height", style: { height: `${20 * (rating?.score ?? 0)}%` } });
    const about = { type: "button", className: rating?.level ?? "none", "data-topic": id, title: label };
    return h(
      "button",
      { ...about, style: { flexGrow: last - first + 1 } },
      bar,
      h("span", "label", `${sign(segment)} ${rating?.score?.toFixed(1) ?? ""} ${title ?? ""}`),
    );
  });
}

export function now(/** @type {Meeting} */ meeting) {
  const segment = meeting.ordered.at(-1);
  const open = (meeting.summary.open_questions ?? []).map((id) => quote(meeting, id));
  return [
    card(text.currentTopic, h("p", "topic-title", segment?.title), h("p", "current", verdict(segment))),
    card(text.share, shares(meeting)),
    card(text.openQuestions, open.length ? h("ul", "quotes", open.reverse()) : h("p", "note", text.none)),
    segment?.effectiveness?.dimensions && card(text.reasons, reasons(meeting, segment)),
  ];
}

/** @param {Set<string>} opened the topics whose details are shown */
export function topics(/** @type {Meeting} */ meeting, opened) {
  const said = opened.size ? [...meeting.utterances.values()] : [];

  function details(/** @type {Segment} */ segment) {
    const own = said.slice(segment.first, segment.last + 1);
    const claims = own.filter(({ role }) => role.endsWith("statement"));
    const longest = new Set(claims.toSorted((a, b) => b.text.length - a.text.length).slice(0, MOST_CLAIMS));
    const pair = ({ id }) => {
      const answers = said.filter(({ answers }) => answers === id).map((answer) => quote(meeting, answer.id));
      return quote(meeting, id, h("ul", "quotes", answers.length ? answers : h("li", "note", text.no_answer)));
    };
    return [
      reasons(meeting, segment),
      quotes(
        text.claims,
        claims.filter((claim) => longest.has(claim)).map(({ id }) => quote(meeting, id)),
      ),
      quotes(text.pairs, own.filter(({ role }) => role.endsWith("issue")).map(pair)),
      meeting.summary.scope === "own" && action("segment", segment.id, "", text.correctTopic),
    ];
  }

  const cards = meeting.ordered.map((segment) => {
    const span =
      segment.start !== null && h("time", {}, [segment.start, segment.end].map(clock).filter(Boolean).join("–"));
    const head = action(
      "topic",
      segment.id,
      "topic-head",
      h("span", "topic-title", segment.title),
      span,
      verdict(segment),
    );
    head.ariaExpanded = String(opened.has(segment.id));
    return h(
      "section",
      `card topic ${segment.effectiveness?.level ?? "none"}`,
      h("h2", {}, head),
      opened.has(segment.id) && details(segment),
    );
  });
  const cues = meeting.cues.map((cue) => h("li", {}, h("time", {}, clock(cue.time)), " ", cueLine(meeting, cue)));
  return [
    cards.length ? cards : card("", h("p", "note", text.none)),
    cues.length > 0 && card(text.cues, h("ul", "quotes", cues)),
  ];
}

export function speakers(/** @type {Meeting} */ meeting) {
  const { speakers: rows = [], replies = [], scope } = meeting.summary;
  const count = (one, other) =>
    replies.find(({ speaker, asker }) => speaker === one.speaker && asker === other.speaker)?.count ?? "";
  const aside = [...meeting.speakers.values()].filter(({ excluded, merged_into }) => excluded || merged_into);
  const editable = ({ speaker, name }, note = "") =>
    h(
      "li",
      {},
      h("span", {}, speakerTag(meeting.colour(speaker), name), " ", h("span", "note", note)),
      scope === "own" &&
        Object.assign(action("speaker", speaker, "quiet", text.edit), { ariaLabel: `${text.edit}: ${name}` }),
    );
  const why = ({ merged_into }) =>
    merged_into ? text.mergedInto.replace("{name}", () => meeting.name(merged_into)) : text.leftOut;
  const cells = rows.map(figureCells);
  return [
    card(
      text.speakers,
      h(
        "ul",
        "list",
        rows.map((row) => editable(row)),
        aside.map((one) => editable({ speaker: one.id, name: one.name ?? one.id }, why(one))),
      ),
    ),
    card(
      text.figures,
      table(
        text.figures,
        ["", ...rows.map(({ name }) => name)],
        figureHeadings().map((heading, index) => [heading, ...cells.map((own) => own[index])]),
      ),
    ),
    card(
      text.replies,
      h("p", "note", text.replies_key),
      table(
        text.replies,
        ["", ...rows.map(({ name }) => name)],
        rows.map((one) => [one.name, ...rows.map((other) => count(one, other))]),
      ),
    ),
  ];
}
