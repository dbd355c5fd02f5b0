// The dialogs in which a person corrects a meeting. Only what they changed is sent.

import { play } from "../audio/player.js";
import { button, check, dialog, field, h, select } from "../dom.js";
import { text } from "../words/index.js";

/** @typedef {import("./state.js").MeetingState} Meeting */

const ROLES = ["statement", "weak_statement", "open_issue", "ab_issue", "yes_no_issue", "other"];
const NEW = "\n"; // in place of a speaker's label

/** @returns {[string, string][]} */
const worded = (/** @type {string[]} */ keys) => keys.map((key) => [key, text[key]]);

/** @returns {[string, string][]} */
const people = (/** @type {Meeting} */ meeting, but = "") =>
  meeting.labels.filter((label) => label !== but).map((label) => [label, meeting.name(label)]);

function changes(/** @type {Record<string, [any, any]>} */ fields) {
  const changed = Object.entries(fields).filter(([, [now, before]]) => now !== before);
  return changed.length > 0 && Object.fromEntries(changed.map(([name, [now]]) => [name, now]));
}

function nameInput(/** @type {Meeting} */ meeting, value = "") {
  const id = `names-${Math.random()}`;
  const input = h("input", { value, maxLength: 100, list: id, autocomplete: "off" });
  return {
    input,
    nodes: [
      input,
      h(
        "datalist",
        { id },
        meeting.about.participants.map((name) => h("option", { value: name })),
      ),
    ],
  };
}

export function editUtterance(/** @type {Meeting} */ meeting, /** @type {string} */ id) {
  const old = /** @type {Utterance} */ (meeting.utterances.get(id));
  const index = [...meeting.utterances.keys()].indexOf(id);
  const [began, who] = [meeting.ordered.some(({ first }) => first === index), meeting.who(old.speaker)];
  const said = h("textarea", { rows: 3, required: true, maxLength: 10_000, value: old.text });
  const [role, speaker] = [select(worded(ROLES), old.role), select([...people(meeting), [NEW, text.newSpeaker]], who)];
  const boundary = h("input", { type: "checkbox", checked: began, disabled: !index });
  const content = [
    field(text.whatWasSaid, said),
    h("div", "pair", field(text.speaker, speaker), field(text.role, role)),
    check(text.startsTopic, boundary),
  ];
  dialog(text.correct, content, async () => {
    const changed = changes({ text: [said.value, old.text], role: [role.value, old.role] });
    if (changed) await meeting.correct({ kind: "utterance", id, ...changed });
    if (speaker.value !== who)
      await meeting.correct({
        kind: "reassign",
        utterances: [id],
        speaker: speaker.value === NEW ? null : speaker.value,
      });
    if (boundary.checked !== began) await meeting.correct({ kind: "boundary", before: id, present: boundary.checked });
  });
}

export function editSegment(/** @type {Meeting} */ meeting, /** @type {string} */ id) {
  const old = /** @type {Segment} */ (meeting.segments.get(id));
  const title = h("input", { required: true, maxLength: 200, value: old.title ?? "" });
  const own = old.corrected.includes("effectiveness") ? old.effectiveness?.level : "";
  const level = select(
    [
      ...(own ? [] : worded(["modelsLevel"]).map(([, label]) => /** @type {[string, string]} */ (["", label]))),
      ...worded(["low", "middle", "high"]),
    ],
    own,
  );
  dialog(text.correctTopic, [field(text.title, title), field(text.effectiveness, level)], async () => {
    const changed = changes({ title: [title.value, old.title], level: [level.value, own] });
    if (changed) await meeting.correct({ kind: "segment", id, ...changed });
  });
}

export function editSpeaker(/** @type {Meeting} */ meeting, /** @type {string} */ id) {
  const old = meeting.speakers.get(id) ?? { name: null, merged_into: null, excluded: false };
  const name = nameInput(meeting, old.name ?? "");
  name.input.placeholder = id;
  const merged = select([["", text.nobodyElse], ...people(meeting, id)], old.merged_into ?? "");
  const excluded = h("input", { type: "checkbox", checked: old.excluded });
  const split = () => {
    node.close();
    splitSpeaker(meeting, id);
  };
  const content = [
    field(text.name, name.nodes),
    field(text.samePerson, merged),
    check(text.leaveOut, excluded),
    !old.merged_into && button(text.split, split),
  ];
  const node = dialog(`${text.speaker}: ${old.name ?? id}`, content, async () => {
    const changed = changes({
      name: [name.input.value, old.name ?? ""],
      merged_into: [merged.value, old.merged_into ?? ""],
      excluded: [excluded.checked, old.excluded],
    });
    if (changed) await meeting.correct({ kind: "speaker", id, ...changed });
  });
}

function splitSpeaker(/** @type {Meeting} */ meeting, /** @type {string} */ id) {
  const own = [...meeting.utterances.values()].filter(({ speaker }) => meeting.who(speaker) === id);
  const [boxes, name] = [own.map(({ id: value }) => h("input", { type: "checkbox", value })), nameInput(meeting)];
  const rows = own.map(({ start, end, text: said }, index) =>
    h(
      "li",
      {},
      check(said, boxes[index]),
      start !== null &&
        meeting.summary.sample_rate &&
        button("▶", () => play(meeting.id, start, end), "quiet", { "aria-label": text.play }),
    ),
  );
  dialog(
    text.split,
    [h("p", {}, text.splitHint), h("ul", "list tall", rows), field(text.name, name.nodes, text.optional)],
    async () => {
      const utterances = boxes.filter(({ checked }) => checked).map(({ value }) => value);
      if (!utterances.length) throw new Error(text.splitHint);
      await meeting.correct({ kind: "reassign", utterances, name: name.input.value || null });
    },
  );
}
