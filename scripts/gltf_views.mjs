// glTF as viewers see it, for `validate_gltf.mjs`, `compress_sizes.mjs` and the tests of `unpack --compress`.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';

const meshopt = 'EXT_meshopt_compression';

/** The JSON of a .glb or .gltf, and its first buffer. @param {string} file @returns {{json: any, binary: Buffer}} */
export function readGltf(file) {
  const bytes = readFileSync(file);
  if (bytes.toString('latin1', 0, 4) === 'glTF') {
    const end = 20 + bytes.readUInt32LE(12);
    return { json: JSON.parse(bytes.toString('utf8', 20, end)), binary: bytes.subarray(end + 8) };
  }
  const json = JSON.parse(bytes.toString());
  const uri = json.buffers?.[0].uri ?? 'data:,';
  if (uri.startsWith('data:')) return { json, binary: Buffer.from(uri.split(',')[1], 'base64') };
  return { json, binary: readFileSync(join(dirname(file), decodeURIComponent(uri))) };
}

/** @param {{json: any, binary: Buffer}} gltf */
export function glbOf({ json, binary }) {
  /** @param {string} type @param {Buffer} bytes @param {number} padding */
  const chunk = (type, bytes, padding) => {
    const result = Buffer.alloc(8 + Math.ceil(bytes.length / 4) * 4, padding);
    result.writeUInt32LE(result.length - 8);
    result.write(type, 4, 'latin1');
    bytes.copy(result, 8);
    return result;
  };
  if (json.buffers) delete json.buffers[0].uri;
  const chunks = [chunk('JSON', Buffer.from(JSON.stringify(json)), 32)];
  if (binary.length) chunks.push(chunk('BIN\0', binary, 0));
  const glb = Buffer.concat([Buffer.from('glTF\x02\0\0\0\0\0\0\0', 'latin1'), ...chunks]);
  glb.writeUInt32LE(glb.length, 8);
  return glb;
}

/** The file as a GLB without meshopt compression; null if it has none. @param {string} file */
export async function decompressed(file) {
  const { json, binary } = readGltf(file);
  if (!json.extensionsUsed?.includes(meshopt)) return null;
  await MeshoptDecoder.ready;
  const start = Math.ceil(binary.length / 4) * 4;
  const whole = Buffer.alloc(start + json.buffers[1].byteLength);
  binary.copy(whole);
  for (const view of json.bufferViews) {
    if (!view.extensions?.[meshopt]) continue;
    const { byteOffset = 0, byteLength, byteStride, count, mode, filter } = view.extensions[meshopt];
    if (count * byteStride !== view.byteLength || byteStride !== (view.byteStride ?? byteStride)) {
      throw new Error('a compressed view does not have the layout of its parent');
    }
    Object.assign(view, { buffer: 0, byteOffset: start + (view.byteOffset ?? 0), extensions: undefined });
    const target = whole.subarray(view.byteOffset, view.byteOffset + view.byteLength);
    const source = binary.subarray(byteOffset, byteOffset + byteLength);
    MeshoptDecoder.decodeGltfBuffer(target, count, byteStride, source, mode, filter);
  }
  json.buffers = [{ byteLength: whole.length }];
  for (const list of ['extensionsUsed', 'extensionsRequired']) {
    json[list] = json[list].filter((/** @type {string} */ name) => name !== meshopt);
    if (json[list].length === 0) delete json[list];
  }
  return glbOf({ json, binary: whole });
}
