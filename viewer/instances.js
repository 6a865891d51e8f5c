// Scattered copies and particles, which are instances of a mesh.
import * as THREE from 'three';

/** @param {THREE.Object3D} object @returns {object is THREE.InstancedMesh & {particleTime: number}} */
export const isEmitter = (object) => 'particleTime' in object;

/** @type {WeakMap<THREE.InstancedMesh, THREE.Box3>} */
const boxes = new WeakMap();

/** @param {THREE.InstancedMesh} mesh @param {THREE.Box3} box that it grows */
function addInstances(mesh, box) {
  mesh.computeBoundingBox();
  if (mesh.boundingBox) box.union(mesh.boundingBox);
}

/** In world space. That of an emitter holds its whole cycle, as a burst starts as a point. @param {THREE.InstancedMesh} mesh */
export function boxOfInstances(mesh) {
  const looks = 16;
  const box = boxes.get(mesh) ?? new THREE.Box3();
  if (!boxes.has(mesh) && isEmitter(mesh)) {
    const shown = mesh.particleTime;
    for (let look = 0.5; look < looks; look++) {
      mesh.particleTime = (mesh.userData.cycle * look) / looks;
      addInstances(mesh, box);
    }
    mesh.particleTime = shown;
  }
  if (!boxes.has(mesh)) addInstances(mesh, box);
  boxes.set(mesh, box);
  return box.clone().applyMatrix4(mesh.matrixWorld);
}
