// Lets this device record into a meeting that exists: a group's phone, or a page that was closed in mid-meeting.

import { upload } from "../api.js";
import { Recorder } from "../audio/recorder.js";
import { microphoneChoice, recordingNotice } from "../audio/setup.js";
import { card, filePicker, h, once, poll, redraw } from "../dom.js";
import { text } from "../words/index.js";

export async function joinPanel(
  /** @type {import("./state.js").MeetingState} */ meeting,
  /** @type {AbortSignal} */ signal,
) {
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
