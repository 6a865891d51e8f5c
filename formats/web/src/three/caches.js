// Geometry caches in three.js. A short one is a morph target for each frame in the GLB, which the GPU blends. A long
// one streams: it is decoded as it plays.
import { BufferAttribute, DynamicDrawUsage } from 'three';

/** @import { TypedArray } from 'three' */
/** @import { CacheVertices } from '../asset.js' */
/** @import { Asset, Cache } from '../decode.js' */
/** @import { Drawable, Showing } from './plugin.js' */
/** @typedef {{cache: Cache, drawables: Drawable[]}} Stream */

/** A target takes a texture layer and a uniform vector. WebGL 2 promises 256 of each, and the shader needs others. */
const mostTargets = 128;
/** Vertices times frames. With normals, three.js holds 56 bytes for each, and the GPU 32. */
const mostMorphedVertices = 2 ** 19;

const moved = /** @type {const} */ ([
  ['position', 'positions'],
  ['normal', 'normals'],
]);

/** For each cache, whether it streams. @param {Asset} asset */
export function chooseStreamed({ caches, items }) {
  let room = mostMorphedVertices;
  return caches.map(({ frameCount, vertexCount, parts }) => {
    if (frameCount === 0) return false;
    const size = frameCount * vertexCount;
    if (frameCount > mostTargets || size > room || parts.some(({ item }) => items[item].targets.length > 0))
      return true;
    room -= size;
    return false;
  });
}

/**
 * Gives each node with frames a mesh of its own, so that its parts have names of their own, and takes its tangents:
 * they would stay as at rest, and three.js can do without. Returns what `startStreams` needs.
 * @param {any} json
 * @param {Asset} asset
 * @param {Showing[]} showings
 * @param {boolean[]} streamed
 */
export function planCaches(json, asset, showings, streamed) {
  const showingOf = new Map(showings.map((showing) => [showing.node, showing]));
  for (const { frameCount, parts } of asset.caches) {
    for (const { node, primitive } of frameCount > 0 ? parts : []) {
      const holder = primitive === 0 && json.nodes[showingOf.get(node)?.holder ?? -1];
      if (!holder) continue;
      const mesh = structuredClone(json.meshes[holder.mesh]);
      for (const { attributes } of mesh.primitives) delete attributes.TANGENT;
      holder.mesh = json.meshes.push(mesh) - 1;
    }
  }
  return asset.caches
    .filter((_, index) => streamed[index])
    .map((cache) => ({
      cache,
      parts: cache.parts.flatMap(({ node, item, primitive, firstVertex }) => {
        // The GLB leaves out a primitive without faces.
        const { primitives = [], origin = [] } = asset.items[item].mesh ?? {};
        const place = primitives.filter(({ indices }) => indices.length > 0).indexOf(primitives[primitive]);
        const showing = showingOf.get(node);
        return showing && place >= 0 ? { showing, place, firstVertex, origin } : [];
      }),
    }));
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
 * @param {number[]} origin of its mesh
 */
function addCacheFrame(drawable, first, frames, origin) {
  const geometry = (drawable.geometry = drawable.geometry.clone()); // other nodes may show the same
  const streams = moved.flatMap(([name, field]) => {
    const attribute = geometry.attributes[name];
    if (!(attribute instanceof BufferAttribute)) return [];
    return { rest: attribute.array.slice(), attribute: attribute.setUsage(DynamicDrawUsage), field };
  });
  // The GLB has added the origin to the positions of a skinned mesh, as no node moves that.
  const lacksOrigin = geometry.hasAttribute('skinIndex') && origin.some(Boolean);
  let shown = -1;
  const show = (/** @type {number} */ place) => {
    const blend = (shown = place) >= 0 && frames.around(place);
    for (const { rest, attribute, field } of streams) {
      if (blend) mix(blend.from[field].subarray(first), blend.to[field].subarray(first), blend.share, attribute.array);
      else attribute.array.set(rest);
      attribute.needsUpdate = true;
    }
    const positions = geometry.attributes.position.array;
    for (let at = 0; blend && lacksOrigin && at < positions.length; at++) positions[at] += origin[at % 3];
    geometry.boundingBox = geometry.boundingSphere = null;
  };
  Object.defineProperty(drawable, 'cacheFrame', { get: () => shown, set: show });
}

/** @param {Float32Array} from @param {Float32Array} to @param {number} share @param {TypedArray} result */
function mix(from, to, share, result) {
  for (let index = 0; index < result.length; index++) result[index] = from[index] + (to[index] - from[index]) * share;
}

/**
 * @param {ReturnType<typeof planCaches>} plans
 * @param {(node: number) => Drawable[]} drawnBy
 * @returns {Stream[]}
 */
export function startStreams(plans, drawnBy) {
  return plans.map(({ cache, parts }) => {
    const frames = new FrameStream(cache);
    const drawables = parts.map(({ showing, place, firstVertex, origin }) => {
      const drawable = drawnBy(showing.holder)[place];
      addCacheFrame(drawable, 3 * firstVertex, frames, origin);
      return drawable;
    });
    return { cache, drawables };
  });
}
