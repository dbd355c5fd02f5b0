// Shows the view that the address names.

import { get, Refusal, setToken } from "./api.js";
import { stopPlaying } from "./audio/player.js";
import { changes, recorders } from "./audio/recorder.js";
import { rescue } from "./audio/rescue.js";
import { assessView } from "./classes/assess.js";
import { classesView } from "./classes/setup.js";
import { classView } from "./classes/watch.js";
import { card, complain, field, fill, h } from "./dom.js";
import { meetingView } from "./meeting/view.js";
import { pastView } from "./past.js";
import { startView } from "./start.js";
import { locale, text } from "./words/index.js";

const [main, nav, banner] = ["main", "nav", "#recording"].map(
  (name) => /** @type {HTMLElement} */ (document.querySelector(name)),
);
let leaving = new AbortController();

/** @type {Record<string, (value: string, signal: AbortSignal) => Promise<Node>>} */
const VIEWS = {
  meeting: meetingView,
  assess: assessView,
  class: classView,
  classes: classesView,
  past: pastView,
  start: startView,
};

async function route() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has("token")) {
    setToken(link.get("token") ?? "");
    link.delete("token");
    history.replaceState(null, "", `#${link}`);
  }
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const name = Object.keys(VIEWS).find((key) => link.has(key)) ?? "start";
  stopPlaying();
  for (const open of document.querySelectorAll("dialog")) open.close();
  complain("");
  let [owner, view] = [false, /** @type {Node | null} */ (null)];
  try {
    await rescue();
    owner = await get("network").then(Boolean, (error) =>
      error.status === 403 && name === "meeting" ? false : Promise.reject(error),
    );
    view = await VIEWS[name](encodeURIComponent(link.get(name) ?? ""), signal);
  } catch (error) {
    const status = error instanceof Refusal ? error.status : -1;
    if (status === 401 || status === 403)
      view = signIn(sessionStorage.getItem("token") ? /** @type {Error} */ (error).message : "");
    else if (!signal.aborted) complain(/** @type {Error} */ (error).message);
    if (!status) setTimeout(() => signal.aborted || route(), 3000);
  }
  if (signal.aborted) return;
  const current = { meeting: "past", class: "classes", assess: "classes" }[name] ?? name;
  const place = (key) => h("a", { href: `#${key}`, "aria-current": key === current && "page" }, text[`nav_${key}`]);
  fill(nav, owner && ["start", "past", "classes"].map(place));
  fill(main, view);
  main.scrollTop = 0;
  /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  showRecording();
}

function signIn(message) {
  const input = h("input", { type: "password", autocomplete: "off", autofocus: true, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value.trim());
    route();
  };
  const parts = [h("p", {}, message || text.tokenPrompt), field(text.token, input), h("button", "primary", text.open)];
  return h("div", "narrow", h("h1", {}, "Giron"), card("", h("form", { className: "stack", onsubmit }, parts)));
}

function showRecording() {
  const elsewhere = [...recorders.values()].find(
    ({ meeting, state }) => state !== "ready" && !location.hash.includes(meeting),
  );
  fill(banner, elsewhere && h("a", { href: `#meeting=${elsewhere.meeting}` }, `● ${text.stillRecording}`));
}

document.documentElement.lang = locale;
changes.addEventListener("change", showRecording);
// A file that is dropped beside its place would otherwise be opened instead of the page.
for (const type of ["dragover", "drop"]) window.addEventListener(type, (event) => event.preventDefault());
window.onhashchange = route;
route();
