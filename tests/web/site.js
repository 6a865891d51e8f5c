// A local site with the built package and a folder of packed files, open in headless Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const packer = path.resolve(process.env.PACKER_BUILD ?? path.join(root, 'build'), 'packer');

/** @param {string} program @param {string[]} words */
export const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' });

/** @type {Record<string, string>} */
const types = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** @param {Record<string, string>} folders by the first word of a path */
export async function serve(folders) {
  const server = createServer(async (request, response) => {
    try {
      const [, first, ...rest] = new URL(request.url ?? '', 'http://localhost').pathname.split('/');
      const file = path.join(folders[first], ...rest.map(decodeURIComponent));
      const body = await readFile(file);
      response.writeHead(200, { 'content-type': types[path.extname(file)] ?? 'application/octet-stream' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { server, origin: `http://127.0.0.1:${port}` };
}

/** @param {string} [dist] the package, if it is built already */
export async function openSite(dist) {
  const folder = mkdtempSync(path.join(tmpdir(), 'packer-web-'));
  const file = (/** @type {string} */ name) => path.join(folder, name);
  writeFileSync(file('package.json'), '{ "type": "module" }'); // as the package's own says
  symlinkSync(path.join(root, 'node_modules'), file('node_modules')); // for three.js
  if (!dist) run(path.join(root, 'formats/web/build'), (dist = file('dist')));
  run('python3', path.join(root, 'samples/game/make_robot.py'), file('robot.gltf'));

  const { server, origin } = await serve({
    three: path.join(root, 'node_modules/three'),
    'packer-web': dist,
    files: folder,
    tests: path.join(root, 'tests'),
  });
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
    browser,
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
