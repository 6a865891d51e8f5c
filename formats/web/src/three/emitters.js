// Particles that play live: the runtime places them at each time, and the vertex shader turns them to the camera.
import {
  AnimationClip,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  MeshBasicMaterial,
  NumberKeyframeTrack,
  PlaneGeometry,
} from 'three';

/** @import { MeshStandardMaterial } from 'three' */
/** @import { Item } from '../decode.js' */

const stride = 10; // floats of a point

/** Its matrix and colour here and on the GPU, and its point in the decoder and out of it. */
export const bytesPerParticle = 2 * 4 * (16 + 4 + stride);

const facingTheCamera = `
  vec4 mvPosition = modelViewMatrix * instanceMatrix[3];
  mvPosition.xy += transformed.xy * instanceMatrix[0][0] * length(modelViewMatrix[0].xyz);
  gl_Position = projectionMatrix * mvPosition;`;

/** @param {MeshStandardMaterial | undefined} own */
function createMaterial(own) {
  const { name = '', color = 'white', map = null, opacity = 1, alphaTest = 0, transparent = false } = own ?? {};
  const material = new MeshBasicMaterial({ name, color, map, opacity, alphaTest, vertexColors: true });
  material.toneMapped = false; // it would bleach colours over 1, which sprites clamp
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader.replace('#include <project_vertex>', facingTheCamera);
  };
  material.userData.gltfExtensions = {};
  return Object.assign(material, { transparent, depthWrite: !transparent });
}

/** @param {InstancedMesh} mesh @param {Float32Array} points @returns {boolean} whether any lets light through */
function showPoints(mesh, points) {
  const { color } = mesh.geometry.attributes;
  const [matrices, colors] = [mesh.instanceMatrix.array, color.array];
  let fades = false;
  mesh.count = points.length / stride;
  for (let particle = 0; particle < mesh.count; particle++) {
    const [point, matrix] = [stride * particle, 16 * particle];
    for (let axis = 0; axis < 3; axis++) {
      matrices[matrix + 5 * axis] = points[point + 3];
      matrices[matrix + 12 + axis] = points[point + axis];
    }
    for (let lane = 0; lane < 4; lane++) colors[4 * particle + lane] = points[point + 4 + lane];
    fades ||= points[point + 7] < 1;
  }
  mesh.instanceMatrix.needsUpdate = color.needsUpdate = true;
  mesh.boundingBox = mesh.boundingSphere = null;
  return fades;
}

/**
 * It has the property `particleTime`, which moves the particles when it is set.
 * @param {NonNullable<Item['emitter']>} emitter
 * @param {MeshStandardMaterial | undefined} own its material
 */
export function createParticles(emitter, own) {
  const geometry = new PlaneGeometry();
  const { uv } = geometry.attributes;
  for (let corner = 0; corner < uv.count; corner++) uv.setY(corner, 1 - uv.getY(corner)); // v points down in glTF
  const colors = new InstancedBufferAttribute(new Float32Array(4 * emitter.count), 4);
  geometry.setAttribute('color', colors.setUsage(DynamicDrawUsage));
  const material = createMaterial(own);
  const mesh = new InstancedMesh(geometry, material, emitter.count);
  mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  mesh.frustumCulled = false;

  let shown = 0;
  const show = (/** @type {number} */ time) => {
    const fades = showPoints(mesh, emitter.points((shown = time)));
    if (fades && !material.transparent && !material.alphaTest)
      Object.assign(material, { transparent: true, depthWrite: false, needsUpdate: true });
  };
  show(0);
  return Object.defineProperty(mesh, 'particleTime', { get: () => shown, set: show });
}

/**
 * Its length is a few cycles of the slowest, in which each of the others loops too if it is hurried or slowed a little.
 * @param {string} name
 * @param {InstancedMesh[]} meshes with their `userData.cycle` in seconds
 */
export function createClip(name, meshes) {
  const mostStretch = 0.01;
  const mostCycles = 0.5 / mostStretch; // so many always fit
  /** @type {number[]} */
  const cycles = meshes.map(({ userData }) => userData.cycle);
  const longest = cycles.reduce((a, b) => Math.max(a, b));
  const played = (/** @type {number} */ cycle, /** @type {number} */ length) => cycle * Math.round(length / cycle);
  const fits = (/** @type {number} */ length) =>
    cycles.every((cycle) => Math.abs(played(cycle, length) / length - 1) <= mostStretch);
  let count = 1;
  while (count < mostCycles && !fits(count * longest)) count++;
  const length = count * longest;
  const tracks = meshes.map(
    (mesh, index) =>
      new NumberKeyframeTrack(`${mesh.name}.particleTime`, [0, length], [0, played(cycles[index], length)]),
  );
  return new AnimationClip(name, length, tracks);
}
