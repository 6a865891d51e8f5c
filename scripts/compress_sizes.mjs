#!/usr/bin/env node
// The sizes of `unpack --compress` and of gltfpack at the same measured error, after gzip; see docs/unpack.md.
// Usage: scripts/compress_sizes.mjs PACKER CORPUS [--class NAME]... [--files] [-- OPTIONS OF packer pack]
// The corpus has a folder for each class of asset. It needs `gltfpack`, and `npm ci`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Judge, Model } from './gltf_errors.mjs';
import { glbOf, readGltf } from './gltf_views.mjs';

/** @typedef {import('./gltf_errors.mjs').Errors} Errors */
/** @typedef {Record<string, number>} Setting gltfpack's options, without their dashes */

const { values, positionals } = parseArgs({
  options: { class: { type: 'string', multiple: true }, files: { type: 'boolean' } },
  allowPositionals: true,
});
const [packer, corpus, ...packOptions] = positionals;
const folder = mkdtempSync(join(tmpdir(), 'compress-sizes-'));
const [reference, slowed, packed, output] = ['reference.glb', 'slowed.glb', 'packed.pk', 'output.glb'].map((name) =>
  join(folder, name),
);
const fourWeights = ['--max-weights', '4']; // as gltfpack and three.js keep no more

const run = (/** @type {string} */ program, /** @type {string[]} */ ...words) =>
  execFileSync(program, words, { stdio: 'pipe' });
const gzipped = (/** @type {string} */ file) => gzipSync(readFileSync(file), { level: 9 }).length;

/** Writes the GLB that gltfpack reads and that errors are measured from, and returns what packer reads.
 * Images shrink to a pixel. Other formats than glTF go through packer, at a 200th of its default errors or less.
 * @param {string} source */
function prepare(source) {
  if (!['.glb', '.gltf'].includes(extname(source))) {
    const fine = ['--error', '0.0001%', '--normal-error', '0.005', '--uv-bits', '20', '--skin-bits', '16'];
    run(
      packer,
      'pack',
      source,
      '-o',
      packed,
      '--profile',
      'raw',
      '--effort',
      '0',
      '--drop',
      'images',
      ...fine,
      ...fourWeights,
    );
    run(packer, 'unpack', packed, '-o', reference);
    return source;
  }
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
  const gltf = readGltf(source);
  gltf.json.images &&= gltf.json.images.map((/** @type {object} */ _, /** @type {number} */ index) => {
    const distinct = Buffer.concat([Buffer.from(pixel, 'base64'), Buffer.from([index])]);
    return { uri: `data:image/png;base64,${distinct.toString('base64')}` };
  });
  writeFileSync(reference, glbOf(gltf));
  return reference;
}

/** gltfpack samples at 100 Hz at most, which misses the keys of faster clips. So it gets those slowed to 60 Hz, and its
 * result is played faster. Returns by how much. @param {Model} truth */
function slowForGltfpack(truth) {
  const rates = truth.clips.flatMap((clip) =>
    clip.tracks.map(({ times }) => (times.length - 1) / (times[times.length - 1] - times[0]) || 0),
  );
  const factor = Math.max(...rates) > 100 ? Math.max(...rates) / 60 : 1;
  const { json, binary } = readGltf(reference);
  const inputs = (json.animations ?? []).flatMap((/** @type {{samplers: {input: number}[]}} */ clip) =>
    clip.samplers.map(({ input }) => input),
  );
  for (const input of new Set(inputs)) {
    const accessor = json.accessors[input];
    const start = (json.bufferViews[accessor.bufferView].byteOffset ?? 0) + (accessor.byteOffset ?? 0);
    for (let at = start; at < start + 4 * accessor.count; at += 4)
      binary.writeFloatLE(factor * binary.readFloatLE(at), at);
    Object.assign(accessor, { min: [factor * accessor.min[0]], max: [factor * accessor.max[0]] });
  }
  writeFileSync(slowed, glbOf({ json, binary }));
  return factor;
}

