// Poses and pictures of models, in the browser. three.js's own GLTFLoader is the reference.
import { PackerLoader } from 'packer-web/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @typedef {{scene: THREE.Object3D, animations: THREE.AnimationClip[]}} Model */

/** @param {string} url @returns {Promise<Model>} */
const load = (url) => (url.endsWith('.pk') ? new PackerLoader() : new GLTFLoader()).loadAsync(url);

/** The world-space vertices, or else a point on each node, at a share of a clip, or at rest. @param {Model} model @param {number} index @param {number} share */
function posedVertices({ scene, animations }, index, share) {
  const mixer = new THREE.AnimationMixer(scene);
  const clip = animations[index];
  if (clip) {
    const start = Math.min(...clip.tracks.map((track) => track.times[0]), clip.duration);
    mixer.clipAction(clip).play();
    mixer.setTime(start + (clip.duration - start) * share);
  }
  scene.updateMatrixWorld();
  /** @type {THREE.Vector3[]} */
  const vertices = [];
  scene.traverse((object) => {
    if (!(object instanceof THREE.Mesh || object instanceof THREE.Line || object instanceof THREE.Points)) return;
    const positions = object.geometry.attributes.position;
    for (let vertex = 0; vertex < positions.count; vertex++) {
      const place = new THREE.Vector3().fromBufferAttribute(positions, vertex);
      if (object instanceof THREE.Mesh) object.getVertexPosition(vertex, place);
      vertices.push(place.applyMatrix4(object.matrixWorld));
    }
  });
  if (!vertices.length) scene.traverse((node) => vertices.push(node.localToWorld(new THREE.Vector3(1, 2, 3))));
  mixer.stopAllAction();
  return vertices;
}

/** @param {THREE.Vector3[]} from @param {THREE.Vector3[]} to */
function furthest(from, to) {
  const sample = from.filter((_, index) => index % Math.ceil(from.length / 300) === 0);
  return Math.max(
    ...sample.map((point) => to.reduce((least, other) => Math.min(least, point.distanceTo(other)), Infinity)),
  );
}

/** How far two models are apart through all their clips, and how far the first one moves. @param {string[]} urls */
export async function comparePoses(urls) {
  const [first, second] = await Promise.all(urls.map(load));
  const rest = posedVertices(first, -1, 0);
  let gap = furthest(rest, posedVertices(second, -1, 0));
  let motion = 0;
  for (const clip of first.animations.keys()) {
    for (const share of [0.13, 0.71]) {
      const [a, b] = [first, second].map((model) => posedVertices(model, clip, share));
      gap = Math.max(gap, furthest(a, b), furthest(b, a));
      motion = Math.max(motion, furthest(a, rest));
    }
  }
  return { gap, motion, vertices: rest.length, clips: [first, second].map((model) => model.animations.length) };
}

/** The first mesh's normals, with its morph targets as the shader adds them. @param {THREE.Object3D} scene */
function shownNormals(scene) {
  const mesh = /** @type {THREE.Mesh} */ (scene.getObjectByProperty('isMesh', true));
  const { attributes, morphAttributes } = mesh.geometry;
  const normals = Array.from(attributes.normal.array, (value, index) =>
    (mesh.morphTargetInfluences ?? []).reduce(
      (sum, weight, target) => sum + weight * Number(morphAttributes.normal?.[target].array[index]),
      value,
    ),
  );
  return { normals, targets: mesh.morphTargetInfluences?.length ?? 0 };
}

/** How far two models' normals are apart between two frames, and how far the first one's turn. @param {string[]} urls */
export async function compareNormals(urls) {
  const models = await Promise.all(urls.map(load));
  const rest = shownNormals(models[0].scene);
  const [first, second] = models.map(({ scene, animations }) => {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    mixer.setTime(0.21);
    return shownNormals(scene).normals;
  });
  const from = (/** @type {number[]} */ other) =>
    Math.max(...first.map((value, index) => Math.abs(value - other[index])));
  return { gap: from(second), turn: from(rest.normals), targets: rest.targets };
}

