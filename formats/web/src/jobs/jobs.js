// The slow work, for a worker or the calling thread. A job keeps nothing and waits for nothing: all that it needs is
// in its argument, and a later job goes on from the memory that it returns.
import { Heap, importsWith } from '../heap.js';
import * as structs from '../structs.js';
import { readAsset } from './read_asset.js';
import { zstdFor } from './zstd.js';

/** @import { DecoderName } from '../decoders/files.js' */
/** @typedef {{decoder: WebAssembly.Module, limit: number}} Machine `limit` is in bytes of memory */

const missingStage = 5; // PK_MISSING_STAGE
const worldStages = 7 << 28; // recipe-copies, terrains and particles
const fileBytes = 128; // room for a pk_file

/**
 * Returns what it lacks for this file, or the file's contents with the addresses of its pk_file and pk_scene.
 * @param {Machine & {bytes: Uint8Array, zstd?: WebAssembly.Module, name: DecoderName, forGlb: boolean}} job
 */
export function load({ decoder, limit, bytes, zstd, name, forGlb }) {
  const imports = importsWith((...values) => decompress?.(...values) ?? 0);
  const heap = new Heap(new WebAssembly.Instance(decoder, imports), limit);
  /** @type {((...values: number[]) => number) | undefined} */
  const decompress = zstd && zstdFor(zstd, heap);

  // Only packer-fast.wasm and packer-world.wasm have the two functions that are called with `?.`.
  const file = heap.allocate(fileBytes);
  const status = heap.runtime.pk_open(file, heap.store(bytes), bytes.length, heap.runtime.imported_zstd?.());
  const { need, stages } = structs.file.read(heap, file);
  if (status === missingStage && stages[3] & worldStages && name !== 'packer-world') return 'lacks worlds';
  if (status === missingStage && (name === 'packer' || name === 'packer-glb')) return 'lacks a stage';
  heap.check(status);
  if (!zstd && heap.runtime.pk_needs_zstd?.(file)) return 'lacks zstd';

  const { kept, scratch } = need;
  const block = heap.allocate(kept);
  const scene = heap.borrow([scratch, 4], (stack, result) => {
    heap.check(heap.runtime.pk_load(file, heap.store(Uint32Array.of(block, kept, stack, scratch)), result));
    return structs.unsigned.read(heap, result);
  });
  const contents = readAsset(heap, file, scene);
  const methodsNeedMemory = contents.caches.length > 0 || contents.items.some((item) => item.recipe);
  return { contents, file, scene, methodsNeedMemory, memory: forGlb || methodsNeedMemory ? heap.save() : null };
}

/**
 * `images` has a file or null for each image, `playedCaches` a byte for each cache, and `settings` the other fields of
 * pk_glb_options.
 * @param {Machine & {memory: Uint8Array | null, file: number, scene: number, images: (Uint8Array | null)[],
 *   playedCaches: Uint8Array, settings: Uint32Array}} job
 */
export function writeGlb({ decoder, limit, memory, file, scene, images, playedCaches, settings }) {
  const heap = new Heap(new WebAssembly.Instance(decoder, importsWith()), limit, memory);
  const files = Uint32Array.from(images.flatMap((image) => (image ? [heap.store(image), image.length, 0] : [0, 0, 0])));
  const options = heap.store(Uint32Array.of(heap.store(files), heap.store(playedCaches), ...settings));
  const result = heap.allocate(structs.glb.size);
  heap.runtime.pk_glb_need(result, file, scene, options);
  const { kept, scratch } = structs.need.read(heap, result);
  const room = heap.store(Uint32Array.of(heap.allocate(kept), kept, heap.allocate(scratch), scratch));
  heap.check(heap.runtime.pk_write_glb(file, scene, options, room, result));

  const { bytes, size, meshes, notes, noteCount } = structs.glb.read(heap, result);
  return {
    bytes: heap.copy(Uint8Array, bytes, size),
    /** For each item, its index among the GLB's meshes, or -1. */
    meshOfItem: heap.copy(Int32Array, meshes, structs.scene.read(heap, scene).itemCount),
    notes: structs.arrayOf(structs.glbNote, noteCount).read(heap, notes),
  };
}
