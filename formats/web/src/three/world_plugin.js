// Scattered copies, terrain and particles, as a further plugin of GLTFLoader. It is fetched only for a file with one of
// these. The GLB has the terrain's patch, and the copies as instances; the particles play live.
import { drawablesOf } from './drawables.js';
import { bytesPerParticle, createClip, createParticles } from './emitters.js';

/** @import * as THREE from 'three' */
/** @import { GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Asset } from '../decode.js' */
/** @import { PackerModel } from './loader.js' */

export class WorldPlugin {
  name = 'packer-world';
  #parser;
  #asset;
  #meshOfItem;
  #limit;

  /** @param {GLTFParser} parser @param {{asset: Asset, meshOfItem: Int32Array, limit: number}} file */
  constructor(parser, { asset, meshOfItem, limit }) {
    this.#parser = parser;
    this.#asset = asset;
    this.#meshOfItem = meshOfItem;
    this.#limit = limit;
  }

  /** GLTFLoader gives instances no morph weights, without which a mesh that moves cannot be drawn. @param {number} index */
  async loadNode(index) {
    const node = await this.#parser.loadNode(index);
    node.traverse((/** @type {any} */ object) => {
      const targets = object.isInstancedMesh && object.geometry.morphAttributes.position;
      if (targets) object.morphTargetInfluences ??= targets.map(() => 0);
    });
    return node;
  }

  /** @param {PackerModel} model */
  async finish(model) {
    const meshes = [...(await this.#drawables()), ...(await this.#addEmitters(model))];
    model.meshes = [...new Set([...model.meshes, ...meshes])];
    model.materials = [...new Set(model.meshes.flatMap((mesh) => mesh.material))];
    for (const { userData } of model.materials) userData.gltfExtensions ??= {}; // the default material
    return model;
  }

  /** Those of terrains and of scattered meshes, which no node of the file shows. */
  async #drawables() {
    /** @type {THREE.Object3D[]} */
    const objects = await this.#parser.getDependencies('node');
    const allNodes = new Set(objects);
    const itemOfMesh = new Map(Array.from(this.#meshOfItem, (mesh, item) => [mesh, item]));
    const { items, nodes } = this.#asset;
    const shown = new Set(nodes.map(({ item }) => item));
    return objects.flatMap((object, node) => {
      const item = itemOfMesh.get(this.#parser.json.nodes[node].mesh);
      if (item === undefined || !items[item].recipe || shown.has(item)) return [];
      if (nodes.length === 0 && !items[item].terrain) return []; // then each mesh is shown by itself
      const drawables = drawablesOf(object, allNodes);
      for (const { userData } of drawables) userData.worldItem = item;
      return drawables;
    });
  }

  /** Those without names share a clip. @param {PackerModel} model */
  async #addEmitters({ scene, animations }) {
    const bytes = this.#asset.items.reduce((sum, { emitter }) => sum + bytesPerParticle * (emitter?.count ?? 0), 0);
    if (bytes > this.#limit)
      throw new Error(`packer: the particles need ${bytes} bytes of memory, more than maxMemory`);
    /** @type {Map<string, THREE.InstancedMesh[]>} */
    const byName = new Map();
    for (const [item, { name, emitter, recipe }] of this.#asset.items.entries()) {
      if (!emitter) continue;
      const own = emitter.material < 0 ? undefined : await this.#parser.getDependency('material', emitter.material);
      const mesh = createParticles(emitter, own);
      mesh.name = this.#parser.createUniqueName(name || 'particles');
      mesh.userData = { worldItem: item, cycle: recipe?.duration };
      scene.add(mesh);
      byName.set(name, [...(byName.get(name) ?? []), mesh]);
    }
    for (const [name, meshes] of byName) animations.push(createClip(name || 'particles', meshes));
    return [...byName.values()].flat();
  }
}
