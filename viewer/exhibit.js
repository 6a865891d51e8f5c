// A loaded file on show: its pose, its look, and which of its meshes are drawn.
import * as THREE from 'three';
import { boxOfInstances, isEmitter } from './instances.js';
import { Looks } from './looks.js';

/** @typedef {THREE.Mesh | THREE.Points | THREE.Line} Drawable */

/** The loader shows a level from where its error spans this angle. */
const levelAngle = 0.001;

const offset = new THREE.Vector3();

/** @param {THREE.Object3D} object @returns {object is Drawable} */
const isDrawable = (object) =>
  object instanceof THREE.Mesh || object instanceof THREE.Points || object instanceof THREE.Line;

/** In world space, as it is posed. @param {Drawable} drawable @param {number} vertex @param {THREE.Vector3} into */
export function placeVertex(drawable, vertex, into) {
  if (drawable instanceof THREE.Mesh)
    return drawable.getVertexPosition(vertex, into).applyMatrix4(drawable.matrixWorld);
  const { attributes, morphAttributes } = drawable.geometry;
  into.fromBufferAttribute(attributes.position, vertex);
  morphAttributes.position?.forEach((offsets, target) => {
    into.addScaledVector(offset.fromBufferAttribute(offsets, vertex), drawable.morphTargetInfluences?.[target] ?? 0);
  });
  return into.applyMatrix4(drawable.matrixWorld);
}

/** @param {Drawable} drawable */
export const cornerCount = ({ geometry }) => (geometry.index ?? geometry.attributes.position).count;

/** Of each copy, but not of particles. @param {Drawable[]} drawables */
export const triangleCount = (drawables) =>
  drawables
    .filter((each) => each instanceof THREE.Mesh && !isEmitter(each))
    .reduce((sum, each) => sum + (cornerCount(each) / 3) * (each instanceof THREE.InstancedMesh ? each.count : 1), 0);

/** @param {THREE.Object3D} root */
function drawablesIn(root) {
  /** @type {Drawable[]} */
  const found = [];
  root.traverse((object) => isDrawable(object) && found.push(object));
  return found;
}

export class Exhibit {
  /** @type {Set<string> | undefined} */
  #names;
  #mixer;
  #nodes;
  #drawables;
  /** @type {THREE.LOD[]} */
  #lods = [];
  /** @type {THREE.AnimationAction | undefined} */
  #action;

  /** @param {THREE.Object3D} scene @param {THREE.AnimationClip[]} clips @param {THREE.Object3D[]} nodes */
  constructor(scene, clips, nodes) {
    this.clips = clips;
    this.root = new THREE.Group().add(scene);
    this.#mixer = new THREE.AnimationMixer(scene);
    this.#nodes = new Set(nodes);
    this.isSkeleton = drawablesIn(scene).length === 0;
    if (this.isSkeleton) {
      for (const node of nodes) Object.assign(node, { isBone: true });
      const bones = new THREE.SkeletonHelper(scene);
      this.root.add(bones.setColors(new THREE.Color('#ff9d2e'), new THREE.Color('#2ee6ff')));
    }
    this.#drawables = drawablesIn(this.root);
    for (const each of this.#drawables) each.frustumCulled = false; // clips move it out of the bounds that three.js knows
    scene.traverse((object) => {
      if (object instanceof THREE.Light) object.layers.disableAll(); // every file is seen in the same light
      if (object instanceof THREE.LOD) this.#lods.push(Object.assign(object, { autoUpdate: false }));
    });
    this.looks = new Looks(this.#drawables.filter((each) => !isEmitter(each)));
  }

  /** @param {THREE.AnimationClip | undefined} clip none for the rest pose @param {number} time */
  pose(clip, time) {
    if (clip !== this.#action?.getClip()) {
      this.#mixer.stopAllAction();
      this.#action = clip && this.#mixer.clipAction(clip).play();
    }
    if (this.#action) this.#action.time = time;
    this.#mixer.update(0);
    this.root.updateMatrixWorld();
  }

  /** The file's node that a mesh belongs to. @param {THREE.Object3D} drawable */
  nodeOf(drawable) {
    /** @type {THREE.Object3D | null} */
    let node = drawable;
    while (node && !this.#nodes.has(node)) node = node.parent;
    return node ?? drawable;
  }

  /** @param {THREE.Object3D} drawable */
  nameOf(drawable) {
    const { userData, name } = this.nodeOf(drawable);
    return userData.name ?? name;
  }

  /** @param {string} name */
  hasNodeNamed(name) {
    return (this.#names ??= new Set(this.#drawables.map((each) => this.nameOf(each)))).has(name);
  }

  /** @param {Set<string>} names of nodes */
  drawablesNamed(names) {
    return this.#drawables.filter((each) => names.has(this.nameOf(each)));
  }

  /** @param {Drawable[]} drawables none for all */
  showOnly(drawables) {
    const chosen = new Set(drawables);
    // Not by `visible`, which clips set, and which would hide a mesh's children.
    for (const each of this.#drawables) each.layers.mask = Number(!chosen.size || chosen.has(each));
  }

  /** For each level of detail, its triangles and its largest error. A mesh with fewer levels counts with its last. */
  levels() {
    const count = this.#lods.reduce((most, { levels }) => Math.max(most, levels.length), 0);
    return Array.from({ length: count }, (_, index) => {
      const levels = this.#lods.map(({ levels }) => levels[Math.min(index, levels.length - 1)]);
      return {
        triangles: triangleCount(levels.flatMap(({ object }) => drawablesIn(object))),
        error: levels.reduce((most, { distance }) => Math.max(most, distance * levelAngle), 0),
      };
    });
  }

  /** @param {number} level or -1 to go by the distance @param {THREE.Camera} camera */
  showLevel(level, camera) {
    for (const lod of this.#lods) {
      const chosen = Math.min(level, lod.levels.length - 1);
      if (level < 0) lod.update(camera);
      else lod.levels.forEach(({ object }, index) => (object.visible = index === chosen));
    }
  }

  /** Those that are drawn now. */
  shown() {
    /** @type {Drawable[]} */
    const found = [];
    this.root.traverseVisible((object) => isDrawable(object) && object.layers.mask && found.push(object));
    return found;
  }

  /** Around what is drawn now. @param {number} mostVertices to look at, of each mesh */
  bounds(mostVertices = Infinity) {
    const box = new THREE.Box3();
    const place = new THREE.Vector3();
    for (const drawable of this.shown()) {
      if (drawable instanceof THREE.InstancedMesh) {
        box.union(boxOfInstances(drawable));
        continue;
      }
      const { count } = drawable.geometry.attributes.position;
      const step = Math.max(1, Math.floor(count / mostVertices));
      for (let vertex = 0; vertex < count; vertex += step) box.expandByPoint(placeVertex(drawable, vertex, place));
    }
    return box;
  }

  dispose() {
    this.looks.dispose();
    for (const each of this.#drawables) {
      const textures = Object.values(each.material).filter((value) => value instanceof THREE.Texture);
      for (const resource of [each.geometry, each.material, ...textures].flat()) resource.dispose();
      if (each instanceof THREE.SkinnedMesh) each.skeleton.dispose();
      if (each instanceof THREE.InstancedMesh) each.dispose();
    }
  }
}
