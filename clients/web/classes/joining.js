// The ways in which a group's sound gets into its meeting: a phone, a microphone on this machine, or a voice memo.

import { call, get, post, upload } from "../api.js";
import { Recorder, recorders } from "../audio/recorder.js";
import { microphoneChoice, recordingNotice } from "../audio/setup.js";
import { button, dialog, field, fill, guarded, h, poll, redraw, select } from "../dom.js";
import { baseOf, linkTo, qrCode } from "../meeting/sharing.js";
import { text } from "../words/index.js";

/** A signal that ends with a dialog. */
function opened(title, /** @type {(signal: AbortSignal) => Promise<[any, (() => any)?, string?]>} */ make) {
  const closing = new AbortController();
  return make(closing.signal).then(([content, save, label]) => {
    const node = dialog(title, content, save, label);
    node.addEventListener("close", () => closing.abort());
    return node;
  });
}

export async function phonesDialog(/** @type {Lesson} */ lesson) {
  const node = await opened(text.phones, async (signal) => {
    const network = await get("network");
    const [finding, codes] = [h("p", { className: "notice", role: "status" }), h("div", "stack")];
    const address = select(network.secure.map((url, index) => [String(index), url]));

    async function code(/** @type {Group} */ group) {
      const path = `meetings/${group.meeting}/links`;
      const link = (await get(path)).find(({ scope }) => scope === "record") ?? (await post(path, { scope: "record" }));
      const renew = async () => {
        await call("DELETE", `${path}/${link.id}`);
        await draw();
      };
      const shown = await qrCode(linkTo(baseOf(network, Number(address.value)), link), group.name);
      return h(
        "div",
        "slip",
        shown,
        h("p", "note", group.people.map(({ name }) => name).join(text.comma)),
        button(text.renewLink, renew, "quiet"),
      );
    }

    async function draw() {
      const help = network.help[Number(address.value)];
      const first = help && [
        h("h3", {}, text.firstTime),
        await qrCode(help, text.certificate),
        h("p", "note", `${text.fingerprint}: ${network.fingerprint}`),
      ];
      const groups = await Promise.all(lesson.groups.filter(({ summary }) => summary).map(code));
      fill(codes, first, h("h3", {}, text.groupCodes), h("div", "grid", groups));
    }

    address.onchange = guarded(draw);
    await draw();
    const proxied = (found) => (found === "off" && location.protocol === "https:" ? "ok" : found);
    poll(
      signal,
      2,
      guarded(async () => redraw(finding, text[`network_${proxied((await get("network")).finding)}`])),
    );
    return [
      [
        finding,
        network.secure.length > 1 && field(text.address, address),
        codes,
        button(text.print, () => window.print()),
      ],
    ];
  });
  node.classList.add("large");
}

export function microphoneDialog(/** @type {Lesson} */ lesson, /** @type {Group} */ group) {
  return opened(`${group.name}: ${text.useMicrophone}`, async (signal) => {
    const [microphone, notice] = [microphoneChoice(signal, group.summary?.sample_rate), await recordingNotice(true)];
    const begin = async () => {
      const device = (one) => one.streams[0].getAudioTracks()[0].getSettings().deviceId;
      const chosen = device(await microphone.open());
      if ([...recorders.values()].some((other) => device(other.microphone) === chosen))
        throw new Error(text.microphoneTaken);
      await notice.log(group.meeting);
      const { seq } = await get(`meetings/${group.meeting}`);
      new Recorder(group.meeting, await microphone.take(), seq, !(await get(`classes/${lesson.id}`)).started);
    };
    return [[microphone.node, notice.node], begin, text.imReady];
  });
}

/** A file goes to the group that its name holds, or else to the next that has no recording. */
export function memosDialog(/** @type {Lesson} */ lesson, /** @type {File[]} */ files) {
  const plain = (name) => name.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const holds = (file, name) =>
    plain(file.name)
      .split(plain(name))
      .some((before, n, all) => n + 1 < all.length && !/\d$/.test(before) && !/^\d/.test(all[n + 1]));
  const named = files.map((file) => lesson.groups.findIndex(({ name }) => holds(file, name)));
  const free = [...lesson.groups.keys()].filter(
    (index) => !named.includes(index) && lesson.groups[index].summary?.status === "waiting",
  );
  const options = lesson.groups.map(
    ({ name, summary }, index) =>
      /** @type {[string, string]} */ ([
        String(index),
        summary?.status === "waiting" ? name : `${name} (${text.replaces})`,
      ]),
  );
  const choices = named.map((index) =>
    select([["", text.skip], ...options], String(index < 0 ? (free.shift() ?? "") : index)),
  );
  const progress = h("progress", { hidden: true, "aria-label": text.uploading });

  async function send() {
    const chosen = choices.map(({ value }) => value).filter(Boolean);
    if (new Set(chosen).size < chosen.length) throw new Error(text.oneFileEach);
    for (const [index, choice] of choices.entries()) {
      if (!choice.value) continue;
      await upload(`classes/${lesson.id}/groups/${choice.value}`, [files[index]], progress);
      choice.value = "";
    }
  }

  dialog(text.memos, [files.map((file, index) => field(file.name, choices[index])), progress], send, text.upload);
}
