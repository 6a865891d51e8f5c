// Nodes, meshes, skins and clips as three.js objects.
import * as THREE from 'three';
import { createCachedParts } from './caches.js';
import { createGeometry } from './geometry.js';

/** @import { Asset, Clip, Node } from '../decode.js' */
/** @import { CachedPart } from './caches.js' */
/** @import { MaterialVariants } from './materials.js' */
/** @typedef {THREE.Mesh | THREE.Points | THREE.LineSegments} Drawable */

const trackKinds = {
  translation: { Track: THREE.VectorKeyframeTrack, path: 'position' },
  rotation: { Track: THREE.QuaternionKeyframeTrack, path: 'quaternion' },
  scale: { Track: THREE.VectorKeyframeTrack, path: 'scale' },
  weights: { Track: THREE.NumberKeyframeTrack, path: 'morphTargetInfluences' },
};

/** A level is drawn from where its error looks this small: a pixel of 900 across 50 degrees. */
const unseenAngle = 0.001;

export class SceneBuilder {
  #asset;
  #materials;
  #geometries;
  /** What a geometry cache moves in each node, by primitive. @type {Map<Node | undefined, CachedPart[]>} */
  #cached = new Map();
  /** @type {Set<string>} */
  #names = new Set();
  /** What each node draws. @type {Drawable[][]} */
  #drawables;

  /** @param {Asset} asset @param {MaterialVariants} materials */
  constructor(asset, materials) {
    this.#asset = asset;
    this.#materials = materials;
    this.#geometries = asset.items.map(({ mesh, targets }) =>
      (mesh?.primitives ?? []).map((primitive) => createGeometry(primitive, targets.length)),
    );
    for (const part of createCachedParts(asset)) {
      const parts = this.#cached.get(asset.nodes[part.node]) ?? [];
      parts[part.primitive] = part;
      this.#cached.set(asset.nodes[part.node], parts);
    }
    this.scene = Object.assign(new THREE.Group(), { name: asset.name, userData: { ...asset.extras } });

