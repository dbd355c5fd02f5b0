// Exports, and links to one meeting.

import { call, download, get, post } from "../api.js";
import { button, check, dialog, field, fill, h } from "../dom.js";
import { locale, text } from "../words/index.js";

const FORMATS = ["html", "md", "csv", "json", "vtt", "srt", "rttm"];

export function exportDialog(/** @type {string} */ meeting) {
  const pseudonyms = h("input", { type: "checkbox" });
  const save = (format) =>
    download(`meetings/${meeting}/export?format=${format}&language=${locale}&pseudonyms=${pseudonyms.checked}`);
  const buttons = FORMATS.map((format) =>
    button(text[`format_${format}`], () => save(format), format === "html" ? "primary" : ""),
  );
  dialog(text.export, [check(text.pseudonyms, pseudonyms), h("div", "stack", buttons)]);
}

/** The address by which other devices come. */
export const baseOf = (network, choice = 0) =>
  location.protocol === "https:"
    ? location.origin + location.pathname
    : (network.secure[choice] ?? location.origin + location.pathname);

export const linkTo = (base, /** @type {Link} */ { token, meeting }) => `${base}#token=${token}&meeting=${meeting}`;

export async function qrCode(/** @type {string} */ url, /** @type {string} */ label) {
  const address = h("input", { readOnly: true, value: url, onfocus: () => address.select() });
  return h(
    "div",
    "qr",
    h("img", { src: (await post("qr", { text: url })).image, alt: `${text.qrCode}: ${label}` }),
    field(label, address),
  );
}

export async function linksDialog(/** @type {string} */ meeting, /** @type {boolean} */ takesAudio) {
  const [list, network, path] = [h("div", "stack"), await get("network"), `meetings/${meeting}/links`];

  const then = (action) => async () => {
    await action();
    await load();
  };

  async function load() {
    const row = async (/** @type {Link} */ link) =>
      h(
        "div",
        "stack",
        await qrCode(linkTo(baseOf(network), link), text[`link_${link.scope}`]),
        button(
          text.revoke,
          then(() => call("DELETE", `${path}/${link.id}`)),
        ),
      );
    fill(list, await Promise.all((await get(path)).map(row)));
  }

  await load();
  const add = (scope) =>
    button(
      `+ ${text[`link_${scope}`]}`,
      then(() => post(path, { scope })),
    );
  const local = network.finding === "off" && location.protocol !== "https:" && h("p", "note", text.network_off);
  dialog(text.links, [
    h("p", {}, text.linksHint),
    local,
    h("div", "row", add("watch"), takesAudio && add("record")),
    list,
  ]);
}
