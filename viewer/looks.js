// Meshes in their own materials, in clay, or with a colour for each connected part.
import * as THREE from 'three';
import { partColors } from './parts.js';

/** @param {THREE.MeshStandardMaterialParameters} settings */
const plain = (settings) => new THREE.MeshStandardMaterial({ roughness: 0.6, side: THREE.DoubleSide, ...settings });

export class Looks {
  #meshes;
  #smoothClay = plain({ color: '#b9a898' });
  #flatClay = plain({ color: '#b9a898', flatShading: true });
  #painted = plain({ vertexColors: true, flatShading: true });
  /** By the mesh's own geometry. @type {Map<THREE.BufferGeometry, THREE.BufferGeometry>} */
  #colored = new Map();
  /** How many have been coloured, which is all once they have been shown. */
  parts = { count: 0 };

  /** @param {THREE.Object3D[]} drawables */
  constructor(drawables) {
    this.#meshes = drawables
      .filter((each) => each instanceof THREE.Mesh)
      .map((mesh) => ({ mesh, geometry: mesh.geometry, material: mesh.material }));
  }

  /** @param {string} look 'materials', 'clay' or 'parts' @param {boolean} wireframe */
  apply(look, wireframe) {
    for (const { mesh, geometry, material } of this.#meshes) {
      const clay = geometry.hasAttribute('normal') ? this.#smoothClay : this.#flatClay;
      mesh.geometry = look === 'parts' ? this.#withPartColors(geometry) : geometry;
      mesh.material = look === 'parts' ? this.#painted : look === 'clay' ? clay : material;
      if (mesh.material.wireframe !== wireframe) Object.assign(mesh.material, { wireframe, needsUpdate: true });
    }
  }

  /** It shares the other attributes, which a geometry cache may rewrite. @param {THREE.BufferGeometry} geometry */
  #withPartColors(geometry) {
    const { index, attributes, morphAttributes, morphTargetsRelative } = geometry;
    const colored =
      this.#colored.get(geometry) ??
      Object.assign(new THREE.BufferGeometry(), {
        index,
        attributes: { ...attributes, color: partColors(geometry, this.parts) },
        morphAttributes: morphAttributes.position ? { position: morphAttributes.position } : {},
        morphTargetsRelative,
      });
    this.#colored.set(geometry, colored);
    return colored;
  }

  /** Gives the meshes back what they had. */
  dispose() {
    this.apply('materials', false);
    for (const each of [this.#smoothClay, this.#flatClay, this.#painted, ...this.#colored.values()]) each.dispose();
  }
}
