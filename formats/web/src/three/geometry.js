// A primitive as a BufferGeometry, with the attribute names that three.js gives a glTF's.
import { BufferAttribute, BufferGeometry } from 'three';

/** @import { Attribute, Primitive } from '../decode.js' */

const jointsPerVertex = 4; // all that three.js skins with

/** @param {Attribute} attribute */
function nameOf({ semantic, set, name }) {
  if (semantic === 'custom') return name.toLowerCase();
  if (semantic === 'joints') return 'skinIndex';
  if (semantic === 'weights') return 'skinWeight';
  return set ? `${semantic}${semantic === 'uv' ? '' : '_'}${set}` : semantic;
}

/** The first four of each vertex's joints or weights, which are its largest. @param {Attribute} attribute */
function skinAttribute({ semantic, values, width }) {
  const count = values.length / width;
  const four = new (semantic === 'joints' ? Uint16Array : Float32Array)(count * jointsPerVertex);
  for (let vertex = 0; vertex < count; vertex++) {
    const first = vertex * width;
    four.set(values.subarray(first, first + Math.min(width, jointsPerVertex)), vertex * jointsPerVertex);
  }
  return new BufferAttribute(four, jointsPerVertex);
}

/** @param {Primitive} primitive @param {number} targetCount */
export function createGeometry(primitive, targetCount) {
  const geometry = new BufferGeometry();
  const indices = primitive.faceSize === 1 || primitive.faceSize === 2 ? primitive.indices : primitive.triangles;
  geometry.setIndex(new BufferAttribute(primitive.vertexCount < 65536 ? new Uint16Array(indices) : indices, 1));
  geometry.userData = primitive.extras;
  geometry.morphTargetsRelative = true;

  const morphs = geometry.morphAttributes;
  for (const attribute of primitive.attributes) {
    const { semantic, values, width, target } = attribute;
    const name = nameOf(attribute);
    if (target < 0) {
      const skins = semantic === 'joints' || semantic === 'weights';
      geometry.setAttribute(name, skins ? skinAttribute(attribute) : new BufferAttribute(values, width));
    } else if (name === 'position' || name === 'normal' || name === 'color') {
      // A target that leaves this primitive alone has no attribute, but three.js wants one for each.
      morphs[name] ??= Array(targetCount).fill(new BufferAttribute(new Float32Array(values.length), width));
      morphs[name][target] = new BufferAttribute(values, width);
    }
  }
  return geometry;
}
