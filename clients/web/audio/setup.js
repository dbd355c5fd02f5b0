// What comes before any recording: the choice of microphone with its level, and the notice.

import { call, get, post } from "../api.js";
import { button, check, dialog, field, fill, guarded, h, poll, select } from "../dom.js";
import { locale, text } from "../words/index.js";
import { inputs, Microphone, SHARED } from "./microphone.js";

const SILENT = 5; // seconds without any sound, after which the user is told

/** A level meter, and a warning while the microphone is silent. */
export function meter(/** @type {() => Microphone | null | undefined} */ source, /** @type {AbortSignal} */ signal) {
  const [bar, warning] = [h("meter", { "aria-label": text.level }), h("div", { className: "warning", role: "alert" })];
  poll(signal, 0.1, () => {
    bar.value = source()?.level ?? 0;
    const message = (source()?.silentFor ?? 0) > SILENT ? text.silent : "";
    if (warning.textContent !== message) warning.textContent = message;
  });
  return { bar, warning };
}

export function microphoneChoice(/** @type {AbortSignal} */ signal, /** @type {number | null} */ rate = null) {
  /** @type {Microphone | null} */
  let tried = null;
  /** @type {Promise<Microphone> | null} */
  let opening = null;
  const [device, other] = [select([["", text.defaultDevice]]), select([["", text.noCall]])];
  const { bar, warning } = meter(() => tried, signal);

  async function list() {
    const found = (await inputs()).map(({ deviceId, label }) => [deviceId, label]);
    const offer = (node, options) => {
      const value = node.value;
      fill(
        node,
        options.map(([key, label]) => h("option", { value: key, selected: key === value }, label)),
      );
    };
    offer(device, [["", text.defaultDevice], ...found]);
    offer(other, [["", text.noCall], [SHARED, text.sharedSound], ...found]);
  }

  /** However often it is asked meanwhile, there is one microphone, so that none is left on. */
  async function open() {
    opening ??= Microphone.open({ id: device.value, call: other.value, rate });
    const own = opening;
    const microphone = await own.catch((error) => {
      if (own === opening) opening = null;
      throw error;
    });
    await list();
    if (own !== opening) throw new Error(""); // It was closed meanwhile, which needs no message.
    tried = microphone;
    return microphone;
  }

  function close() {
    opening?.then((microphone) => microphone.close()).catch(() => {});
    opening = tried = null;
  }

  device.onchange = other.onchange = guarded(() => {
    close();
    return open();
  });
  signal.addEventListener("abort", close);
  list();
  const online = h(
    "details",
    {},
    h("summary", {}, text.onlineCall),
    field(text.callSound, other),
    h("p", "note", text.callHint),
  );
  return {
    node: h(
      "div",
      "stack",
      field(text.microphone, device),
      h("div", "row", button(text.tryMicrophone, open), bar),
      warning,
      online,
    ),
    open,
    /** Hands the open microphone over. */
    async take() {
      const microphone = await open();
      opening = tried = null;
      return microphone;
    },
  };
}

export async function recordingNotice(editable = false) {
  const shown = h("p", "notice");
  const load = async () => fill(shown, (await get(`notice?language=${locale}`)).notice);
  const agreed = h("input", { type: "checkbox", required: true });

  function edit() {
    const area = h("textarea", { rows: 6, maxLength: 5000, value: shown.textContent });
    dialog(text.editNotice, field(text.noticeTitle, area, text.noticeHint), async () => {
      await call("PUT", "notice", { notice: area.value });
      agreed.checked = false;
      await load();
    });
  }

  await load();
  const legend = h("legend", {}, text.noticeTitle);
  return {
    node: h(
      "fieldset",
      {},
      legend,
      shown,
      h("div", "row between", check(text.agreed, agreed), editable && button(text.edit, edit, "quiet")),
    ),
    log: (meeting) => post(`meetings/${meeting}/consent`, { notice: shown.textContent }),
  };
}
