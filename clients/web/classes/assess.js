// Marking each person, beside what they said.

import { call, download, get, post } from "../api.js";
import { play } from "../audio/player.js";
import { button, card, clock, date, dialog, field, fill, h, redraw, select, table } from "../dom.js";
import { figureCells, figureHeadings } from "../meeting/parts.js";
import { confirmDeletion, titleOf } from "../past.js";
import { locale, text } from "../words/index.js";
import { noteRow } from "./notes.js";
import { rubricEditor } from "./rubric.js";
import { allSaved, saveSoon } from "./saving.js";

const MOST_BUTTONS = 10; // A longer scale gets a box for a number.

function saidRow(/** @type {Group} */ { meeting, summary }, /** @type {Utterance} */ { start, end, text: said }) {
  return h(
    "li",
    {},
    start === null || !summary?.sample_rate
      ? [start !== null && h("time", {}, `${clock(start)} `), said]
      : button([h("time", {}, `▶ ${clock(start)}`), " ", said], () => play(meeting, start, end), "quote"),
  );
}

/** Voices that no introduction named: the teacher hears each, and says whose it is. */
async function voices(/** @type {Group} */ group, /** @type {() => any} */ then) {
  /** @type {{utterances: Utterance[]}} */
  const { utterances } = await get(`meetings/${group.meeting}`);
  const row = (/** @type {string} */ id) => {
    const names = group.people.map(({ name }) => /** @type {[string, string]} */ ([name, name]));
    const whose = select([["", "…"], ...names, ["\n", text.notInGroup]]);
    const assign = async () => {
      if (!whose.value) return;
      const known = group.people.find(({ name }) => name === whose.value)?.speakers[0];
      await post(`meetings/${group.meeting}/corrections`, {
        kind: "speaker",
        id,
        ...(whose.value === "\n" ? { excluded: true } : known ? { merged_into: known } : { name: whose.value }),
      });
      await then();
    };
    const samples = utterances.filter(({ speaker }) => speaker === id).sort((a, b) => b.text.length - a.text.length);
    return h(
      "div",
      "stack voice",
      h(
        "ul",
        "quotes",
        samples.slice(0, 2).map((said) => saidRow(group, said)),
      ),
      h(
        "div",
        "row bottom",
        field(
          text.whoseVoice.replace("{name}", () => id),
          whose,
        ),
        button(text.assign, assign),
      ),
    );
  };
  return card(text.unnamedVoices, h("p", "note", text.unnamedHint), h("div", "stack", group.unnamed.map(row)));
}

function markForm(/** @type {Lesson} */ lesson, /** @type {Person} */ person, /** @type {() => void} */ saved) {
  const state = h("span", { className: "note", role: "status" });
  const failed = new Set();
  const save = (/** @type {string} */ what, change) => {
    fill(state, "…");
    saveSoon(`${person.id} ${what}`, async () => {
      failed.add(what);
      try {
        await call("PATCH", `classes/${lesson.id}/people/${person.id}`, change);
        failed.delete(what);
      } finally {
        fill(state, failed.size ? `✕ ${text.notSaved}` : `✓ ${text.saved}`);
      }
      Object.assign(person, change, { marks: { ...person.marks, ...change.marks } });
      saved();
    });
  };

  function scale({ id, name, most }) {
    const mark = (value) => save(`mark ${id}`, { marks: { [id]: value } });
    if (most > MOST_BUTTONS) {
      const box = h("input", { type: "number", min: 0, max: most, value: person.marks[id] ?? "" });
      box.onchange = () => box.reportValidity() && mark(box.value ? box.valueAsNumber : null);
      return field(`${name} / ${most}`, box);
    }
    const choice = (value) =>
      h(
        "label",
        {},
        h("input", {
          type: "radio",
          name: id,
          checked: (person.marks[id] ?? null) === value,
          onchange: () => mark(value),
        }),
        value ?? "–",
      );
    return h("fieldset", "scale", h("legend", {}, name), [null, ...Array(most + 1).keys()].map(choice));
  }

  const comment = h("textarea", {
    rows: 3,
    maxLength: 5000,
    value: person.comment,
    oninput: () => save("comment", { comment: comment.value }),
  });
  const sheet = () =>
    allSaved().then(() => download(`classes/${lesson.id}/sheets?language=${locale}&person=${person.id}`));
  return card(
    text.marks,
    h(
      "div",
      "stack",
      lesson.rubric.map(scale),
      field(text.comment, comment, text.commentHint),
      h("div", "row between", button(text.ownSheet, sheet), state),
    ),
  );
}

