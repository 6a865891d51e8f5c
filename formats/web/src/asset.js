// Gives a loaded file's contents their methods. These run on the calling thread, in a decoder that starts at the first
// call: a page can hold only about a hundred of those, and any number of assets.
import { Heap, importsWith } from './heap.js';
import * as structs from './structs.js';

/** @import { Loaded } from './load.js' */
/** @typedef {Loaded['contents']} Contents */
/** @typedef {ReturnType<typeof structs.track.read>} TrackFacts */
/** @typedef {Omit<TrackFacts, 'keyCount'> & {times: Float32Array, values: Float32Array}} Track */

/**
 * Three floats for each vertex of each part in turn.
 * @typedef {{positions: Float32Array, normals: Float32Array}} CacheVertices
 */

/** @param {WebAssembly.Module} decoder @param {number} limit @param {Uint8Array | null} memory */
function lazyHeap(decoder, limit, memory) {
  /** @type {Heap} */
  let heap;
  return () => {
    heap ??= new Heap(new WebAssembly.Instance(decoder, importsWith()), limit, memory);
    memory = null;
    return heap;
  };
}

/** @param {string} json @param {Float32Array} keys @returns {Track[]} */
function splitTracks(json, keys) {
  let at = 0;
  const take = (/** @type {number} */ count) => keys.slice(at, (at += count));
  return JSON.parse(json).map((/** @type {TrackFacts} */ { keyCount, ...track }) => ({
    ...track,
    times: take(keyCount),
    values: take(keyCount * track.width),
  }));
}

/** Its tracks are made when they are first read. @param {NonNullable<Contents['items'][number]['clip']>} clip */
function createClip({ start, end, tracksJson, keys }) {
  /** @type {Track[] | undefined} */
  let tracks;
  return {
    start,
    end,
    get tracks() {
      return (tracks ??= splitTracks(tracksJson, keys));
    },
    set tracks(others) {
      tracks = others;
    },
  };
}

/**
 * Each method throws if the recipe is of another kind.
 * @param {() => Heap} getHeap
 * @param {NonNullable<Contents['items'][number]['recipe']>} recipe
 */
function createRecipe(getHeap, { address, ...recipe }) {
  const floats = 3 * recipe.vertexCount;
  return {
    ...recipe,
    /** Red, green, blue and alpha bytes, top row first. */
    drawTexture(width = recipe.width, height = recipe.height) {
      const heap = getHeap();
      return heap.borrow([4 * width * height], (pixels) => {
        heap.check(heap.runtime.pk_draw_texture(address, width, height, pixels));
        return heap.copy(Uint8Array, pixels, 4 * width * height);
      });
    },
    /** @param {number} time */
    sampleCamera(time) {
      const heap = getHeap();
      return heap.borrow([structs.camera.size], (camera) => {
        heap.check(heap.runtime.pk_sample_camera(address, time, camera));
        return structs.camera.read(heap, camera);
      });
    },
    /** The vertices of each primitive in turn. @param {number} time */
    animateVertices(time) {
      const heap = getHeap();
      return heap.borrow([4 * floats, 4 * floats], (positions, normals) => {
        heap.check(heap.runtime.pk_animate_vertices(address, time, positions, normals));
        return {
          positions: heap.copy(Float32Array, positions, floats),
          normals: heap.copy(Float32Array, normals, floats),
        };
      });
    },
  };
}

/** @param {() => Heap} getHeap @param {Contents['images'][number]} image */
function createImage(getHeap, image) {
  const { width, height } = image;
  return {
    ...image,
    /** For the format 'texels': RGBA in rows from the top. @param {Uint8Array} bytes of one that is stored apart */
    decodeTexels(bytes = image.data) {
      const heap = getHeap();
      return heap.borrow([4 * width * height], (pixels) => {
        heap.check(heap.runtime.pk_decode_texels(heap.store(bytes), bytes.length, width, height, pixels));
        return heap.copy(Uint8Array, pixels, 4 * width * height);
      });
    },
  };
}

/** @param {() => Heap} getHeap @param {Contents['caches'][number]} cache @param {number[]} clips each item's, or 0 */
function createCache(getHeap, { address, ...cache }, clips) {
  const floats = 3 * cache.vertexCount;

  /** @param {CacheVertices | undefined} into @param {string} name of a function @param {number[]} values for it */
  function fill(into = { positions: new Float32Array(floats), normals: new Float32Array(floats) }, name, ...values) {
    const heap = getHeap();
    return heap.borrow([4 * floats, 4 * floats], (positions, normals) => {
      heap.runtime[name](address, ...values, positions, normals);
      into.positions.set(new Float32Array(heap.view.buffer, positions, floats));
      into.normals.set(new Float32Array(heap.view.buffer, normals, floats));
      return into;
    });
  }

  return {
    ...cache,
    /**
     * The vertices in the scene's space, with nodes and skins applied. Going forward is quickest.
     * @param {number} clip an item, or -1 for the rest pose
     * @param {number} time
     * @param {{loop?: boolean, into?: CacheVertices}} [options] `into` is an earlier result to write over
     */
    play(clip, time, { loop = false, into } = {}) {
      if (!clips[clip] && clip !== -1) throw new RangeError(`packer: item ${clip} is not a clip`);
      return fill(into, 'pk_play', clips[clip] ?? 0, time, Number(loop));
    },
    /**
     * The vertices in their primitives' own space and before any skin, like those of a morph target at full weight.
     * @param {number} frame
     * @param {CacheVertices} [into] an earlier result to write over
     */
    readFrame(frame, into) {
      if (!(frame >= 0 && frame < cache.frameCount)) throw new RangeError(`packer: the cache has no frame ${frame}`);
      return fill(into, 'pk_read_frame', frame);
    },
  };
}

/** @param {Loaded} loaded */
export function createAsset({ contents, decoder, limit, memory, methodsNeedMemory, world }) {
  const getHeap = lazyHeap(decoder, limit, methodsNeedMemory ? memory : null);
  const readHeap = lazyHeap(decoder, limit, memory); // nothing holds on to it
  const clips = contents.items.map(({ clip }) => clip?.address ?? 0);
  return {
    ...contents,
    items: contents.items.map((item) => ({
      ...item,
      clip: item.clip && createClip(item.clip),
      recipe: item.recipe && createRecipe(getHeap, item.recipe),
      ...(item.recipe && world?.partsOf(item.recipe, readHeap, getHeap)),
    })),
    images: contents.images.map((image) => createImage(getHeap, image)),
    caches: contents.caches.map((cache) => createCache(getHeap, cache, clips)),
  };
}
