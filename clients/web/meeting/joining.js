// Lets this device record into a meeting that exists: a group's phone, or a page that was closed in mid-meeting.

import { upload } from "../api.js";
import { Recorder, recorders } from "../audio/recorder.js";
import { microphoneChoice, recordingNotice } from "../audio/setup.js";
import { card, filePicker, fill, guarded, h, once, poll, redraw } from "../dom.js";
import { text } from "../words/index.js";

const DROPPED = 20; // seconds without sound, after which another device may take over

export class Joining {
  node = h("div", "narrow");
  /** @type {AbortController | null} */
  #offer = null;
  #wasOver = false;

  constructor(/** @type {import("./state.js").MeetingState} */ meeting) {
    this.meeting = meeting;
    meeting.signal.addEventListener("abort", () => this.#offer?.abort());
  }

  get isOffered() {
    return Boolean(this.#offer);
  }

  /** Only while nobody records, so that a second device can't take over by mistake. */
  draw() {
    const { status, audio, scope, quiet_for, schedule } = this.meeting.summary;
    const over = Boolean(schedule?.over);
    const dropped = status === "open" && (audio === "lost" || (audio === "live" && (quiet_for ?? 0) > DROPPED));
    const free = (status === "waiting" || dropped) && !recorders.has(this.meeting.id);
    const wanted = free && scope !== "watch" && !(over && (scope === "own" || dropped));
    if (wanted === this.isOffered && over === this.#wasOver) return;
    this.#wasOver = over;
    this.#offer?.abort();
    this.#offer = wanted ? new AbortController() : null;
    fill(this.node);
    const signal = this.#offer?.signal;
    if (signal)
      guarded(() => joinPanel(this.meeting, signal))().then((panel) => signal.aborted || fill(this.node, panel));
  }
}

async function joinPanel(/** @type {import("./state.js").MeetingState} */ meeting, /** @type {AbortSignal} */ signal) {
  const [microphone, notice] = [microphoneChoice(signal, meeting.summary.sample_rate), await recordingNotice()];
  const [checks, progress] = [h("ul", "checks"), h("progress", { hidden: true, "aria-label": text.uploading })];
  const { status, scope } = meeting.summary;
  const waits = () => Boolean(meeting.summary.class) && !meeting.summary.schedule;

  const onsubmit = once(async () => {
    await microphone.open();
    await notice.log(meeting.id);
    new Recorder(meeting.id, await microphone.take(), meeting.seq, waits());
  });
  const step = (passed, good, bad) => h("li", passed ? "high" : "low", passed ? `✓ ${good}` : `✕ ${bad}`);
  poll(signal, 0.5, () =>
    redraw(
      checks,
      step(window.isSecureContext, text.checkSecure, text.insecure),
      step(meeting.connected, text.checkSocket, text.noSocket),
    ),
  );

  const begin = h(
    "button",
    "primary large",
    waits() ? text.imReady : status === "open" ? text.goOn : text.startRecording,
  );
  const instead = status === "waiting" && [
    filePicker(text.uploadInstead, (files) => upload(`meetings/${meeting.id}`, files, progress)),
    progress,
  ];
  const live = !meeting.summary.schedule?.over && [scope === "record" && checks, microphone.node, notice.node, begin];
  const form = h("form", { className: "stack", onsubmit }, live, instead);
  return card(status === "open" ? text.goOnTitle : text.recordHere, form);
}
