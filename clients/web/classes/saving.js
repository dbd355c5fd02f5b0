// Saves marks, comments and notes in the order in which they were given, while they are being given.

import { guarded } from "../dom.js";

/** @type {Map<string, () => Promise<any>>} */
const waiting = new Map();
let queue = Promise.resolve();
let unfinished = 0;

/** Of those with one key that have not begun, only the last is sent. */
export function saveSoon(/** @type {string} */ key, /** @type {() => Promise<any>} */ send) {
  const queued = waiting.has(key);
  waiting.set(key, send);
  if (queued) return;
  unfinished++;
  queue = queue.then(async () => {
    const latest = waiting.get(key) ?? send;
    waiting.delete(key);
    await guarded(latest)();
    unfinished--;
  });
}

/** Whatever reads them back waits for this. */
export async function allSaved() {
  while (unfinished) await queue;
}

window.addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