export async function assessView(/** @type {string} */ id) {
  /** @type {Lesson} */
  let lesson = await get(`classes/${id}`);
  let chosen = lesson.groups[0].people[0].id;
  const [list, page] = [h("div", "card people"), h("div", { id: "person", className: "stack" })];

  function drawList() {
    const entry = (/** @type {Person} */ person) => {
      const marked = lesson.rubric.filter((criterion) => person.marks[criterion.id] != null).length;
      const label = [
        h("span", {}, person.name),
        h("small", {}, marked === lesson.rubric.length ? "✓" : `${marked}/${lesson.rubric.length}`),
      ];
      return h(
        "li",
        {},
        button(label, () => show(person.id), "quiet", { "aria-current": person.id === chosen }),
      );
    };
    redraw(
      list,
      lesson.groups.map(({ name, people }) => h("div", {}, h("h2", {}, name), h("ul", {}, people.map(entry)))),
    );
  }

  async function show(key = chosen, focus = true) {
    chosen = key;
    await allSaved();
    const [{ said, history }, fresh] = await Promise.all([get(`classes/${id}/people/${key}`), get(`classes/${id}`)]);
    lesson = fresh;
    const everyone = lesson.groups.flatMap((group) => group.people.map((person) => ({ group, person })));
    const place = everyone.findIndex(({ person }) => person.id === key);
    const { group, person } = everyone[place];
    const naming = group.unnamed.length > 0 && (await voices(group, show));
    if (chosen !== key) return;
    const part = (kind) => [
      h("h3", {}, `${text[kind]} (${said[kind].length})`),
      h(
        "ul",
        "quotes",
        said[kind].map((one) => saidRow(group, one)),
      ),
    ];
    const notes = lesson.notes.filter((note) => note.meeting === group.meeting && (note.person ?? key) === key);
    const evidence = card(
      text.evidence,
      ["claims", "questions", "answers"].map(part),
      h("h3", {}, `${text.notes} (${notes.length})`),
      h(
        "ul",
        "list",
        notes.map((note) => noteRow(lesson, note)),
      ),
    );
    const rows = history.map((row) => [[titleOf(row), h("div", "note", date(row.created))], ...figureCells(row)]);
    const heading = h(
      "h2",
      { className: "person", tabIndex: -1 },
      person.name,
      " ",
      h("small", {}, [person.number, group.name].filter(Boolean).join(" · ")),
    );
    const next = everyone[place + 1] && button(text.nextPerson, () => show(everyone[place + 1].person.id));
    const unfinished = (group.summary?.status !== "ended" || group.summary.error) && h("p", "notice", text.notAnalysed);
    const top = h(
      "div",
      "row between",
      heading,
      h("div", "row", h("a", { href: `#meeting=${group.meeting}` }, text.transcript), next),
    );
    fill(
      page,
      top,
      unfinished,
      naming,
      h("div", "columns", evidence, markForm(lesson, person, drawList)),
      card(text.acrossClasses, table(text.acrossClasses, ["", ...figureHeadings()], rows)),
    );
    drawList();
    if (focus) heading.focus();
  }

  function editRubric() {
    const editor = rubricEditor(lesson.rubric);
    dialog(text.rubric, editor.node, async () => {
      await call("PUT", `classes/${id}/rubric`, editor.criteria);
      await show();
    });
  }

  await show(chosen, false);
  const remove = () =>
    confirmDeletion(titleOf(lesson), text.deleteClass, `classes/${id}`, () =>
      Object.assign(location, { hash: "classes" }),
    );
  const exported = (kind) => () => allSaved().then(() => download(`classes/${id}/${kind}?language=${locale}`));
  const actions = [
    button(text.marksCsv, exported("marks"), "primary"),
    button(text.allSheets, exported("sheets")),
    button(text.rubric, editRubric),
    h("a", { className: "button", href: `#class=${id}` }, text.toClass),
    button(text.delete, remove),
  ];
  return h(
    "div",
    "wide stack",
    h("div", "top", h("div", "titles", h("h1", {}, `${text.marks}: ${titleOf(lesson)}`)), h("div", "row", actions)),
    h("div", "assess", list, page),
  );
}
