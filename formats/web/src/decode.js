// The package's entry: the bytes of a .pk file in, and plain objects and typed arrays, or a GLB, out.
import { createAsset } from './asset.js';
import { writeGlb } from './glb.js';
import { load } from './load.js';

/** @typedef {ReturnType<typeof createAsset>} Asset */
/** @typedef {Asset['items'][number]} Item */
/** @typedef {Asset['nodes'][number]} Node */
/** @typedef {Asset['materials'][number]} Material */
/** @typedef {NonNullable<Item['mesh']>['primitives'][number]} Primitive */
/** @typedef {Primitive['attributes'][number]} Attribute */
/** @typedef {NonNullable<Item['clip']>} Clip */
/** @typedef {Asset['caches'][number]} Cache */

/**
 * @typedef {object} DecodeOptions
 * @property {boolean} [worker] False decodes on the calling thread. Default: true in a page, false elsewhere.
 * @property {number} [maxMemory] A file that needs more bytes than this is refused. Default: 1 GiB; at most 2 GiB.
 * @property {(url: URL) => Promise<BufferSource>} [readDecoder] Fetches each of the package's .wasm files, once. Give
 *   it under Node.js (`readFile` fits), or if they are not served beside this module. A bundle has them in it instead.
 */

/**
 * @typedef {object} GlbOnlyOptions
 * @property {string} [path] The address of the file's folder, with its last slash, for images that are stored apart.
 * @property {(url: string) => Promise<ArrayBuffer | Uint8Array>} [readImage] Fetches such an image, given `path` and
 *   then its own path, escaped as in a URL.
 * @property {boolean} [sparseClips] Gives clips no channels for what they leave at rest. Default: false.
 * @property {boolean} [instancedCopies] Writes scattered copies with EXT_mesh_gpu_instancing. Default: as nodes.
 * @property {[number, number, number]} [patch] The x, z and side of the square of terrain. Default: its author's.
 * @property {(message: string) => void} [warn] Is told what the GLB lacks. Default: `console.warn`.
 */
/** @typedef {DecodeOptions & GlbOnlyOptions} GlbOptions */

/**
 * Decodes a file of any profile. Untrusted bytes are safe: a bad file ends in an Error that says why.
 * @param {ArrayBuffer | Uint8Array} data
 * @param {DecodeOptions} [options]
 * @returns {Promise<Asset>}
 */
export async function decode(data, options = {}) {
  return createAsset(await load(data, options, false));
}

/**
 * The GLB that `packer unpack` writes, with all its images inside, for any engine that reads glTF.
 * @param {ArrayBuffer | Uint8Array} data
 * @param {GlbOptions} [options]
 * @returns {Promise<ArrayBuffer>}
 */
export async function toGlb(data, options = {}) {
  return (await writeGlb(await load(data, options, true), options, [])).glb;
}

/**
 * Both from one load. It is for the package's own loader, and may change.
 * @param {ArrayBuffer | Uint8Array} data
 * @param {GlbOptions} options
 * @param {(asset: Asset) => boolean[]} choosePlayed the caches whose frames the GLB leaves out
 * @returns {Promise<{asset: Asset, played: boolean[], glb: ArrayBuffer, meshOfItem: Int32Array, limit: number,
 *   hasWorlds: boolean}>}
 */
export async function decodeForLoader(data, options, choosePlayed) {
  const loaded = await load(data, options, true);
  const asset = createAsset(loaded);
  const played = choosePlayed(asset);
  const memory = loaded.methodsNeedMemory ? (loaded.memory?.slice() ?? null) : loaded.memory; // it is given away
  const live = { ...options, sparseClips: true, instancedCopies: true, playedParticles: true };
  const written = await writeGlb({ ...loaded, memory }, live, played);
  return { asset, played, limit: loaded.limit, hasWorlds: Boolean(loaded.world), ...written };
}
