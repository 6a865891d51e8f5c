// `toGlb`, and the engines that read its result.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { cloth, file, inModule, pack, robot, site, toGlb } from '../fixture.js';
import { shareDrawn, snippet } from '../project.js';
import { packer, run } from '../site.js';

/** @param {string} name @param {import('packer-web').GlbOptions} options */
const glbOf = async (name, options = {}) =>
  Buffer.from(await toGlb(readFileSync(name), { readDecoder: readFile, ...options }));
const jsonOf = (/** @type {Buffer} */ glb) => JSON.parse(glb.toString('utf8', 20, 20 + glb.readUInt32LE(12)));

test('it is the GLB that `unpack` writes', async () => {
  for (const packed of [robot, cloth]) {
    run(packer, 'unpack', packed, '-o', file('same.glb'));
    assert.ok((await glbOf(packed)).equals(readFileSync(file('same.glb'))), packed);
  }
});

test('an image that is stored apart is put inside, or named if it is missing', async () => {
  const apart = pack(file('robot.gltf'), 'apart.pk', '--images', 'webp', '--image-folder', file('far #2'));
  /** @type {string[]} */
  const warnings = [];
  /** @type {import('packer-web').GlbOptions} */
  const options = {
    path: pathToFileURL(file('/')).href,
    readImage: (url) => readFile(new URL(url)),
    warn: (message) => warnings.push(message),
  };
  const [image] = jsonOf(await glbOf(apart, options)).images;
  assert.deepEqual([image.mimeType, image.uri, image.bufferView >= 0, warnings], ['image/webp', undefined, true, []]);

  rmSync(file('far #2'), { recursive: true });
  assert.equal(jsonOf(await glbOf(apart, options)).images, undefined);
  assert.match(warnings[0], /cannot fetch the image "far #2\/.*ENOENT/);
  assert.deepEqual((await inModule('models.js')('describe', '/files/apart.pk')).materials[0], ['armour', 0]);
});

test('it says what glTF cannot hold', async () => {
  writeFileSync(file('zoom.pkr'), 'camera zoom { key 0; key 1 at x fov 20 }');
  /** @type {string[]} */
  const warnings = [];
  await glbOf(pack(file('zoom.pkr'), 'zoom.pk'), { warn: (message) => warnings.push(message) });
  assert.deepEqual(warnings, ['packer: a camera keeps its first field of view']);
});

test('the loader works under Node.js, without images', async (context) => {
  const warn = context.mock.method(console, 'warn', () => {});
  const outfile = file('node/loader.js'); // beside the site's node_modules, wherever the package was built
  await build({
    entryPoints: [path.join(site.dist, 'three/loader.js')],
    outfile,
    bundle: true,
    format: 'esm',
    external: ['three'],
  });
  /** @type {typeof import('packer-web/three')} */
  const { PackerLoader } = await import(pathToFileURL(outfile).href);
  const readDecoder = (/** @type {URL} */ url) => readFile(path.join(site.dist, path.basename(url.pathname)));
  const { meshes, animations } = await new PackerLoader()
    .setDecodeOptions({ readDecoder })
    .parseAsync(readFileSync(robot));
  assert.deepEqual([meshes.length, animations.length, warn.mock.callCount()], [2, 4, 1]);
});

test("Babylon.js draws and plays it, by the docs' code", async (context) => {
  pack(file('robot.gltf'), 'hero.pk', '--error', '1mm', '--images', 'webp', '--image-folder', file('maps'));
  await build({
    stdin: { contents: `${snippet('web.md', '@babylonjs')}\nwindow.scene = scene;`, resolveDir: file('') },
    alias: { 'packer-web': path.join(site.dist, 'bundler/decode.js') },
    outfile: file('babylon.js'),
    bundle: true,
    format: 'esm',
  });
  writeFileSync(
    file('babylon.html'),
    '<canvas width="600" height="380"></canvas><script type="module" src="babylon.js"></script>',
  );
  const page = await site.browser.newPage({ viewport: { width: 640, height: 420 } });
  context.after(() => page.close());
  assert.ok((await shareDrawn(page, `${site.origin}/files/babylon.html`, 'babylon')) < 0.3);
  assert.deepEqual(
    await page.evaluate(`({
      clips: scene.animationGroups.map((clip) => [clip.name, clip.isStarted === true]),
      joints: scene.skeletons[0].bones.length,
      map: scene.getMaterialByName('armour').bumpTexture.getSize().width > 1,
    })`),
    { clips: ['walk', 'run', 'idle', 'wave'].map((name) => [name, name === 'walk']), joints: 13, map: true },
  );
});
