// Levels of detail as THREE.LOD. The GLB has each as a mesh, but no node that shows a coarser one.

/** @import * as THREE from 'three' */
/** @import { Asset } from '../decode.js' */
/** @import { Showing } from './plugin.js' */
/** @typedef {{holder: number, error: number}} Level a node of the GLB, and how far it is from the full mesh */

/** A level is drawn from where its error looks this small: a pixel of 900 across 50 degrees. */
const unseenAngle = 0.001;

/** @param {any} mesh of glTF */
const targetCountOf = (mesh) => mesh.primitives[0].targets?.length ?? 0;

/** Moves a node's mesh to a new child, and adds one for each coarser mesh. @param {any} json @param {number} parent @param {number[]} coarser */
function addLevelNodes(json, parent, coarser) {
  const { mesh: full, skin, weights, ...node } = json.nodes[parent];
  /** Those that the node's morph weights fit. @type {number[]} */
  const morphed = [];
  const holders = [full, ...coarser].map((mesh) => {
    const fits = targetCountOf(json.meshes[mesh]) === targetCountOf(json.meshes[full]);
    if (fits) morphed.push(json.nodes.length);
    return json.nodes.push({ mesh, skin, weights: fits ? weights : undefined }) - 1;
  });
  json.nodes[parent] = { ...node, children: [...holders, ...(node.children ?? [])] };
  for (const animation of targetCountOf(json.meshes[full]) > 0 ? (json.animations ?? []) : []) {
    animation.channels = animation.channels.flatMap((/** @type {any} */ channel) =>
      channel.target.node === parent && channel.target.path === 'weights'
        ? morphed.map((node) => ({ ...channel, target: { node, path: 'weights' } }))
        : channel,
    );
  }
  return holders;
}

/**
 * Gives each level a node and a showing. Returns the levels of each node that is to be a LOD.
 * @param {any} json
 * @param {Asset} asset
 * @param {Showing[]} showings
 * @param {Int32Array} meshOfItem
 */
export function planLevels(json, asset, showings, meshOfItem) {
  /** @type {Map<number, Level[]>} */
  const lods = new Map();
  for (const showing of [...showings]) {
    const coarser = [];
    for (let next = asset.items[showing.item].coarserLevel; next; next = asset.items[next.item].coarserLevel)
      if (meshOfItem[next.item] >= 0) coarser.push(next);
    if (coarser.length === 0) continue;
    const meshes = coarser.map(({ item }) => meshOfItem[item]);
    const [full, ...holders] = addLevelNodes(json, showing.holder, meshes);
    const levels = coarser.map((level, index) => ({ ...level, node: showing.node, holder: holders[index] }));
    lods.set(showing.holder, [{ holder: full, error: 0 }, ...levels]);
    showing.holder = full;
    showings.splice(showings.indexOf(showing) + 1, 0, ...levels);
  }
  return lods;
}

/** Errors are in a mesh's own units, and distances in the world's. @param {THREE.Object3D} full */
function scaleOf(full) {
  const skinned = /** @type {THREE.SkinnedMesh | undefined} */ (full.getObjectByProperty('isSkinnedMesh', true));
  const { bones, boneInverses } = skinned?.skeleton ?? {};
  const matrix = bones && boneInverses ? bones[0].matrixWorld.clone().multiply(boneInverses[0]) : full.matrixWorld;
  return matrix.getMaxScaleOnAxis() || 1;
}

/** @param {THREE.Object3D[]} objects of the GLB's nodes @param {number} node @param {Level[]} levels */
export function finishLod(objects, node, levels) {
  // It is the node itself, unless that is also a joint, a camera or a light.
  const lod = /** @type {THREE.LOD} */ ([objects[node], ...objects[node].children].find((each) => 'isLOD' in each));
  const scale = scaleOf(objects[levels[0].holder]);
  levels.forEach(({ holder, error }, index) => {
    objects[holder].visible = index === 0;
    objects[holder].userData.error = error;
    lod.addLevel(objects[holder], (scale * error) / unseenAngle);
  });
}
