// The WebAssembly as files beside the module: for Node.js, and for pages without a bundler.
import { download } from '../download.js';

/** @import { DecodeOptions } from '../decode.js' */

const addresses = {
  packer: () => new URL('./packer.wasm', import.meta.url),
  'packer-glb': () => new URL('./packer-glb.wasm', import.meta.url),
  'packer-full': () => new URL('./packer-full.wasm', import.meta.url),
  'packer-fast': () => new URL('./packer-fast.wasm', import.meta.url),
  'packer-world': () => new URL('./packer-world.wasm', import.meta.url),
  zstd: () => new URL('./zstd.wasm', import.meta.url),
};

/** @typedef {keyof typeof addresses} DecoderName */

/** @param {DecoderName} name @param {DecodeOptions} options @returns {Promise<BufferSource>} */
export const readCode = (name, { readDecoder = download }) => readDecoder(addresses[name]());
