// A three.js loader for .pk files: GLTFLoader itself, given the file's GLB.
import { FileLoader } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { decodeForLoader } from '../decode.js';
import { chooseStreamed } from './caches.js';
import { PackerPlugin } from './plugin.js';

/** @import * as THREE from 'three' */
/** @import { GLTF, GLTFParser } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Asset, DecodeOptions, GlbOptions } from '../decode.js' */

/**
 * @typedef {object} PackerFields
 * @property {THREE.Object3D[]} nodes In the file's order.
 * @property {(THREE.Mesh | THREE.Points | THREE.LineSegments)[]} meshes One for each primitive of each node and level of detail.
 * @property {THREE.Skeleton[]} skins
 * @property {THREE.Material[]} materials Those that the meshes use.
 * @property {Asset} asset All that the file holds, as `decode` returns it, beside glTF's `copyright` and `version`.
 */
/** @typedef {GLTF & PackerFields} PackerModel */

export class PackerLoader extends GLTFLoader {
  /** @type {DecodeOptions} */
  #options = {};

  /** @param {DecodeOptions & Pick<GlbOptions, 'patch'>} options */
  setDecodeOptions(options) {
    this.#options = options;
    return this;
  }

  // `load` and `loadAsync` are here only for their types.

  /**
   * @override
   * @param {string} url
   * @param {(model: PackerModel) => void} onLoad
   * @param {(event: ProgressEvent) => void} [onProgress]
   * @param {(error: unknown) => void} [onError]
   */
  load(url, onLoad, onProgress, onError) {
    super.load(url, /** @type {(gltf: GLTF) => void} */ (onLoad), onProgress, onError);
  }

  /** @override @param {string} url @param {(event: ProgressEvent) => void} [onProgress] */
  loadAsync(url, onProgress) {
    return /** @type {Promise<PackerModel>} */ (super.loadAsync(url, onProgress));
  }

  /**
   * @override
   * @param {ArrayBuffer | Uint8Array | string} data
   * @param {string} path
   * @param {(model: PackerModel) => void} onLoad
   * @param {(error: any) => void} [onError]
   */
  parse(data, path, onLoad, onError = console.error) {
    this.parseAsync(data, path).then(onLoad).catch(onError);
  }

  /**
   * @override
   * @param {ArrayBuffer | Uint8Array | string} data Text is refused; GLTFLoader's type has it.
   * @param {string} [path] The address of the file's folder, with its last slash, for images that are stored apart.
   * @returns {Promise<PackerModel>}
   */
  async parseAsync(data, path) {
    if (typeof data === 'string') throw new TypeError('packer: a .pk file is bytes, not text');
    const folder = path || this.resourcePath;
    const options = { ...this.#options, path: folder, readImage: (/** @type {string} */ url) => this.#download(url) };
    const { glb, ...file } = await decodeForLoader(data, options, chooseStreamed);

    const { WorldPlugin } = file.hasWorlds ? await import('./world_plugin.js') : {};

    /** @type {{finish: (model: any) => Promise<PackerModel>}[]} */
    const plugins = [];
    const adders = [PackerPlugin, ...(WorldPlugin ? [WorldPlugin] : [])].map(
      (Plugin, index) => (/** @type {GLTFParser} */ parser) => (plugins[index] = new Plugin(parser, file)),
    );
    let model = await new Promise((resolve, reject) => {
      for (const adder of adders) this.register(adder); // for this file alone: `parse` has made its plugins when it returns
      try {
        super.parse(glb, folder, resolve, reject);
      } finally {
        for (const adder of adders) this.unregister(adder);
      }
    });
    for (const plugin of plugins) model = await plugin.finish(model);
    return model;
  }

  /** @param {string} url */
  async #download(url) {
    const data = await new FileLoader(this.manager)
      .setRequestHeader(this.requestHeader)
      .setWithCredentials(this.withCredentials)
      .setResponseType('arraybuffer')
      .loadAsync(url);
    return /** @type {ArrayBuffer} */ (data);
  }
}
