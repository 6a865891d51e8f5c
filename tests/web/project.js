// A user's project: the page of docs/guide-web.md, word for word, with the package from its tarball.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './site.js';

/** @typedef {Awaited<ReturnType<typeof import('./site.js').openSite>>} Site */

/** The first block of code in a page of docs/ that has these words. @param {string} page @param {string} words */
export function snippet(page, words) {
  const blocks = readFileSync(path.join(root, 'docs', page), 'utf8').match(/(?<=^```\w+\n)[^]*?(?=^```$)/gm);
  return blocks?.find((block) => block.includes(words)) ?? assert.fail(`${page} has no code with ${words}`);
}

/** Returns the path of the tarball. @param {Site} site */
export function packTarball({ dist, file }) {
  cpSync(dist, file('package/dist'), { recursive: true });
  copyFileSync(path.join(root, 'formats/web/package.json'), file('package/package.json'));
  const name = execFileSync('npm', ['pack', '--ignore-scripts', '--silent'], {
    cwd: file('package'),
    encoding: 'utf8',
  });
  return file(`package/${name.trim()}`);
}

/** Beyond the guide, it loads a file for each decoder that the guide's does not need. */
const probe = `
import { decode, toGlb } from 'packer-web';

const bytesOf = async (name) => (await fetch(name)).arrayBuffer();
window.probe = async () => [
  (await decode(await bytesOf('robot.pk'))).skins.length,
  (await decode(await bytesOf('robot-fast.pk'))).skins.length,
  (await decode(await bytesOf('banners-min.pk'), { worker: false })).caches.length > 0,
  new TextDecoder().decode((await toGlb(await bytesOf('robot-fast.pk'))).slice(0, 4)),
];
`;

/** @param {Site} site @param {string} folder */
export function writeProject(site, folder) {
  mkdirSync(path.join(folder, 'public'), { recursive: true });
  writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(path.join(folder, 'index.html'), snippet('guide-web.md', '<!doctype html>'));
  writeFileSync(path.join(folder, 'main.js'), snippet('guide-web.md', 'PackerLoader') + probe);
  const robot = site.pack(site.file('robot.gltf'), 'guide.pk', '--error', '1mm', '--images', 'webp');
  copyFileSync(robot, path.join(folder, 'public/robot.pk'));
  for (const name of ['robot-fast.pk', 'banners-min.pk'])
    copyFileSync(path.join(root, 'tests/golden', name), path.join(folder, 'public', name));
}

/**
 * Opens a page and waits until its canvas shows something. Returns the share that is not of its corner's colour.
 * @param {Site['page']} page a new one
 * @param {string} url
 * @param {string} name of the screenshot that is kept if PACKER_SCREENSHOTS names a folder
 */
export async function shareDrawn(page, url, name) {
  // A canvas is blank between frames unless it is told otherwise, and frames are slow without a GPU.
  await page.addInitScript(`
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
    };
    window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200);
  `);
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => page.on('pageerror', reject));
  failure.catch(() => {}); // it may come before the wait, or after
  await page.goto(url);
  const measure = () => {
    const canvas = document.querySelector('canvas');
    const context = new OffscreenCanvas(64, 64).getContext('2d');
    if (!canvas || !context) return 0;
    context.drawImage(canvas, 0, 0, 64, 64);
    const pixels = new Uint32Array(context.getImageData(0, 0, 64, 64).data.buffer);
    const share = pixels.filter((pixel) => pixel !== pixels[0]).length / pixels.length;
    return share > 0.02 ? share : 0;
  };
  const share = await Promise.race([failure, page.waitForFunction(measure, null, { polling: 200, timeout: 120_000 })]);
  const folder = process.env.PACKER_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`) });
  return share.jsonValue();
}

/**
 * Opens the project's page. It must draw the robot from a worker, and read the other files.
 * Returns the addresses that it fetched for the robot.
 * @param {Site} site
 * @param {string} url
 * @param {string} name
 */
export async function checkProject({ browser }, url, name) {
  const page = await browser.newPage({ viewport: { width: 640, height: 420 } });
  /** @type {string[]} */
  const complaints = [];
  /** @type {string[]} */
  const fetched = [];
  let workers = 0;
  page.on('worker', () => workers++);
  page.on('request', (request) => fetched.push(request.url()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /packer:/.test(message.text()) && complaints.push(message.text()));
  try {
    assert.ok((await shareDrawn(page, url, name)) < 0.3);
    const forRobot = [...fetched];
    assert.deepEqual(await page.evaluate('probe()'), [1, 1, true, 'glTF']);
    assert.ok(workers > 0);
    return forRobot;
  } finally {
    await page.close();
    assert.deepEqual(complaints, []);
  }
}
