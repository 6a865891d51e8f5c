// Geometry caches in three.js. A short one becomes a morph target for each frame, which the GPU blends. A long one is
// decoded as it plays.
import * as THREE from 'three';
import { createGeometry } from './geometry.js';

/** @import { Asset, Cache } from '../decode.js' */
/** @import { CacheVertices } from '../cache.js' */
/** @import { Drawable } from './scene.js' */

/** A target takes a texture layer and a uniform vector. WebGL 2 promises 256 of each, and the shader needs others. */
const mostTargets = 128;
/** Vertices times frames. With normals, three.js holds 56 bytes for each, and the GPU 32. */
const mostMorphedVertices = 2 ** 19;

const moved = /** @type {const} */ ([
  ['position', 'positions'],
  ['normal', 'normals'],
]);

/** A primitive of one node, with a geometry of its own. */
export class CachedPart {
  #cache;
  #frames;
  #first;
  /** @type {Drawable | undefined} */
  #drawable;

  /** @param {Asset} asset @param {Cache} cache @param {Cache['parts'][number]} part @param {FrameStream | null} frames */
  constructor(asset, cache, { node, item, primitive, firstVertex }, frames) {
    this.#cache = cache;
    this.#frames = frames;
    this.#first = 3 * firstVertex;
    this.node = node;
    this.primitive = primitive;
    const { mesh, targets } = asset.items[item];
    this.geometry = createGeometry(
      /** @type {NonNullable<typeof mesh>} */ (mesh).primitives[primitive],
      targets.length,
    );
    this.geometry.deleteAttribute('tangent'); // it would stay as at rest, and three.js can do without
  }

  /** @param {CacheVertices} vertices */
  addTarget(vertices) {
    for (const [name, field] of moved) {
      const rest = this.geometry.attributes[name]?.array;
      if (!rest) continue;
      const offsets = vertices[field].slice(this.#first, this.#first + rest.length);
      for (let index = 0; index < rest.length; index++) offsets[index] -= rest[index];
      const targets = (this.geometry.morphAttributes[name] ??= []);
      targets.push(Object.assign(new THREE.BufferAttribute(offsets, 3), { name: `frame_${targets.length}` }));
    }
  }

  /** @param {Drawable} drawable of its geometry */
  attach(drawable) {
    this.#drawable = drawable;
    if (this.#frames) addCacheFrame(drawable, this.#first, this.#frames);
  }

  /** @param {number} clip an item @param {number} start of that clip @returns {THREE.KeyframeTrack[]} */
  createTracks(clip, start) {
    const { takes, times, frameCount } = this.#cache;
    const take = takes.find((each) => each.clip === clip && each.frameCount > 0);
    if (!take || !this.#drawable) return [];
    const frames = Array.from({ length: take.frameCount }, (_, key) => take.firstFrame + key);
    const keyTimes = frames.map((frame) => times[frame] - start);
    const mode = take.interpolation === 'step' ? THREE.InterpolateDiscrete : THREE.InterpolateLinear;
    const { name } = this.#drawable;
    if (this.#frames) return [new THREE.NumberKeyframeTrack(`${name}.cacheFrame`, keyTimes, frames, mode)];
    const weights = new Float32Array(frames.length * frameCount);
    frames.forEach((frame, key) => (weights[key * frameCount + frame] = 1));
    return [new THREE.NumberKeyframeTrack(`${name}.morphTargetInfluences`, keyTimes, weights, mode)];
  }
}

/** Keeps the last even and the last odd frame, so that each is decoded once for all parts. */
class FrameStream {
  #cache;
  /** @type {{frame: number, vertices: CacheVertices}[]} */
  #held = [];

  /** @param {Cache} cache */
  constructor(cache) {
    this.#cache = cache;
  }

  /** @param {number} place a frame, or between two */
  around(place) {
    const within = Math.min(place, this.#cache.frameCount - 1);
    return { from: this.#read(Math.floor(within)), to: this.#read(Math.ceil(within)), share: within % 1 };
  }

  /** @param {number} frame */
  #read(frame) {
    const held = this.#held[frame % 2];
    if (held?.frame !== frame)
      this.#held[frame % 2] = { frame, vertices: this.#cache.readFrame(frame, held?.vertices) };
    return this.#held[frame % 2].vertices;
  }
}

/**
 * Adds the property `cacheFrame`, which rewrites the geometry when it is set. Below 0 is the shape at rest.
 * @param {Drawable} drawable
 * @param {number} first of its floats in a frame
 * @param {FrameStream} frames
 */
function addCacheFrame(drawable, first, frames) {
  const { geometry } = drawable;
  const streams = moved.flatMap(([name, field]) => {
    const rest = geometry.attributes[name]?.array;
    if (!rest) return [];
    const attribute = new THREE.BufferAttribute(rest.slice(), 3).setUsage(THREE.DynamicDrawUsage);
    geometry.setAttribute(name, attribute);
    return { rest, attribute, field };
  });
  let shown = -1;
  const show = (/** @type {number} */ place) => {
    const blend = (shown = place) >= 0 && frames.around(place);
    for (const { rest, attribute, field } of streams) {
      if (blend) mix(blend.from[field].subarray(first), blend.to[field].subarray(first), blend.share, attribute.array);
      else attribute.array.set(rest);
      attribute.needsUpdate = true;
    }
    geometry.boundingBox = geometry.boundingSphere = null;
  };
  Object.defineProperty(drawable, 'cacheFrame', { get: () => shown, set: show });
}

/** @param {Float32Array} from @param {Float32Array} to @param {number} share @param {THREE.TypedArray} result */
function mix(from, to, share, result) {
  for (let index = 0; index < result.length; index++) result[index] = from[index] + (to[index] - from[index]) * share;
}

/** The parts of all caches that have frames. The others are plain skinned meshes. @param {Asset} asset */
export function createCachedParts(asset) {
  let room = mostMorphedVertices;
  return asset.caches.flatMap((cache) => {
    if (cache.frameCount === 0) return [];
    const size = cache.frameCount * cache.vertexCount;
    const hasOwnTargets = cache.parts.some(({ item }) => asset.items[item].targets.length > 0);
    const frames = cache.frameCount > mostTargets || size > room || hasOwnTargets ? new FrameStream(cache) : null;
    const parts = cache.parts.map((part) => new CachedPart(asset, cache, part, frames));
    if (frames) return parts;
    room -= size;
    for (let frame = 0, vertices; frame < cache.frameCount; frame++) {
      vertices = cache.readFrame(frame, vertices);
      for (const part of parts) part.addTarget(vertices);
    }
    return parts;
  });
}