/** Names, materials and extras stay, as they do in ours. @param {Setting} setting */
function gltfpack({ c = 2, ...bits }) {
  const words = Object.entries(bits).flatMap(([name, value]) => [`-${name}`, String(value)]);
  run('gltfpack', '-i', slowed, '-o', output, `-${'c'.repeat(c)}`, '-kn', '-km', '-ke', ...words);
}

/** gltfpack drops the attributes that no material reads, so packer is told to. */
function unreadAttributes() {
  gltfpack({});
  const kept = JSON.stringify(readGltf(output).json.meshes ?? []);
  const words = { TEXCOORD_0: 'uv0', TEXCOORD_1: 'uv1', TANGENT: 'tangent', COLOR_0: 'color', NORMAL: 'normal' };
  return Object.entries(words).flatMap(([name, word]) => (kept.includes(`"${name}"`) ? [] : ['--drop', word]));
}

/** The search for gltfpack's least file within our errors. */
class Peer {
  /** @type {Map<string, {size: number, errors: Errors}>} */
  results = new Map();

  /** @param {Judge} judge @param {Errors} limits @param {number} pace */
  constructor(judge, limits, pace) {
    this.pace = pace;
    this.judge = judge;
    this.limits = { ...limits };
    const paths = judge.source.clips.flatMap((clip) => clip.tracks.map((track) => track.name.split('.').at(-1)));
    /** @type {Record<keyof Errors, string[]>} the options that each error depends on */
    this.knobs = {
      position: Object.entries({ quaternion: 'ar', position: 'at', scale: 'as' }).flatMap(([path, knob]) =>
        paths.includes(path) ? [knob] : [],
      ),
      normal: limits.normal ? ['vn'] : [],
      uv: limits.uv ? ['vt'] : [],
    };
    if (judge.source.vertices.length) this.knobs.position.push('vp');
    this.kinds = /** @type {(keyof Errors)[]} */ (['position', 'normal', 'uv']).filter(
      (kind) => this.knobs[kind].length,
    );
  }

  /** @param {Setting} setting */
  async result(setting, enough = this.limits.position) {
    const key = JSON.stringify([setting, enough]);
    let result = this.results.get(key);
    if (!result) {
      gltfpack(setting);
      const model = await Model.load(output);
      model.hasten(this.pace);
      result = { size: gzipped(output), errors: this.judge.errors(model, enough) };
      this.results.set(key, result);
    }
    return result;
  }

  /** Lowers each option in turn as far as an error allows. @param {Setting} setting @param {keyof Errors} kind */
  async lowered(setting, kind, knobs = this.knobs[kind]) {
    for (const knob of knobs) {
      for (let low = 4; low < setting[knob];) {
        const trial = { ...setting, [knob]: (low + setting[knob]) >> 1 };
        if ((await this.result(trial)).errors[kind] <= this.limits[kind]) setting = trial;
        else low = trial[knob] + 1;
      }
    }
    return setting;
  }

  /** @param {Setting[]} settings */
  async least(settings) {
    const sizes = [];
    for (const setting of settings) sizes.push((await this.result(setting)).size);
    return settings[sizes.indexOf(Math.min(...sizes))];
  }

