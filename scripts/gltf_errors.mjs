// How far one glTF file is from another, as three.js loads and plays them. Vertices are paired by nearness.
import { AnimationMixer, Box3, LoopOnce, Texture, Vector2, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { glbOf, readGltf } from './gltf_views.mjs';

/** @import { Mesh, Object3D } from 'three' */
/** @typedef {{object: Mesh, index: number, position: Vector3, normal?: Vector3, uv?: Vector2}} Vertex */
/** @typedef {(target: Vector3) => Vector3} Point where something is in the present pose */
/** @typedef {{position: number, normal: number, uv: number}} Errors in world units, degrees and UV units */

const mostPosedVertices = 500;
const shellShare = 0.02;

/** @param {Mesh} object a mesh, lines or points @param {number} index @returns {Point} */
const pointOf = (object, index) => (target) =>
  (object.isMesh
    ? object.getVertexPosition(index, target)
    : target.fromBufferAttribute(object.geometry.attributes.position, index)
  ).applyMatrix4(object.matrixWorld);

/** @param {Mesh} object a mesh, lines or points @returns {Vertex[]} those that faces use */
function verticesOf(object) {
  const { index: indices, attributes } = object.geometry;
  const map = Object.values(object.material).find((value) => value instanceof Texture && value.channel === 0);
  map?.updateMatrix();
  const used = indices ? new Set(indices.array) : Array(attributes.position.count).keys();
  return [...used].map((index) => {
    const uv = attributes.uv && new Vector2(attributes.uv.getX(index), attributes.uv.getY(index));
    return {
      object,
      index,
      position: pointOf(object, index)(new Vector3()),
      normal: attributes.normal && normalOf(object, index),
      uv: map ? uv?.applyMatrix3(map.matrix) : uv,
    };
  });
}

/** In the world, or for a skinned mesh in bind space. @param {Mesh} object @param {number} index */
function normalOf(object, index) {
  const normal = new Vector3().fromBufferAttribute(object.geometry.attributes.normal, index);
  return 'skeleton' in object
    ? normal
    : normal.applyNormalMatrix(object.normalMatrix.getNormalMatrix(object.matrixWorld));
}

export class Model {
  /** Loads with the stock loader and decoder, but for images. @param {string} file */
  static async load(file) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    loader.register(() => ({ name: 'no images', loadTexture: async () => new Texture() }));
    return new Model(await loader.parseAsync(new Uint8Array(glbOf(readGltf(file))).buffer, ''));
  }

  /** @param {import('three/addons/loaders/GLTFLoader.js').GLTF} gltf */
  constructor(gltf) {
    this.scene = gltf.scene;
    this.clips = gltf.animations;
    this.mixer = new AnimationMixer(this.scene);
    this.scene.updateMatrixWorld();
    /** @type {Object3D[]} */
    this.objects = [];
    this.scene.traverse((object) => this.objects.push(object));
    this.vertices = this.objects.flatMap((object) =>
      'geometry' in object ? verticesOf(/** @type {Mesh} */ (object)) : [],
    );
    const places = this.vertices.length
      ? this.vertices.map((vertex) => vertex.position)
      : this.objects.slice(1).map((object) => object.getWorldPosition(new Vector3()));
    this.size = Math.max(...new Box3().setFromPoints(places).getSize(new Vector3()).toArray());
  }

  /** @param {number} pace */
  hasten(pace) {
    for (const clip of this.clips) {
      for (const track of clip.tracks) track.times = track.times.map((time) => time / pace);
      clip.resetDuration();
    }
  }

  /** Where the points are at each time; at rest without a clip of that name.
   * @param {string} name @param {number[]} times @param {Point[]} points */
  play(name, times, points) {
    const clip = this.clips.find((candidate) => candidate.name === name);
    const action = clip && this.mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
    const places = new Float64Array(3 * times.length * points.length);
    const place = new Vector3();
    times.forEach((time, step) => {
      if (action) Object.assign(action, { paused: true, time });
      this.mixer.update(0);
      this.scene.updateMatrixWorld();
      points.forEach((point, i) => point(place).toArray(places, 3 * (step * points.length + i)));
    });
    this.mixer.stopAllAction();
    return places;
  }
}

/** Finds the vertices within `reach` of a place. @param {Vertex[]} vertices @param {number} reach */
function neighbourhood(vertices, reach) {
  /** @type {Map<number, Vertex[]>} */
  const cells = new Map();
  const cell = (/** @type {number} */ value) => Math.floor(value / (2 * reach));
  /** @param {number} x @param {number} y @param {number} z */
  const key = (x, y, z) => Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791);
  for (const vertex of vertices) {
    const at = key(cell(vertex.position.x), cell(vertex.position.y), cell(vertex.position.z));
    cells.get(at)?.push(vertex) ?? cells.set(at, [vertex]);
  }
  return (/** @type {Vector3} */ place) => {
    const [x, y, z] = place.toArray().map((value) => cell(value - reach));
    const near = [0, 1, 2, 3, 4, 5, 6, 7].flatMap(
      (i) => cells.get(key(x + (i & 1), y + ((i >> 1) & 1), z + (i >> 2))) ?? [],
    );
    return near.filter((vertex) => vertex.position.distanceTo(place) <= reach);
  };
}

