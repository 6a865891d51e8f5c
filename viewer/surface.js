// What is drawn, as triangles in world space, and those triangles coloured by a distance.
import * as THREE from 'three';
import { cornerCount, placeVertex } from './exhibit.js';

/** @import { Drawable } from './exhibit.js' */

/** Viridis, by Smith and van der Walt: it grows lighter all the way, also to the colour-blind. */
export const ramp = ['#440154', '#3b528b', '#21918c', '#5ec962', '#fde725'];

/** @param {Drawable} drawable */
const faceSizeOf = (drawable) => (drawable instanceof THREE.Mesh ? 3 : drawable instanceof THREE.Line ? 2 : 1);

/** A point or a segment repeats its last corner. @param {Drawable[]} drawables @param {THREE.Vector3} origin */
export function captureSurface(drawables, origin) {
  const count = drawables.reduce((sum, each) => sum + Math.floor(cornerCount(each) / faceSizeOf(each)), 0);
  const surface = { corners: new Float64Array(9 * count), faceSizes: new Uint8Array(count) };
  const place = new THREE.Vector3();
  let face = 0;
  for (const drawable of drawables) {
    const { index, attributes } = drawable.geometry;
    const places = new Float64Array(3 * attributes.position.count);
    for (let vertex = 0; vertex < attributes.position.count; vertex++)
      placeVertex(drawable, vertex, place)
        .sub(origin)
        .toArray(places, 3 * vertex);
    const size = faceSizeOf(drawable);
    for (let first = 0; first + size <= cornerCount(drawable); first += size, face++) {
      surface.faceSizes[face] = size;
      for (let corner = 0; corner < 3; corner++) {
        const at = first + Math.min(corner, size - 1);
        place.fromArray(places, 3 * (index ? index.getX(at) : at)).toArray(surface.corners, 9 * face + 3 * corner);
      }
    }
  }
  return surface;
}

/**
 * Where a triangle is measured, as barycentric weights, and how those places join into smaller triangles. The corners
 * and the centre are always among them.
 * @param {1 | 3 | 6} steps along each side
 */
export function samplePattern(steps) {
  if (steps === 1) {
    const samples = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1 / 3, 1 / 3, 1 / 3]]; // prettier-ignore
    return { samples, triangles: [0, 1, 3, 1, 2, 3, 2, 0, 3], segments: [0, 1] };
  }
  /** @type {{samples: number[][], triangles: number[], segments: number[]}} */
  const pattern = { samples: [], triangles: [], segments: [] };
  for (let row = 0; row <= steps; row++) {
    for (let column = 0; column <= steps - row; column++) {
      const own = pattern.samples.push([steps - row - column, column, row].map((share) => share / steps)) - 1;
      const above = own + steps - row + 1;
      if (column < steps - row) pattern.triangles.push(own, own + 1, above);
      if (column < steps - row - 1) pattern.triangles.push(own + 1, above + 1, above);
      if (column < steps && row === 0) pattern.segments.push(own, own + 1);
    }
  }
  return pattern;
}

/** The distance at the ramp's top. */
export const fullScale = { value: 1 };

/** Faces that turn away are a little darker, so that the shape can be read. @param {boolean} shaded */
const rampMaterial = (shaded) =>
  new THREE.ShaderMaterial({
    side: THREE.DoubleSide,
    defines: { SHADED: shaded },
    uniforms: { fullScale, ramp: { value: ramp.map((color) => new THREE.Color(color).convertLinearToSRGB()) } },
    vertexShader: `
      uniform float fullScale;
      attribute float gap;
      varying float share;
      varying vec3 seen;
      void main() {
        share = gap / fullScale;
        seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
        gl_Position = projectionMatrix * vec4(seen, 1.0);
        gl_PointSize = 3.0;
      }`,
    fragmentShader: `
      uniform vec3 ramp[${ramp.length}];
      varying float share;
      varying vec3 seen;
      void main() {
        vec3 color = ramp[0];
        for (int stop = 1; stop < ${ramp.length}; stop++)
          color = mix(color, ramp[stop], clamp(share * ${ramp.length - 1}.0 - float(stop - 1), 0.0, 1.0));
        #ifdef SHADED
          vec3 normal = cross(normalize(dFdx(seen)), normalize(dFdy(seen)));
          color *= 0.75 + 0.25 * abs(normal.z) / max(length(normal), 1e-6);
        #endif
        gl_FragColor = vec4(color, 1.0);
      }`,
  });
const [flat, shaded] = [false, true].map(rampMaterial);

/** @param {ReturnType<typeof captureSurface>} surface @param {ReturnType<typeof samplePattern>} pattern @param {Float32Array} gaps */
export function paintSurface({ corners, faceSizes }, { samples, triangles, segments }, gaps) {
  const positions = new Float32Array(3 * gaps.length);
  for (let sample = 0; sample < gaps.length; sample++) {
    const [u, v, w] = samples[sample % samples.length];
    const first = 9 * Math.floor(sample / samples.length);
    for (let axis = 0, at = first; axis < 3; axis++, at++)
      positions[3 * sample + axis] = u * corners[at] + v * corners[at + 3] + w * corners[at + 6];
  }
  const attributes = { position: new THREE.BufferAttribute(positions, 3), gap: new THREE.BufferAttribute(gaps, 1) };

  /** @param {number} size of the faces to take @param {number[]} pieces of each */
  const geometryOf = (size, pieces) => {
    const indices = new Uint32Array(pieces.length * faceSizes.filter((each) => each === size).length);
    for (let face = 0, next = 0; face < faceSizes.length; face++) {
      if (faceSizes[face] === size) for (const piece of pieces) indices[next++] = face * samples.length + piece;
    }
    return Object.assign(new THREE.BufferGeometry(), { attributes, index: new THREE.BufferAttribute(indices, 1) });
  };
  const drawables = [
    new THREE.Mesh(geometryOf(3, triangles), shaded),
    new THREE.LineSegments(geometryOf(2, segments), flat),
    new THREE.Points(geometryOf(1, [0]), flat),
  ];
  return { drawables: drawables.filter((each) => cornerCount(each) > 0), positions };
}
