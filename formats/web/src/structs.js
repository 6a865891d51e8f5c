// The structs of formats/include as they lie in 32-bit WebAssembly memory, field by field.
// __NO_SIDE_EFFECTS__ lets a bundle leave out those that it does not read.

/** @import { Heap } from './heap.js' */
/** @template T @typedef {{size: number, read: (heap: Heap, address: number) => T}} Field */

/** @type {Field<number>} */
export const unsigned = { size: 4, read: (heap, address) => heap.view.getUint32(address, true) };
/** @type {Field<number>} */
const signed = { size: 4, read: (heap, address) => heap.view.getInt32(address, true) };
/** @type {Field<number>} */
const float = { size: 4, read: (heap, address) => heap.view.getFloat32(address, true) };
/** @type {Field<number>} */
const double = { size: 8, read: (heap, address) => heap.view.getFloat64(address, true) };
/** @type {Field<string>} */
const text = { size: 4, read: (heap, address) => heap.text(unsigned.read(heap, address)) };
/** @type {Field<any>} */
const json = { size: 4, read: (heap, address) => JSON.parse(text.read(heap, address) || '{}') };
/** @type {Field<number>} */
const byte = { size: 1, read: (heap, address) => heap.view.getUint8(address) };
const pointer = unsigned;

/** @template T @param {Field<T>} field @param {number} count @returns {Field<T[]>} */
export const arrayOf = /* @__NO_SIDE_EFFECTS__ */ (field, count) => ({
  size: field.size * count,
  read: (heap, address) => Array.from({ length: count }, (_, index) => field.read(heap, address + index * field.size)),
});

/** @template {string} const T @param {T[]} names @returns {Field<T>} */
const oneOf = /* @__NO_SIDE_EFFECTS__ */ (...names) => ({
  size: 4,
  read: (heap, address) => names[unsigned.read(heap, address)],
});

/**
 * @template {Record<string, Field<unknown>>} T
 * @param {T} fields
 * @returns {Field<{[Name in keyof T]: ReturnType<T[Name]['read']>}> & {fields: T}}
 */
const struct = /* @__NO_SIDE_EFFECTS__ */ (fields) => ({
  fields,
  size: Object.values(fields).reduce((sum, field) => sum + field.size, 0),
  read(heap, address) {
    /** @type {any} */
    const value = {};
    for (const [name, field] of Object.entries(fields)) {
      value[name] = field.read(heap, address);
      address += field.size;
    }
    return value;
  },
});

const vector = arrayOf(float, 3);
const interpolation = oneOf('step', 'linear');

export const attribute = struct({
  values: pointer,
  name: text,
  semantic: oneOf('position', 'normal', 'tangent', 'uv', 'color', 'joints', 'weights', 'custom'),
  type: unsigned,
  width: unsigned,
  set: unsigned,
  target: signed,
});

export const primitive = struct({
  attributes: pointer,
  indices: pointer,
  faceSizes: pointer,
  group: text,
  extras: json,
  attributeCount: unsigned,
  vertexCount: unsigned,
  indexCount: unsigned,
  faceCount: unsigned,
  faceSize: unsigned,
  material: signed,
});

export const morphTarget = struct({ name: text, weight: float });
export const mesh = struct({ origin: arrayOf(double, 3), primitives: pointer, primitiveCount: unsigned });
export const transform = struct({ rotation: arrayOf(float, 4), translation: vector, scale: vector });
export const clip = struct({ start: float, end: float, trackCount: unsigned });

export const track = struct({
  node: unsigned,
  property: oneOf('translation', 'rotation', 'scale', 'weights', 'visibility'),
  interpolation,
  keyCount: unsigned,
  width: unsigned,
});

export const node = struct({
  name: text,
  extras: json,
  gltf: json,
  matrix: pointer,
  weights: pointer,
  rest: transform,
  fineTranslation: vector,
  weightCount: unsigned,
  parent: signed,
  item: signed,
  skin: signed,
  hidden: unsigned,
});

export const skin = struct({
  name: text,
  extras: json,
  joints: pointer,
  inverseBinds: pointer,
  jointCount: unsigned,
  skeleton: signed,
});

