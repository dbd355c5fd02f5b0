// One meeting, live or past: its controls, the transcript and the panels.

import { call, post } from "../api.js";
import { play } from "../audio/player.js";
import { changes, recorders } from "../audio/recorder.js";
import { meter } from "../audio/setup.js";
import { clock, date, dialog, field, fill, guarded, h, poll, redraw } from "../dom.js";
import { confirmDeletion, titleOf } from "../past.js";
import { inOwnWords, text } from "../words/index.js";
import { editSegment, editSpeaker, editUtterance } from "./editing.js";
import { joinPanel } from "./joining.js";
import * as panels from "./panels.js";
import { stateText, timeLeft, verdict } from "./parts.js";
import { exportDialog, linksDialog } from "./sharing.js";
import { MeetingState } from "./state.js";
import { Transcript } from "./transcript.js";

const TABS = { now: panels.now, topics: panels.topics, speakers: panels.speakers };
const CUE_SHOWN = 45; // seconds

export async function meetingView(/** @type {string} */ id, /** @type {AbortSignal} */ signal) {
  const meeting = new MeetingState(id, signal);
  await meeting.load();
  return new MeetingView(meeting, signal).node;
}

class MeetingView {
  #head = h("div", "titles");
  #state = h("span", { id: "state", role: "status" });
  #clock = h("span", { id: "clock", role: "timer" });
  #controls = h("div", "row");
  #warnings = h("div", { className: "warning", role: "alert" });
  #joining = h("div", "narrow");
  #cue = h("div", { id: "cue", role: "status" });
  #timeline = h("div", { id: "timeline", role: "group", "aria-label": text.over_time });
  #tabs = h("div", "tabs");
  #panel = h("div", { id: "panel", className: "stack" });
  #stage = h("div", { id: "stage" });
  /** @type {Set<string>} */
  #opened = new Set();
  /** @type {AbortController | null} */
  #joins = null;
  #wasOver = false;
  /** @type {Map<string, any[]>} */
  #sources = new Map();
  #frame = 0;
  #projecting = false;

