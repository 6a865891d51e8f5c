// The npm package.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import * as structs from '../../formats/web/src/structs.js';
import { openSite, packer, root, run } from './site.js';

const site = await openSite(process.env.PACKER_WEB_DIST);
const { page, file, pack } = site;
after(() => site.close());

/** @type {typeof import('packer-web')} */
const { decode } = await import(pathToFileURL(path.join(site.dist, 'decode.js')).href);
const robot = pack(file('robot.gltf'), 'robot.pk', '--error', '1mm');
const golden = (/** @type {string} */ name) => path.join(root, 'tests/golden', name);
const zstdMagic = Buffer.from('28b52ffd', 'hex');
const decodeFile = (/** @type {string} */ name, options = {}) =>
  decode(readFileSync(name), { readDecoder: readFile, ...options });

/** @param {string} name @param {number} frames @param {string[]} options */
function packCloth(name, frames, ...options) {
  run('python3', path.join(root, 'tests/support/make_cloth.py'), file(`${name}.obj`), String(frames));
  const cache = ['--cache', file(`${name}.pc2`), '--fps', '30', '--error', '1mm', '--without', 'skins'];
  return pack(file(`${name}.obj`), `${name}.pk`, ...cache, ...options);
}
const cloth = packCloth('cloth', 12);

/** Calls a function of in_page.js. @param {string} name @param {string[]} urls */
async function inPage(name, ...urls) {
  if (!page.url().endsWith('page.html')) await page.goto(`${site.origin}/tests/web/page.html`);
  return page.evaluate(
    async ([module, name, ...urls]) => (await import(module))[name](urls),
    ['/tests/web/in_page.js', name, ...urls],
  );
}

