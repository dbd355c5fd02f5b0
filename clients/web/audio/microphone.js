// Opens the microphone, and for an online call the call's sound too, at the device's own sample rate.

import { text } from "../words/index.js";

export const SHARED = "shared"; // in place of a device: a tab's or the system's sound

export async function inputs() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(({ kind, deviceId }) => kind === "audioinput" && deviceId);
}

// Processing meant for calls favours the nearest voice and changes how voices sound.
const PLAIN = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

async function device(/** @type {string} */ id, more = {}) {
  try {
    return await navigator.mediaDevices.getUserMedia({
      audio: { ...PLAIN, ...more, ...(id && { deviceId: { exact: id } }) },
    });
  } catch (error) {
    throw new Error(/** @type {Error} */ (error).name === "NotAllowedError" ? text.denied : text.noMicrophone);
  }
}

async function shared() {
  const options = { video: true, audio: PLAIN, systemAudio: "include", selfBrowserSurface: "exclude" };
  const stream = await navigator.mediaDevices.getDisplayMedia?.(options).catch(() => null);
  if (stream?.getAudioTracks().length) return stream;
  for (const track of stream?.getTracks() ?? []) track.stop();
  throw new Error(text.noSharedSound);
}

export class Microphone {
  level = 0; // from 0 to 1, on a scale of decibels
  silentFor = 0; // seconds
  /** @type {(piece: Int16Array<ArrayBuffer>) => void} */
  onaudio = () => {};
  /** @type {(message: string) => void} */
  onended = () => {};
  #closed = () => {};

  /** @param {{id?: string, call?: string, rate?: number | null}} choice `rate` is that of a meeting that goes on */
  static async open({ id = "", call = "", rate }) {
    if (!window.isSecureContext) throw new Error(text.insecure);
    // Safari lets a context start only within the press of a button, so it comes before any waiting.
    const context = new AudioContext(rate ? { sampleRate: rate } : {});
    const streams = [];
    try {
      if (call) streams.push(await (call === SHARED ? shared() : device(call)));
      streams.unshift(await device(id, call && { echoCancellation: { ideal: "all" } }));
      await context.audioWorklet.addModule("audio/capture.js");
    } catch (error) {
      release(streams, context);
      throw error;
    }
    return new Microphone(context, streams);
  }

  constructor(/** @type {AudioContext} */ context, /** @type {MediaStream[]} */ streams) {
    this.context = context;
    this.streams = streams;
    this.node = new AudioWorkletNode(context, "capture", {
      numberOfInputs: 2,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    this.node.connect(context.destination); // It puts out silence, but Safari runs only what leads there.
    this.node.port.onmessage = ({ data }) => (data ? this.#hear(data) : this.#closed());
    streams.forEach((stream, index) => {
      context.createMediaStreamSource(stream).connect(this.node, 0, index);
      stream.getAudioTracks()[0].onended = () => this.onended(index ? text.callEnded : text.unplugged);
    });
    context.onstatechange = () => context.state !== "closed" && context.resume(); // as after a phone call
    context.resume();
  }

  /** Resolves once the last piece has been handed over. */
  async close() {
    await new Promise((resolve) => {
      this.#closed = () => resolve(null);
      setTimeout(resolve, 1000);
      this.node.port.postMessage(null);
    });
    release(this.streams, this.context);
  }

  #hear(/** @type {Int16Array<ArrayBuffer>} */ piece) {
    const peak = piece.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
    this.level = Math.max(0, 1 + Math.log10(peak / 32768) / 3, 0.7 * this.level);
    this.silentFor = peak > 3 ? 0 : this.silentFor + piece.length / this.context.sampleRate;
    this.onaudio(piece);
  }
}

function release(/** @type {MediaStream[]} */ streams, /** @type {AudioContext} */ context) {
  for (const track of streams.flatMap((stream) => stream.getTracks())) track.stop();
  if (context.state !== "closed") context.close();
}