    const joints = new Set(asset.skins.flatMap((skin) => [...skin.joints]));
    this.#drawables = asset.nodes.map((node) =>
      this.#levelsOf(node.item).flatMap(({ item }) => this.#createDrawables(item, node)),
    );
    this.nodes = asset.nodes.map((node, index) => this.#createNode(node, this.#drawables[index], joints.has(index)));
    asset.nodes.forEach((node, index) => (this.nodes[node.parent] ?? this.scene).add(this.nodes[index]));
    if (!asset.nodes.length) this.#drawables = asset.items.map((_, item) => this.#createDrawables(item));

    this.meshes = this.#drawables.flat();
    const nodes = new Set(this.nodes);
    for (const mesh of this.meshes) {
      if (!mesh.parent) this.scene.add(mesh);
      if (!nodes.has(mesh)) mesh.name = this.#uniqueName(mesh.name);
    }
    this.skins = asset.skins.map(({ joints, inverseBinds }) => {
      const bones = Array.from(joints, (joint) => /** @type {THREE.Bone} */ (this.nodes[joint]));
      return new THREE.Skeleton(
        bones,
        bones.map((_, joint) => new THREE.Matrix4().fromArray(inverseBinds, 16 * joint)),
      );
    });
    asset.nodes.forEach((node, index) => this.#bind(node, this.#drawables[index]));
    this.scene.updateMatrixWorld();
    this.scene.traverse((object) => object instanceof THREE.LOD && scaleDistances(object));
  }

  /** A clip that starts at 0, whatever the source's clock said. @param {string} name @param {Clip} clip @param {number} item */
  createClip(name, { start, end, tracks }, item) {
    const keyframeTracks = tracks.flatMap(({ node, property, interpolation, times, values }) => {
      const keyTimes = times.map((time) => time - start);
      if (property === 'visibility') {
        return new THREE.BooleanKeyframeTrack(
          `${this.nodes[node].name}.visible`,
          keyTimes,
          Array.from(values, Boolean),
        );
      }
      const { Track, path } = trackKinds[property];
      const mode = interpolation === 'step' ? THREE.InterpolateDiscrete : THREE.InterpolateLinear;
      const morphed = property === 'weights' && this.#drawables[node].length > 0;
      const objects = morphed ? this.#drawables[node].filter((mesh) => mesh.morphTargetInfluences) : [this.nodes[node]];
      return objects.map((object) => new Track(`${object.name}.${path}`, keyTimes, values, mode));
    });
    const cacheTracks = [...this.#cached.values()].flat().flatMap((part) => part.createTracks(item, start));
    return new THREE.AnimationClip(name, end - start, [...keyframeTracks, ...cacheTracks]);
  }

  /** An item and its coarser levels. @param {number} item or -1 */
  #levelsOf(item) {
    const levels = [{ item, error: 0 }];
    for (let next; (next = this.#asset.items[levels[levels.length - 1].item]?.coarserLevel);) levels.push(next);
    return levels;
  }

  /** Null for a node whose mesh has no levels. @param {Node} node @param {Drawable[]} drawables of all its levels */
  #createLod(node, drawables) {
    const levels = this.#levelsOf(node.item);
    if (levels.length === 1) return null;
    const lod = new THREE.LOD();
    for (const { item, error } of levels) {
      const group = Object.assign(new THREE.Group(), { visible: item === node.item, userData: { error } });
      lod.addLevel(group.add(...drawables.filter(({ userData }) => userData.item === item)), error / unseenAngle);
    }
    return lod;
  }

  /** Tracks find objects by name, so each gets its own, without the characters of a track's path. @param {string} text */
  #uniqueName(text) {
    const base = THREE.PropertyBinding.sanitizeNodeName(text) || 'node';
    let name = base;
    for (let copy = this.#names.size; this.#names.has(name); copy++) name = `${base}_${copy}`;
    this.#names.add(name);
    return name;
  }

  /** @param {number} index of an item, or -1 @param {Node} [node] @returns {Drawable[]} */
  #createDrawables(index, node) {
    const item = this.#asset.items[index];
    if (!item?.mesh) return [];
    const { origin, primitives } = item.mesh;
    return primitives.map(({ faceSize, material, group }, place) => {
      const cached = index === node?.item ? this.#cached.get(node)?.[place] : undefined;
      const geometry = cached?.geometry ?? this.#geometries[index][place];
      const skinned = node && node.skin >= 0 && geometry.hasAttribute('skinIndex');
      /** @type {new (geometry: THREE.BufferGeometry, material: THREE.Material) => Drawable} */
      const Kind =
        faceSize === 1 ? THREE.Points : faceSize === 2 ? THREE.LineSegments : skinned ? THREE.SkinnedMesh : THREE.Mesh;
      const drawable = new Kind(geometry, this.#materials.get(material, faceSize, geometry));
      drawable.name = group || item.name || 'mesh';
      drawable.position.fromArray(origin);
      drawable.userData = { ...item.extras, item: index, primitive: place };
      cached?.attach(drawable);
      if (drawable.morphTargetInfluences && item.targets.length) {
        drawable.morphTargetInfluences = item.targets.map(({ weight }, target) => node?.weights?.[target] ?? weight);
        drawable.morphTargetDictionary = Object.fromEntries(
          item.targets.map(({ name }, target) => [name || target, target]),
        );
      }
      return drawable;
    });
  }

  /** As with a glTF, a node with one primitive is that mesh. @param {Node} node @param {Drawable[]} drawables @param {boolean} isJoint */
  #createNode(node, drawables, isJoint) {
    const lod = this.#createLod(node, drawables);
    const parts = lod ? [lod] : drawables;
    const isPart = !isJoint && parts.length === 1 && parts[0].position.lengthSq() === 0;
    /** @type {THREE.Object3D} */
    const object = isPart ? parts[0] : isJoint ? new THREE.Bone() : new THREE.Group();
    if (!isPart) for (const part of parts) object.add(part);
    object.name = this.#uniqueName(node.name);
    Object.assign(object.userData, node.extras, { name: node.name });
    object.visible = !node.hidden;
    object.position.fromArray(node.translation);
    object.quaternion.fromArray(node.rotation);
    object.scale.fromArray(node.scale);
    if (node.matrix) {
      object.matrix.fromArray(node.matrix);
      object.matrixAutoUpdate = false;
    }
    return object;
  }

  /** @param {Node} node @param {Drawable[]} drawables */
  #bind(node, drawables) {
    const [x, y, z] = this.#asset.items[node.item]?.mesh?.origin ?? [];
    for (const mesh of drawables) {
      if (!(mesh instanceof THREE.SkinnedMesh)) continue;
      mesh.normalizeSkinWeights();
      mesh.bind(this.skins[node.skin], new THREE.Matrix4().makeTranslation(x, y, z));
    }
  }
}

/** Errors are in a mesh's own units, and distances in the world's. @param {THREE.LOD} lod */
function scaleDistances(lod) {
  const [mesh] = lod.levels[0].object.children;
  const skeleton = mesh instanceof THREE.SkinnedMesh ? mesh.skeleton : null;
  const matrix = skeleton ? skeleton.bones[0].matrixWorld.clone().multiply(skeleton.boneInverses[0]) : lod.matrixWorld;
  for (const level of lod.levels) level.distance *= matrix.getMaxScaleOnAxis() || 1;
}
