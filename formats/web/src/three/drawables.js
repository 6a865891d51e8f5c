/** @import * as THREE from 'three' */
/** @import { Drawable } from './plugin.js' */

/** What a node itself draws. @param {THREE.Object3D} object @param {Set<THREE.Object3D>} nodes @returns {Drawable[]} */
export function drawablesOf(object, nodes) {
  const parts = object.children.flatMap((child) => (nodes.has(child) ? [] : drawablesOf(child, nodes)));
  return 'geometry' in object ? [/** @type {Drawable} */ (object), ...parts] : parts;
}
