// The server's API, and the token that it needs.

import { dialog, field, select } from "./dom.js";
import { inOwnWords, locale, text } from "./words/index.js";

const PING = 4000; // milliseconds
const SILENT = 4; // pings without a word from the server, after which a socket counts as dead

export const setToken = (/** @type {string} */ given) => sessionStorage.setItem("token", given);
const token = () => (sessionStorage.getItem("token") ?? "").replace(/[^ -~]/g, "?");

export class Refusal extends Error {
  constructor(/** @type {number} */ status, /** @type {string} */ detail = "") {
    const [advice, cause] = [text[`status_${status}`], inOwnWords(detail)];
    const parts = status === 401 || !status ? [advice] : cause === detail ? [advice, cause] : [cause];
    super(parts.filter(Boolean).join(" "));
    this.status = status;
  }
}

/** @param {any} [body] sent as JSON, unless it is a file */
export async function call(/** @type {string} */ method, /** @type {string} */ path, body) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`v1/${path}`, { method, headers, body: content }).catch(() => null);
  if (response?.ok) return response;
  throw new Refusal(response?.status ?? 0, (await response?.json().catch(() => null))?.detail);
}

export const get = async (path) => (await call("GET", path)).json();
export const post = async (path, body = {}) => JSON.parse((await (await call("POST", path, body)).text()) || "null");

export function save(/** @type {Blob} */ blob, /** @type {string} */ name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(path) {
  const response = await call("GET", path);
  save(await response.blob(), decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? ""));
}

/** Sends text files. If they are not Unicode, the user says what they are; in Japan that is Shift-JIS. */
export async function withEncoding(/** @type {(query: string) => Promise<any>} */ send) {
  try {
    return await send("");
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 415)) throw error;
    const choice = select(
      [
        ["cp1252", "Windows-1252"],
        ["cp932", "日本語 (Shift-JIS)"],
      ],
      locale === "ja" ? "cp932" : "cp1252",
    );
    if (locale !== "ja")
      await new Promise((resolve, reject) => {
        dialog(text.encoding, field(text.encodingHint, choice), () => resolve(null), text.open).addEventListener(
          "close",
          () => reject(error),
        );
      });
    return send(`encoding=${choice.value}`);
  }
}

export const upload = (place, /** @type {File[]} */ files, /** @type {HTMLProgressElement} */ progress) =>
  withEncoding((query) => sendFiles(`v1/${place}/files?${query}`, files, progress));

/** `fetch` tells nothing of an upload's progress. */
function sendFiles(path, /** @type {File[]} */ files, /** @type {HTMLProgressElement} */ progress) {
  const [form, request] = [new FormData(), new XMLHttpRequest()];
  for (const file of files) form.append("file", file);
  request.open("POST", path);
  request.setRequestHeader("Authorization", `Bearer ${token()}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => Object.assign(progress, { value: loaded / total });
  progress.hidden = false;
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      progress.hidden = true;
      if (request.status === 202) resolve(null);
      else reject(new Refusal(request.status, request.response?.detail));
    };
    request.send(form);
  });
}

/** A websocket that comes back by itself, until it is closed or is refused for good. */
export class Line {
  /** @type {WebSocket | null} */
  socket = null;
  #silent = 0;
  #timers = [0, 0];

  /**
   * @param {() => string} path
   * @param {{opened?: () => void, message: (message: any) => void, lost: (refusal: any) => void}} handlers
   */
  constructor(path, handlers) {
    this.path = path;
    this.handlers = handlers;
    this.#timers[0] = setInterval(
      () => (++this.#silent > SILENT ? this.#drop(null) : this.send({ type: "ping" })),
      PING,
    );
    this.#open();
  }

  /** @param {object | Int16Array<ArrayBuffer>} message */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN)
      this.socket.send(message instanceof Int16Array ? message : JSON.stringify(message));
  }

  close() {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#forget();
  }

  #open() {
    const url = new URL(`v1/${this.path()}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const hex = Array.from(token(), (letter) => letter.charCodeAt(0).toString(16)).join("");
    this.#silent = 0;
    this.socket = Object.assign(new WebSocket(url, ["giron", `token.${hex}`]), {
      onopen: () => this.handlers.opened?.(),
      onclose: () => this.#drop(null),
      onmessage: ({ data }) => {
        const message = JSON.parse(data);
        this.#silent = 0;
        if (message.type === "error" && !message.seq) this.#drop({ ...message, message: inOwnWords(message.message) });
        else if (message.type !== "pong") this.handlers.message(message);
      },
    });
  }

  #drop(refusal) {
    if (!this.socket) return;
    this.#forget();
    if (refusal && !refusal.retry) this.close();
    else this.#timers[1] = setTimeout(() => this.#open(), refusal ? 3000 : 1000);
    this.handlers.lost(refusal);
  }

  #forget() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onclose: null, onmessage: null }).close(4000);
    this.socket = null;
  }
}
