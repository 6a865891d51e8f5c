// A three.js loader for .pk files, to use as you would GLTFLoader.
import { FileLoader, Loader, LoaderUtils } from 'three';
import { decode } from '../decode.js';
import { loadImages } from './images.js';
import { createMaterial, MaterialVariants } from './materials.js';
import { SceneBuilder } from './scene.js';

/** @import * as THREE from 'three' */
/** @import { Asset, DecodeOptions } from '../decode.js' */

/**
 * @typedef {object} PackerModel
 * @property {THREE.Group} scene
 * @property {THREE.AnimationClip[]} animations
 * @property {THREE.Object3D[]} nodes In the file's order.
 * @property {(THREE.Mesh | THREE.Points | THREE.LineSegments)[]} meshes One for each primitive of each node and level of detail.
 * @property {THREE.Skeleton[]} skins
 * @property {THREE.Material[]} materials Those that the meshes use.
 * @property {Asset} asset All that the file holds, as `decode` returns it.
 */

/** @extends {Loader<PackerModel>} */
export class PackerLoader extends Loader {
  /** @type {DecodeOptions} */
  #options = {};

  /** @param {DecodeOptions} options */
  setDecodeOptions(options) {
    this.#options = options;
    return this;
  }

  /**
   * @override
   * @param {string} url
   * @param {(model: PackerModel) => void} onLoad
   * @param {(event: ProgressEvent) => void} [onProgress]
   * @param {(error: unknown) => void} [onError]
   */
  load(url, onLoad, onProgress, onError = console.error) {
    this.manager.itemStart(url); // so that the manager waits for the decoding too
    this.#download(this.path + url, onProgress)
      .then((data) => this.parseAsync(data, this.resourcePath || LoaderUtils.extractUrlBase(this.path + url)))
      .then(onLoad, (error) => {
        onError(error);
        this.manager.itemError(url);
      })
      .finally(() => this.manager.itemEnd(url));
  }

  /** @param {string} url @param {(event: ProgressEvent) => void} [onProgress] */
  async #download(url, onProgress) {
    const data = await new FileLoader(this.manager)
      .setRequestHeader(this.requestHeader)
      .setWithCredentials(this.withCredentials)
      .setResponseType('arraybuffer')
      .loadAsync(url, onProgress);
    return /** @type {ArrayBuffer} */ (data);
  }

  /**
   * @param {ArrayBuffer | Uint8Array} data
   * @param {string} path The address of the file's folder, with its last slash, for images that are stored apart.
   * @returns {Promise<PackerModel>}
   */
  async parseAsync(data, path = this.resourcePath) {
    const asset = await decode(data, this.#options);
    const images = await loadImages(asset, (url) => this.#download((path || './') + url));
    const builder = new SceneBuilder(
      asset,
      new MaterialVariants(asset.materials.map((source) => createMaterial(source, images))),
    );
    const { scene, nodes, meshes, skins } = builder;
    const animations = asset.items.flatMap(({ name, clip }, index) =>
      clip ? builder.createClip(name || `clip_${index}`, clip, index) : [],
    );
    const materials = [...new Set(meshes.flatMap((mesh) => mesh.material))];
    return { scene, animations, nodes, meshes, skins, materials, asset };
  }
}
