// One meeting, live or past: lays out its parts, has them drawn, and hands each click to the part that it is for.

import { play } from "../audio/player.js";
import { changes } from "../audio/recorder.js";
import { guarded, h, poll, redraw } from "../dom.js";
import { text } from "../words/index.js";
import { commands, controls } from "./controls.js";
import { editSegment, editSpeaker, editUtterance } from "./editing.js";
import { Joining } from "./joining.js";
import { recentCue } from "./panels.js";
import { Projector } from "./projector.js";
import { Results } from "./results.js";
import { MeetingState } from "./state.js";
import { Status } from "./status.js";
import { Transcript } from "./transcript.js";

export async function meetingView(/** @type {string} */ id, /** @type {AbortSignal} */ signal) {
  const meeting = new MeetingState(id, signal);
  await meeting.load();
  const [status, joining, projector] = [new Status(meeting), new Joining(meeting), new Projector(meeting)];
  const [results, transcript] = [new Results(meeting), new Transcript(meeting)];
  const [buttons, cue, exam] = [
    h("div", "row"),
    h("div", { id: "cue", role: "status" }),
    h("p", "calm", text.examMode),
  ];
  const body = h("div", "body", results.side, transcript.node);
  let due = false;

  function draw() {
    due = false;
    if (signal.aborted) return;
    status.draw(projector.isOn);
    redraw(buttons, controls(meeting, projector));
    joining.draw();
    redraw(cue, recentCue(meeting));
    projector.draw();
    const empty = meeting.isWithheld || meeting.summary.status === "waiting";
    exam.hidden = !meeting.isWithheld || joining.isOffered;
    results.timeline.hidden = empty || !meeting.segments.size;
    body.hidden = empty || projector.isOn;
    if (empty) return;
    results.draw();
    transcript.draw();
  }

  function turnTo(/** @type {string} */ topic) {
    results.turnTo(topic);
    transcript.show([[...meeting.utterances.keys()][meeting.segments.get(topic)?.first ?? 0]]);
  }

  async function act(/** @type {{target: HTMLElement}} */ { target }) {
    const data = target.closest("button")?.dataset ?? {};
    const said = meeting.utterances.get(data.play ?? "");
    if (said) await play(id, said.start ?? 0, said.end);
    else if (data.edit) editUtterance(meeting, data.edit);
    else if (data.segment) editSegment(meeting, data.segment);
    else if (data.speaker) editSpeaker(meeting, data.speaker);
    else if (data.show) transcript.show(data.show.split(" "));
    else if (data.tab) results.tab = data.tab;
    else if (data.topic && results.timeline.contains(target)) turnTo(data.topic);
    else if (data.topic) results.toggle(data.topic);
    else if (data.do) await commands(meeting, projector)[data.do]();
    meeting.onchange();
  }

  meeting.onchange = () => {
    if (!due) requestAnimationFrame(draw);
    due = true;
  };
  changes.addEventListener("change", meeting.onchange, { signal });
  draw();
  poll(signal, 1, meeting.onchange);
  const top = h("div", "top", status.titles, status.gauges, buttons);
  const parts = [top, status.warnings, joining.node, cue, exam, projector.node, results.timeline, body];
  return h("div", { className: "meeting", onclick: guarded(act) }, parts);
}
