// Scattered copies, terrain and particles, as packer_world.h has them. It is fetched only for a file with one of these.
// Arrays keep the layout of that header's structs, so they can go to a GPU as they are.
import * as structs from './structs.js';

/** @import { Heap } from './heap.js' */

const chunkVertices = 4225; // PK_CHUNK_VERTICES
const chunkIndices = 24576; // PK_CHUNK_INDICES

/** In the order of pk_glb_change, from PK_GLB_COARSER_GROUND on. */
export const warnings = [
  "a terrain's patch is large, so its cells are AMOUNT wide",
  'a `scatter` has too many copies, and keeps COUNT',
  'an emitter has too many particles, and keeps COUNT',
  'the colours of particles are clamped to 0 to 1',
  'particles move faster than their keys can follow',
];

/** @param {Heap} heap @param {number} address of some pk_instances @param {number} length */
const readScatters = (heap, address, length) =>
  structs
    .arrayOf(structs.instances, length)
    .read(heap, address)
    .map(({ transforms, count, item }) => ({
      item,
      count,
      /** Ten floats for each copy: its rotation, translation and scale. */
      transforms: heap.copy(Float32Array, transforms, (count * structs.transform.size) / 4),
    }));

/** @param {Heap} heap @param {number} recipe */
const scattersOf = (heap, recipe) =>
  heap.borrow([4], (count) =>
    readScatters(heap, heap.runtime.pk_scatters(recipe, count), structs.unsigned.read(heap, count)),
  );

/** @param {Heap} heap @param {number} recipe */
function terrainFacts(heap, recipe) {
  const { scatters, scatterCount, ...terrain } = structs.terrain.read(heap, heap.runtime.pk_terrain_of(recipe));
  return { ...terrain, scatters: structs.arrayOf(structs.terrainScatter, scatterCount).read(heap, scatters) };
}

/** @param {() => Heap} getHeap @param {number} recipe @param {ReturnType<typeof terrainFacts>} facts */
const createTerrain = (getHeap, recipe, { chunkSize, ...terrain }) => ({
  ...terrain,
  /** The ground at one point. @param {number} x @param {number} z */
  sample(x, z) {
    const heap = getHeap();
    return heap.borrow([structs.terrainVertex.size], (ground) => {
      heap.check(heap.runtime.pk_sample_terrain(recipe, x, z, ground));
      return structs.terrainVertex.read(heap, ground);
    });
  },
  /** @param {{x: number, z: number, level: number}} place */
  makeChunk({ x, z, level }) {
    const heap = getHeap();
    return heap.borrow([chunkSize, structs.chunk.size], (memory, result) => {
      heap.check(heap.runtime.pk_make_chunk(recipe, heap.store(Int32Array.of(x, z, level)), memory, result));
      const { vertices, scatters, ...heights } = structs.chunk.read(heap, result);
      return {
        ...heights,
        /** Ten floats for each: its position, normal and weights. */
        vertices: heap.copy(Float32Array, vertices, (chunkVertices * structs.terrainVertex.size) / 4),
        scatters: readScatters(heap, scatters, terrain.scatters.length),
      };
    });
  },
  /** @param {ArrayLike<number>} coarser by how many levels the neighbours towards -x, +x, -z and +z are */
  chunkIndices(coarser = [0, 0, 0, 0]) {
    const heap = getHeap();
    return heap.borrow([2 * chunkIndices], (indices) => {
      const count = heap.runtime.pk_chunk_indices(heap.store(Uint8Array.from(coarser)), indices);
      return heap.copy(Uint16Array, indices, count);
    });
  },
  /** @param {ArrayLike<number>} eye @param {number} distance */
  listChunks(eye, distance, detail = 1) {
    const heap = getHeap();
    const list = (/** @type {number} */ capacity) =>
      heap.borrow([capacity * structs.wantedChunk.size], (chunks) => {
        const from = heap.store(Float32Array.from(eye));
        const count = heap.runtime.pk_list_chunks(recipe, from, distance, detail, chunks, capacity);
        return { count, chunks: structs.arrayOf(structs.wantedChunk, capacity).read(heap, chunks) };
      });
    return list(list(0).count).chunks;
  },
});

/** @param {Heap} heap @param {number} recipe */
const emitterFacts = (heap, recipe) =>
  heap.borrow([structs.emitter.size], (result) => {
    heap.runtime.pk_emitter_of(result, recipe);
    return structs.emitter.read(heap, result);
  });

/** @param {() => Heap} getHeap @param {number} recipe @param {ReturnType<typeof emitterFacts>} emitter */
const createEmitter = (getHeap, recipe, emitter) => ({
  ...emitter,
  /**
   * Ten floats for each living particle: its position, size, colour with alpha, age and index.
   * @param {number} time
   * @param {{loop?: boolean}} [options] each lives only once if `loop` is false
   */
  points(time, { loop = true } = {}) {
    const heap = getHeap();
    const stride = structs.particle.size / 4;
    return heap.borrow([emitter.count * structs.particle.size], (address) => {
      const count = heap.runtime.pk_particle_points(recipe, time, Number(loop), address);
      const points = heap.copy(Float32Array, address, count * stride);
      const words = new Uint32Array(points.buffer);
      for (let index = stride - 1; index < points.length; index += stride) points[index] = words[index];
      return points;
    });
  },
  /**
   * Four corners of 24 bytes for each: five floats of position and UV, and four bytes of colour.
   * @param {number} time @param {ArrayLike<number>} right @param {ArrayLike<number>} up
   * @param {{loop?: boolean}} [options]
   */
  sprites(time, right, up, { loop = true } = {}) {
    const heap = getHeap();
    const squareBytes = 4 * structs.spriteCorner.size;
    return heap.borrow([emitter.count * squareBytes], (corners) => {
      const axes = [right, up].map((axis) => heap.store(Float32Array.from(axis)));
      const count = heap.runtime.pk_particle_sprites(recipe, time, Number(loop), ...axes, corners);
      return heap.copy(Uint8Array, corners, count * squareBytes);
    });
  },
});

/**
 * @typedef {object} WorldParts What an item has, by the kind of its recipe.
 * @property {ReturnType<typeof scattersOf>} [scatters]
 * @property {ReturnType<typeof createTerrain>} [terrain]
 * @property {ReturnType<typeof createEmitter>} [emitter]
 */

/**
 * @param {{address: number, kind: string}} recipe
 * @param {() => Heap} readHeap for now
 * @param {() => Heap} getHeap for the methods
 * @returns {WorldParts}
 */
export function partsOf({ address, kind }, readHeap, getHeap) {
  const heap = readHeap();
  if (kind === 'strewnMesh') return { scatters: scattersOf(heap, address) };
  if (kind === 'particles') return { emitter: createEmitter(getHeap, address, emitterFacts(heap, address)) };
  return kind === 'terrain' ? { terrain: createTerrain(getHeap, address, terrainFacts(heap, address)) } : {};
}
