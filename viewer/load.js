// The two kinds of file, as exhibits.
import { PackerLoader } from 'packer-web/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Exhibit, triangleCount } from './exhibit.js';

/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Asset } from 'packer-web' */
/** @import { PackerModel } from 'packer-web/three' */
/** @import { Drawable } from './exhibit.js' */
/** @import { PackedFile } from './tool.js' */

/** @typedef {Awaited<ReturnType<typeof loadResult>>} Result */

/** @param {PackedFile} file @param {ArrayBuffer} bytes */
export async function loadResult(file, bytes) {
  const model = await new PackerLoader().parseAsync(bytes, file.image_folder ?? '/images/');
  const picture = model.meshes.length ? undefined : firstTexture(model.asset);
  if (picture) model.scene.add(picture);
  const exhibit = new Exhibit(model.scene, model.animations, model.nodes);
  const clipsAreNamed = model.asset.items.some(({ clip, name }) => clip && name);
  /** For each of the file's own clips, the inputs that it came from. */
  const inputsOfClips = model.asset.items.flatMap(({ clip }, item) =>
    clip ? [file.inputs.filter(({ items }) => items.includes(item)).map(({ name }) => name)] : [],
  );
  return {
    file,
    exhibit,
    clipsAreNamed,
    inputsOfClips,
    hasCaches: model.asset.caches.length > 0,
    hasTerrain: model.asset.items.some(({ terrain }) => terrain),
    groups: groupsOf(file, model, exhibit),
  };
}

/**
 * What can be shown by itself: each mesh, and each input. The keys are names, so that a choice outlasts a reload.
 * @param {PackedFile} file @param {PackerModel} model @param {Exhibit} exhibit
 */
function groupsOf(file, model, exhibit) {
  const lists = drawablesOfItems(model, exhibit);
  /** @type {Map<string, {drawables: Drawable[], item?: number, triangles?: number}>} */
  const groups = new Map();
  model.asset.items.forEach(({ name, mesh }, item) => {
    if (!lists[item].length) return;
    const triangles =
      mesh?.primitives.reduce((sum, primitive) => sum + primitive.triangles.length / 3, 0) ??
      triangleCount(lists[item]);
    groups.set(groups.has(`mesh ${name}`) ? `item ${item}` : `mesh ${name}`, {
      drawables: lists[item],
      item,
      triangles,
    });
  });
  for (const { name, items } of file.inputs) {
    const drawables = items.flatMap((item) => lists[item]);
    if (drawables.length) groups.set(`input ${name}`, { drawables });
  }
  return groups;
}

/** What draws each item, with its coarser levels. @param {PackerModel} model @param {Exhibit} exhibit */
function drawablesOfItems({ asset, nodes, meshes }, exhibit) {
  const unclaimed = meshes.filter(({ userData }) => userData.worldItem === undefined);
  const lists = asset.items.map(({ mesh }) =>
    unclaimed.splice(0, asset.nodes.length ? 0 : (mesh?.primitives.length ?? 0)),
  );
  const itemOf = new Map(asset.nodes.map(({ item }, index) => [nodes[index], item]));
  for (const mesh of unclaimed) lists[itemOf.get(exhibit.nodeOf(mesh)) ?? -1]?.push(mesh);
  for (const mesh of meshes) lists[mesh.userData.worldItem]?.push(mesh);
  return lists;
}

/** For a recipe that makes only textures. @param {Asset} asset */
function firstTexture(asset) {
  const recipe = asset.items.find((item) => item.recipe?.kind === 'texture')?.recipe;
  if (!recipe) return undefined;
  const map = new THREE.DataTexture(recipe.drawTexture(), recipe.width, recipe.height);
  Object.assign(map, {
    flipY: true,
    colorSpace: THREE.SRGBColorSpace,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
  const material = new THREE.MeshBasicMaterial({ map, transparent: true, side: THREE.DoubleSide, toneMapped: false });
  return new THREE.Mesh(new THREE.PlaneGeometry(recipe.width, recipe.height), material);
}

/** @param {ArrayBuffer} glb */
export async function loadSource(glb) {
  const gltf = await new GLTFLoader().parseAsync(glb, '');
  /** @type {THREE.Object3D[]} */
  const nodes = await gltf.parser.getDependencies('node');
  await addVisibility(gltf, nodes);
  return new Exhibit(gltf.scene, gltf.animations, nodes);
}

/** GLTFLoader passes over hidden nodes and the channels that switch them. @param {GLTF} gltf @param {THREE.Object3D[]} nodes */
async function addVisibility({ parser, animations }, nodes) {
  nodes.forEach((node, index) => {
    node.visible = parser.json.nodes[index].extensions?.KHR_node_visibility?.visible ?? true;
  });
  for (const [index, clip] of animations.entries()) {
    const { channels, samplers } = parser.json.animations[index];
    for (const { target, sampler } of channels) {
      const pointer = target.extensions?.KHR_animation_pointer?.pointer ?? '';
      const [, node] = /^\/nodes\/(\d+)\/extensions\/KHR_node_visibility\/visible$/.exec(pointer) ?? [];
      if (!node) continue;
      const times = await parser.getDependency('accessor', samplers[sampler].input);
      const values = await parser.getDependency('accessor', samplers[sampler].output);
      const name = `${nodes[Number(node)].uuid}.visible`;
      clip.tracks.push(new THREE.BooleanKeyframeTrack(name, times.array, Array.from(values.array, Boolean)));
    }
    clip.resetDuration();
  }
}
