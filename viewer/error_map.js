// The source and the result, each coloured by its distance from the other's surface. The coloured meshes are copies
// of what was measured, so the picture and the legend agree even while the next measurement is under way.
import * as THREE from 'three';
import { captureSurface, fullScale, paintSurface, ramp, samplePattern } from './surface.js';
import { byId, element, formatLength, messageOf, showWait } from './text.js';
import { measureDistances, ToolStopped } from './tool.js';

/** @import { Exhibit } from './exhibit.js' */

/**
 * @typedef {object} Subject
 * @property {Exhibit[]} exhibits The source and the result, posed.
 * @property {string} series It changes with anything but the time that the distances depend on.
 * @property {number | undefined} time None at rest.
 * @property {boolean} isPlaying
 * @property {number | null} unit
 * @property {string} obstacle Why the two cannot be compared, if so.
 */

const mostSamples = 400_000; // in a still picture; more make a weak graphics card slow to turn it

/** The least of 1, 2, 4, 6, 8 and 10 times a power of ten that is not less. @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}

/** A ring of one size on the screen, which nothing hides. */
function createRing() {
  const material = new THREE.ShaderMaterial({
    depthTest: false,
    transparent: true,
    vertexShader: `void main() {
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      gl_PointSize = ${(28 * devicePixelRatio).toFixed(1)};
    }`,
    fragmentShader: `void main() {
      float off = abs(length(gl_PointCoord - 0.5) - 0.4);
      gl_FragColor = vec4(vec3(1.0 - smoothstep(0.03, 0.06, off)), 1.0 - smoothstep(0.07, 0.1, off));
    }`,
  });
  return new THREE.Points(new THREE.BufferGeometry().setFromPoints([new THREE.Vector3()]), material);
}

export class ErrorMap {
  /** For the source's pane and the result's. */
  roots = [new THREE.Group(), new THREE.Group()];
  #ring = createRing();
  #redraw;
  #isBusy = false;
  #asked = '';
  #series = '';
  /** The largest distance of the series so far. */
  #record = { distance: 0, time: 0 };

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
    byId('ramp').style.background = `linear-gradient(to right, ${ramp})`;
  }

  /** Measures, unless that has been done or is under way. @param {Subject} subject */
  async update(subject) {
    const shown = subject.exhibits.map((exhibit) => exhibit.shown().filter((each) => !('isInstancedMesh' in each)));
    const question = JSON.stringify([
      subject.series,
      subject.time,
      subject.isPlaying,
      shown.flat().map(({ id }) => id),
    ]);
    if (this.#isBusy || question === this.#asked) return;
    this.#isBusy = true;
    this.#asked = question;
    const isNew = subject.series !== this.#series;
    const sign = setTimeout(() => showWait('map', 'Measuring…'), isNew ? 0 : 500);
    byId('legend').ariaBusy = 'true';
    try {
      if (isNew) this.#record = { distance: 0, time: 0 };
      if (subject.obstacle) throw new Error(subject.obstacle);
      if (shown.some(({ length }) => !length)) throw new Error('one side shows nothing at this time');
      await this.#measure(subject, shown);
      this.#series = subject.series;
    } catch (error) {
      this.#clear();
      byId('largest').textContent = `Not measured: ${error instanceof ToolStopped ? 'no answer' : messageOf(error)}.`;
      byId('legend-note').textContent = '';
      byId('scale').hidden = true;
    }
    clearTimeout(sign);
    showWait('map', '');
    byId('legend').ariaBusy = 'false';
    this.#isBusy = false;
    this.#redraw();
  }

  /** The next update measures again. */
  forget() {
    this.#asked = '';
  }

  /** @param {Subject} subject @param {import('./exhibit.js').Drawable[][]} shown */
  async #measure(subject, shown) {
    const box = subject.exhibits[0].bounds(200);
    const origin = box.getCenter(new THREE.Vector3()); // floats would blur a model that is far away
    const surfaces = shown.map((drawables) => captureSurface(drawables, origin));
    const faces = surfaces[0].faceSizes.length + surfaces[1].faceSizes.length;
    const finer = subject.isPlaying ? [] : [samplePattern(6), samplePattern(3)];
    const pattern = finer.find(({ samples }) => samples.length * faces <= mostSamples) ?? samplePattern(1);
    const corners = surfaces.map((surface) => surface.corners);
    const gaps = await measureDistances(corners, pattern.samples);

    this.#clear();
    const worst = gaps.map((side) => side.reduce((best, gap, index) => (gap > side[best] ? index : best), 0));
    const largest = gaps.map((side, index) => side[worst[index]]);
    const distance = Math.max(...largest);
    this.roots.forEach((root, side) => {
      const { drawables, positions } = paintSurface(surfaces[side], pattern, gaps[side]);
      root.add(...drawables).position.copy(origin);
      if (largest[side] < distance || distance === 0) return;
      root.add(this.#ring);
      this.#ring.position.fromArray(positions, 3 * worst[side]);
    });
    if (distance > this.#record.distance) this.#record = { distance, time: subject.time ?? 0 };
    this.#showLegend(subject, distance, Math.max(...box.getSize(new THREE.Vector3())));
  }

  /** @param {Subject} subject @param {number} distance the largest @param {number} size of the model */
  #showLegend({ unit, time }, distance, size) {
    const length = (/** @type {number} */ value) => formatLength(value, unit);
    const record = this.#record;
    const top = Math.max(record.distance, 1e-6 * size) || 1; // below that is the noise of floats
    fullScale.value = roundUp(top * (unit ?? 1)) / (unit ?? 1);
    const when = time === undefined ? 'at rest' : `at ${time.toFixed(2)} s`;
    const share =
      size > 0
        ? `, ${((100 * distance) / size).toLocaleString('en', { maximumSignificantDigits: 2 })}% of its size`
        : '';
    byId('largest').textContent = `Largest ${when}: ${length(distance)}${share}`;
    byId('legend-note').textContent =
      time === undefined
        ? 'Distance to the other surface. A ring marks the largest.'
        : `Distance to the other surface. So far: ${length(record.distance)} at ${record.time.toFixed(2)} s.`;
    const ticks = ['0', length(fullScale.value / 2), length(fullScale.value)];
    byId('ticks').replaceChildren(...ticks.map((tick) => element('span', tick)));
    byId('scale').hidden = false;
  }

  #clear() {
    this.#ring.removeFromParent();
    for (const root of this.roots) {
      for (const { geometry } of /** @type {THREE.Mesh[]} */ (root.children)) geometry.dispose();
      root.clear();
    }
  }
}
