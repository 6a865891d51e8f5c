// Finds the decoders that a file needs, and has it loaded.
import { readCode } from './decoders/files.js';
import { run } from './workers.js';

/** @import { DecodeOptions } from './decode.js' */
/** @import { DecoderName } from './decoders/files.js' */
/** @typedef {Awaited<ReturnType<typeof load>>} Loaded */

const flagsOffset = 5; // in a file
const profileBits = 3; // of its flags; 0 is `min`

/** @type {Map<DecoderName, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @param {DecoderName} name @param {DecodeOptions} options */
async function fetchAndCompile(name, options) {
  try {
    return await WebAssembly.compile(await readCode(name, options));
  } catch (cause) {
    throw new Error(`packer: cannot load ${name}.wasm: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** Once for each, unless it fails. @param {DecoderName} name @param {DecodeOptions} options */
function compile(name, options) {
  const module = compiled.get(name) ?? fetchAndCompile(name, options);
  compiled.set(name, module);
  module.catch(() => compiled.delete(name));
  return module;
}

/** @param {ArrayBuffer | Uint8Array} data @param {DecodeOptions} options @param {boolean} forGlb */
export async function load(data, options, forGlb) {
  const bytes = new Uint8Array(data);
  const limit = Math.min(options.maxMemory ?? 2 ** 30, 2 ** 31);
  // Most `min` files need only a small decoder. The full one adds recipes, `texels` and geometry caches.
  const small = forGlb ? 'packer-glb' : 'packer';
  /** @type {DecoderName} */
  let name = bytes[flagsOffset] & profileBits ? 'packer-fast' : small;
  for (let zstd; ;) {
    const machine = { decoder: await compile(name, options), limit };
    const job = { ...machine, bytes: bytes.slice(), zstd, name, forGlb };
    const result = await run('load', job, options.worker);
    if (result === 'lacks a stage') name = 'packer-full';
    else if (result === 'lacks worlds') name = 'packer-world';
    else if (result === 'lacks zstd') zstd = await compile('zstd', options);
    else return { ...result, ...machine, world: name === 'packer-world' ? await import('./world.js') : null };
  }
}
