// Streams a microphone into a meeting. Audio is kept until the server says that it is safe, and sent again if need be.

import { Line, post } from "../api.js";
import { complain } from "../dom.js";
import { Backlog } from "./backlog.js";
import { offerRest } from "./rescue.js";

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
    // From the first event, since the class may have started a moment ago.
    this.backlog = Backlog.begin(meeting, microphone.context.sampleRate, scheduled ? 0 : seq);
    microphone.onended = (message) => this.#interrupt(message);
    microphone.onaudio = (piece) =>
      this.state === "recording" && this.backlog.add(piece, this.connected ? this.#line : null);
    recorders.set(meeting, this);
    const handlers = { message: (event) => this.#follow(event), lost: (refusal) => this.#lost(refusal) };
    this.#watching = scheduled
      ? new Line(() => `meetings/${meeting}/events?after=${this.backlog.label.seq}`, handlers)
      : null;
    if (scheduled) changed();
    else this.start();
    this.#announce();
  }

  /** For longer than a reconnection takes. */
  get isCutOff() {
    return !this.connected && this.backlog.seconds > 3;
  }

  start() {
    this.#watching?.close();
    this.#line ??= new Line(() => "stream", {
      opened: () => this.#line?.send(this.backlog.greeting),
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

  #resume(ready) {
    this.backlog.resume(ready, this.#line);
    if (ready.stopped) return this.#end();
    Object.assign(this, { connected: true, trouble: "" });
    this.#become(this.state);
  }

  #follow(event) {
    this.backlog.label.seq = event.seq;
    if (event.type === "ack") this.backlog.release(event.samples);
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
    while (!now && this.backlog.seconds && recorders.get(this.meeting) === this)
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
    offerRest(this.backlog);
  }
}
