// Colours each connected piece of a mesh.
import { BufferAttribute, Color } from 'three';

/** @import { BufferGeometry } from 'three' */

const goldenRatio = 0.618034; // steps of this size keep successive hues far apart

/**
 * Vertices at one place count as connected, so a UV seam does not split a part.
 * @param {BufferGeometry} geometry
 * @param {{count: number}} parts how many have been coloured so far
 */
export function partColors(geometry, parts) {
  const positions = geometry.attributes.position;
  /** @type {Map<string, number>} */
  const firstAt = new Map();
  const leaders = Uint32Array.from({ length: positions.count }, (_, vertex) => {
    const place = [positions.getX(vertex), positions.getY(vertex), positions.getZ(vertex)].join();
    if (!firstAt.has(place)) firstAt.set(place, vertex);
    return firstAt.get(place) ?? vertex;
  });
  const leaderOf = (/** @type {number} */ vertex) => {
    while (leaders[vertex] !== vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  };
  const indices = geometry.index?.array ?? [];
  for (let corner = 0; corner < indices.length; corner++) {
    leaders[leaderOf(indices[corner])] = leaderOf(indices[corner - (corner % 3)]);
  }

  /** @type {Color[]} */
  const colorOf = [];
  const colors = new Float32Array(3 * positions.count);
  for (let vertex = 0; vertex < positions.count; vertex++) {
    const color = (colorOf[leaderOf(vertex)] ??= new Color().setHSL((parts.count++ * goldenRatio) % 1, 0.8, 0.4));
    color.toArray(colors, 3 * vertex);
  }
  return new BufferAttribute(colors, 3);
}
