// Opens the microphone at the device's own sample rate.

import { text } from "./strings.js";

export async function openMicrophone(onUnplugged) {
  if (!window.isSecureContext) throw new Error(text.insecure);
  let stream;
  try {
    // Processing meant for calls favours the nearest voice and changes how voices sound.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio });
  } catch (error) {
    throw new Error(error.name === "NotAllowedError" ? text.denied : text.noMicrophone);
  }
  stream.getAudioTracks()[0].onended = onUnplugged;
  const context = new AudioContext();
  await context.audioWorklet.addModule("capture.js");
  const node = new AudioWorkletNode(context, "capture", {
    channelCount: 1,
    channelCountMode: "explicit",
    numberOfOutputs: 0,
  });
  let closed;
  const done = new Promise((resolve) => (closed = resolve));
  node.port.onmessage = ({ data }) => data || closed();
  return {
    sampleRate: context.sampleRate,
    start(onAudio) {
      node.port.onmessage = ({ data }) => (data ? onAudio(data) : closed());
      context.createMediaStreamSource(stream).connect(node);
    },
    // Resolves once the last piece has been handed over.
    async close() {
      node.port.postMessage(null);
      await done;
      for (const track of stream.getTracks()) track.stop();
      if (context.state !== "closed") await context.close();
    },
  };
}
