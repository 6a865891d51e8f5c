// Where decoding runs in a page, and what the page downloads for it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { file, inModule, openPage, pack, site, zstdMagic } from '../fixture.js';

const inPage = inModule('threads.js');
const oneOfEach = ['robot-lean', 'robot-fast', 'operators-min', 'banners-min'].map(
  (name) => `/tests/golden/${name}.pk`,
);

test('by default no decoder runs on the main thread, and the result is the same', async () => {
  await openPage();
  const inWorker = await inPage('decodeAll', '{}', ...oneOfEach);
  const here = await inPage('decodeAll', '{"worker": false}', ...oneOfEach);
  assert.equal(inWorker.instances, 0);
  assert.ok(here.instances >= 3 * oneOfEach.length);
  assert.deepEqual(inWorker.digests, here.digests);
  assert.equal(new Set(here.digests).size, oneOfEach.length);
});

test('the methods of an asset from a worker work on the main thread', async () => {
  const urls = ['operators-min', 'texels-min', 'banners-fast'].map((name) => `/tests/golden/${name}.pk`);
  const inWorker = await inPage('callMethods', '{}', ...urls);
  assert.deepEqual(inWorker, await inPage('callMethods', '{"worker": false}', ...urls));
  assert.deepEqual(Object.keys(inWorker).sort(), ['decodeTexels', 'drawTexture', 'play', 'sampleCamera']);
});

test('loads at once each get their own result or error, and keep their bytes', async () => {
  await openPage();
  const results = await inPage('loadAtOnce', '/files/robot.pk', '/tests/golden/quads-raw.pk');
  assert.match(results[1], /^Error: packer: .*cut short/);
  assert.match(results[3], /^Error: packer: .*maxMemory/);
  assert.match(results[4], /^Error: packer: cannot load packer-full.wasm: offline, from RangeError/);
  assert.deepEqual([results[0], results[2], results[5]], ['4 clips', '0 clips', '4 clips']);
});

test('a page holds more assets than it could hold decoders, and its workers end', async () => {
  // Chromium refuses the 126th WebAssembly memory.
  assert.equal(await inPage('holdMany', '/tests/golden/texels-min.pk', '150'), 150);
  const workers = site.page.workers();
  assert.ok(workers.length <= 4);
  await Promise.all(workers.map((worker) => new Promise((resolve) => worker.on('close', resolve))));
  assert.equal((await inPage('decodeAll', '{}', oneOfEach[0])).instances, 0);
});

test('a page that forbids workers decodes on its own thread, and is told so', async () => {
  await openPage();
  const { instances, warnings } = await inPage('decodeUnderPolicy', "worker-src 'none'", oneOfEach[1]);
  assert.ok(instances > 0);
  assert.match(warnings.join(), /^packer: no worker can start[^,]*,[^,]*worker-src blob:[^,]*$/);
});

test('a page fetches only the decoders that its file needs', async () => {
  writeFileSync(file('one.obj'), 'v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n');
  assert.ok(!readFileSync(pack(file('one.obj'), 'one.pk', '--profile', 'fast')).includes(zstdMagic));
  for (const [use, url, ...expected] of [
    ['decode', '/tests/golden/robot-lean.pk', 'packer.wasm'],
    ['toGlb', '/tests/golden/robot-lean.pk', 'packer-glb.wasm'],
    ['decode', '/tests/golden/robot-min.pk', 'packer.wasm', 'packer-full.wasm'],
    ['toGlb', '/tests/golden/texels-min.pk', 'packer-glb.wasm', 'packer-full.wasm'],
    ['decode', '/files/cloth.pk', 'packer.wasm', 'packer-full.wasm'],
    ['toGlb', '/tests/golden/quads-raw.pk', 'packer-fast.wasm'],
    ['decode', '/files/one.pk', 'packer-fast.wasm'],
    ['decode', '/tests/golden/robot-fast.pk', 'packer-fast.wasm', 'zstd.wasm'],
  ]) {
    await openPage();
    assert.deepEqual(await inPage('downloadsFor', use, url), ['decode.js', ...expected], url);
  }
});
