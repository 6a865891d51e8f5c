// The package's entry: the bytes of a .pk file in, plain objects and typed arrays out.
import { readAsset } from './asset.js';
import { Heap } from './heap.js';
import * as structs from './structs.js';

/** @typedef {ReturnType<typeof readAsset>} Asset */
/** @typedef {Asset['items'][number]} Item */
/** @typedef {Asset['nodes'][number]} Node */
/** @typedef {Asset['materials'][number]} Material */
/** @typedef {NonNullable<Item['mesh']>['primitives'][number]} Primitive */
/** @typedef {Primitive['attributes'][number]} Attribute */
/** @typedef {NonNullable<Item['clip']>} Clip */
/** @typedef {Asset['caches'][number]} Cache */

/**
 * @typedef {object} DecodeOptions
 * @property {number} [maxMemory] A file that needs more bytes than this is refused. Default: 1 GiB; at most 2 GiB.
 * @property {(url: URL) => Promise<BufferSource>} [readDecoder] Fetches packer.wasm, packer-full.wasm or
 *   packer-fast.wasm, once each. Give it under Node.js (`readFile` fits), or if they are not served beside this module.
 */

const missingStage = 5; // PK_MISSING_STAGE
const flagsOffset = 5; // in a file
const profileBits = 3; // of its flags; 0 is `min`
const fileBytes = 128; // room for a pk_file

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const decoders = new Map();

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`packer: cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {URL} url @param {Uint8Array} bytes @param {DecodeOptions} options */
async function open(url, bytes, { maxMemory = 2 ** 30, readDecoder = download }) {
  const decoder = decoders.get(url.href) ?? readDecoder(url).then((code) => WebAssembly.compile(code));
  decoders.set(url.href, decoder);
  decoder.catch(() => decoders.delete(url.href));

  // Only packer-fast.wasm has this import, and the two functions that are called with `?.`.
  /** @type {(...values: number[]) => number} */
  let zstd;
  const host = { zstd: (/** @type {number[]} */ ...values) => zstd(...values) };
  const heap = new Heap(await WebAssembly.instantiate(await decoder, { host }), Math.min(maxMemory, 2 ** 31));
  const file = heap.allocate(fileBytes);
  const status = heap.runtime.pk_open(file, heap.store(bytes), bytes.length, heap.runtime.imported_zstd?.());
  if (!status && heap.runtime.pk_needs_zstd?.(file)) {
    const { zstdFor } = await import('./zstd.js');
    zstd = await zstdFor(heap);
  }
  return { heap, file, status };
}

/**
 * Decodes a file of any profile. Untrusted bytes are safe: a bad file ends in an Error that says why.
 * @param {ArrayBuffer | Uint8Array} data
 * @param {DecodeOptions} [options]
 * @returns {Promise<Asset>}
 */
export async function decode(data, options = {}) {
  const bytes = new Uint8Array(data);
  const isMin = !(bytes[flagsOffset] & profileBits);
  // Most `min` files need only the small decoder. The full one adds recipes, `texels` and geometry caches.
  const first = isMin ? new URL('./packer.wasm', import.meta.url) : new URL('./packer-fast.wasm', import.meta.url);
  let { heap, file, status } = await open(first, bytes, options);
  if (status === missingStage && isMin) {
    ({ heap, file, status } = await open(new URL('./packer-full.wasm', import.meta.url), bytes, options));
  }
  heap.check(status);

  const { kept, scratch } = structs.file.read(heap, file).need;
  const scene = heap.allocate(4);
  const block = heap.allocate(kept);
  heap.borrow([scratch], (stack) => {
    heap.check(heap.runtime.pk_load(file, heap.store(Uint32Array.of(block, kept, stack, scratch)), scene));
  });
  return readAsset(heap, file, structs.unsigned.read(heap, scene));
}
