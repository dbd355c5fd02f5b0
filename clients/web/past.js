// Lists, searches and deletes meetings.

import { call, get } from "./api.js";
import { button, card, date, dialog, field, guarded, h, poll, redraw } from "./dom.js";
import { text } from "./words/index.js";

const PAGE = 100;

export const titleOf = ({ name, theme }) => name || theme || text.discussion;

export function confirmDeletion(title, question, path, /** @type {() => any} */ then) {
  const remove = async () => {
    await call("DELETE", path);
    await then();
  };
  dialog(title, h("p", {}, question), remove, text.delete);
}

export async function pastView(_, /** @type {AbortSignal} */ signal) {
  const [search, list] = [h("input", { type: "search", maxLength: 200 }), h("ul", "list")];
  let [shown, timer] = [PAGE, 0];

  function row(meeting) {
    const remove = () => confirmDeletion(titleOf(meeting), text.deleteMeeting, `meetings/${meeting.id}`, load);
    const state = meeting.status !== "ended" && h("span", "badge", meeting.live ? text.inProgress : text.state_waiting);
    const link = h("a", { href: `#meeting=${meeting.id}` }, titleOf(meeting));
    const label = { "aria-label": `${text.delete}: ${titleOf(meeting)}` };
    return h(
      "li",
      {},
      h("div", {}, link, " ", state, h("div", "note", date(meeting.started))),
      button(text.delete, remove, "quiet", label),
    );
  }

  const load = guarded(async () => {
    const query = search.value;
    const found = await get(`meetings?q=${encodeURIComponent(query)}`);
    const more = () => {
      shown += PAGE;
      return load();
    };
    if (query !== search.value) return;
    const last =
      found.length > shown ? button(text.more, more) : !found.length && (query ? text.nothingFound : text.noMeetings);
    redraw(list, found.slice(0, shown).map(row), last && h("li", {}, last));
  });

  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(load, 250);
  };
  poll(signal, 4, () => search.value || load());
  return h("div", "narrow", h("h1", {}, text.nav_past), card("", field(text.search, search), list));
}