  constructor(/** @type {MeetingState} */ meeting, /** @type {AbortSignal} */ signal) {
    this.meeting = meeting;
    this.transcript = new Transcript(meeting);
    this.tab = meeting.summary.status === "open" || meeting.summary.status === "waiting" ? "now" : "topics";
    const { bar, warning } = meter(
      () => (this.recorder?.state === "finishing" ? null : this.recorder?.microphone),
      signal,
    );
    this.level = bar;
    const side = h("div", "side", this.#tabs, this.#panel, h("p", "note", text.caveat));
    this.body = h("div", "body", side, this.transcript.node);
    const top = h("div", "top", this.#head, h("div", "row", this.#clock, this.#state, bar), this.#controls);
    const parts = [top, this.#warnings, warning, this.#joining, this.#cue, this.#stage, this.#timeline, this.body];
    this.node = h("div", { className: "meeting", onclick: guarded((event) => this.#act(event.target)) }, parts);
    meeting.onchange = () => this.#soon();
    changes.addEventListener("change", meeting.onchange, { signal });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#project(false), { signal });
    signal.addEventListener("abort", () => {
      this.#joins?.abort();
      this.#project(false);
    });
    poll(signal, 1, meeting.onchange);
    this.#draw();
  }

  get recorder() {
    return recorders.get(this.meeting.id);
  }

  #soon() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#frame = 0;
    const { meeting, recorder } = this;
    const { about, summary } = meeting;
    const hidden = summary.exam && summary.scope !== "own";
    const under = [
      about.name && about.theme,
      summary.status === "ended" ? date(about.started) : about.participants.join(text.comma),
    ];
    redraw(this.#head, h("h1", {}, titleOf(about)), h("div", "note", under.filter(Boolean).join(" · ")));
    const until = summary.schedule?.until;
    const left = until ? until - Date.now() / 1000 - meeting.clockOffset : 60 * about.minutes - summary.seconds;
    const running =
      about.minutes && (summary.status === "open" || (summary.status === "waiting" && !summary.schedule?.over));
    redraw(this.#clock, running ? timeLeft(left) : summary.seconds > 0 && clock(summary.seconds));
    redraw(this.#state, this.#stateText());
    redraw(this.#controls, this.#buttons(hidden));
    this.level.hidden = !recorder || recorder.state === "finishing";
    const offline = recorder && !recorder.connected && recorder.heldSeconds > 3 && text.keptHere;
    const poor = meeting.poorAudio && summary.status === "open" && text.poorAudio;
    redraw(
      this.#warnings,
      [offline, recorder?.trouble, poor, inOwnWords(summary.error ?? "")].filter(Boolean).join(" "),
    );
    this.#offerToJoin();
    const empty = hidden || summary.status === "waiting";
    this.#timeline.hidden = empty || !meeting.segments.size;
    this.body.hidden = empty || this.#projecting;
    const cue = meeting.cues.at(-1);
    redraw(
      this.#cue,
      cue && summary.status === "open" && summary.seconds - cue.time < CUE_SHOWN && panels.cueLine(meeting, cue),
    );
    redraw(this.#stage, hidden ? !this.#joins && h("p", "calm", text.examMode) : this.#projecting && this.#staged());
    if (empty) return;
    const topics = [...meeting.segments.values()];
    if (this.#differs("timeline", topics)) redraw(this.#timeline, panels.timeline(meeting));
    const tab = (name) =>
      h("button", { type: "button", "data-tab": name, "aria-pressed": name === this.tab }, text[name]);
    redraw(this.#tabs, Object.keys(TABS).map(tab));
    const quoted = this.tab !== "topics" || this.#opened.size > 0;
    const sources = [this.tab, ...this.#opened, ...topics, ...meeting.speakers.values(), meeting.cues.length];
    if (this.#differs("panel", [...sources, quoted && summary]) || (quoted && meeting.touched.size))
      redraw(this.#panel, TABS[this.tab](meeting, this.#opened));
    this.transcript.draw();
  }

  /** Whether what a part is drawn from has changed. Records are replaced, never changed, so this is quick. */
  #differs(/** @type {string} */ part, /** @type {any[]} */ sources) {
    const before = this.#sources.get(part);
    this.#sources.set(part, sources);
    return before?.length !== sources.length || sources.some((source, index) => source !== before[index]);
  }

  #stateText() {
    const { meeting, recorder } = this;
    if (!meeting.connected) return text.reconnecting;
    if (recorder?.state === "ready") return text.waitingForStart;
    if (recorder?.state === "finishing" && meeting.summary.status === "open") return text.analysing;
    const audio = recorder?.connected ? (recorder.state === "paused" ? "paused" : "live") : meeting.summary.audio;
    return stateText({ ...meeting.summary, audio }, meeting.lag);
  }

  #buttons(/** @type {boolean} */ hidden) {
    const [state, { scope, status, class: lesson }] = [this.recorder?.state, this.meeting.summary];
    const offered = {
      pause: state === "recording",
      resume: state === "paused",
      stop: state === "recording" || state === "paused",
      saveAudio: this.recorder && !this.recorder.connected && this.recorder.heldSeconds > 3,
      finish: scope === "own" && status === "open" && !state,
      project: !hidden && status !== "ended",
      toClass: scope === "own" && lesson,
      export: !hidden && status === "ended",
      links: scope === "own",
      rename: scope === "own" && status === "ended",
      delete: scope === "own" && !state && status !== "open",
    };
    const style = { stop: "danger", resume: "primary", export: "primary" };
    const label = (name) => text[name === "project" && this.#projecting ? "leaveProjector" : name];
    return Object.keys(offered)
      .filter((name) => offered[name] && (!this.#projecting || name === "project"))
      .map((name) => h("button", { type: "button", className: style[name] ?? "", "data-do": name }, label(name)));
  }

  #staged() {
    const segment = this.meeting.ordered.at(-1);
    return [
      h(
        "div",
        {},
        h("p", "note", text.currentTopic),
        h("p", "topic-title", segment?.title),
        h("p", "current", verdict(segment)),
      ),
      h("div", {}, h("p", "note", text.share), panels.shares(this.meeting)),
    ];
  }

  #project(/** @type {boolean} */ on) {
    this.#projecting = document.body.classList.toggle("projector", on);
    this.#soon();
  }

  /** Only while nobody records, so that a second device can't take over by mistake. */
  #offerToJoin() {
    const { status, audio, scope, quiet_for, schedule } = this.meeting.summary;
    const dropped = status === "open" && (audio === "lost" || (audio === "live" && (quiet_for ?? 0) > 20));
    const wanted =
      (status === "waiting" || dropped) &&
      scope !== "watch" &&
      !this.recorder &&
      !(schedule?.over && (scope === "own" || dropped));
    if (wanted === Boolean(this.#joins) && Boolean(schedule?.over) === this.#wasOver) return;
    this.#wasOver = Boolean(schedule?.over);
    this.#joins?.abort();
    this.#joins = wanted ? new AbortController() : null;
    fill(this.#joining);
    const signal = this.#joins?.signal;
    if (signal)
      guarded(() => joinPanel(this.meeting, signal))().then((panel) => signal.aborted || fill(this.#joining, panel));
  }

  async #act(/** @type {HTMLElement} */ target) {
    const { meeting } = this;
    const data = target.closest("button")?.dataset ?? {};
    const said = meeting.utterances.get(data.play ?? "");
    if (said) await play(meeting.id, said.start ?? 0, said.end);
    else if (data.edit) editUtterance(meeting, data.edit);
    else if (data.segment) editSegment(meeting, data.segment);
    else if (data.speaker) editSpeaker(meeting, data.speaker);
    else if (data.show) this.transcript.show(data.show.split(" "));
    else if (data.tab) this.tab = data.tab;
    else if (data.topic) this.#turnTo(data.topic, this.#timeline.contains(target));
    else if (data.do) await this.#commands()[data.do]();
    this.#soon();
  }

  #turnTo(/** @type {string} */ id, /** @type {boolean} */ fromTimeline) {
    if (!fromTimeline) return this.#opened.delete(id) || this.#opened.add(id);
    [this.tab, this.#opened] = ["topics", new Set([id])];
    this.#draw();
    this.#panel.querySelector('[aria-expanded="true"]')?.scrollIntoView({ block: "nearest" });
    this.transcript.show([[...this.meeting.utterances.keys()][this.meeting.segments.get(id)?.first ?? 0]]);
  }

  #commands() {
    const { id, about, summary } = this.meeting;
    const go = (hash) => Object.assign(location, { hash });
    const name = h("input", { maxLength: 200, value: about.name });
    const rename = async () => {
      await call("PATCH", `meetings/${id}`, { name: name.value });
      about.name = name.value;
    };
    // A slip of the finger on a group's phone must not end an exam.
    const stop = () => this.recorder?.stop();
    return {
      pause: () => this.recorder?.pause(),
      resume: () => this.recorder?.start(),
      stop: () => (summary.class ? dialog(text.stop, h("p", {}, text.stopEarly), stop, text.stop) : stop()),
      saveAudio: () => this.recorder?.saveHeld(),
      finish: () => dialog(text.finish, h("p", {}, text.stopEarly), () => post(`meetings/${id}/stop`), text.finish),
      project: () => this.#project(!this.#projecting),
      toClass: () => go(`class=${summary.class}`),
      export: () => exportDialog(id),
      links: () => linksDialog(id, summary.status === "waiting" || summary.status === "open"),
      rename: () => dialog(text.rename, field(text.title, name), rename),
      delete: () => confirmDeletion(titleOf(about), text.deleteMeeting, `meetings/${id}`, () => go("past")),
    };
  }
}
