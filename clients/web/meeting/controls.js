// The buttons above a meeting: which are offered, and what each does.

import { call, post } from "../api.js";
import { recorders } from "../audio/recorder.js";
import { dialog, field, h } from "../dom.js";
import { confirmDeletion, titleOf } from "../past.js";
import { text } from "../words/index.js";
import { exportDialog, linksDialog } from "./sharing.js";

/** @typedef {import("./state.js").MeetingState} Meeting */
/** @typedef {import("./projector.js").Projector} Projector */

const STYLES = { stop: "danger", resume: "primary", export: "primary" };

const control = (name) => h("button", { type: "button", className: STYLES[name] ?? "", "data-do": name }, text[name]);

export function controls(/** @type {Meeting} */ meeting, /** @type {Projector} */ projector) {
  if (projector.isOn) return [control("leaveProjector")];
  const [recorder, { scope, status, class: lesson }] = [recorders.get(meeting.id), meeting.summary];
  const state = recorder?.state;
  const offered = {
    pause: state === "recording",
    resume: state === "paused",
    stop: state === "recording" || state === "paused",
    saveAudio: recorder?.isCutOff,
    finish: scope === "own" && status === "open" && !state,
    project: !meeting.isWithheld && status !== "ended",
    toClass: scope === "own" && lesson,
    export: !meeting.isWithheld && status === "ended",
    links: scope === "own",
    rename: scope === "own" && status === "ended",
    delete: scope === "own" && !state && status !== "open",
  };
  return Object.keys(offered)
    .filter((name) => offered[name])
    .map(control);
}

/** By the names in `data-do`. */
export function commands(/** @type {Meeting} */ meeting, /** @type {Projector} */ projector) {
  const { id, about, summary } = meeting;
  const go = (hash) => Object.assign(location, { hash });
  const name = h("input", { maxLength: 200, value: about.name });
  const rename = async () => {
    await call("PATCH", `meetings/${id}`, { name: name.value });
    meeting.about.name = name.value;
    meeting.onchange();
  };
  const stop = () => recorders.get(id)?.stop();
  return {
    pause: () => recorders.get(id)?.pause(),
    resume: () => recorders.get(id)?.start(),
    // A slip of the finger on a group's phone must not end an exam.
    stop: () => (summary.class ? dialog(text.stop, h("p", {}, text.stopEarly), stop, text.stop) : stop()),
    saveAudio: () => recorders.get(id)?.backlog.save(),
    finish: () => dialog(text.finish, h("p", {}, text.stopEarly), () => post(`meetings/${id}/stop`), text.finish),
    project: () => projector.turn(true),
    leaveProjector: () => projector.turn(false),
    toClass: () => go(`class=${summary.class}`),
    export: () => exportDialog(id),
    links: () => linksDialog(id, meeting.isRunning),
    rename: () => dialog(text.rename, field(text.title, name), rename),
    delete: () => confirmDeletion(titleOf(about), text.deleteMeeting, `meetings/${id}`, () => go("past")),
  };
}
