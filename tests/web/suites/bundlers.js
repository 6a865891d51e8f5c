// The packed tarball in a project without configuration. scripts/web_bundlers.js tries more bundlers.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { file, site } from '../fixture.js';
import { checkProject, packTarball, writeProject } from '../project.js';
import { root, run } from '../site.js';

const inProject = (name = '') => file(`project/${name}`);
const tool = (/** @type {string} */ name, /** @type {string[]} */ ...words) =>
  spawnSync(path.join(root, 'node_modules/.bin', name), words, { cwd: inProject(), encoding: 'utf8' });

// three.js is found in the site's own node_modules, above the project.
writeProject(site, inProject());
mkdirSync(inProject('node_modules/packer-web'), { recursive: true });
run('tar', 'xf', packTarball(site), '-C', inProject('node_modules/packer-web'), '--strip-components=1');

test("the guide's page works after Vite's build, and fetches one decoder", async () => {
  const { status, stderr } = tool('vite', 'build', '--base=./', '--logLevel=error');
  assert.deepEqual([status, stderr], [0, '']);
  const fetched = await checkProject(site, `${site.origin}/files/project/dist/index.html`, 'vite');
  assert.deepEqual(fetched.join().match(/[a-z-]+(?=\.wasm)/g), ['packer-glb']);
});

test("the guide's page works as esbuild bundles it by default", async () => {
  const { status, stderr } = tool('esbuild', 'main.js', '--bundle', '--outdir=public', '--log-level=warning');
  assert.deepEqual([status, stderr], [0, '']);
  copyFileSync(inProject('index.html'), inProject('public/index.html'));
  await checkProject(site, `${site.origin}/files/project/public/index.html`, 'esbuild');
});

test('the types accept what the docs do, and refuse mistakes', () => {
  copyFileSync(path.join(root, 'tests/web/cases/typed.mts'), inProject('typed.mts'));
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', module: 'nodenext', types: [] };
  writeFileSync(inProject('tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.mts'] }));
  // It checks our .d.ts files too. Those of three.js have faults of their own.
  const lines = tool('tsc', '--listFiles').stdout.split('\n');
  assert.ok(lines.some((line) => line.endsWith('packer-web/dist/types/three/loader.d.ts')));
  assert.deepEqual(
    lines.filter((line) => /^(?!.*@types\/three).*error TS/.test(line)),
    [],
  );
});
