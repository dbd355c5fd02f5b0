// The large, calm view for the group itself.

import { h, redraw } from "../dom.js";
import { text } from "../words/index.js";
import { shares } from "./panels.js";
import { verdict } from "./parts.js";

export class Projector {
  node = h("div", { id: "stage" });
  isOn = false;

  constructor(/** @type {import("./state.js").MeetingState} */ meeting) {
    this.meeting = meeting;
    const { signal } = meeting;
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.turn(false), { signal });
    signal.addEventListener("abort", () => this.turn(false));
  }

  turn(/** @type {boolean} */ on) {
    this.isOn = document.body.classList.toggle("projector", on);
    this.meeting.onchange();
  }

  draw() {
    if (!this.isOn) return redraw(this.node);
    const segment = this.meeting.ordered.at(-1);
    const topic = [h("p", "topic-title", segment?.title), h("p", "current", verdict(segment))];
    redraw(
      this.node,
      h("div", {}, h("p", "note", text.currentTopic), topic),
      h("div", {}, h("p", "note", text.share), shares(this.meeting)),
    );
  }
}
