// Terrain, scattered copies and particles as PackerLoader gives them.
import { PackerLoader } from 'packer-web/three';
import * as THREE from 'three';

const size = 96;

/** @param {THREE.WebGLRenderer} renderer */
function redPixelCount(renderer) {
  const pixels = new Uint8Array(4 * size * size);
  const gl = renderer.getContext();
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((level, at) => at % 4 === 0 && level > 100 + pixels[at + 1]).length;
}

/** @param {string[]} urls */
export async function playWorld([url]) {
  const { scene, meshes, animations, asset } = await new PackerLoader().loadAsync(url);
  const mixer = new THREE.AnimationMixer(scene);
  for (const clip of animations) mixer.clipAction(clip).play();
  mixer.setTime(4.25);

  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(size, size);
  const camera = new THREE.PerspectiveCamera();
  const sparksFrom = [new THREE.Vector3(0, 4, 9), new THREE.Vector3(-9, 4, 0)].map((place) => {
    camera.position.copy(place);
    camera.lookAt(0, 4, 0);
    renderer.render(scene, camera);
    return redPixelCount(renderer);
  });
  const instanced = meshes.filter((mesh) => mesh instanceof THREE.InstancedMesh);
  const sparks = /** @type {THREE.InstancedMesh} */ (scene.getObjectByName('particles'));
  return {
    clips: animations.map(({ name, duration }) => [name, duration]),
    plain: meshes.length - instanced.length,
    instances: instanced.map(({ count }) => count),
    drawCalls: renderer.info.render.calls,
    sway: instanced.some(({ morphTargetInfluences }) => morphTargetInfluences?.some(Boolean)),
    firstSpark: [...sparks.instanceMatrix.array.subarray(12, 15)],
    runtimeSpark: [...(asset.items[sparks.userData.worldItem].emitter?.points(4.25).subarray(0, 3) ?? [])],
    sparksFrom,
  };
}
