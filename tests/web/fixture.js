// What the suites share: the site, the package under Node.js, and a few packed files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { openSite, root, run } from './site.js';

export const site = await openSite(process.env.PACKER_WEB_DIST);
export const { file, pack } = site;
after(async () => {
  await site.close();
  assert.deepEqual(site.errors, []);
});

/** @type {typeof import('packer-web')} */
export const { decode, toGlb } = await import(pathToFileURL(path.join(site.dist, 'decode.js')).href);
export const decodeFile = (/** @type {string} */ name, options = {}) =>
  decode(readFileSync(name), { readDecoder: readFile, ...options });

export const golden = (/** @type {string} */ name) => path.join(root, 'tests/golden', name);
export const zstdMagic = Buffer.from('28b52ffd', 'hex');

/** @param {string} name @param {number} frames @param {string[]} options */
export function packCloth(name, frames, ...options) {
  run('python3', path.join(root, 'tests/support/make_cloth.py'), file(`${name}.obj`), String(frames));
  const cache = ['--cache', file(`${name}.pc2`), '--fps', '30', '--error', '1mm', '--without', 'skins'];
  return pack(file(`${name}.obj`), `${name}.pk`, ...cache, ...options);
}

export const robot = pack(file('robot.gltf'), 'robot.pk', '--error', '1mm');
export const cloth = packCloth('cloth', 12);

/** A fresh page, with an import map and no bundler. */
export const openPage = () => site.page.goto(`${site.origin}/tests/web/page/index.html`);

/** Returns a function that calls an export of a module of page/, by its name. @param {string} module */
export const inModule =
  (module) =>
  async (/** @type {string} */ name, /** @type {string[]} */ ...words) => {
    if (!site.page.url().endsWith('page/index.html')) await openPage();
    return site.page.evaluate(
      async ([module, name, ...words]) => (await import(module))[name](words),
      [`/tests/web/page/${module}`, name, ...words],
    );
  };
