// zstd for the decoder. This module and its library are fetched only for a file that has a zstd frame.
import { ZSTDDecoder } from 'zstddec';

/** @import { Heap } from './heap.js' */

/**
 * Returns a pk_zstd, whose addresses are in `heap`.
 * @param {Heap} heap
 * @returns {Promise<(...values: number[]) => number>}
 */
export async function zstdFor(heap) {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return (destination, capacity, source, size) => {
    const memory = new Uint8Array(heap.view.buffer);
    const bytes = decoder.decode(memory.subarray(source, source + size), capacity);
    if (bytes.length === capacity) memory.set(bytes, destination);
    return bytes.length;
  };
}
