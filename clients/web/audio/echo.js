// Keeps a call's voices from being heard twice: once from the call, and again from the loudspeakers by the microphone.
// The browser's own cancelling comes first, but not every browser hears what other programs play.

const MARGIN = 2.5; // by which the microphone must be louder than the echo that is expected
const ACTIVE = 0.004; // the level from which someone in the call speaks
const ECHO = 0.45; // seconds for which an echo may still come

const level = (/** @type {Float32Array} */ block) => Math.sqrt(block.reduce((sum, x) => sum + x * x, 0) / block.length);

export class EchoGate {
  #coupling = 1; // how much of the call comes back. With headphones it falls to nothing.
  #peaks = [0, 0];
  /** @type {number[]} */
  #recent = [];
  #open = 0;
  #gain = 1;

  /** The two as one. The microphone is shut while all that it hears can be the call's echo. */
  mix(/** @type {Float32Array} */ microphone, /** @type {Float32Array} */ call, /** @type {number} */ rate) {
    const [seconds, near, far] = [microphone.length / rate, level(microphone), level(call)];
    this.#peaks = [near, far].map((now, side) => Math.max(now, this.#peaks[side] * 0.5 ** seconds));
    this.#recent = [...this.#recent.slice(-Math.round(ECHO / seconds)), far];
    const loudest = Math.max(...this.#recent);
    if (loudest > ACTIVE) {
      // It falls quickly and rises slowly, so that talking over the call is not taken for more echo.
      const growth = this.#peaks[0] > this.#coupling * this.#peaks[1] ? 1.25 : 0.3;
      this.#coupling = Math.max(0.003, this.#coupling * growth ** seconds);
    }
    this.#open =
      loudest <= ACTIVE || near > MARGIN * this.#coupling * loudest
        ? loudest > ACTIVE
          ? 0.25
          : seconds
        : this.#open - seconds;
    const wanted = this.#open > 0 ? 1 : 0;
    return microphone.map((sample, index) => {
      this.#gain += ((wanted - this.#gain) * 400) / rate;
      return this.#gain * sample + call[index];
    });
  }
}
