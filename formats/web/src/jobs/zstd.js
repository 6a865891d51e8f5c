// zstd for the decoder, from zstd.wasm: the library itself as Emscripten builds it, with a memory of its own.

/** @import { Heap } from '../heap.js' */

/**
 * Returns a pk_zstd, whose addresses are in `heap`.
 * @param {WebAssembly.Module} module
 * @param {Heap} heap
 * @returns {(...values: number[]) => number}
 */
export function zstdFor(module, heap) {
  const { exports } = new WebAssembly.Instance(module, { env: { emscripten_notify_memory_growth() {} } });
  const { malloc, free, ZSTD_decompress, memory } = /** @type {any} */ (exports);
  return (destination, capacity, source, size) => {
    const block = malloc(size + capacity) >>> 0;
    if (!block) throw new Error('packer: zstd has run out of memory');
    const ours = new Uint8Array(heap.view.buffer);
    const theirs = new Uint8Array(memory.buffer, block, size + capacity);
    theirs.set(ours.subarray(source, source + size));
    const written = ZSTD_decompress(block + size, capacity, block, size);
    if (written === capacity) ours.set(new Uint8Array(memory.buffer, block + size, capacity), destination);
    free(block);
    return written;
  };
}
