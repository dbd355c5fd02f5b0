// Connects the controls, the microphone and the view to the server.

import { listMeetings, openSocket, setToken } from "./api.js";
import { openMicrophone } from "./microphone.js";
import { locale, text } from "./strings.js";
import { $, MeetingView } from "./view.js";

const NOTICEABLE_LAG = 3; // seconds

let shown = null; // { id, view, socket, seq, over }
let recording = null; // { microphone, socket }
let known = null; // ids of the meetings listed so far

function complain(message) {
  $("problem").textContent = message ?? "";
  $("problem").hidden = !message;
}

function show(id) {
  shown?.socket.close();
  shown?.view.close();
  complain(null);
  $("warning").hidden = true;
  shown = { id, view: new MeetingView(), seq: 0, over: false };
  $("meetings").value = id;
  history.replaceState(null, "", `#meeting=${encodeURIComponent(id)}`);
  watch(shown);
}

function watch(meeting) {
  meeting.socket = openSocket(`v1/meetings/${encodeURIComponent(meeting.id)}/events?after=${meeting.seq}`, (event) => {
    meeting.seq = event.seq ?? meeting.seq;
    meeting.over = event.type === "ended" || !event.seq;
    meeting.view.apply(event);
    if (event.type === "error") complain(event.message);
    if (event.type === "warning") $("warning").hidden = event.warning.end !== null;
    if (meeting.over) $("state").textContent = text.ended;
    else if (event.type === "progress") {
      const lag = Math.round(event.received - event.analysed);
      const state = recording ? text.recording : text.live;
      $("state").textContent = lag >= NOTICEABLE_LAG ? `${state} · ${text.behind(lag)}` : state;
    }
  });
}

// Lists the meetings, and turns to one that has just begun unless another live one is being shown.
async function refresh() {
  let meetings;
  try {
    meetings = await listMeetings();
  } catch {
    return $("problem").hidden && complain(text.offline);
  }
  if ($("problem").textContent === text.offline) complain(null);
  $("sign-in").hidden = meetings !== null;
  $("controls").hidden = meetings === null;
  if (!meetings) return;
  const fresh = meetings.filter(({ id }) => !known?.has(id));
  known = new Set(meetings.map(({ id }) => id));
  const label = ({ started, name }) =>
    `${new Date(started).toLocaleString(locale, { dateStyle: "short", timeStyle: "medium" })} ${name}`;
  $("meetings").prepend(...fresh.map((meeting) => new Option(label(meeting), meeting.id)));
  $("meetings").value = shown?.id ?? "";
  const begun = fresh.find(({ live }) => live);
  if (begun && !recording && (!shown || shown.over)) show(begun.id);
  else if (shown && !shown.over && shown.socket.readyState === WebSocket.CLOSED) watch(shown);
}

function setRecording(value) {
  recording = value;
  $("start").hidden = Boolean(value);
  for (const id of ["language", "people", "terms", "meetings"]) $(id).disabled = Boolean(value);
  $("stop").hidden = !value;
}

async function start() {
  $("start").disabled = true;
  try {
    const microphone = await openMicrophone(() => stop(text.unplugged));
    const socket = openSocket("v1/stream", (event) => {
      if (event.type === "error") complain(event.message);
      if (event.type !== "ready") return;
      microphone.start((pcm) => socket.send(pcm));
      show(event.meeting);
      $("state").textContent = text.recording;
      refresh();
    });
    const settings = { language: $("language").value || null, speakers: $("people").value || null, terms: $("terms").value };
    socket.onopen = () => socket.send(JSON.stringify({ type: "start", ...settings, sample_rate: microphone.sampleRate }));
    socket.onclose = () => recording?.socket === socket && stop($("problem").textContent || text.lost);
    setRecording({ microphone, socket });
  } catch (error) {
    complain(error.message);
  } finally {
    $("start").disabled = false;
  }
}

async function stop(reason) {
  if (!recording) return;
  const { microphone, socket } = recording;
  setRecording(null);
  if (reason) complain(reason);
  if (!shown?.over) $("state").textContent = text.finishing;
  await microphone.close();
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "stop" }));
  else socket.close();
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has("token")) setToken(link.get("token"));
  history.replaceState(null, "", location.pathname);
  if (link.has("meeting") && !recording) show(link.get("meeting"));
  refresh();
}

document.documentElement.lang = locale;
for (const node of document.querySelectorAll("[data-text]")) node.textContent = text[node.dataset.text];
$("start").onclick = start;
$("stop").onclick = () => stop();
$("meetings").onchange = () => show($("meetings").value);
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  setToken($("token").value.trim());
  $("token").value = "";
  refresh();
};
window.onhashchange = followLink;
window.onbeforeunload = (event) => (recording ? event.preventDefault() : undefined);
followLink();
setInterval(refresh, 2000);
