// Runs on the audio thread: hands the microphone's sound to the page as 16-bit PCM, a tenth of a second at a time.

import { EchoGate } from "./echo.js";

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    piece = new Int16Array(Math.round(sampleRate / 10));
    filled = 0;
    gate = new EchoGate();

    constructor() {
      super();
      this.port.onmessage = () => {
        this.send();
        this.port.postMessage(null); // That was the last piece.
      };
    }

    /** @param {Float32Array[][]} inputs */
    process([[microphone], [call]]) {
      for (const sample of (microphone && call ? this.gate.mix(microphone, call, sampleRate) : (microphone ?? call)) ??
        []) {
        this.piece[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.filled === this.piece.length) this.send();
      }
      return true;
    }

    send() {
      if (this.filled) this.port.postMessage(this.piece.slice(0, this.filled));
      this.filled = 0;
    }
  },
);
