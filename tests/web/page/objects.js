// What a loader returns, as plain values that compare equal when the objects are alike.
import { PackerLoader } from 'packer-web/three';
import { LoadingManager } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */

/** Those that differ between any two loads, and those that are described on their own. */
const skipped = new Set(['uuid', 'version', 'parent', 'children', 'geometry', 'source', 'gltfExtensions', 'target']);

/** Every public property, with numbers to four places. @param {any} value @returns {any} */
function plain(value) {
  if (typeof value === 'number') return Math.round(value * 1e4) / 1e4 + 0;
  if (typeof value !== 'object' || !value) return value;
  if (value.toArray) return plain(value.toArray());
  if (Array.isArray(value)) return value.map(plain);
  const entries = Object.entries(value).filter(
    ([key, part]) => !skipped.has(key) && !key.startsWith('_') && typeof part !== 'function',
  );
  if (value.isMeshPhysicalMaterial) {
    for (const key of ['anisotropy', 'clearcoat', 'dispersion', 'iridescence', 'sheen', 'transmission'])
      entries.push([key, value[key]]);
  }
  if (value.isMaterial) entries.push(['alphaTest', value.alphaTest]);
  if (value.isTexture) entries.push(['firstPixel', firstPixel(value.image)]);
  return Object.fromEntries(entries.map(([key, part]) => [key, plain(part)]));
}

/** @param {ImageBitmap} image */
function firstPixel(image) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  context.drawImage(image, 0, 0);
  return [...context.getImageData(0, 0, 1, 1).data];
}

/** The material of each variant, found as three.js's own example finds it. @param {any} object @param {GLTF} gltf */
async function variantsOf(object, { parser, userData }) {
  /** @type {Record<string, unknown>} */
  const materials = {};
  for (const { material, variants } of object.userData.gltfExtensions?.KHR_materials_variants?.mappings ?? []) {
    for (const variant of variants) {
      const { name } = userData.gltfExtensions.KHR_materials_variants.variants[variant];
      materials[name] = plain(await parser.getDependency('material', material));
    }
  }
  return materials;
}

/** @param {any} object @param {GLTF} gltf @returns {Promise<object>} */
const describeTree = async (object, gltf) => ({
  ...plain(object),
  attributes: Object.keys(object.geometry?.attributes ?? {}).sort(),
  variants: await variantsOf(object, gltf),
  children: await Promise.all(object.children.map((/** @type {any} */ child) => describeTree(child, gltf))),
});

/** @param {string[]} urls */
export async function describeObjects([url]) {
  const gltf = await (url.endsWith('.pk') ? new PackerLoader() : new GLTFLoader()).loadAsync(url);
  return {
    scenes: await Promise.all(gltf.scenes.map((scene) => describeTree(scene, gltf))),
    cameras: gltf.cameras.map(plain),
    clips: gltf.animations.map(({ name, tracks }) => [
      name,
      tracks.map((track) => track.name.replace(/^[\w-]{36}/, '')),
    ]),
    userData: plain(gltf.userData),
    copyright: gltf.asset.copyright,
  };
}

/** @param {string[]} urls */
export async function loadWithPlugin([url]) {
  /** @type {string[]} */
  const events = [];
  const ktx2Loader = /** @type {any} */ ({});
  /** @type {import('packer-web/three').PackerModel[]} */
  const models = [];
  await new Promise((resolve, reject) => {
    new PackerLoader(new LoadingManager(() => resolve(events.push('manager'))))
      .setPath('/files/')
      .setKTX2Loader(ktx2Loader)
      .register(() => ({
        name: 'ours',
        extendMaterialParams: async (_, values) => (values.envMapIntensity = 7),
        afterRoot: async () => void events.push('plugin'),
      }))
      .load(url.replace('/files/', ''), (model) => events.push('model') && models.push(model), undefined, reject);
  });
  const [{ parser, materials }] = models;
  return {
    events,
    hasKtx2Loader: parser.options.ktx2Loader === ktx2Loader,
    plugged: materials
      .filter((material) => /** @type {any} */ (material).envMapIntensity === 7)
      .map(({ name }) => name),
    extensions: Object.keys(materials[1].userData.gltfExtensions),
  };
}

/** The nodes' names, the meshes' vertex counts and the skins' sizes: of the objects, and of the asset. @param {string[]} urls */
export async function listParts([url]) {
  const { nodes, meshes, skins, asset } = await new PackerLoader().loadAsync(url);
  /** @param {number} item @returns {number[]} */
  const countsOf = (item) => {
    const { mesh, coarserLevel } = asset.items[item] ?? {};
    const own = mesh?.primitives.filter(({ indices }) => indices.length > 0).map(({ vertexCount }) => vertexCount);
    return [...(own ?? []), ...(coarserLevel ? countsOf(coarserLevel.item) : [])];
  };
  const shown = asset.nodes.length > 0 ? asset.nodes.map(({ item }) => item) : [...asset.items.keys()];
  return {
    made: [
      nodes.map(({ userData }) => userData.name ?? ''),
      meshes.flatMap(({ geometry, userData }) => ('worldItem' in userData ? [] : geometry.attributes.position.count)),
      skins.map(({ bones }) => bones.length),
    ],
    stored: [
      asset.nodes.map(({ name }) => name),
      shown.flatMap(countsOf),
      asset.skins.map(({ joints }) => joints.length),
    ],
  };
}

/** The name of each mesh's material, after some code has run. @param {string[]} words an address, and code that uses `model` */
export async function materialsAfter([url, code]) {
  const model = await new PackerLoader().loadAsync(url);
  await new Function('model', `return (async () => {${code}})()`)(model);
  return model.meshes.flatMap(({ material }) => material).map(({ name }) => name);
}
