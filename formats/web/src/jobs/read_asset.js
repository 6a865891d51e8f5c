// A loaded pk_scene as values that can pass between threads.
// Fields mean what they do in packer.h; an index of -1 means none.
import { readCaches } from './read_caches.js';
import * as structs from '../structs.js';

/** @import { Heap } from '../heap.js' */
/** @import { Field } from '../structs.js' */

/** @template T @param {Heap} heap @param {Field<T>} struct @param {number} address @param {number} count */
const readAll = (heap, struct, address, count) => structs.arrayOf(struct, count).read(heap, address);

/** @param {Heap} heap @param {number} address of a pk_primitive */
function readPrimitive(heap, address) {
  const { attributes, attributeCount, indices, indexCount, faceSizes, ...primitive } = structs.primitive.read(
    heap,
    address,
  );
  const cornerCount = 3 * heap.runtime.pk_triangle_count(address);
  return {
    ...primitive,
    /** The first is the positions. */
    attributes: readAll(heap, structs.attribute, attributes, attributeCount).map(({ type, values, ...attribute }) => {
      /** @type {{new (buffer: ArrayBuffer): Float32Array | Uint32Array | Int32Array, BYTES_PER_ELEMENT: number}} */
      const Type = [Float32Array, Uint32Array, Int32Array][type];
      return { ...attribute, values: heap.copy(Type, values, attribute.width * primitive.vertexCount) };
    }),
    /** The corners of each face in turn. */
    indices: heap.copy(Uint32Array, indices, indexCount),
    /** Null unless `faceSize` is 0. */
    faceSizes: faceSizes ? heap.copy(Uint32Array, faceSizes, primitive.faceCount) : null,
    /** The faces cut into triangles; empty for points and lines. */
    triangles: heap.borrow([4 * cornerCount, 4 * indexCount], (triangles, scratch) => {
      heap.runtime.pk_triangulate(address, triangles, scratch);
      return heap.copy(Uint32Array, triangles, cornerCount);
    }),
  };
}

/** @param {Heap} heap @param {number} address of a pk_mesh */
function readMesh(heap, address) {
  const { origin, primitives, primitiveCount } = structs.mesh.read(heap, address);
  const read = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    readPrimitive(heap, primitives + index * structs.primitive.size);
  return { origin, primitives: Array.from({ length: primitiveCount }, read) };
}

/**
 * All its keys are in one array, each track's times and then its values: thousands of small ones are slow to pass on.
 * @param {Heap} heap
 * @param {number} address of a pk_clip
 */
function readClip(heap, address) {
  const { start, end, trackCount } = structs.clip.read(heap, address);
  const tracks = Array.from({ length: trackCount }, (_, index) =>
    heap.borrow([structs.track.size], (result) => {
      heap.runtime.pk_clip_track(result, address, index);
      return structs.track.read(heap, result);
    }),
  );
  const floats = tracks.reduce((sum, { keyCount, width }) => sum + keyCount * (1 + width), 0);
  const keys = heap.borrow([4 * floats], (first) => {
    let times = first;
    tracks.forEach(({ keyCount, width }, index) => {
      heap.runtime.pk_read_keys(address, index, times, times + 4 * keyCount);
      times += 4 * keyCount * (1 + width);
    });
    return heap.copy(Float32Array, first, floats);
  });
  return { address, start, end, tracksJson: JSON.stringify(tracks), keys };
}

/** @param {Heap} heap @param {number} file of a pk_file @param {number} scene of its pk_scene @param {number} index */
function readImage(heap, file, scene, index) {
  const { size, ...image } = structs.image.read(
    heap,
    structs.scene.read(heap, scene).images + index * structs.image.size,
  );
  const info = heap.borrow([structs.imageInfo.size], (result) => {
    heap.runtime.pk_describe_image(result, file, scene, index);
    return structs.imageInfo.read(heap, result);
  });
  return {
    ...image,
    ...info,
    /** Empty if it has a `format` but is stored apart, at `uri`. */
    data: heap.copy(Uint8Array, image.data, size),
  };
}

/** @param {Heap} heap @param {number} file of a pk_file @param {number} scene of its pk_scene @param {number} index */
function readCoarserLevel(heap, file, scene, index) {
  const level = heap.borrow([structs.level.size], (result) => {
    heap.runtime.pk_coarser_level(result, file, scene, index);
    return structs.level.read(heap, result);
  });
  return level.item < 0 ? null : level;
}

/** @param {Heap} heap @param {number} file of a pk_file @param {number} address of its pk_scene */
export function readAsset(heap, file, address) {
  const scene = structs.scene.read(heap, address);
  return {
    name: scene.name,
    extras: scene.extras,
    gltf: scene.gltf,
    items: readAll(heap, structs.item, scene.items, scene.itemCount).map((item, index) => ({
      name: item.name,
      extras: item.extras,
      kind: item.kind,
      targets: readAll(heap, structs.morphTarget, item.targets, item.targetCount),
      mesh: item.mesh ? readMesh(heap, item.mesh) : null,
      coarserLevel: readCoarserLevel(heap, file, address, index),
      clip: item.clip ? readClip(heap, item.clip) : null,
      recipe: item.recipe ? { address: item.recipe, ...structs.recipe.read(heap, item.recipe) } : null,
    })),
    /** The files that were packed together, each with the indices of its items. They lie right after the items. */
    inputs: readAll(heap, structs.input, scene.items + scene.itemCount * structs.item.size, scene.inputCount).map(
      ({ name, items, itemCount }) => ({ name, items: heap.copy(Uint32Array, items, itemCount) }),
    ),
    /** A parent comes before its children. Without nodes, each mesh is shown once, untransformed. */
    nodes: readAll(heap, structs.node, scene.nodes, scene.nodeCount).map(({ rest, fineTranslation, ...node }) => ({
      ...node,
      ...rest,
      hidden: node.hidden > 0,
      translation: rest.translation.map((value, axis) => value + fineTranslation[axis]),
      matrix: node.matrix ? heap.copy(Float32Array, node.matrix, 16) : null,
      weights: node.weights ? heap.copy(Float32Array, node.weights, node.weightCount) : null,
    })),
    skins: readAll(heap, structs.skin, scene.skins, scene.skinCount).map(({ jointCount, ...skin }) => ({
      ...skin,
      joints: heap.copy(Uint32Array, skin.joints, jointCount),
      inverseBinds: heap.copy(Float32Array, skin.inverseBinds, 16 * jointCount),
    })),
    materials: readAll(heap, structs.material, scene.materials, scene.materialCount).map(
      ({ textureCount, ...material }) => ({
        ...material,
        doubleSided: material.doubleSided > 0,
        textures: readAll(heap, structs.texture, material.textures, textureCount),
      }),
    ),
    images: Array.from({ length: scene.imageCount }, (_, index) => readImage(heap, file, address, index)),
    caches: readCaches(heap, file, address),
  };
}
