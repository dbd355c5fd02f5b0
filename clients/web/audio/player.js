// Plays a stretch of a meeting's recording.

import { call, Refusal } from "../api.js";
import { text } from "../words/index.js";

const audio = Object.assign(document.createElement("audio"), { id: "player" });
document.body.append(audio);

/** Asked again for what is playing, it stops. */
export async function play(meeting, /** @type {number} */ start, /** @type {number | null} */ end = null) {
  const path = `meetings/${meeting}/audio?start=${Math.max(0, start - 0.15)}&end=${Math.min(end ?? start + 10, start + 290) + 0.25}`;
  if (audio.dataset.path === path && !audio.paused) return audio.pause();
  try {
    const blob = await (await call("GET", path)).blob();
    URL.revokeObjectURL(audio.src);
    audio.src = URL.createObjectURL(blob);
  } catch (error) {
    throw error instanceof Refusal && error.status === 404 ? new Error(text.noAudio) : error;
  }
  audio.dataset.path = path;
  await audio.play().catch(() => {}); // Another stretch may have taken its place.
}

export const stopPlaying = () => audio.pause();
