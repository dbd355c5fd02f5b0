// What becomes of audio whose recorder is gone: it is sent if its meeting still takes it, or else offered as a file.

import { get, Line } from "../api.js";
import { button, date, dialog, h } from "../dom.js";
import { text } from "../words/index.js";
import { Backlog } from "./backlog.js";

const WORTH_SAVING = 2; // seconds
const KEPT = 7 * 86_400_000; // milliseconds

/** Comes before a view is shown, so that no new recording gets ahead of the old. */
export async function rescue() {
  for await (const backlog of Backlog.abandoned()) {
    const { meeting, made } = backlog.label;
    const found = backlog.pieces.length && (await get(`meetings/${meeting}/summary`).catch((error) => error));
    const mayRecord = found.scope === "own" || found.scope === "record";
    if (mayRecord && (await send(backlog, found))) await offerRest(backlog);
    else if (!found || found.status === 404 || Date.now() - made > KEPT) await backlog.discard();
    else backlog.unlock();
  }
}

/** Resolves with true once the server has taken all that it ever will, and with false if the connection fails. */
function send(/** @type {Backlog} */ backlog, /** @type {Summary} */ { seconds }) {
  const samples = Math.round(seconds * backlog.label.rate);
  if (samples <= (backlog.label.sent ?? 0)) backlog.release(samples); // More than that is another recorder's.
  if (!backlog.pieces.length) return true;
  return new Promise((resolve) => {
    const end = (settled) => {
      line.close();
      resolve(settled);
    };
    const line = new Line(() => "stream", {
      // One that never reached the server can't know its place, unless the meeting is still empty.
      opened: () => line.send({ ...backlog.greeting, sent: backlog.label.sent ?? 0 }),
      message: (event) => {
        if (event.type === "ready") backlog.resume(event, line);
        else if (event.type === "ack") backlog.release(event.samples);
        if (!backlog.pieces.length || event.stopped || event.type === "ended") end(true);
      },
      lost: (refusal) => end(Boolean(refusal && !refusal.retry)),
    });
  });
}

/** If the dialog is only closed, the audio is offered again when the page is next opened. */
export async function offerRest(/** @type {Backlog} */ backlog) {
  if (backlog.seconds <= WORTH_SAVING) return backlog.discard();
  const discard = async () => {
    await backlog.discard();
    node.close();
  };
  const node = dialog(text.unsentTitle, [
    h("p", "note", date(backlog.label.made)),
    h("p", {}, text.unsent),
    button(text.saveAudio, () => backlog.save(), "primary"),
    button(text.discardAudio, discard),
  ]);
}
