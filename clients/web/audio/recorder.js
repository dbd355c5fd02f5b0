// Streams a microphone into a meeting. Audio is kept until the server says that it is safe, and sent again if need be.

import { Line, post, save } from "../api.js";
import { button, complain, dialog, h } from "../dom.js";
import { text } from "../words/index.js";

/** @type {Map<string, Recorder>} by meeting. They go on while the user looks at other views. */
export const recorders = new Map();
export const changes = new EventTarget();

/** @type {Promise<WakeLockSentinel | null> | undefined} */
let awake;

function changed() {
  awake?.then((lock) => lock?.release());
  awake = recorders.size ? navigator.wakeLock?.request("screen").catch(() => null) : undefined;
  changes.dispatchEvent(new Event("change"));
}
document.addEventListener("visibilitychange", changed);
window.addEventListener("beforeunload", (event) => recorders.size && event.preventDefault());

export class Recorder {
  /** @type {"ready" | "recording" | "paused" | "finishing"} */
  state = "ready";
  connected = false;
  trouble = "";
  /** @type {Int16Array<ArrayBuffer>[]} */
  #held = [];
  /** @type {number | null} where in the meeting the held audio starts */
  #first = null;
  /** @type {number | null} */
  #sent = null;
  /** @type {Line | null} */
  #line = null;
  #watching;

  /** With `scheduled` it starts when its class does. It always stops with that. */
  constructor(
    /** @type {string} */ meeting,
    /** @type {import("./microphone.js").Microphone} */ microphone,
    seq = 0,
    scheduled = false,
  ) {
    this.meeting = meeting;
    this.microphone = microphone;
    this.seq = scheduled ? 0 : seq; // The class may have started a moment ago.
    microphone.onended = (message) => this.#interrupt(message);
    microphone.onaudio = (piece) => this.state === "recording" && this.#keep(piece);
    recorders.set(meeting, this);
    const handlers = { message: (event) => this.#follow(event), lost: (refusal) => this.#lost(refusal) };
    this.#watching = scheduled ? new Line(() => `meetings/${meeting}/events?after=${this.seq}`, handlers) : null;
    if (scheduled) changed();
    else this.start();
    this.#announce();
  }

  get heldSeconds() {
    return this.#held.length / 10;
  }

  start() {
    this.#watching?.close();
    this.#line ??= new Line(() => "stream", {
      opened: () => {
        const sample_rate = this.microphone.context.sampleRate;
        this.#line?.send({ type: "resume", meeting: this.meeting, after: this.seq, sent: this.#sent, sample_rate });
      },
      message: (event) => (event.type === "ready" ? this.#resume(event) : this.#follow(event)),
      lost: (refusal) => this.#lost(refusal),
    });
    this.#become("recording");
  }

  pause() {
    this.#become("paused");
  }

  async stop() {
    if (this.state === "ready") return this.#end();
    await this.microphone.close();
    this.#become("finishing");
  }

  saveHeld() {
    save(wav(this.#held, this.microphone.context.sampleRate), "unsent.wav");
  }

  /** Tells the teacher's screen, for as long as it is true. */
  async #announce() {
    while (this.state === "ready" && recorders.get(this.meeting) === this) {
      await post(`meetings/${this.meeting}/ready`).catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, 3000));
    }
  }

  #become(state) {
    this.state = state;
    this.#signal();
    changed();
  }

  #signal() {
    const type = { paused: "pause", finishing: "stop" }[this.state];
    if (type && this.connected) this.#line?.send({ type });
  }

  #keep(/** @type {Int16Array<ArrayBuffer>} */ piece) {
    this.#held.push(piece);
    if (!this.connected) return;
    this.#sent = (this.#sent ?? 0) + piece.length;
    this.#line?.send(piece);
  }

  #resume({ samples, stopped }) {
    this.#release(samples);
    if (stopped) return this.#end();
    Object.assign(this, { connected: true, trouble: "" });
    this.#sent = this.#held.reduce((sum, piece) => sum + piece.length, samples);
    for (const piece of this.#held) this.#line?.send(piece);
    this.#become(this.state);
  }

  #release(/** @type {number} */ samples) {
    let count = samples - (this.#first ?? samples);
    while (this.#held.length && count >= this.#held[0].length) count -= this.#held.shift()?.length ?? 0;
    if (count > 0 && this.#held.length) this.#held[0] = this.#held[0].subarray(count);
    this.#first = samples;
  }

  #follow(event) {
    this.seq = event.seq;
    if (event.type === "ack" && this.#first !== null && event.samples > this.#first) this.#release(event.samples);
    else if (event.type === "ended") this.#end();
    else if (event.type === "schedule" && event.over && this.state !== "finishing") this.stop();
    else if (event.type === "schedule" && this.state === "ready") this.start();
  }

  #lost(refusal) {
    Object.assign(this, { connected: false, trouble: refusal?.message ?? "" });
    if (refusal && !refusal.retry) this.#interrupt(refusal.message, true);
    else changed();
  }

  /** The meeting stays open, so that it can go on with another microphone. */
  async #interrupt(message, now = false) {
    complain(message);
    await this.microphone.close();
    while (!now && this.#held.length && recorders.get(this.meeting) === this)
      await new Promise((resolve) => setTimeout(resolve, 300));
    this.#end();
  }

  #end() {
    if (recorders.get(this.meeting) !== this) return;
    for (const line of [this.#line, this.#watching]) line?.close();
    this.microphone.onaudio = () => {};
    this.microphone.close();
    recorders.delete(this.meeting);
    changed();
    if (this.heldSeconds > 2)
      dialog(text.unsentTitle, [h("p", {}, text.unsent), button(text.saveAudio, () => this.saveHeld(), "primary")]);
  }
}

function wav(/** @type {Int16Array<ArrayBuffer>[]} */ pieces, /** @type {number} */ rate) {
  const size = pieces.reduce((sum, piece) => sum + piece.byteLength, 0);
  const format = new Uint32Array([16, 0x10001, rate, 2 * rate, 0x100002]); // PCM, mono, 16 bits
  const parts = ["RIFF", new Uint32Array([36 + size]), "WAVEfmt ", format, "data", new Uint32Array([size])];
  return new Blob([...parts, ...pieces], { type: "audio/wav" });
}
