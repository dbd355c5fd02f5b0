// The timeline and the tabs beside the transcript: which is open, and when each must be drawn again.

import { h, redraw } from "../dom.js";
import { text } from "../words/index.js";
import { now, speakers, timeline, topics } from "./panels.js";

const TABS = { now, topics, speakers };

export class Results {
  timeline = h("div", { id: "timeline", role: "group", "aria-label": text.over_time });
  #tabs = h("div", "tabs");
  #panel = h("div", { id: "panel", className: "stack", tabIndex: 0, role: "group" });
  side = h("div", "side", this.#tabs, this.#panel, h("p", "note", text.caveat));
  /** @type {Set<string>} the topics whose details are shown */
  #opened = new Set();
  /** @type {Map<string, any[]>} */
  #sources = new Map();

  constructor(/** @type {import("./state.js").MeetingState} */ meeting) {
    this.meeting = meeting;
    this.tab = meeting.isRunning ? "now" : "topics";
  }

  /** Before the transcript's, which forgets which utterances have changed. */
  draw() {
    const { meeting } = this;
    const segments = [...meeting.segments.values()];
    if (this.#differs("timeline", segments)) redraw(this.timeline, timeline(meeting));
    const tab = (name) =>
      h("button", { type: "button", "data-tab": name, "aria-pressed": name === this.tab }, text[name]);
    redraw(this.#tabs, Object.keys(TABS).map(tab));
    const quoted = this.tab !== "topics" || this.#opened.size > 0 || meeting.cues.length > 0;
    const sources = [this.tab, ...this.#opened, ...segments, ...meeting.speakers.values(), meeting.cues.length];
    const summary = this.tab !== "topics" && meeting.summary;
    if (this.#differs("panel", [...sources, summary]) || (quoted && meeting.touched.size)) {
      this.#panel.ariaLabel = text[this.tab];
      redraw(this.#panel, TABS[this.tab](meeting, this.#opened));
    }
  }

  toggle(/** @type {string} */ topic) {
    if (!this.#opened.delete(topic)) this.#opened.add(topic);
  }

  /** Opens that topic alone, and scrolls to it. */
  turnTo(/** @type {string} */ topic) {
    [this.tab, this.#opened] = ["topics", new Set([topic])];
    this.draw();
    this.#panel.querySelector('[aria-expanded="true"]')?.scrollIntoView({ block: "nearest" });
  }

  /** Whether what a part is drawn from has changed. Records are replaced, never changed, so this is quick. */
  #differs(/** @type {string} */ part, /** @type {any[]} */ sources) {
    const before = this.#sources.get(part);
    this.#sources.set(part, sources);
    return before?.length !== sources.length || sources.some((source, index) => source !== before[index]);
  }
}
