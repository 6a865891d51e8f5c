// Terrain, scattered copies and particles.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from 'node:test';
import { decodeFile, file, inModule, openPage, pack, toGlb } from '../fixture.js';
import { packer, root, run } from '../site.js';

const recipe = path.join(root, 'tests/web/cases/camp.pkr');
const camp = pack(recipe, 'camp.pk');

test('a terrain gives chunks, their triangles and their copies, in any profile', async () => {
  for (const packed of [camp, pack(recipe, 'camp-fast.pk', '--profile', 'fast')]) {
    const { terrain = assert.fail() } = (await decodeFile(packed)).items[4];
    assert.deepEqual([terrain.cell, terrain.tile, terrain.patchSize, terrain.patterns], [1, 4, 16, 0]);
    assert.deepEqual(
      terrain.scatters.map(({ item }) => item),
      [1],
    );
    const wanted = terrain.listChunks([0, 0, 0], 500);
    assert.ok(wanted.some(({ place, coarser }) => place.level === 1 && coarser.includes(1)));
    assert.equal(terrain.chunkIndices().length, 24576);
    assert.equal(terrain.chunkIndices([1, 0, 0, 0]).length, 24576 - 3 * 32);

    const { vertices, scatters } = terrain.makeChunk({ x: -1, z: 2, level: 0 });
    const { position, normal, weights } = terrain.sample(-63, 128);
    assert.deepEqual([...vertices.subarray(10, 20)], [...position, ...normal, ...weights]);
    const [{ item, count, transforms }] = scatters;
    assert.ok(item === 1 && count > 500 && transforms.length === 10 * count);
    assert.equal(transforms[5], terrain.sample(transforms[4], transforms[6]).position[1]);
    assert.throws(() => terrain.makeChunk({ x: 0, z: 0, level: 99 }), /packer: /);
  }
});

test('a mesh gives its copies, and an emitter its points and sprites', async () => {
  const { items } = await decodeFile(camp);
  const [moss] = items[3].scatters ?? [];
  assert.ok(moss.item === 2 && moss.count > 10);
  assert.equal(Math.max(...moss.transforms.subarray(4, 7).map(Math.abs)), 1);

  const { emitter = assert.fail() } = items[6];
  assert.deepEqual([emitter.count, emitter.material, emitter.points(0.5).length], [10, -1, 100]);
  const [x, y, z, size, , , blue, alpha, age, index] = emitter.points(0.5, { loop: false }).subarray(-10);
  assert.deepEqual([x, y, z, blue, alpha, index], [3, Math.fround(2 + age), 0, 1, 1, 1]);
  const corners = emitter.sprites(0.5, [1, 0, 0], [0, 1, 0]);
  assert.equal(corners.length, 10 * 4 * 24);
  assert.equal(new Float32Array(corners.buffer)[0], Math.fround(3 - size / 2));
});

test('`toGlb` writes the patch that `unpack` does, and says what it lacks', async () => {
  const glbOf = async (/** @type {string} */ name, /** @type {import('packer-web').GlbOptions} */ options) =>
    Buffer.from(await toGlb(readFileSync(name), { readDecoder: readFile, ...options }));
  writeFileSync(file('bare.pkr'), readFileSync(recipe, 'utf8').replace(/.*grit.*/g, '')); // the tool compresses a PNG
  const bare = pack(file('bare.pkr'), 'bare.pk');
  run(packer, 'unpack', bare, '-o', file('bare.glb'), '--patch', '-50,7.5,12');
  assert.ok((await glbOf(bare, { patch: [-50, 7.5, 12] })).equals(readFileSync(file('bare.glb'))));

  writeFileSync(file('storm.pkr'), 'named particles rain { count 9000; life 0.1 }');
  /** @type {string[]} */
  const warnings = [];
  await glbOf(pack(file('storm.pkr'), 'storm.pk'), { warn: (message) => warnings.push(message) });
  assert.deepEqual(warnings, ['packer: an emitter has too many particles, and keeps 2048: "rain"']);
});

test('the loader gives instances, and particles that play and face the camera', async () => {
  const played = await inModule('worlds.js')('playWorld', '/files/camp.pk');
  assert.deepEqual(played.clips, [
    ['animate', 1],
    ['particles', 6],
  ]);
  const [moss, trees, ...particles] = played.instances;
  assert.ok(moss > 10 && trees > 20 && played.sway);
  assert.deepEqual([played.plain, particles, played.drawCalls], [2, [50, 10], 6]);
  assert.deepEqual(played.firstSpark, played.runtimeSpark);
  assert.ok(Math.min(...played.sparksFrom) > 50, `${played.sparksFrom}`);
});

test('only a file with one of these fetches their code', async () => {
  await openPage();
  const fetched = await inModule('threads.js')('downloadsFor', 'decode', '/files/camp.pk');
  assert.deepEqual(fetched, ['decode.js', 'packer.wasm', 'packer-world.wasm', 'world.js']);
});
