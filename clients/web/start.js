// Starts a meeting from the microphone, or from files.

import { call, post, upload } from "./api.js";
import { Recorder } from "./audio/recorder.js";
import { microphoneChoice, recordingNotice } from "./audio/setup.js";
import { button, card, dialog, field, filePicker, guarded, h, once, select } from "./dom.js";
import { text } from "./words/index.js";

const MOST_SPEAKERS = 16;

/** What a single meeting and a class are both asked. */
export function talkFields() {
  const theme = h("input", { maxLength: 300 });
  const minutes = h("input", { type: "number", min: 0.5, max: 720, step: "any" });
  const language = select([
    ["", text.detect],
    ["ja", "日本語"],
    ["en", "English"],
  ]);
  return {
    nodes: [field(text.theme, theme), h("div", "pair", field(text.minutes, minutes), field(text.language, language))],
    minutes,
    values: () => ({ theme: theme.value, minutes: minutes.valueAsNumber || null, language: language.value || null }),
  };
}

export async function startView(_, /** @type {AbortSignal} */ signal) {
  const [talk, microphone, notice] = [talkFields(), microphoneChoice(signal), await recordingNotice(true)];
  const [names, terms] = [h("input", { maxLength: 1000 }), h("input", { maxLength: 400 })];
  const speakers = h("input", { type: "number", min: 1, max: MOST_SPEAKERS });
  const progress = h("progress", { hidden: true, "aria-label": text.uploading });
  const begin = h("button", "primary large", text.startRecording);

  /** These lie outside the form, and hold for files too. */
  function isValid() {
    const count = names.value.split(/[,;|、，；]/).filter((name) => name.trim()).length;
    names.setCustomValidity(count > MOST_SPEAKERS ? text.tooManyNames.replace("{n}", String(MOST_SPEAKERS)) : "");
    return [talk.minutes, names, speakers].every((input) => input.reportValidity());
  }

  async function create(name = "") {
    const people = { names: names.value, terms: terms.value, speakers: speakers.valueAsNumber || null };
    return (await post("meetings", { ...talk.values(), ...people, name: name.slice(0, 200) })).id;
  }

  const onsubmit = once(async () => {
    if (!isValid()) return;
    await microphone.open();
    const meeting = await create();
    await notice.log(meeting);
    new Recorder(meeting, await microphone.take());
    location.hash = `meeting=${meeting}`;
  });

  async function send(/** @type {File[]} */ files) {
    const meeting = await create(files.length === 1 ? files[0].name.replace(/\.\w+$/, "") : "");
    await upload(`meetings/${meeting}`, files, progress).catch(async (error) => {
      await call("DELETE", `meetings/${meeting}`);
      throw error;
    });
    return meeting;
  }

  async function take(/** @type {File[]} */ files) {
    if (!isValid()) return;
    const together = async () => Object.assign(location, { hash: `meeting=${await send(files)}` });
    if (files.length < 2) return files.length && together();
    const apart = async () => {
      for (const file of files) await send([file]);
      location.hash = "past";
    };
    dialog(text.severalFiles, h("div", "stack", button(text.asTracks, together), button(text.asMeetings, apart)));
  }

  const people = h("div", "pair", field(text.people, speakers, text.optional), field(text.terms, terms, text.optional));
  const ondrop = guarded((event) => take([...event.dataTransfer.files]));
  const drop = h(
    "div",
    "drop",
    h("p", {}, text.dropHere),
    filePicker(text.chooseFiles, take),
    progress,
    h("p", "note", text.fileKinds),
  );
  return h(
    "div",
    { className: "wide", ondrop },
    h("h1", {}, text.nav_start),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        card(text.aboutTalk, h("div", "stack", talk.nodes, field(text.names, names, text.namesHint), people)),
        card(text.fromFile, drop),
      ),
      card(text.recordNow, h("form", { className: "stack", onsubmit }, microphone.node, notice.node, begin)),
    ),
  );
}
