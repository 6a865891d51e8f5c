// The canvas: one camera and one light for one pane or two.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { byId, notify } from './text.js';

const fieldOfView = 35;
const margin = 1.12; // around a model that is fitted
/** @param {number} pitch */
const turnAt = (pitch) => new THREE.Quaternion().setFromEuler(new THREE.Euler(pitch, 0.35, 0, 'YXZ'));
export const firstTurns = { model: turnAt(-0.25), terrain: turnAt(-0.6) };

const noWebGl =
  'This browser has no WebGL 2, so it cannot draw the model. Turn on graphics acceleration in its settings, or open ' +
  'this address in another browser.';

/** @param {HTMLCanvasElement} canvas */
function createRenderer(canvas) {
  try {
    return Object.assign(new THREE.WebGLRenderer({ canvas, antialias: true }), {
      toneMapping: THREE.NeutralToneMapping,
    });
  } catch {
    notify('webgl', noWebGl);
    return undefined;
  }
}

/** Light from all around, brighter above and in three windows. Metals and glass show nothing else. */
function createStudio(width = 128, height = 64) {
  const texels = Uint16Array.from({ length: 4 * width * height }, (_, index) => {
    const [around, up] = [((index >> 2) % width) / width, Math.floor(index / 4 / width) / height];
    const inWindow = Math.abs(up - 0.62) < 0.14 && (3 * around) % 1 < 0.22;
    return THREE.DataUtils.toHalfFloat(inWindow ? 1.8 : 0.12 + 0.4 * up);
  });
  const studio = new THREE.DataTexture(texels, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter };
  return Object.assign(studio, filters, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
}

export class Stage {
  camera = new THREE.PerspectiveCamera(fieldOfView);
  #canvas;
  #renderer;
  #controls;
  #scene = new THREE.Scene();
  #radius = 1;

  /** @param {HTMLCanvasElement} canvas @param {() => void} redraw called when the picture is out of date */
  constructor(canvas, redraw) {
    this.#canvas = canvas;
    this.#renderer = createRenderer(canvas);
    this.#controls = new OrbitControls(this.camera, canvas);
    this.#controls.addEventListener('change', redraw);
    const sun = new THREE.DirectionalLight(0xffffff, 1.3);
    sun.position.set(-0.5, 0.8, 1);
    this.#scene.add(this.camera.add(sun, sun.target));
    this.#scene.environment = createStudio();
    new ResizeObserver(redraw).observe(canvas);
    canvas.addEventListener('webglcontextlost', () => notify('webgl', 'The browser has reset WebGL. Reload the page.'));
    canvas.addEventListener('webglcontextrestored', () => {
      notify('webgl', '');
      redraw();
    });
  }

  /** Two panes lie one above the other in a tall window. @param {number} count */
  #layOut(count) {
    const [width, height] = [this.#canvas.clientWidth || 1, this.#canvas.clientHeight || 1];
    const stacked = height > width;
    return { width, height, stacked, pane: stacked ? [width, height / count] : [width / count, height] };
  }

  /** @param {THREE.Box3} box @param {number} paneCount @param {THREE.Quaternion} [turn] a new direction */
  fit(box, paneCount, turn) {
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    this.#radius = radius > 0 && radius < Infinity ? radius : 1;
    const [width, height] = this.#layOut(paneCount).pane;
    const slope = Math.tan(THREE.MathUtils.degToRad(fieldOfView / 2)) / margin;
    if (turn) this.camera.quaternion.copy(turn);
    const intoView = this.camera.quaternion.clone().invert();
    const half = box.getSize(new THREE.Vector3()).divideScalar(2);
    let distance = 2 * this.#radius;
    for (let corner = 0; corner < 8; corner++) {
      const signs = new THREE.Vector3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
      const { x, y, z } = signs.multiply(half).applyQuaternion(intoView);
      distance = Math.max(distance, z + Math.max((Math.abs(x) * height) / width, Math.abs(y)) / slope);
    }
    this.#controls.target.copy(center);
    this.camera.position.set(0, 0, distance).applyQuaternion(this.camera.quaternion).add(center);
    this.#controls.update();
  }

  /** Moves the camera along with something. @param {THREE.Vector3 | undefined} from none to centre it @param {THREE.Vector3} to */
  follow(from, to) {
    const shift = to.clone().sub(from ?? this.#controls.target);
    this.#controls.target.add(shift);
    this.camera.position.add(shift);
    this.camera.updateMatrixWorld();
  }

  /** @param {THREE.Object3D[]} panes what each shows @param {string} backdrop */
  draw(panes, backdrop) {
    const { width, height, stacked, pane } = this.#layOut(panes.length);
    byId('panes').classList.toggle('stacked', stacked);
    const renderer = this.#renderer;
    if (!renderer) return;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== width || size.y !== height || renderer.getPixelRatio() !== devicePixelRatio)
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);

    const distance = this.#controls.getDistance();
    const depths = { near: distance / 50, far: 1000 * Math.max(distance, this.#radius) };
    Object.assign(this.camera, depths, { aspect: pane[0] / pane[1] }).updateProjectionMatrix();
    renderer.setClearColor(backdrop);
    renderer.setScissorTest(true);
    panes.forEach((shown, index) => {
      const [x, y] = stacked ? [0, height - (index + 1) * pane[1]] : [index * pane[0], 0];
      renderer.setViewport(x, y, pane[0], pane[1]);
      renderer.setScissor(x, y, pane[0], pane[1]);
      renderer.render(this.#scene.add(shown), this.camera);
      shown.removeFromParent();
    });
  }
}