export const image = struct({ name: text, uri: text, data: pointer, size: unsigned, item: signed });

export const level = struct({ item: signed, error: float });

export const imageInfo = struct({
  format: oneOf('none', 'png', 'jpeg', 'webp', 'avif', 'texels', 'ktx2', 'other'),
  width: unsigned,
  height: unsigned,
  error: float,
  usedShare: float,
});

export const texture = struct({
  gltf: json,
  slot: oneOf('baseColor', 'metallicRoughness', 'normal', 'occlusion', 'emissive', 'extension'),
  image: signed,
  uvSet: unsigned,
  wrapS: unsigned,
  wrapT: unsigned,
  magFilter: unsigned,
  minFilter: unsigned,
  strength: float,
});

export const material = struct({
  name: text,
  extras: json,
  gltf: json,
  textures: pointer,
  textureCount: unsigned,
  baseColor: arrayOf(float, 4),
  emissive: vector,
  metallic: float,
  roughness: float,
  alphaCutoff: float,
  alphaMode: oneOf('opaque', 'mask', 'blend'),
  doubleSided: unsigned,
});

export const item = struct({
  name: text,
  extras: json,
  mesh: pointer,
  clip: pointer,
  recipe: pointer,
  targets: pointer,
  block: pointer,
  targetCount: unsigned,
  jointCount: unsigned,
  kind: oneOf('mesh', 'clip', 'recipe'),
});

export const scene = struct({
  name: text,
  extras: json,
  gltf: json,
  items: pointer,
  nodes: pointer,
  skins: pointer,
  materials: pointer,
  images: pointer,
  itemCount: unsigned,
  nodeCount: unsigned,
  skinCount: unsigned,
  materialCount: unsigned,
  imageCount: unsigned,
  inputCount: unsigned,
});

export const input = struct({ name: text, items: pointer, itemCount: unsigned });

export const need = struct({ kept: unsigned, scratch: unsigned });
export const file = struct({
  need,
  sceneNeed: need,
  profile: unsigned,
  version: unsigned,
  stages: arrayOf(unsigned, 4),
});

export const recipe = struct({
  kind: oneOf('stillMesh', 'animatedMesh', 'cloth', 'texture', 'cameraPath', 'strewnMesh', 'terrain', 'particles'),
  vertexCount: unsigned,
  jointCount: unsigned,
  width: unsigned,
  height: unsigned,
  duration: float,
});

export const cachePart = struct({ primitive: pointer, node: unsigned, firstVertex: unsigned });

export const take = struct({
  clip: unsigned,
  firstFrame: unsigned,
  frameCount: unsigned,
  interpolation,
});

export const player = struct({
  parts: pointer,
  takes: pointer,
  partCount: unsigned,
  takeCount: unsigned,
  vertexCount: unsigned,
  frameCount: unsigned,
});

export const camera = struct({ position: vector, forward: vector, up: vector, fieldOfView: float });

export const instances = struct({ transforms: pointer, count: unsigned, item: unsigned });

export const terrain = struct({
  chunkSize: unsigned,
  cell: float,
  colors: arrayOf(vector, 4),
  patterns: signed,
  tile: float,
  patchCenter: arrayOf(float, 2),
  patchSize: float,
  scatterCount: unsigned,
  scatters: pointer,
});

export const terrainScatter = struct({ item: unsigned, levels: unsigned });
export const terrainVertex = struct({ position: vector, normal: vector, weights: arrayOf(float, 4) });
export const chunkPlace = struct({ x: signed, z: signed, level: unsigned });
export const chunk = struct({ vertices: pointer, scatters: pointer, lowest: float, highest: float });
export const wantedChunk = struct({ place: chunkPlace, coarser: arrayOf(byte, 4) });

export const emitter = struct({ count: unsigned, material: signed });
export const particle = struct({
  position: vector,
  size: float,
  color: arrayOf(float, 4),
  age: float,
  index: unsigned,
});
export const spriteCorner = struct({ position: vector, uv: arrayOf(float, 2), color: arrayOf(byte, 4) });

export const glbNote = struct({ name: text, change: unsigned, amount: float });
export const glb = struct({ bytes: pointer, size: unsigned, meshes: pointer, notes: pointer, noteCount: unsigned });
