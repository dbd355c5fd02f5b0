// How a meeting stands: its title, its clock, the state of its recording, and what is wrong with that.

import { recorders } from "../audio/recorder.js";
import { meter } from "../audio/setup.js";
import { clock, date, h, redraw } from "../dom.js";
import { titleOf } from "../past.js";
import { inOwnWords, text } from "../words/index.js";
import { stateText, timeLeft } from "./parts.js";

export class Status {
  titles = h("div", "titles");
  #clock = h("span", { id: "clock", role: "timer" });
  #state = h("span", { id: "state", role: "status" });
  #warnings = h("div", { className: "warning", role: "alert" });
  #level;

  constructor(/** @type {import("./state.js").MeetingState} */ meeting) {
    this.meeting = meeting;
    const { bar, warning } = meter(() => this.#microphone, meeting.signal);
    this.#level = bar;
    this.gauges = h("div", "row", this.#clock, this.#state, bar);
    this.warnings = [this.#warnings, warning];
  }

  /** @param {boolean} projecting The projector view has no line for the state, so a fault in it becomes a warning. */
  draw(projecting) {
    const { about, summary, poorAudio } = this.meeting;
    const recorder = this.#recorder;
    const under = [
      about.name && about.theme,
      summary.status === "ended" ? date(about.started) : about.participants.join(text.comma),
    ];
    redraw(this.titles, h("h1", {}, titleOf(about)), h("div", "note", under.filter(Boolean).join(" · ")));
    redraw(this.#clock, this.#time());
    redraw(this.#state, this.#stateText());
    this.#level.hidden = !this.#microphone;
    const open = summary.status === "open";
    const halted = !this.meeting.connected || this.#audio !== "live";
    const warnings = [
      recorder?.isCutOff ? text.keptHere : projecting && open && halted && this.#stateText(),
      recorder?.trouble,
      poorAudio && open && text.poorAudio,
      inOwnWords(summary.error ?? ""),
    ];
    redraw(this.#warnings, warnings.filter(Boolean).join(" "));
  }

  get #recorder() {
    return recorders.get(this.meeting.id);
  }

  get #microphone() {
    return this.#recorder?.state === "finishing" ? null : this.#recorder?.microphone;
  }

  get #audio() {
    const recorder = this.#recorder;
    return recorder?.connected ? (recorder.state === "paused" ? "paused" : "live") : this.meeting.summary.audio;
  }

  #time() {
    const { about, summary, clockOffset } = this.meeting;
    const { status, schedule, seconds } = summary;
    const counting = about.minutes && (status === "open" || (status === "waiting" && !schedule?.over));
    if (!counting) return seconds > 0 && clock(seconds);
    return timeLeft(schedule?.until ? schedule.until - Date.now() / 1000 - clockOffset : 60 * about.minutes - seconds);
  }

  #stateText() {
    const [{ connected, summary, lag }, state] = [this.meeting, this.#recorder?.state];
    if (!connected) return text.reconnecting;
    if (state === "ready") return text.waitingForStart;
    if (state === "finishing" && summary.status === "open") return text.analysing;
    return stateText({ ...summary, audio: this.#audio }, lag);
  }
}
