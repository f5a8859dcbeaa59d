// Makes a replay's sounds from oscillators and noise, so that the page needs no recordings.
import { clamp } from "../scene/vector.js";

/**
 * One layer of a sound: a tone, or noise through a band, that glides between two pitches.
 * @typedef {{noise?: boolean, hertz: number[], seconds: number, gain: number, attack?: number, delay?: number}} Layer
 */

/** @returns {Layer[]} */
const strike = (/** @type {number} */ hertz, /** @type {number} */ seconds, /** @type {number} */ gain) => [
  { hertz: [hertz, hertz / 3], seconds, gain },
  { noise: true, hertz: [hertz * 9, hertz * 4], seconds: seconds / 2, gain: gain * 0.7 },
];
/** Two tones that beat against each other make a whistle's trill. @returns {Layer[]} */
const blow = (/** @type {number} */ seconds, delay = 0) =>
  [2750, 2790].map((hertz) => ({ hertz: [hertz, hertz], seconds, gain: 0.07, attack: seconds * 0.6, delay }));

/** @type {Map<string, Layer[]>} */
const SOUNDS = new Map([
  ["tap", strike(240, 0.07, 0.2)],
  ["kick", strike(190, 0.12, 0.45)],
  ["blast", strike(150, 0.22, 0.8)],
  ["thud", strike(110, 0.13, 0.4)],
  ["glove", [{ noise: true, hertz: [1300, 500], seconds: 0.1, gain: 0.7 }]],
  ["whoosh", [{ noise: true, hertz: [400, 1500], seconds: 0.25, gain: 0.18, attack: 0.1 }]],
  ["scrape", [{ noise: true, hertz: [2600, 900], seconds: 0.45, gain: 0.2, attack: 0.05 }]],
  ["post", [520, 1310, 2140].map((hertz) => ({ hertz: [hertz, hertz], seconds: 0.7, gain: 0.14 }))],
  ["cheer", [[500, 650], [1100, 1400]].map((hertz) => ({ noise: true, hertz, seconds: 3.5, gain: 0.45, attack: 0.4 }))],
  ["whistle", blow(0.4)],
  ["final_whistle", [...blow(0.25), ...blow(0.25, 0.35), ...blow(0.8, 0.7)]],
]);

export class SoundPlayer {
  /** A browser allows this only after a click or a key. */
  constructor() {
    this.context = new AudioContext();
    this.noise = this.context.createBuffer(1, this.context.sampleRate, this.context.sampleRate);
    this.noise.copyToChannel(new Float32Array(this.noise.length).map(() => Math.random() * 2 - 1), 0);
  }

  /** Slow motion makes a sound longer and deeper.
   * @param {string} name @param {number} pan from -1 to 1 @param {number} speed */
  play(name, pan, speed) {
    const { context } = this;
    const rate = clamp(Math.sqrt(speed), 0.5, 1);
    for (const { noise, hertz, seconds, gain, attack = 0.003, delay = 0 } of SOUNDS.get(name) ?? []) {
      const start = context.currentTime + delay / rate;
      const end = start + seconds / rate;
      const source = noise
        ? new AudioBufferSourceNode(context, { buffer: this.noise, loop: true })
        : new OscillatorNode(context);
      const pitched = source instanceof OscillatorNode ? source : new BiquadFilterNode(context, { type: "bandpass" });
      if (pitched !== source) source.connect(pitched);
      pitched.frequency.setValueAtTime(hertz[0] * rate, start).exponentialRampToValueAtTime(hertz[1] * rate, end);
      const level = new GainNode(context, { gain: 0 });
      level.gain.setValueAtTime(0, start).linearRampToValueAtTime(gain, start + attack / rate);
      level.gain.exponentialRampToValueAtTime(0.001, end);
      const placed = new StereoPannerNode(context, { pan: clamp(pan, -0.8, 0.8) });
      pitched.connect(level).connect(placed).connect(context.destination);
      source.start(start);
      source.stop(end);
    }
  }
}
