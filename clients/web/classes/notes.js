// The teacher's notes, each of which can be worded later and heard again.

import { call } from "../api.js";
import { play } from "../audio/player.js";
import { button, clock, h } from "../dom.js";
import { text } from "../words/index.js";
import { allSaved, saveSoon } from "./saving.js";

const BEFORE = 15; // seconds. A note is made just after what it is about.

export function noteRow(/** @type {Lesson} */ lesson, /** @type {Note} */ note) {
  const group = lesson.groups.find(({ meeting }) => meeting === note.meeting);
  const about = [group?.name, group?.people.find(({ id }) => id === note.person)?.name].filter(Boolean).join(" · ");
  const path = `classes/${lesson.id}/notes/${note.id}`;
  const input = h("input", { value: note.text, maxLength: 2000, "aria-label": `${text.notes}: ${about}` });
  input.oninput = () => {
    note.text = input.value;
    saveSoon(path, () => call("PUT", path, { text: note.text }));
  };
  const remove = async () => {
    await allSaved();
    await call("DELETE", path);
    lesson.notes = lesson.notes.filter(({ id }) => id !== note.id);
    row.remove();
  };
  const hear = button(`▶ ${clock(note.time)}`, () => play(note.meeting, note.time - BEFORE, note.time + 3), "quiet");
  const row = h(
    "li",
    "noted",
    hear,
    h("span", {}, about),
    input,
    button("✕", remove, "quiet", { "aria-label": text.remove }),
  );
  return row;
}