/** The meshes that are drawn at rest, and at each half second of the first clip. @param {string[]} urls */
export async function drawnMeshes([url]) {
  const { scene, animations } = await load(url);
  const drawn = () => {
    /** @type {string[]} */
    const names = [];
    scene.traverseVisible((object) => object instanceof THREE.Mesh && names.push(object.name));
    return names.join();
  };
  const atRest = drawn();
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  return [atRest, ...[0, 0.5, 1, 1.5].map((time) => mixer.setTime(time) && drawn())];
}

/** The mean difference of two models' pictures, in 255ths, where either shows. @param {string[]} urls */
export async function comparePictures(urls, size = 192) {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(size, size);
  const camera = new THREE.PerspectiveCamera(30).translateY(1.2).translateZ(2);
  const pictures = (await Promise.all(urls.map(load))).map(({ scene }) => {
    renderer.render(new THREE.Scene().add(scene, new THREE.DirectionalLight(0xffffff, 3).translateZ(0.6)), camera);
    const pixels = new Uint8Array(4 * size * size);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.filter((_, index) => index % 4 === 0);
  });
  const lit = [...pictures[0].keys()].filter((pixel) => pictures[0][pixel] || pictures[1][pixel]);
  return {
    lit: lit.length,
    difference: lit.reduce((sum, pixel) => sum + Math.abs(pictures[0][pixel] - pictures[1][pixel]), 0) / lit.length,
  };
}

/** @param {string[]} urls */
export async function describe([url]) {
  const { meshes, skins, materials, animations } = await new PackerLoader().loadAsync(url);
  return {
    meshes: meshes.map((mesh) => mesh.type),
    joints: skins.map((skin) => skin.bones.length),
    materials: materials.map((material) => [material.name, /** @type {any} */ (material).normalMap?.image.width ?? 0]),
    maps: materials.map((material) => /** @type {any} */ (material).map?.image.width ?? 0),
    clips: animations.map((clip) => clip.name),
  };
}

/** The triangles that are drawn from each of some distances. @param {string[]} words an address, then the distances */
export async function trianglesFrom([url, ...distances]) {
  const { scene } = await new PackerLoader().loadAsync(url);
  const renderer = new THREE.WebGLRenderer();
  const triangles = distances.map((distance) => {
    renderer.render(scene, new THREE.PerspectiveCamera(50, 1, 0.1, 1e6).translateZ(Number(distance)));
    return renderer.info.render.triangles;
  });
  return { triangles, kind: scene.children[0].type };
}

/** How many LODs there are, and how far the first clip moves each level of the first. @param {string[]} urls */
export async function describeLevels([url]) {
  const { scene, animations } = await new PackerLoader().loadAsync(url);
  const lods = /** @type {THREE.LOD[]} */ (scene.getObjectsByProperty('isLOD', true));
  const boxes = () => {
    scene.updateMatrixWorld();
    return lods[0].levels.map(({ object }) => new THREE.Box3().setFromObject(object, true));
  };
  const rest = boxes();
  const mixer = new THREE.AnimationMixer(scene);
  for (const clip of animations.slice(0, 1)) mixer.clipAction(clip).play().time = 0.6 * clip.duration;
  mixer.update(0);
  const motions = boxes().map(
    ({ min, max }, level) => min.distanceTo(rest[level].min) + max.distanceTo(rest[level].max),
  );
  return { lods: lods.length, levels: rest.length, motions };
}

/** The first key's time, or null, and the duration of each clip. @param {string[]} urls */
export async function spansOfClips([url]) {
  const { animations } = await load(url);
  return animations.map(({ tracks, duration }) => [
    tracks.length ? Math.min(...tracks.map(({ times }) => times[0])) : null,
    duration,
  ]);
}
