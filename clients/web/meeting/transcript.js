// The transcript. Rows lie in blocks that the browser lays out only near the screen, so its length costs little.

import { clock, fill, h, redraw } from "../dom.js";
import { text } from "../words/index.js";
import { speakerTag, verdict } from "./parts.js";

const BLOCK = 40; // rows

export class Transcript {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  /** @type {Map<string, HTMLElement>} */
  #headings = new Map();
  /** @type {WeakMap<HTMLElement, Segment>} */
  #shown = new WeakMap();
  /** @type {WeakMap<Utterance, string>} what else went into each one's row */
  #drawn = new WeakMap();
  #audible = false;
  #blocks = h("div", { id: "utterances" });
  #final = h("span");
  #provisional = h("span", "provisional");
  #empty = h("p", "note", text.emptyTranscript);
  #pending = h("p", { id: "pending" }, this.#final, " ", this.#provisional);

  constructor(/** @type {import("./state.js").MeetingState} */ meeting) {
    this.meeting = meeting;
    this.following = meeting.isRunning;
    const onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.node;
      this.following = scrollHeight - scrollTop - clientHeight < 150;
    };
    const about = { id: "talk", className: "card", tabIndex: 0, "aria-label": text.transcript, onscroll };
    this.node = h("section", about, h("h2", {}, text.transcript), this.#empty, this.#blocks, this.#pending);
  }

  draw() {
    const { meeting } = this;
    const grew = meeting.utterances.size > this.#rows.size;
    const audible = Boolean(meeting.summary.sample_rate);
    if (audible !== this.#audible) [this.#audible, meeting.touched] = [audible, new Set(meeting.utterances.keys())];
    for (const id of meeting.touched) this.#place(/** @type {Utterance} */ (meeting.utterances.get(id)));
    meeting.touched.clear();
    this.#head();
    const live = meeting.summary.status !== "ended";
    const join = (words) =>
      live ? words.map((word) => word.text).join(meeting.about.language === "ja" ? "" : " ") : "";
    this.#final.textContent = join(meeting.words);
    this.#provisional.textContent = join(meeting.provisional);
    this.#blocks.lang = this.#pending.lang = meeting.about.language ?? "";
    this.#empty.hidden = this.#rows.size + meeting.words.length + meeting.provisional.length > 0;
    if (this.following && (grew || live)) this.node.scrollTop = this.node.scrollHeight;
  }

  /** Scrolls to utterances, and marks them. */
  show(/** @type {string[]} */ ids) {
    for (const row of this.#blocks.querySelectorAll(".pointed")) row.classList.remove("pointed");
    for (const id of ids) this.#rows.get(id)?.classList.add("pointed");
    this.following = false;
    this.#rows.get(ids[0])?.scrollIntoView({ block: "center" });
    this.#rows.get(ids[0])?.querySelector("button")?.focus({ preventScroll: true });
  }

  #place(/** @type {Utterance} */ utterance) {
    const [{ meeting }, { id, start, speaker, text: said, role, corrected }] = [this, utterance];
    const look = `${this.#audible} ${meeting.colour(speaker)} ${meeting.name(speaker)}`;
    if (this.#drawn.get(utterance) === look) return;
    this.#drawn.set(utterance, look);
    let row = this.#rows.get(id);
    if (!row) {
      if (this.#rows.size % BLOCK === 0) this.#blocks.append(h("div", "block"));
      row = h("div", "utterance");
      this.#blocks.lastElementChild?.append(row);
      this.#rows.set(id, row);
    }
    const playable = start !== null && this.#audible;
    const edit = {
      type: "button",
      className: "edit",
      "data-edit": id,
      "aria-label": text.correct,
      title: text.correct,
    };
    (row.firstChild ? redraw : fill)(
      row,
      h("time", {}, clock(start)),
      speakerTag(meeting.colour(speaker), meeting.name(speaker)),
      playable ? h("button", { type: "button", className: "said", "data-play": id }, said) : h("span", "said", said),
      h("span", `role ${role}`, text[role], corrected.length > 0 && " ✓"),
      meeting.summary.scope === "own" && h("button", edit, "✎"),
    );
  }

  #head() {
    for (const [id, heading] of this.#headings) if (!this.meeting.segments.has(id)) heading.remove();
    let rows;
    for (const segment of this.meeting.segments.values()) {
      const heading = this.#headings.get(segment.id) ?? h("h3");
      if (this.#shown.get(heading) === segment) continue;
      rows ??= [...this.#rows.values()];
      fill(heading, h("span", {}, segment.title), verdict(segment));
      rows[segment.first]?.before(heading);
      this.#headings.set(segment.id, heading);
      this.#shown.set(heading, segment);
    }
  }
}