  /** Where even its finest file is over a limit, it is allowed a twentieth more than that file's error. */
  async search() {
    const rates = this.judge.takes.length ? [10, 15, 24, 30, 40, 48, 60, 80, 100] : [30];
    const finest = rates.map((af) => ({ af, vp: 16, vn: 16, vt: 16, ar: 16, at: 24, as: 24 }));
    /** @type {Errors[]} */
    const errors = [];
    for (const setting of finest) errors.push((await this.result(setting, Infinity)).errors);
    let reaches = true;
    for (const kind of this.kinds) {
      const best = Math.min(...errors.map((error) => error[kind]));
      if (best <= this.limits[kind]) continue;
      this.limits[kind] = 1.05 * best;
      reaches = false;
    }
    const settings = [];
    const [first, ...others] = this.knobs.position;
    for (const start of finest.filter((_, i) => errors[i].position <= this.limits.position).slice(0, 2)) {
      const coarse = await this.lowered(start, 'position', [first]);
      for (const spare of others.length && coarse[first] < 16 ? [0, 1] : [0]) {
        settings.push(await this.lowered({ ...coarse, [first]: coarse[first] + spare }, 'position', others));
      }
    }
    const best = await this.lowered(await this.lowered(await this.least(settings), 'normal'), 'uv');
    const unfiltered = await this.lowered({ ...best, c: 1, vn: 16 }, 'normal');
    const { errors: reached } = await this.result(unfiltered);
    const holds = this.kinds.every((kind) => reached[kind] <= this.limits[kind]);
    const setting = holds ? await this.least([best, unfiltered]) : best;
    return { setting, reaches, size: (await this.result(setting)).size, between: await this.between(setting) };
  }

  /** Its size if it had fractions of bits: towards one bit fewer, in proportion to the errors' logarithms.
   * @param {Setting} setting */
  async between(setting) {
    const { size, errors } = await this.result(setting);
    let saved = 0;
    for (const kind of this.kinds) {
      const fewer = Object.fromEntries(this.knobs[kind].map((knob) => [knob, Math.max(setting[knob] - 1, 4)]));
      const coarse = await this.result({ ...setting, ...fewer }, Infinity);
      const share = Math.log(this.limits[kind] / errors[kind]) / Math.log(coarse.errors[kind] / errors[kind]);
      if (share > 0) saved += Math.min(share, 1) * Math.max(size - coarse.size, 0);
    }
    return Math.round(size - saved);
  }
}

/** @param {string} source */
async function measure(source) {
  const input = prepare(source);
  const truth = await Model.load(reference);
  const pace = slowForGltfpack(truth);
  run(packer, 'pack', input, '-o', packed, ...unreadAttributes(), ...fourWeights, ...packOptions);
  run(packer, 'unpack', packed, '-o', output, '--compress');
  const ours = gzipped(output);
  const errors = new Judge(truth, truth.size / 200).errors(await Model.load(output));
  if (!Object.values(errors).every(Number.isFinite)) throw new Error(`${source}: our file is not near its source`);
  const judge = new Judge(truth, Math.max(4 * errors.position, truth.size / 4000));
  return { ours, errors, ...(await new Peer(judge, errors, pace).search()) };
}

try {
  console.log('| class | files | `--compress` | gltfpack | ratio | between its bits | ratio | beyond its reach |');
  console.log('|---|--:|--:|--:|--:|--:|--:|--:|');
  const classes = readdirSync(corpus, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const name of values.class ?? classes.map((entry) => entry.name)) {
    const total = { files: 0, ours: 0, size: 0, between: 0, unreached: 0 };
    for (const file of readdirSync(join(corpus, name)).filter((entry) => /\.(glb|gltf|obj|fbx|bvh)$/.test(entry))) {
      const source = join(corpus, name, file);
      if (existsSync(source.replace(/\.\w+$/, '.pc2'))) continue; // gltfpack reads no geometry caches
      const result = await measure(source);
      if (values.files) console.error(file, JSON.stringify(result));
      total.files++;
      total.unreached += result.reaches ? 0 : 1;
      for (const key of /** @type {const} */ (['ours', 'size', 'between'])) total[key] += result[key];
    }
    const beside = (/** @type {number} */ size) => [size.toLocaleString('en'), (total.ours / size).toFixed(2)];
    const row = [name, total.files, total.ours.toLocaleString('en'), ...beside(total.size), ...beside(total.between)];
    if (total.files) console.log(`| ${[...row, total.unreached].join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