test('the structs lie as the C headers say', () => {
  const snakeCase = (/** @type {string} */ name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const checks = Object.entries(structs).flatMap(([name, struct]) => {
    if (!('fields' in struct)) return [];
    const type = `pk_${snakeCase(name)}`;
    let offset = 0;
    const places = Object.entries(struct.fields).map(
      ([field, { size }]) => `offsetof(${type}, ${snakeCase(field)}) == ${(offset += size) - size}`,
    );
    return [
      ...places,
      name === 'file' ? 'sizeof(pk_file) <= 128' : name === 'recipe' ? '1' : `sizeof(${type}) == ${offset}`,
    ];
  });
  assert.ok(checks.length > 100);
  const input = `#include "packer_cache.h"\n#include "packer_recipe.h"\n${checks.map((check) => `_Static_assert(${check}, "");\n`).join('')}`;
  execFileSync(
    'clang',
    ['--target=wasm32', '-ffreestanding', '-fsyntax-only', `-I${root}/formats/include`, '-xc', '-'],
    { input },
  );
});

test('the build makes all that package.json exports', () => {
  const names = readFileSync(path.join(root, 'formats/web/package.json'), 'utf8').match(/(?<=\.\/dist\/)[^"]+/g) ?? [];
  assert.deepEqual(names.filter((name) => existsSync(path.join(site.dist, name))).length, 7);
});

test('levels of detail become a THREE.LOD', async () => {
  const { items } = await decodeFile(golden('levels-min.pk'));
  const [first, second] = items.map((item) => 1000 * (item.coarserLevel?.error ?? NaN));
  const distances = [0.9 * first, 1.1 * first, 1.1 * second].map(String);
  const { triangles, kind } = await inPage('trianglesFrom', '/tests/golden/levels-min.pk', ...distances);
  assert.deepEqual([kind, triangles], ['LOD', [384, 192, 96]]);
});

test('bad files are refused with their cause', async () => {
  await assert.rejects(decodeFile(file('robot.gltf')), /not a \.pk file/);
  await assert.rejects(decodeFile(robot, { maxMemory: 400_000 }), /maxMemory/);
  const bytes = readFileSync(robot);
  await assert.rejects(decode(bytes.subarray(0, 500)), /cut short/);
  bytes[500] ^= 1;
  await assert.rejects(decode(bytes), /damaged/);
});

test('golden files of every profile decode, and to the same faces as in `min`', async () => {
  const names = readdirSync(golden('')).filter((name) => /-(fast|raw)\.pk$/.test(name));
  assert.ok(names.length > 30);
  for (const name of names) await decodeFile(golden(name));
  const cornersOf = async (/** @type {string} */ name) =>
    (await decodeFile(golden(name))).items.map((item) => item.mesh?.primitives.map(({ indices }) => indices.length));
  assert.deepEqual(await cornersOf('robot-fast.pk'), await cornersOf('robot-min.pk'));
});

test('a damaged zstd frame is refused, and the next file still loads', async () => {
  const bytes = readFileSync(golden('robot-fast.pk'));
  bytes[bytes.indexOf(zstdMagic)] ^= 1;
  const mix = (/** @type {number} */ sum, /** @type {number} */ byte) => {
    const product = (sum * 40503) & 0xffff;
    return (((product << 5) | (product >> 11)) + byte + 1) & 0xffff;
  };
  bytes.writeUInt16LE(bytes.subarray(5).reduce(mix, 0), 3); // the checksum, so that the damage reaches zstd
  await assert.rejects(decode(bytes, { readDecoder: readFile }), /damaged/);
  await decodeFile(golden('robot-fast.pk'));
});

test('a page fetches only the decoders that its file needs', async () => {
  writeFileSync(file('one.obj'), 'v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n');
  assert.ok(!readFileSync(pack(file('one.obj'), 'one.pk', '--profile', 'fast')).includes(zstdMagic));
  for (const [url, expected] of Object.entries({
    '/tests/golden/robot-lean.pk': ['packer.wasm'],
    '/tests/golden/robot-min.pk': ['packer.wasm', 'packer-full.wasm'],
    '/tests/golden/texels-min.pk': ['packer.wasm', 'packer-full.wasm'],
    '/files/cloth.pk': ['packer.wasm', 'packer-full.wasm'],
    '/tests/golden/quads-raw.pk': ['packer-fast.wasm'],
    '/files/one.pk': ['packer-fast.wasm'],
    '/tests/golden/robot-fast.pk': ['packer-fast.wasm', 'zstd.js', 'zstddec.mjs'],
  })) {
    await page.goto(`${site.origin}/tests/web/page.html`);
    const fetched = await inPage('downloadsFor', url);
    assert.deepEqual(fetched, ['loader.js', 'decode.js', ...expected], url);
  }
});

test('a bundler leaves zstd out of the first download', async () => {
  const { metafile } = await build({
    entryPoints: [path.join(site.dist, 'decode.js')],
    outdir: file('bundle'),
    bundle: true,
    splitting: true,
    format: 'esm',
    metafile: true,
  });
  const withZstd = Object.entries(metafile.outputs).filter(([, { inputs }]) =>
    /zstddec/.test(Object.keys(inputs).join()),
  );
  assert.equal(withZstd.length, 1);
  const [, entry] = Object.entries(metafile.outputs).find(([name]) => name.endsWith('decode.js')) ?? [];
  assert.deepEqual(
    entry?.imports.map((each) => [each.path, each.kind]),
    [[withZstd[0][0], 'dynamic-import']],
  );
});

test('recipes give meshes and textures', async () => {
  const creature = await decodeFile(pack(path.join(root, 'samples/recipes/creature.pkr'), 'creature.pk'));
  assert.ok(Number(creature.items[0].mesh?.primitives[0].triangles.length) > 1000);
  const wing = await decodeFile(pack(path.join(root, 'samples/recipes/butterfly.pkr'), 'wing.pk'));
  const pixels = wing.items.find((item) => item.recipe?.kind === 'texture')?.recipe?.drawTexture(32, 16);
  assert.equal(pixels?.length, 32 * 16 * 4);
  assert.ok(new Set(pixels).size > 20);
});

test('the loader returns meshes, skins, materials with images, and clips', async () => {
  assert.deepEqual(await inPage('describe', '/files/robot.pk'), {
    meshes: ['SkinnedMesh', 'SkinnedMesh'],
    joints: [13],
    materials: [
      ['armour', 64],
      ['trim', 0],
    ],
    clips: ['walk', 'run', 'idle', 'wave'],
  });
});

test('a character moves and looks as its source does, packed and unpacked', async () => {
  pack(file('robot.gltf'), 'raw.pk', '--error', '1mm', '--profile', 'raw');
  pack(file('robot.gltf'), 'fast.pk', '--error', '1mm', '--profile', 'fast');
  run(packer, 'unpack', robot, '-o', file('unpacked.glb'));
  for (const name of ['robot.pk', 'raw.pk', 'fast.pk', 'unpacked.glb']) {
    const { gap, motion, clips } = await inPage('comparePoses', `/files/${name}`, '/files/robot.gltf');
    assert.deepEqual(clips, [4, 4]);
    assert.ok(motion > 1 && gap < 0.002, `${name} moves ${motion} and is off by ${gap}`); // twice the error between keys
  }
  const { lit, difference } = await inPage('comparePictures', '/files/robot.pk', '/files/robot.gltf');
  assert.ok(lit > 5000 && difference < 3, `${lit} pixels differ by ${difference}`);
});

test('images of every format show, within the file or apart from it', async () => {
  for (const format of ['avif', 'webp', 'jpeg', 'png', 'texels']) {
    const apart = ['webp', 'texels'].includes(format) ? ['--image-folder', file('maps #1')] : [];
    const { images } = await decodeFile(
      pack(file('robot.gltf'), `${format}.pk`, '--images', format, '--image-size', '32', ...apart),
    );
    assert.deepEqual([images[0].format, images[0].data.length === 0], [format, apart.length > 0]);
    const { materials } = await inPage('describe', `/files/${format}.pk`);
    assert.deepEqual(materials[0], ['armour', images[0].width]);
  }
  pack(file('robot.gltf'), 'within.pk', '--error', '1mm', '--images', 'texels');
  const { lit, difference } = await inPage('comparePictures', '/files/within.pk', '/files/robot.pk');
  assert.ok(lit > 5000 && difference < 2, `${lit} pixels differ by ${difference}`);
});

for (const name of [
  'morph_separates_equal_vertices',
  'mirrored_instances',
  'points_lines_strips_ids',
  'step_zero_negative_scale',
  'single_key_constant_late_clips',
]) {
  test(`${name} loads as its glTF does`, async () => {
    run(packer, 'unpack', pack(path.join(root, `tests/cases/${name}.gltf`), `${name}.pk`), '-o', file(`${name}.glb`));
    const { gap, vertices, clips } = await inPage('comparePoses', `/files/${name}.pk`, `/files/${name}.glb`);
    assert.equal(clips[0], clips[1]);
    assert.ok(vertices > 0 && gap < 1e-4, `${vertices} vertices are off by ${gap}`);
  });
}

test('a cache plays any time and gives any frame, within its error', async () => {
  const [cache] = (await decodeFile(cloth)).caches;
  assert.deepEqual(cache.takes, [{ clip: 1, firstFrame: 0, frameCount: 12, interpolation: 'linear' }]);
  assert.deepEqual(
    cache.parts.map(({ item, primitive }) => [item, primitive]),
    [
      [0, 0],
      [0, 1],
    ],
  );
  const source = new Float32Array(new Uint8Array(readFileSync(file('cloth.pc2'))).buffer, 32);
  const into = cache.readFrame(0);
  for (const frame of [7, 2]) {
    const [x, y, z] = source.subarray(3 * 64 * frame);
    for (const { positions: at } of [cache.play(1, cache.times[frame], { into }), cache.readFrame(frame)])
      assert.ok(at.some((_, i) => i % 3 === 0 && Math.hypot(at[i] - x, at[i + 1] - y, at[i + 2] - z) <= 0.001));
  }
  assert.throws(() => cache.readFrame(12), /no frame 12/);
  assert.throws(() => cache.play(0, 0), /not a clip/);
});

test('a short cache becomes morph targets and a long one streams, and both move and shade as unpacked', async () => {
  for (const [packed, targets] of /** @type {const} */ ([
    [cloth, 12],
    [packCloth('long', 130, '--profile', 'fast'), 0],
  ])) {
    const urls = ['pk', 'glb'].map((extension) => `/files/${path.parse(packed).name}.${extension}`);
    run(packer, 'unpack', packed, '-o', packed.replace(/pk$/, 'glb'));
    const { gap, motion, clips } = await inPage('comparePoses', ...urls);
    assert.deepEqual(clips, [1, 1]);
    assert.ok(motion > 0.05 && gap < 1e-4, `it moves ${motion} and is off by ${gap}`);
    const shading = await inPage('compareNormals', ...urls);
    assert.equal(shading.targets, targets);
    assert.ok(shading.turn > 0.2 && shading.gap < 0.001, `normals turn ${shading.turn} and are off by ${shading.gap}`);
  }
});

test('caches of several nodes and clips, and of joints, load as they unpack', async () => {
  for (const name of ['banners-min', 'shards-min', 'shards-raw']) {
    run(packer, 'unpack', golden(`${name}.pk`), '-o', file(`${name}.glb`));
    const { gap, motion } = await inPage('comparePoses', `/tests/golden/${name}.pk`, `/files/${name}.glb`);
    assert.ok(motion > 0.01 && gap < 1e-4 * Math.max(motion, 1), `${name} moves ${motion} and is off by ${gap}`);
  }
});

test('hidden nodes are not drawn until a clip shows them', async () => {
  pack(path.join(root, 'tests/import/samples/showroom.gltf'), 'showroom.pk');
  assert.deepEqual(await inPage('drawnMeshes', '/files/showroom.pk'), ['lamp', 'lamp', 'bulb', 'bulb', 'bulb,lamp']);
});
