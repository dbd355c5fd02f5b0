// Draws one meeting from its events. A record replaces the one with the same id.

import { text } from "./strings.js";

const COLOURS = 8;

export const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children); // Strings become text, never markup.
  return node;
}

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function speakerTag(speaker) {
  return element("span", `speaker colour-${(Number(speaker.slice(1)) - 1) % COLOURS}`, speaker);
}

function utteranceRow({ start, speaker, text: said, role }) {
  const parts = [element("time", "", clock(start)), speakerTag(speaker), element("span", "said", said)];
  return element("li", role, ...parts, element("span", `role ${role}`, text[role]));
}

function segmentCard({ start, end, title, effectiveness, unscored, final }) {
  const rating = effectiveness
    ? [element("b", "score", effectiveness.score.toFixed(1)), text[effectiveness.level], final ? "" : ` (${text.provisional})`]
    : [text[unscored] ?? (final ? text.tooLittle : text.tooLittleYet)];
  return element(
    "li",
    `${effectiveness?.level ?? "unscored"} ${final ? "final" : "open"}`,
    element("span", "title", title),
    element("time", "", `${clock(start)}–${clock(end)}`),
    element("span", "rating", ...rating),
  );
}

export class MeetingView {
  #rows = new Map();
  #segments = new Map();
  #turns = new Map();
  #words = []; // final, but in no utterance yet
  #provisional = [];
  #language = "en";
  #frame = 0;
  #following = true;

  constructor() {
    $("utterances").replaceChildren();
    $("talk").onscroll = ({ target }) => {
      this.#following = target.scrollHeight - target.scrollTop - target.clientHeight < 150;
    };
    this.#draw();
  }

  apply(event) {
    if (event.type === "meeting") this.#language = $("utterances").lang = $("pending").lang = event.language;
    else if (event.type === "words") this.#words.push(...event.words);
    else if (event.type === "provisional") this.#provisional = event.words;
    else if (event.type === "utterance") this.#place(event.utterance);
    else if (event.type === "segment") this.#segments.set(event.segment.id, event.segment);
    else if (event.type === "turns") {
      for (const id of event.removed) this.#turns.delete(id);
      for (const turn of event.turns) this.#turns.set(turn.id, turn);
    } else return;
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  close() {
    cancelAnimationFrame(this.#frame);
  }

  #place(utterance) {
    const row = utteranceRow(utterance);
    const earlier = this.#rows.get(utterance.id);
    if (earlier) earlier.replaceWith(row);
    else $("utterances").append(row);
    this.#rows.set(utterance.id, row);
    this.#words = this.#words.filter((word) => word.end > utterance.end);
  }

  #draw() {
    this.#frame = 0;
    const join = (words) => words.map((word) => word.text).join(this.#language === "ja" ? "" : " ");
    $("final-words").textContent = join(this.#words);
    $("provisional-words").textContent = join(this.#provisional);
    $("empty").hidden = this.#rows.size + this.#words.length + this.#provisional.length > 0;
    this.#drawSegments();
    this.#drawSpeakers();
    if (this.#following) $("talk").scrollTop = $("talk").scrollHeight;
  }

  #drawSegments() {
    const segments = [...this.#segments.values()];
    $("segments").replaceChildren(...segments.map(segmentCard).reverse());
    for (const { first, title } of segments) {
      const row = $("utterances").children[first];
      if (row.dataset.topic !== title) row.dataset.topic = title;
    }
  }

  #drawSpeakers() {
    const seconds = new Map();
    for (const { speaker, start, end } of this.#turns.values()) {
      seconds.set(speaker, (seconds.get(speaker) ?? 0) + end - start);
    }
    const total = [...seconds.values()].reduce((sum, value) => sum + value, 0);
    const rows = [...seconds]
      .sort(([a], [b]) => a.slice(1) - b.slice(1))
      .map(([speaker, value]) => {
        const bar = Object.assign(element("progress", ""), { max: total, value, ariaLabel: speaker });
        return element("li", "", speakerTag(speaker), bar, element("span", "share", `${Math.round((100 * value) / total)}%`));
      });
    $("speakers").replaceChildren(...rows);
  }
}
