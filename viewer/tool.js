// What the page asks of `packer view`, which lib/view answers.

/**
 * What `inspect --json` prints, and a little more.
 * @typedef {object} PackedFile
 * @property {string} name
 * @property {number} bytes
 * @property {string} profile
 * @property {Record<string, number>} topics
 * @property {{name: string, items: number[]}[]} inputs
 * @property {PackedImage[]} images
 * @property {{children: {kind: string, index?: number, name?: string, bytes: number}[]}} tree
 * @property {string} [url] It changes with the contents. A file from the user's disk has none.
 * @property {string} [image_folder] The address that the paths of its images start from.
 */

/**
 * @typedef {object} PackedImage
 * @property {string} format
 * @property {number} [width]
 * @property {number} [height]
 * @property {string} [uri] Where it is stored apart, or was missing.
 * @property {number} [bytes_apart] 0 if it is no longer there.
 */

/**
 * @typedef {object} SourceFile
 * @property {string} name
 * @property {number} bytes With the files that it refers to.
 * @property {number | null} unit In metres.
 * @property {string[]} missing_images
 * @property {string} url Of a GLB.
 */

/**
 * `file` is the last good one, and `problem` says what is wrong with the one that is there now.
 * @template File
 * @typedef {{file: File, problem: string, is_being_read: boolean}} Followed
 */

/** @typedef {{packed?: Followed<PackedFile>, source?: Followed<SourceFile>}} State */

export class ToolStopped extends Error {
  message = '`packer view` has stopped. Start it again on the same port, and this page carries on.';
}

/** @param {string} url @param {ArrayBuffer | Blob} [body] */
export async function ask(url, body) {
  let response, bytes;
  try {
    response = await fetch(url, body && { method: 'POST', body });
    bytes = await response.arrayBuffer();
  } catch {
    throw new ToolStopped();
  }
  if (!response.ok) throw new Error(parse(bytes).problem);
  return bytes;
}

const parse = (/** @type {ArrayBuffer} */ bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** @returns {Promise<State>} */
export const fetchState = async () => parse(await ask('/state'));

/** @param {string} name @param {ArrayBuffer} bytes @returns {Promise<PackedFile>} */
export const inspect = async (name, bytes) => parse(await ask(`/inspect?${encodeURIComponent(name)}`, bytes));

/**
 * For each of two surfaces, how far each sample of each triangle is from the other.
 * @param {Float64Array<ArrayBuffer>[]} surfaces nine numbers a triangle
 * @param {number[][]} samples barycentric
 */
export async function measureDistances(surfaces, samples) {
  const counts = surfaces.map(({ length }) => length / 9);
  const start = Float64Array.of(samples.length, ...counts, ...samples.flat());
  const distances = new Float32Array(await ask('/distances', new Blob([start, ...surfaces])));
  return [distances.subarray(0, counts[0] * samples.length), distances.subarray(counts[0] * samples.length)];
}
