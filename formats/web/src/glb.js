// A loaded file as a GLB: fetches the images that are stored apart, and words what glTF could not hold.
import { download } from './download.js';
import { run } from './workers.js';

/** @import { GlbOptions } from './decode.js' */
/** @import { Loaded } from './load.js' */

/** In the order of pk_glb_change. Cutting faces into triangles, and moving a clip to 0, are no news on the web. */
const warnings = [
  '',
  'vertex colours are clamped to 0 to 1',
  'the integers of an attribute are rounded to floats',
  'an image is missing, or of a kind that cannot be read here',
  '',
  'a clip drives morph targets that are not there',
  'an `animate` is too fast for any keys',
  'an `animate` ends after AMOUNT s',
  'a cloth has only AMOUNT frames a second',
  'a camera keeps its first field of view',
];

/** Its `uri` is a path and never an address, so a file cannot send the page to another host. @param {string} uri */
const relativeUrl = (uri) => uri.split('/').filter(Boolean).map(encodeURIComponent).join('/');

/**
 * Null for one that is not stored apart.
 * @param {Loaded['contents']['images'][number]} image
 * @param {GlbOptions} options
 */
async function readApart({ format, data, uri }, { path, readImage = download, warn = console.warn }) {
  if (format === 'none' || data.length > 0) return null;
  try {
    const file = new Uint8Array(await readImage((path || './') + relativeUrl(uri))).slice(); // it is given away
    if (file.length > 0) return file;
  } catch (error) {
    warn(`packer: cannot fetch the image "${uri}": ${error instanceof Error ? error.message : error}`);
  }
  return new Uint8Array(1); // of no known format, so the GLB neither holds it nor refers to it
}

/**
 * @param {Loaded} loaded
 * @param {GlbOptions & {playedParticles?: boolean}} options
 * @param {boolean[]} played the caches whose frames are left out
 */
export async function writeGlb({ contents, decoder, limit, memory, file, scene, world }, options, played) {
  const images = await Promise.all(contents.images.map((image) => readApart(image, options)));
  const playedCaches = Uint8Array.from(contents.caches, (_, index) => Number(played[index] ?? false));
  const { sparseClips, instancedCopies, playedParticles, patch = [0, 0, 0] } = options;
  const settings = Uint32Array.of(...[sparseClips, instancedCopies, playedParticles].map(Number), 0, 0, 0);
  new Float32Array(settings.buffer).set(patch, 3);
  const job = { decoder, limit, memory, file, scene, images, playedCaches, settings };
  const { bytes, meshOfItem, notes } = await run('writeGlb', job, options.worker);
  const { warn = console.warn } = options;
  for (const { name, change, amount } of notes) {
    const warning = [...warnings, ...(world?.warnings ?? [])][change]
      ?.replace('AMOUNT', amount.toFixed(1))
      .replace('COUNT', String(amount));
    if (warning) warn(`packer: ${warning}${name && `: "${name}"`}`);
  }
  return { glb: /** @type {ArrayBuffer} */ (bytes.buffer), meshOfItem };
}
