// A local site with the built package, the viewer and a folder of packed files, open in headless Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { serve, viewerRoutes } from '../../samples/web/serve.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const packer = path.resolve(process.env.PACKER_BUILD ?? path.join(root, 'build'), 'packer');

/** @param {string} program @param {string[]} words */
export const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' });

/** @param {string} [dist] the package, if it is built already */
export async function openSite(dist) {
  const folder = mkdtempSync(path.join(tmpdir(), 'packer-web-'));
  const file = (/** @type {string} */ name) => path.join(folder, name);
  writeFileSync(file('package.json'), '{ "type": "module" }'); // as the package's own says
  symlinkSync(path.join(root, 'node_modules'), file('node_modules')); // for its dependency
  if (!dist) run(path.join(root, 'formats/web/build'), (dist = file('dist')));
  run('python3', path.join(root, 'samples/game/make_robot.py'), file('robot.gltf'));

  const { '/': viewer, ...libraries } = viewerRoutes;
  const routes = {
    ...libraries,
    '/packer-web/': dist,
    '/files/': folder,
    '/tests/': path.join(root, 'tests'),
    '/': viewer,
  };
  const { server, origin } = await serve(routes, 0);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run('which', 'chromium').trim(),
    args: ['--enable-unsafe-swiftshader', '--disable-quic'],
  });
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  page.setDefaultTimeout(120_000);
  /** @type {Error[]} */
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));

  return {
    dist,
    origin,
    page,
    errors,
    file,
    /** @param {string} source @param {string} name @param {string[]} options */
    pack(source, name, ...options) {
      run(packer, 'pack', source, '-o', file(name), '--effort', '1', ...options);
      return file(name);
    },
    async close() {
      await browser.close();
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}
