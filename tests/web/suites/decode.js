// `decode` under Node.js, which has no Worker.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from 'node:test';
import { cloth, decode, decodeFile, file, golden, pack, robot, zstdMagic } from '../fixture.js';
import { root } from '../site.js';

test('bad files are refused with their cause', async () => {
  await assert.rejects(decodeFile(file('robot.gltf')), /not a \.pk file/);
  await assert.rejects(decodeFile(robot, { maxMemory: 400_000 }), /maxMemory/);
  const bytes = readFileSync(robot);
  await assert.rejects(decode(bytes.subarray(0, 500), { readDecoder: readFile }), /cut short/);
  bytes[500] ^= 1;
  await assert.rejects(decode(bytes, { readDecoder: readFile }), /damaged/);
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

test('recipes give meshes and textures', async () => {
  const creature = await decodeFile(pack(path.join(root, 'samples/recipes/creature.pkr'), 'creature.pk'));
  assert.ok(Number(creature.items[0].mesh?.primitives[0].triangles.length) > 1000);
  const wing = await decodeFile(pack(path.join(root, 'samples/recipes/butterfly.pkr'), 'wing.pk'));
  const pixels = wing.items.find((item) => item.recipe?.kind === 'texture')?.recipe?.drawTexture(32, 16);
  assert.equal(pixels?.length, 32 * 16 * 4);
  assert.ok(new Set(pixels).size > 20);
  const flap = wing.items.find((item) => item.recipe?.kind === 'animatedMesh')?.recipe;
  const tops = [0, 0.5].map((time) =>
    Math.max(...(flap?.animateVertices(time).positions.filter((_, at) => at % 3 === 1) ?? [])),
  );
  assert.ok(tops[0] > tops[1] + 0.1, `the wings reach ${tops}`);
});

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

test('a clip has its tracks, each with arrays of its own', async () => {
  const { items } = await decodeFile(robot);
  const { tracks } = structuredClone(items.find(({ name }) => name === 'wave')?.clip) ?? assert.fail();
  const turns = tracks.filter(({ property }) => property === 'rotation');
  assert.ok(turns.length > 1);
  for (const { times, values } of turns) {
    assert.deepEqual([values.length, values.buffer.byteLength], [4 * times.length, 16 * times.length]);
    assert.ok(Math.abs(Math.hypot(...values.subarray(-4)) - 1) < 1e-5);
  }
});
