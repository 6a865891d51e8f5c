// What a .pk file has beyond its GLB, as a plugin of GLTFLoader. It edits the JSON before that is read, so that
// GLTFLoader makes every object, and finishes the objects afterwards.
import { LOD } from 'three';
import { planCaches, startStreams } from './caches.js';
import { finishClip } from './clips.js';
import { drawablesOf } from './drawables.js';
import { finishLod, planLevels } from './levels.js';
import { Pacer } from './pacer.js';

/** @import * as THREE from 'three' */
/** @import { GLTF, GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Asset } from '../decode.js' */
/** @import { PackerModel } from './loader.js' */
/** @typedef {PackerModel['meshes'][number]} Drawable */

/**
 * A node of the GLB that shows a mesh item.
 * @typedef {object} Showing
 * @property {number} item
 * @property {number} node the file's, or -1 if the file has no nodes
 * @property {number} holder the GLB's node that has the mesh: that same one, or one that was added below it
 */

/** @param {any} json @param {Asset} asset @param {Int32Array} meshOfItem @returns {Showing[]} */
function findShowings({ nodes = [] }, asset, meshOfItem) {
  const hasMesh = (/** @type {number} */ index) => nodes[index].mesh !== undefined;
  if (asset.nodes.length === 0) {
    const itemOfMesh = new Map(Array.from(meshOfItem, (mesh, item) => [mesh, item]));
    return [...nodes.keys()].flatMap((holder) => {
      const item = itemOfMesh.get(nodes[holder].mesh);
      return item === undefined ? [] : { item, node: -1, holder };
    });
  }
  return asset.nodes.flatMap(({ item }, node) => {
    const added = nodes[node].children?.filter((/** @type {number} */ child) => child >= asset.nodes.length) ?? [];
    const holder = [node, ...added].find(hasMesh);
    return meshOfItem[item] >= 0 && holder !== undefined ? { item, node, holder } : [];
  });
}

export class PackerPlugin {
  name = 'packer';
  #parser;
  #asset;
  #showings;
  #streams;
  #lods;
  #pacer = new Pacer();

  /** @param {GLTFParser} parser @param {{asset: Asset, meshOfItem: Int32Array, played: boolean[]}} file */
  constructor(parser, { asset, meshOfItem, played }) {
    this.#parser = parser;
    this.#asset = asset;
    this.#showings = findShowings(parser.json, asset, meshOfItem);
    this.#streams = planCaches(parser.json, asset, this.#showings, played);
    this.#lods = planLevels(parser.json, asset, this.#showings, meshOfItem);
    // GLTFLoader cannot read an image outside a browser, and would fail the whole load for it.
    if (typeof self === 'undefined' && parser.json.images) {
      console.warn('packer: images cannot be read here, so materials have no maps');
      parser.loadImageSource = () => Promise.reject(new Error('no images'));
    }
  }

  /** @param {number} node */
  createNodeAttachment(node) {
    return this.#lods.has(node) ? Promise.resolve(new LOD()) : null;
  }

  /** GLTFLoader would make all clips in one task. @param {number} index */
  loadAnimation(index) {
    return this.#pacer.run(() => this.#parser.loadAnimation(index));
  }

  /** It also keeps those of the extensions that GLTFLoader has applied. @param {number} index */
  async loadMaterial(index) {
    const material = await this.#parser.loadMaterial(index);
    material.userData.gltfExtensions = { ...this.#parser.json.materials[index].extensions };
    return material;
  }

  /** @param {GLTF} gltf @returns {Promise<PackerModel>} */
  async finish(gltf) {
    const parser = this.#parser;
    const asset = this.#asset;
    /** @type {[THREE.Object3D[], THREE.Skeleton[]]} */
    const [objects, skins] = await Promise.all([parser.getDependencies('node'), parser.getDependencies('skin')]);
    const allNodes = new Set(objects);
    const drawnBy = (/** @type {number} */ node) => drawablesOf(objects[node], allNodes);

    asset.nodes.forEach(({ hidden }, node) => hidden && (objects[node].visible = false));
    gltf.scene.updateMatrixWorld();
    for (const [node, levels] of this.#lods) finishLod(objects, node, levels);
    const streams = startStreams(this.#streams, drawnBy);

    // The clips of recipes follow the file's own, and are right as they are.
    const items = [...asset.items.keys()].filter((item) => asset.items[item].clip);
    for (const [index, item] of items.entries())
      await this.#pacer.run(() => finishClip(gltf, index, asset, item, objects, streams));

    const meshes = this.#showings.flatMap(({ holder }) => drawnBy(holder));
    const materials = [...new Set(meshes.flatMap((mesh) => mesh.material))];
    for (const { userData } of materials) userData.gltfExtensions ??= {}; // the default material
    const nodes = objects.slice(0, asset.nodes.length);
    return { ...gltf, asset: { ...gltf.asset, ...asset }, nodes, meshes, skins, materials };
  }
}
