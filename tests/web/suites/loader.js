// PackerLoader in Chromium, beside GLTFLoader.
import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { cloth, decodeFile, file, golden, inModule, pack, packCloth, robot } from '../fixture.js';
import { snippet } from '../project.js';
import { packer, root, run } from '../site.js';

const inPage = inModule('models.js');
const inspect = inModule('objects.js');

/** Returns its address. @param {string} source below tests/ @param {string[]} options */
function packCase(source, ...options) {
  const name = `${path.parse(source).name}.pk`;
  pack(path.join(root, 'tests', source), name, ...options);
  return `/files/${name}`;
}

for (const source of [
  'web/cases/scene_named_as_node.gltf',
  'web/cases/uv_turned_and_stretched.gltf',
  'web/cases/lines_blend.gltf',
  'web/cases/repeated_node_names.gltf',
  'web/cases/variants.gltf',
  'web/cases/shop.gltf',
]) {
  test(`${path.parse(source).name} gives the objects that GLTFLoader gives for the source`, async () => {
    const packed = await inspect('describeObjects', packCase(source));
    assert.deepEqual(packed, await inspect('describeObjects', `/tests/${source}`));
    assert.ok(packed.scenes[0].children.length > 0);
  });
}

test('material extensions, lights, cameras and variants arrive', async () => {
  const { scenes, cameras, copyright } = await inspect('describeObjects', packCase('web/cases/shop.gltf'));
  const [glass, lacquer, , , , sign, sun, bulb] = scenes[0].children;
  assert.deepEqual([glass.material.transmission, lacquer.material.clearcoat], [0.75, 1]);
  assert.deepEqual([sign.material.type, sun.type, bulb.type], ['MeshBasicMaterial', 'DirectionalLight', 'PointLight']);
  assert.deepEqual([glass.variants.day.name, glass.variants.night.name], ['lacquer', 'night']);
  assert.deepEqual([cameras.length, copyright], [2, 'ours']);
});

test("the docs' code chooses a variant", async () => {
  const names = await inspect(
    'materialsAfter',
    packCase('web/cases/shop.gltf'),
    snippet('web.md', 'KHR_materials_variants'),
  );
  assert.deepEqual(names.slice(0, 2), ['night', 'lacquer']);
});

test("a program's plugins, KTX2 loader and manager serve as with GLTFLoader", async () => {
  assert.deepEqual(await inspect('loadWithPlugin', packCase('web/cases/shop.gltf')), {
    events: ['plugin', 'model', 'manager'],
    hasKtx2Loader: true,
    plugged: ['glass', 'lacquer', 'velvet', 'bubble', 'lamp'],
    extensions: ['KHR_materials_clearcoat'],
  });
});

test('the loader returns meshes, skins, materials with images, and clips', async () => {
  assert.deepEqual(await inPage('describe', '/files/robot.pk'), {
    meshes: ['SkinnedMesh', 'SkinnedMesh'],
    joints: [13],
    materials: [
      ['armour', 64],
      ['trim', 0],
    ],
    maps: [0, 0],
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

test('levels of detail become a THREE.LOD', async () => {
  const { items } = await decodeFile(golden('levels-min.pk'));
  const [first, second] = items.map((item) => 1000 * (item.coarserLevel?.error ?? NaN));
  const distances = [0.9 * first, 1.1 * first, 1.1 * second].map(String);
  const { triangles, kind } = await inPage('trianglesFrom', '/tests/golden/levels-min.pk', ...distances);
  assert.deepEqual([kind, triangles], ['LOD', [384, 192, 96]]);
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

test('levels of detail follow their skin and their morph weights', async () => {
  for (const name of ['simplify_skinned_a', 'simplify_morph_a']) {
    const { lods, levels, motions } = await inPage('describeLevels', packCase(`web/cases/${name}.gltf`, '--lods', '1'));
    assert.deepEqual([lods, levels], [1, 2]);
    assert.ok(motions[0] > 0.01 && Math.abs(motions[1] / motions[0] - 1) < 0.2, `${name}'s levels move ${motions}`);
  }
});

test('clips start at 0, whatever their source says', async () => {
  const url = packCase('cases/single_key_constant_late_clips.gltf');
  const clips = (await decodeFile(file(path.basename(url)))).items.flatMap(({ clip }) => clip ?? []);
  assert.ok(clips.some(({ start }) => start > 0));
  const spans = clips.map(({ start, end, tracks }) => [tracks.length ? 0 : null, end - start]);
  assert.deepEqual(await inPage('spansOfClips', url), spans);
});

test("a recipe's texture shows, and its `animate` and cloth play", async () => {
  writeFileSync(
    file('wing.pkr'),
    `texture spots { size 16; color noise(uv * 4) }
     material paint { color_map spots }
     mesh wing { quad; subdivide flat; material paint; animate y * abs(p.x) * cos(tau * t) }`,
  );
  const wing = pack(file('wing.pkr'), 'wing.pk');
  assert.deepEqual((await inPage('describe', '/files/wing.pk')).maps, [16]);
  writeFileSync(file('flag.pkr'), 'mesh flag { quad; subdivide 2 flat; cloth { pin p.x > 0.9 } }');
  for (const packed of [wing, pack(file('flag.pkr'), 'flag.pk')]) {
    const urls = ['pk', 'glb'].map((extension) => `/files/${path.parse(packed).name}.${extension}`);
    run(packer, 'unpack', packed, '-o', packed.replace(/pk$/, 'glb'));
    const { gap, motion } = await inPage('comparePoses', ...urls);
    assert.ok(motion > 0.05 && gap < 1e-3, `${packed} moves ${motion} and is off by ${gap}`);
  }
});

test('each golden file gives an object for each node, and a mesh for each primitive that is shown', async () => {
  const names = readdirSync(golden('')).filter((name) => name.endsWith('-raw.pk'));
  assert.ok(names.length > 20);
  for (const name of names) {
    const { made, stored } = await inspect('listParts', `/tests/golden/${name}`);
    assert.deepEqual(made, stored, name);
  }
});
