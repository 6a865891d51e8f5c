// The one clock, and the bar that works it.
import { byId } from './text.js';

/** @import { AnimationClip } from 'three' */

const frameSeconds = 1 / 30;

/** A clip's name, and how many before it have that name. @param {AnimationClip[]} clips */
export function clipKeys(clips) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return clips.map(({ name }) => `${seen.set(name, (seen.get(name) ?? 0) + 1).get(name)} ${name}`);
}

export class Playback {
  time = 0;
  #running = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  /** @type {AnimationClip[]} */
  #clips = [];
  /** It outlasts a file that lacks that clip. Empty for the rest pose. */
  #wanted = '';
  /** @type {number | undefined} */
  #lastTick;
  #changed;
  #list = byId('clip', HTMLSelectElement);
  #slider = byId('time', HTMLInputElement);
  #button = byId('play', HTMLButtonElement);

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.#list.addEventListener('change', () => this.choose(this.index));
    this.#slider.addEventListener('input', () => this.#set(false, this.#slider.valueAsNumber));
    this.#button.addEventListener('click', () => this.#set(!this.#running, this.time));
    // A switch that was clicked must not keep these keys. One that is worked by the keyboard does.
    addEventListener('click', ({ target, pointerType }) => {
      if (pointerType && target instanceof HTMLInputElement) target.blur();
    });
    addEventListener('keydown', (event) => {
      const step = { ArrowLeft: -frameSeconds, ArrowRight: frameSeconds }[event.key];
      const inControl = event.target instanceof Element && event.target.matches('select, input:not(#time)');
      if (inControl || event.altKey || !this.clip) return;
      if (step) this.#set(false, this.time + step);
      else if (event.key === ' ' && !(event.target instanceof HTMLButtonElement)) this.#button.click();
      else return;
      event.preventDefault();
    });
  }

  /** -1 for the rest pose. */
  get index() {
    return this.#list.selectedIndex - 1;
  }

  /** @returns {AnimationClip | undefined} */
  get clip() {
    return this.#clips[this.index];
  }

  get isPlaying() {
    return this.#running && Boolean(this.clip?.duration);
  }

  /**
   * @param {AnimationClip[]} clips @param {string[][]} inputs of each, which tell apart those of one name
   * @param {boolean} isReload which keeps the clip and the time
   */
  setClips(clips, inputs, isReload) {
    const keys = clipKeys(clips);
    if (!isReload || (!this.#clips.length && !this.#wanted)) [this.#wanted, this.time] = [keys[0] ?? '', 0];
    this.#clips = clips;
    const labels = clips.map(({ name }, index) =>
      inputs[index]?.length && keys.includes(`2 ${name}`) ? `${inputs[index][0]}/${name}` : name,
    );
    this.#list.replaceChildren(new Option('Rest pose'), ...labels.map((label) => new Option(label)));
    this.#list.selectedIndex = keys.indexOf(this.#wanted) + 1;
    byId('transport').hidden = !clips.length;
    this.#set(this.#running, this.time);
  }

  /** @param {number} index */
  choose(index) {
    this.#list.selectedIndex = index + 1;
    this.#wanted = clipKeys(this.#clips)[index] ?? '';
    this.#set(this.#running, 0);
  }

  /** @param {number} now in milliseconds */
  tick(now) {
    if (!this.isPlaying || !this.clip) return;
    const seconds = (now - (this.#lastTick ?? now)) / 1000;
    this.#lastTick = now;
    this.time = (this.time + seconds * Number(byId('speed', HTMLSelectElement).value)) % this.clip.duration;
    this.#showTime();
  }

  /** @param {boolean} running @param {number} time */
  #set(running, time) {
    this.#running = running;
    this.#lastTick = undefined;
    this.time = Math.max(0, Math.min(time, this.clip?.duration ?? Infinity));
    this.#button.textContent = running ? 'Pause' : 'Play';
    this.#button.disabled = this.#slider.disabled = !this.clip?.duration;
    this.#showTime();
    this.#changed();
  }

  #showTime() {
    const duration = this.clip?.duration ?? 0;
    Object.assign(this.#slider, { max: duration, value: this.time });
    byId('clock').textContent = this.clip ? `${this.time.toFixed(2)} / ${duration.toFixed(2)} s` : '';
  }
}
