// Models that are quick to pack and to draw.
import { write } from './installation.js';

/** A square of rolling ground, as an OBJ. @param {number} cells along a side */
export function hills(cells, size = 1, offset = 0) {
  const lines = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const place = [column / cells, row / cells, 0.1 * Math.sin((5 * column) / cells) * Math.cos((4 * row) / cells)];
      lines.push(`v ${place.map((value) => offset + size * value).join(' ')}`);
      const [last, below] = [row * (cells + 1) + column + 1, (row - 1) * (cells + 1) + column + 1];
      if (row && column) lines.push(`f ${below - 1} ${below} ${last}`, `f ${below - 1} ${last} ${last - 1}`);
    }
  }
  return `${lines.join('\n')}\n`;
}

/** Writes a triangle with a colour map. @param {string} name without its extension @param {string} image */
export function writePainted(name, image) {
  write(`${name}.mtl`, `newmtl paint\nKd 1 1 1\nmap_Kd ${image}\n`);
  const faces = 'vt 0 0\nvt 1 0\nvt 1 1\nusemtl paint\nf 1/1 2/2 3/3\n';
  write(`${name}.obj`, `mtllib ${name.split('/').pop()}.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\n${faces}`);
}

/** One red pixel. */
export const redPng = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
  'base64',
);

/**
 * A glTF of a triangle. Each clip slides it by a vector, between 5 s and 7 s.
 * @param {Record<string, number[]>} clips @param {object} [more] replaces parts of the file
 */
export function slider(clips, more = {}) {
  const slides = Object.values(clips).flatMap((slide) => [0, 0, 0, ...slide]);
  const data = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 7, ...slides).buffer);
  /** @param {number} first @param {number} count @param {string} type */
  const floats = (first, count, type) => ({ bufferView: 0, byteOffset: 4 * first, componentType: 5126, count, type });
  const names = Object.keys(clips);
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'sail', mesh: 0 }],
    meshes: [{ name: 'sail', primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ doubleSided: true, pbrMetallicRoughness: { metallicFactor: 0 } }],
    animations: names.map((name, index) => ({
      name,
      samplers: [{ input: 1, output: 2 + index }],
      channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
    })),
    accessors: [
      floats(0, 3, 'VEC3'),
      floats(9, 2, 'SCALAR'),
      ...names.map((_, index) => floats(11 + 6 * index, 2, 'VEC3')),
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
    ...more,
  });
}
