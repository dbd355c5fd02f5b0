// Audio that the server has not yet acknowledged. A copy lies in the browser's storage, to outlast the page.

import { save } from "../api.js";

const PREFIX = "backlog ";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

const outcome = (/** @type {IDBRequest} */ request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Where the storage is full or forbidden, recording goes on in memory. */
async function stored(/** @type {(store: IDBObjectStore) => IDBRequest} */ use) {
  try {
    if (!database) {
      const opening = indexedDB.open("giron");
      opening.onupgradeneeded = () => opening.result.createObjectStore("audio");
      database = outcome(opening);
    }
    return await outcome(use((await database).transaction("audio", "readwrite").objectStore("audio")));
  } catch {
    return null;
  }
}

export class Backlog {
  /** @type {Int16Array<ArrayBuffer>[]} */
  pieces = [];
  // In samples since this recorder began:
  #start = 0;
  #end = 0;
  unlock = () => {};

  constructor(/** @type {BacklogLabel} */ label) {
    this.label = label;
  }

  static begin(/** @type {string} */ meeting, /** @type {number} */ rate, /** @type {number} */ seq) {
    const id = PREFIX + crypto.randomUUID();
    const backlog = new Backlog({ id, meeting, rate, seq, offset: null, sent: null, made: Date.now() });
    backlog.#lock(false);
    return backlog;
  }

  /** Those that no open page looks after. Each is this page's until it is unlocked. */
  static async *abandoned() {
    for (const id of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      const backlog = new Backlog(JSON.parse(localStorage.getItem(id) ?? "null") ?? { id });
      if (!(await backlog.#lock(true))) continue;
      const found = (await stored((store) => store.getAll(backlog.#upTo(Infinity)))) ?? [];
      backlog.pieces = found.map(({ piece }) => piece);
      backlog.#start = found[0]?.start ?? 0;
      backlog.#end = backlog.pieces.reduce((sum, piece) => sum + piece.length, backlog.#start);
      yield backlog;
    }
  }

  get seconds() {
    return (this.#end - this.#start) / this.label.rate;
  }

  /** The first message on a stream. */
  get greeting() {
    const { meeting, seq, sent, rate } = this.label;
    return { type: "resume", meeting, after: seq, sent, sample_rate: rate };
  }

  /** @param {import("../api.js").Line | null} line if it is ready for audio */
  add(/** @type {Int16Array<ArrayBuffer>} */ piece, line) {
    const [start, end] = [this.#end, this.#end + piece.length];
    this.pieces.push(piece);
    this.#end = end;
    stored((store) => store.put({ start, piece }, [this.label.id, end]));
    this.#send(line ? [piece] : [], line);
  }

  /** Drops the part that the server has, and sends the rest unless it takes no more. */
  resume({ samples, stopped }, /** @type {import("../api.js").Line | null} */ line) {
    this.label.offset = Math.min(this.label.offset ?? Infinity, samples - this.#start);
    this.release(samples);
    if (!stopped) this.#send(this.pieces, line);
  }

  /** @param {number} samples of the meeting that are safe */
  release(samples) {
    if (this.label.offset === null) return;
    const safe = Math.min(this.#end, samples - this.label.offset);
    while (this.#start < safe) {
      const count = Math.min(safe - this.#start, this.pieces[0].length);
      this.pieces[0] = this.pieces[0].subarray(count);
      if (!this.pieces[0].length) this.pieces.shift();
      this.#start += count;
    }
    if (safe > 0) stored((store) => store.delete(this.#upTo(safe)));
  }

  /** As a WAV file. */
  save() {
    const [size, { rate }] = [2 * (this.#end - this.#start), this.label];
    const format = new Uint32Array([16, 0x10001, rate, 2 * rate, 0x100002]); // PCM, mono, 16 bits
    const parts = ["RIFF", new Uint32Array([36 + size]), "WAVEfmt ", format, "data", new Uint32Array([size])];
    save(new Blob([...parts, ...this.pieces], { type: "audio/wav" }), "unsent.wav");
  }

  async discard() {
    await stored((store) => store.delete(this.#upTo(Infinity)));
    localStorage.removeItem(this.label.id);
    this.unlock();
  }

  #send(/** @type {Int16Array<ArrayBuffer>[]} */ pieces, line) {
    if (line) this.label.sent = (this.label.offset ?? 0) + this.#end;
    try {
      localStorage.setItem(this.label.id, JSON.stringify(this.label));
    } catch {} // as in `stored`
    for (const piece of pieces) line.send(piece);
  }

  #upTo(/** @type {number} */ end) {
    return IDBKeyRange.bound([this.label.id, 0], [this.label.id, end]);
  }

  /** Resolves with whether it was had. The browser gives a lock back when its page is gone. */
  #lock(/** @type {boolean} */ ifAvailable) {
    return new Promise((resolve) => {
      const hold = (lock) => {
        resolve(Boolean(lock));
        return lock && new Promise((release) => Object.assign(this, { unlock: release }));
      };
      if (navigator.locks) navigator.locks.request(this.label.id, { ifAvailable }, hold).catch(() => resolve(false));
      else resolve(false);
    });
  }
}
