// Runs on the audio thread: hands the microphone's sound to the page as 16-bit PCM, a tenth of a second at a time.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    piece = new Int16Array(Math.round(sampleRate / 10));
    filled = 0;

    constructor() {
      super();
      this.port.onmessage = () => {
        this.send();
        this.port.postMessage(null); // That was the last piece.
      };
    }

    process([channels]) {
      for (const sample of channels[0] ?? []) {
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
