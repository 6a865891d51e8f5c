// A loaded file on show: its clip, its look and its extent.
import * as THREE from 'three';
import { partColors } from './parts.js';

/** @import { PackerModel } from 'packer-web/three' */

export class Exhibit {
  #model;
  #mixer;
  #seconds = 0;
  #playing = false;
  /** Each mesh with its own look, and what shows its parts. */
  #looks;

  /** @param {PackerModel} model */
  constructor(model) {
    this.#model = model;
    this.#mixer = new THREE.AnimationMixer(model.scene);
    this.root = new THREE.Group().add(model.scene);
    if (!model.meshes.length) this.#addStandIn();

    const parts = { count: 0 };
    const partMaterial = new THREE.MeshStandardMaterial({
      vertexColors: true,
      flatShading: true,
      side: THREE.DoubleSide,
    });
    this.#looks = model.meshes.flatMap((mesh) => {
      mesh.frustumCulled = false; // clips move it out of the bounds that three.js knows
      if (!(mesh instanceof THREE.Mesh)) return [];
      const { geometry, material } = mesh;
      const colored = geometry.clone().setAttribute('color', partColors(geometry, 3, parts));
      for (const name of ['position', 'normal']) {
        if (geometry.hasAttribute(name)) colored.setAttribute(name, geometry.attributes[name]); // a cache may rewrite it
      }
      return { mesh, own: { geometry, material }, parts: { geometry: colored, material: partMaterial } };
    });
    this.partCount = parts.count;
    this.triangleCount = this.#looks.reduce((sum, { own }) => sum + (own.geometry.index?.count ?? 0) / 3, 0);
  }

  /** A file without meshes shows its skeleton, or its first texture. */
  #addStandIn() {
    const recipe = this.#model.asset.items.find((item) => item.recipe?.kind === 'texture')?.recipe;
    if (recipe) {
      const map = new THREE.DataTexture(recipe.drawTexture(), recipe.width, recipe.height);
      Object.assign(map, {
        flipY: true,
        colorSpace: THREE.SRGBColorSpace,
        magFilter: THREE.LinearFilter,
        needsUpdate: true,
      });
      const material = new THREE.MeshBasicMaterial({ map, transparent: true, side: THREE.DoubleSide });
      this.root.add(new THREE.Mesh(new THREE.PlaneGeometry(recipe.width, recipe.height), material));
    } else {
      for (const node of this.#model.nodes) Object.assign(node, { isBone: true });
      this.root.add(new THREE.SkeletonHelper(this.#model.scene));
    }
  }

  /** @param {{wireframe: boolean, parts: boolean}} choice */
  setLook({ wireframe, parts }) {
    for (const look of this.#looks) {
      Object.assign(look.mesh, parts ? look.parts : look.own);
      Object.assign(look.mesh.material, { wireframe });
    }
  }

  /** @param {number} index or -1 for the rest pose */
  play(index) {
    this.#mixer.stopAllAction();
    this.#playing = index >= 0;
    if (this.#playing) this.#mixer.clipAction(this.#model.animations[index]).play();
  }

  /** Returns whether anything moved. @param {number} seconds */
  advance(seconds) {
    let moved = this.#playing;
    this.#mixer.update(seconds);
    this.#seconds += seconds;
    this.#model.asset.items.forEach(({ recipe, mesh }, item) => {
      if (recipe?.kind !== 'animatedMesh' || !mesh) return;
      moved = true;
      const { positions, normals } = recipe.animateVertices(this.#seconds);
      for (const { geometry, userData } of this.#model.meshes.filter((shown) => shown.userData.item === item)) {
        const first = mesh.primitives.slice(0, userData.primitive).reduce((sum, part) => sum + 3 * part.vertexCount, 0);
        for (const [attribute, values] of /** @type {const} */ ([
          [geometry.attributes.position, positions],
          [geometry.attributes.normal, normals],
        ])) {
          attribute?.array.set(values.subarray(first, first + attribute.array.length));
          if (attribute) attribute.needsUpdate = true;
        }
      }
    });
    return moved;
  }

  /** Around the meshes as they are posed now, or else the nodes. */
  bounds() {
    this.root.updateMatrixWorld();
    return new THREE.Box3().setFromObject(this.root, true).getBoundingSphere(new THREE.Sphere());
  }

  dispose() {
    for (const { own, parts } of this.#looks) {
      const textures = Object.values(own.material).filter((value) => value instanceof THREE.Texture);
      for (const resource of [own.geometry, parts.geometry, own.material, parts.material, ...textures].flat()) {
        resource.dispose();
      }
    }
  }
}
