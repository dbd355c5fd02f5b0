// One meeting as its events have it. A record replaces the one with the same id; all else comes from the server's summary.

import { get, Line, post } from "../api.js";
import { complain } from "../dom.js";

const SUMMARY_EVERY = 1000; // milliseconds, at most

const isPassing = (error) => !error.status || error.status >= 500;

export class MeetingState {
  /** @type {Map<string, Utterance>} */
  utterances = new Map();
  /** @type {Map<string, Segment>} */
  segments = new Map();
  /** @type {Map<string, Speaker>} */
  speakers = new Map();
  /** @type {Cue[]} */
  cues = [];
  /** @type {Word[]} final, but in no utterance yet */
  words = [];
  /** @type {Word[]} */
  provisional = [];
  /** @type {Set<string>} the utterances that changed since they were last drawn */
  touched = new Set();
  summary = /** @type {Summary} */ ({});
  about = { name: "", theme: "", minutes: 0, language: "", started: "", participants: [""] };
  connected = true;
  poorAudio = false;
  lag = 0;
  clockOffset = 0; // the server's clock, less this device's
  onchange = () => {};
  /** @type {Line | null} */
  #line = null;
  /** @type {string[]} */
  #colours = [];
  #seq = 0;
  #stale = false;
  #timer = 0;

  constructor(/** @type {string} */ id, /** @type {AbortSignal} */ signal) {
    this.id = id;
    this.signal = signal;
    signal.addEventListener("abort", () => this.#line?.close());
  }

  get seq() {
    return this.#seq;
  }

  get isRunning() {
    return this.summary.status === "open" || this.summary.status === "waiting";
  }

  /** As it is for a link in an exam, to which the server sends no results. */
  get isWithheld() {
    return this.summary.exam && this.summary.scope !== "own";
  }

  get ordered() {
    return [...this.segments.values()].sort((a, b) => a.first - b.first);
  }

  /** The label after merges. */
  who(/** @type {string} */ label) {
    return this.speakers.get(label)?.merged_into ?? label;
  }

  name(/** @type {string} */ label) {
    return this.speakers.get(this.who(label))?.name ?? this.who(label);
  }

  /** Speakers are numbered as they appear. */
  colour(/** @type {string} */ label) {
    const who = this.who(label);
    return this.#colours.includes(who) ? this.#colours.indexOf(who) : this.#colours.push(who) - 1;
  }

  get labels() {
    return [...new Set([...this.utterances.values()].map(({ speaker }) => this.who(speaker)))];
  }

  correct(correction) {
    return post(`meetings/${this.id}/corrections`, correction);
  }

  async load() {
    this.#line?.close();
    const [meeting] = await Promise.all([get(`meetings/${this.id}`), this.#summarise()]);
    const byId = (records) => new Map((records ?? []).map((record) => [record.id, record]));
    Object.assign(this, {
      utterances: byId(meeting.utterances),
      segments: byId(meeting.segments),
      speakers: byId(meeting.speaker_info),
    });
    Object.assign(this, { about: meeting, cues: meeting.cues ?? [], touched: new Set(this.utterances.keys()) });
    this.poorAudio = Boolean(meeting.warnings?.some(({ end }) => end === null));
    this.#seq = meeting.seq;
    if (this.signal.aborted) return;
    this.#line = new Line(() => `meetings/${this.id}/events?stay=true&after=${this.#seq}`, {
      opened: () => this.#connect(true),
      message: (event) => this.#apply(event),
      lost: (refusal) => {
        if (refusal) complain(refusal.message);
        this.#connect(false);
      },
    });
    this.onchange();
  }

  async #reload() {
    try {
      await this.load();
    } catch (error) {
      if (this.signal.aborted) return;
      if (!isPassing(error)) return complain(/** @type {Error} */ (error).message);
      this.#connect(false);
      setTimeout(() => this.#reload(), SUMMARY_EVERY);
    }
  }

  #connect(connected) {
    this.connected = connected;
    this.#refresh();
    this.onchange();
  }

  #apply(event) {
    this.#seq = event.seq;
    const { type, utterance, speaker } = event;
    if (type === "meeting") this.about.language = event.language;
    else if (type === "words") this.words.push(...event.words);
    else if (type === "provisional") this.provisional = event.words;
    else if (type === "segment") this.segments.set(event.segment.id, event.segment);
    else if (type === "cue") this.cues.push(event.cue);
    else if (type === "corrected") for (const id of event.removed) this.segments.delete(id);
    else if (type === "warning") this.poorAudio = event.warning.end === null;
    else if (type === "progress") this.lag = event.received - event.analysed;
    else if (type === "utterance") {
      this.utterances.set(utterance.id, utterance);
      this.touched.add(utterance.id);
      this.words = this.words.filter((word) => word.end > utterance.end);
    } else if (type === "speaker") {
      // The records that were loaded have their merges made, so changing one takes loading them again.
      const merged = this.speakers.get(speaker.id)?.merged_into;
      if (merged && merged !== speaker.merged_into) return this.#reload();
      this.speakers.set(speaker.id, speaker);
      this.touched = new Set(this.utterances.keys());
    }
    if (type !== "words" && type !== "provisional") this.#refresh();
    this.onchange();
  }

  #refresh() {
    this.#stale = true;
    if (this.#timer || this.signal.aborted) return;
    this.#timer = setTimeout(async () => {
      this.#stale = false;
      const began = performance.now();
      await this.#summarise().catch((error) => {
        if (isPassing(error)) this.#stale = true;
        else if (!this.signal.aborted) complain(error.message);
      });
      this.onchange();
      await new Promise((resolve) => setTimeout(resolve, Math.max(SUMMARY_EVERY, 20 * (performance.now() - began))));
      this.#timer = 0;
      if (this.#stale) this.#refresh();
    }, 30);
  }

  async #summarise() {
    this.summary = await get(`meetings/${this.id}/summary`);
    this.clockOffset = this.summary.now - Date.now() / 1000;
  }
}