/** @param {Float64Array} a @param {Float64Array} b */
function widestGap(a, b) {
  let square = 0;
  for (let i = 0; i < a.length; i += 3) {
    square = Math.max(square, (a[i] - b[i]) ** 2 + (a[i + 1] - b[i + 1]) ** 2 + (a[i + 2] - b[i + 2]) ** 2);
  }
  return Math.sqrt(square);
}

/** Every key, and 60 Hz where keys are over 1/20 s apart. @param {import('three').AnimationClip} clip */
function timesOf(clip) {
  const keys = [...new Set(clip.tracks.flatMap((track) => [...track.times]))].sort((a, b) => a - b);
  return keys.flatMap((time, i) => {
    const gap = (keys[i + 1] ?? time) - time;
    return Array.from({ length: gap > 0.0501 ? Math.ceil(gap * 60) : 1 }, (_, step) => time + step / 60);
  });
}

/** Each named node's origin, and a point along each of its axes. @param {Model} model @param {Model} source */
function shellPoints(model, source) {
  return source.objects
    .slice(1)
    .filter(({ name }) => name)
    .flatMap(({ name, matrixWorld }) => {
      const node = model.scene.getObjectByName(name);
      const shell = (shellShare * source.size) / matrixWorld.getMaxScaleOnAxis();
      return [
        [0, 0, 0],
        [shell, 0, 0],
        [0, shell, 0],
        [0, 0, shell],
      ].map(
        (arm) => (/** @type {Vector3} */ target) =>
          node ? target.fromArray(arm).applyMatrix4(node.matrixWorld) : target.setScalar(Infinity),
      );
    });
}

export class Judge {
  /** Errors over `reach` count as infinite. @param {Model} source @param {number} reach */
  constructor(source, reach) {
    this.source = source;
    this.reach = reach;
    this.near = neighbourhood(source.vertices, reach);
    const distinct = [
      ...new Map(source.vertices.map((vertex) => [String(vertex.position.toArray()), vertex])).values(),
    ];
    this.posed = distinct.filter((_, i) => i % Math.ceil(distinct.length / mostPosedVertices) === 0);
    const points = distinct.length
      ? this.posed.map(({ object, index }) => pointOf(object, index))
      : shellPoints(source, source);
    this.takes = source.clips.map((clip) => {
      const times = timesOf(clip);
      return { name: clip.name, times, places: source.play(clip.name, times, points) };
    });
  }

  /** At rest and in clips. It gives up once positions are over `enough`. @param {Model} model @returns {Errors} */
  errors(model, enough = Infinity) {
    const errors = this.atRest(model);
    if (this.takes.length === 0 || !(errors.position <= Math.min(enough, this.reach))) return errors;
    const points = this.posed.length ? this.twins(model, errors.position) : shellPoints(model, this.source);
    for (const { name, times, places } of this.takes) {
      errors.position = Math.max(errors.position, widestGap(places, model.play(name, times, points)));
      if (errors.position > enough) break;
    }
    return errors;
  }

  /** Each vertex is held to the best of the source's that it may have come from. @param {Model} model */
  atRest(model) {
    const errors = { position: 0, normal: 0, uv: 0 };
    const pairs = model.vertices.map((vertex) => ({ vertex, others: this.near(vertex.position) }));
    /** @param {Vertex[]} others @param {(other: Vertex) => number} gap */
    const least = (others, gap) => others.reduce((best, other) => Math.min(best, gap(other)), Infinity);
    for (const { vertex, others } of pairs) {
      errors.position = Math.max(
        errors.position,
        least(others, (other) => other.position.distanceTo(vertex.position)),
      );
    }
    for (const { vertex, others } of pairs) {
      const { position, normal, uv } = vertex;
      const near = others.filter((other) => other.position.distanceTo(position) <= 1.5 * errors.position);
      if (normal)
        errors.normal = Math.max(
          errors.normal,
          least(near, (other) => ((other.normal?.angleTo(normal) ?? Infinity) * 180) / Math.PI),
        );
      if (uv)
        errors.uv = Math.max(
          errors.uv,
          least(near, (other) =>
            other.uv ? Math.max(Math.abs(other.uv.x - uv.x), Math.abs(other.uv.y - uv.y)) : Infinity,
          ),
        );
    }
    return errors;
  }

  /** For each posed vertex, the one near it that follows it best in a few poses. @param {Model} model @param {number} gap */
  twins(model, gap) {
    const near = neighbourhood(model.vertices, Math.max(2 * gap, this.reach / 4));
    const candidates = this.posed.map((vertex) =>
      near(vertex.position).map(({ object, index }) => pointOf(object, index)),
    );
    const misses = candidates.map((points) => points.map(() => 0));
    for (const { name, times, places } of this.takes.filter((_, i, all) => i % Math.ceil(all.length / 8) === 0)) {
      for (const step of [0.2, 0.5, 0.8].map((share) => Math.floor(share * times.length))) {
        const theirs = model.play(name, [times[step]], candidates.flat());
        let next = 0;
        misses.forEach((row, i) => {
          const ours = places.subarray(3 * (step * misses.length + i)).subarray(0, 3);
          row.forEach((_, j) => (row[j] += widestGap(ours, theirs.subarray(3 * next++))));
        });
      }
    }
    const lost = (/** @type {Vector3} */ target) => target.setScalar(Infinity);
    return candidates.map((points, i) => points[misses[i].indexOf(Math.min(...misses[i]))] ?? lost);
  }
}
