// The geometry caches of a loaded scene, each in a player of packer_cache.h. Their frames stay packed until asked for.
import * as structs from '../structs.js';

/** @import { Heap } from '../heap.js' */

/** Returns the address of a pk_player. @param {Heap} heap @param {number} file @param {number} scene @param {number} index */
function startPlayer(heap, file, scene, index) {
  const { kept, scratch } = heap.borrow([structs.need.size], (result) => {
    heap.runtime.pk_player_need(result, file, scene, index);
    return structs.need.read(heap, result);
  });
  const block = heap.allocate(kept);
  return heap.borrow([scratch, 4], (stack, result) => {
    const memory = heap.store(Uint32Array.of(block, kept, stack, scratch));
    heap.check(heap.runtime.pk_start_player(file, scene, index, memory, result));
    return structs.unsigned.read(heap, result);
  });
}

/** @param {Heap} heap @param {number} file of a pk_file @param {number} scene of its pk_scene @param {number} index */
function readCache(heap, file, scene, index) {
  const address = startPlayer(heap, file, scene, index);
  const { parts, takes, partCount, takeCount, vertexCount, frameCount } = structs.player.read(heap, address);
  const { items, nodes } = structs.scene.read(heap, scene);
  const itemAt = (/** @type {number} */ item) => structs.item.read(heap, items + item * structs.item.size);

  return {
    address,
    vertexCount,
    frameCount,
    /** What it moves: each is the primitive of that index in the mesh of a node. */
    parts: structs
      .arrayOf(structs.cachePart, partCount)
      .read(heap, parts)
      .map((part) => {
        const { item } = structs.node.read(heap, nodes + part.node * structs.node.size);
        const { primitives } = structs.mesh.read(heap, itemAt(item).mesh);
        return { ...part, item, primitive: (part.primitive - primitives) / structs.primitive.size };
      }),
    /** Its frames in each clip, which is an item. There are none if its skin says it all. */
    takes: structs.arrayOf(structs.take, takeCount).read(heap, takes),
    /** Of each frame, on the clock of its take's clip. */
    times: heap.borrow([4 * frameCount], (times) => {
      for (let frame = 0; frame < frameCount; frame++)
        heap.view.setFloat32(times + 4 * frame, heap.runtime.pk_frame_time(address, frame), true);
      return heap.copy(Float32Array, times, frameCount);
    }),
  };
}

/** The small decoder has no player, and opens no file that needs one. @param {Heap} heap @param {number} file @param {number} scene */
export function readCaches(heap, file, scene) {
  const length = heap.runtime.pk_cache_count?.(file, scene) ?? 0;
  return Array.from({ length }, (_, index) => readCache(heap, file, scene, index));
}
