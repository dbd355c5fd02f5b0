// All groups of a class on one screen.

import { get, post } from "../api.js";
import { recorders } from "../audio/recorder.js";
import { button, card, complain, dialog, filePicker, guarded, h, poll, redraw } from "../dom.js";
import { cueText, shareRow, speakerTag, stateText, timeLeft, verdict } from "../meeting/parts.js";
import { titleOf } from "../past.js";
import { text } from "../words/index.js";
import { memosDialog, microphoneDialog, phonesDialog } from "./joining.js";
import { noteRow } from "./notes.js";
import { allSaved } from "./saving.js";

const QUIET = 8; // seconds without sound, after which the alarm shows
const CUE_SHOWN = 120;

function alarmOf(/** @type {Lesson} */ lesson, /** @type {Summary} */ { status, audio, quiet_for, error }) {
  if (error) return text.analysisFailed;
  if (!lesson.started || lesson.now - lesson.started < QUIET) return "";
  if (status === "open" && audio !== "live") return text[`state_${audio}`];
  if (lesson.over) return "";
  return status === "waiting"
    ? text.notRecording
    : status === "open" && (quiet_for ?? 0) > QUIET
      ? text.audioStopped
      : "";
}

function groupCard(
  /** @type {Lesson} */ lesson,
  /** @type {Group} */ { name, meeting, people, summary, unnamed },
  index,
) {
  if (!summary) return card(name, h("p", "note", text.status_404));
  const { status, segment, cue, speakers = [] } = summary;
  const alarm = alarmOf(lesson, summary);
  const noting = (person, label, key) =>
    h(
      "button",
      {
        type: "button",
        className: "quiet",
        "data-note": meeting,
        "data-person": person,
        "aria-label": `${key ?? ""} ${text.addNote}: ${label}`.trim(),
      },
      person ? label : [key && h("kbd", {}, key), ` ${text.addNote}`],
    );
  const known = people.map((one) => shareRow(noting(one.id, one.name), one.figures.share, one.name));
  const others = speakers
    .filter(({ speaker }) => unnamed.includes(speaker))
    .map((one) => shareRow(speakerTag(speakers.indexOf(one), one.name), one.share, one.name));
  const state = status === "waiting" && summary.ready ? `✓ ${text.joined}` : stateText(summary);
  const recent = cue && summary.seconds - cue.time < CUE_SHOWN && status === "open";
  const free =
    !recorders.has(meeting) &&
    !lesson.over &&
    (status === "waiting" || (status === "open" && summary.audio === "lost"));
  return h(
    "section",
    { className: `card group ${segment?.effectiveness?.level ?? "none"} ${alarm && "alarmed"}`, "aria-label": name },
    h("div", "row between", h("h2", {}, h("a", { href: `#meeting=${meeting}` }, name)), h("span", "note", state)),
    alarm && h("p", { className: "alarm", role: "alert" }, h("span", "unseen", name), `⚠ ${alarm}`),
    status !== "waiting" && [h("p", "current", verdict(segment)), h("p", "note", segment?.title)],
    h("ul", "bars shares", known, others),
    recent && h("p", "hint", cueText(cue, speakers.find(({ speaker }) => speaker === cue.speaker)?.name)),
    h(
      "div",
      "row",
      noting("", name, index < 9 ? index + 1 : null),
      free && h("button", { type: "button", className: "quiet", "data-microphone": index }, text.useMicrophone),
    ),
  );
}

export async function classView(/** @type {string} */ id, /** @type {AbortSignal} */ signal) {
  await allSaved();
  /** @type {Lesson} */
  let lesson = await get(`classes/${id}`);
  const [groups, controls, countdown] = [
    h("div", "grid fitted"),
    h("div", "row"),
    h("span", { id: "clock", role: "timer" }),
  ];
  const [advice, notes] = [
    h("div", { role: "status" }),
    h("ul", { id: "notes", className: "list", "aria-live": "polite" }),
  ];
  notes.append(...lesson.notes.map((note) => noteRow(lesson, note)).reverse());
  let lost = false;
  let pointing = ":focus"; // or ":hover", whichever moved last
  groups.addEventListener("focusin", () => {
    pointing = ":focus";
  });
  groups.addEventListener("pointermove", () => {
    pointing = ":hover";
  });

  async function load() {
    try {
      lesson = await get(`classes/${id}`);
      if (lost) complain("");
      lost = false;
    } catch (error) {
      lost = true;
      if (!signal.aborted) complain(/** @type {Error} */ (error).message);
    }
    const { started, over, minutes, now } = lesson;
    const elapsed = started ? now - started : 0;
    const command = (name, style) => h("button", { type: "button", className: style, "data-do": name }, text[name]);
    redraw(countdown, !over && minutes && timeLeft(60 * minutes - elapsed));
    redraw(
      controls,
      !over && (started ? command("endClass", "danger") : command("startClass", "primary")),
      h("a", { className: over ? "button primary" : "button", href: `#assess=${id}` }, text.assess),
    );
    redraw(advice, lesson.introductions && !over && elapsed < 90 && h("p", "notice", text.introductionsAdvice));
    redraw(
      groups,
      lesson.groups.map((group, index) => groupCard(lesson, group, index)),
    );
  }

  const addNote = guarded(async (meeting, person) => {
    notes.prepend(noteRow(lesson, await post(`classes/${id}/notes`, { meeting, person: person || null })));
  });
  const command = async (name) => {
    await post(`classes/${id}/${name}`);
    await load();
  };
  const onclick = guarded(({ target }) => {
    const data = target.closest("button")?.dataset ?? {};
    if (data.note) return addNote(data.note, data.person);
    if (data.microphone) return microphoneDialog(lesson, lesson.groups[data.microphone]);
    if (data.do === "startClass") return command("start");
    if (data.do === "endClass")
      dialog(text.endClass, h("p", {}, text.endClassQuestion), () => command("end"), text.endClass);
  });

  function onkeydown(/** @type {KeyboardEvent} */ { key, target, ctrlKey, metaKey, altKey, repeat }) {
    if (
      ctrlKey ||
      metaKey ||
      altKey ||
      repeat ||
      /** @type {Element} */ (target).closest("input, textarea, select, dialog")
    )
      return;
    const pointed = /** @type {HTMLElement | null} */ (
      groups.querySelector(`[data-note]${pointing}`) ?? groups.querySelector("[data-note]:focus")
    );
    if (key.toLowerCase() === "n" && pointed) addNote(pointed.dataset.note, pointed.dataset.person);
    else if (/^[1-9]$/.test(key) && lesson.groups[Number(key) - 1])
      addNote(lesson.groups[Number(key) - 1].meeting, null);
  }

  document.addEventListener("keydown", onkeydown, { signal });
  poll(signal, 1, load);
  const ways = h(
    "div",
    "row",
    button(text.phones, () => phonesDialog(lesson)),
    filePicker(text.memos, (files) => memosDialog(lesson, files)),
  );
  const titles = h(
    "div",
    "titles",
    h("h1", {}, titleOf(lesson), " ", lesson.exam && h("span", "badge", text.exam)),
    h("div", "note", lesson.name && lesson.theme),
  );
  return h(
    "div",
    { className: "wide stack", onclick },
    h("div", "top", titles, countdown, ways, controls),
    advice,
    groups,
    card(text.notes, h("p", "note", text.notesHint), notes),
    h("p", "note", text.caveat),
  );
}
