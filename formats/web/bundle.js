// The JavaScript half of `build`.
// usage: node bundle.js FOLDER scripts | zstd.wasm | embed NAME.wasm
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { toText } from './src/decoders/text.js';

const [dist, task, name] = process.argv.slice(2);
const source = (/** @type {string} */ file) => fileURLToPath(new URL(`src/${file}`, import.meta.url));

/** @type {import('esbuild').BuildOptions} */
const common = { bundle: true, minify: true, format: 'esm', target: 'es2022', logLevel: 'warning' };

/** @param {RegExp} filter of imports @param {import('esbuild').OnResolveResult} result */
const resolveAs = (filter, result) => ({
  name: filter.source,
  setup: (/** @type {import('esbuild').PluginBuild} */ { onResolve }) => onResolve({ filter }, () => result),
});

/** The package twice: with the WebAssembly as files, and in bundler/ with it as modules. They share the late modules. */
async function bundleScripts() {
  const worker = await build({ ...common, entryPoints: [source('jobs/worker.js')], format: 'iife', write: false });
  const late = {
    jobs: source('jobs/jobs.js'),
    world: source('world.js'),
    'three/world': source('three/world_plugin.js'),
  };
  await build({ ...common, entryPoints: late, outdir: dist, external: ['three'] });
  for (const [folder, decoders, top] of [
    ['.', 'files.js', '.'],
    ['bundler', 'embedded.js', '..'],
  ]) {
    await build({
      ...common,
      entryPoints: [source('decode.js'), source('three/loader.js')],
      outdir: path.join(dist, folder),
      external: ['three', '../decode.js', '*.wasm.js'],
      define: { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0].text) },
      plugins: [
        resolveAs(/\/decoders\/files\.js$/, { path: source(`decoders/${decoders}`) }),
        resolveAs(/\/jobs\/jobs\.js$/, { path: `${top}/jobs.js`, external: true }),
        resolveAs(/^\.\/world\.js$/, { path: `${top}/world.js`, external: true }),
        resolveAs(/^\.\/world_plugin\.js$/, { path: path.posix.join('..', top, 'three/world.js'), external: true }),
      ],
    });
  }
}

/** @param {string} file */
function embed(file) {
  mkdirSync(path.join(dist, 'bundler'), { recursive: true });
  const text = toText(readFileSync(path.join(dist, file)));
  writeFileSync(path.join(dist, 'bundler', `${file}.js`), `export default"${text}";\n`);
}

/** zstddec's own script cannot be reached from our worker, so only its WebAssembly is taken, with its licence. */
function extractZstd() {
  const script = new URL(import.meta.resolve('zstddec'));
  const [base64] = readFileSync(script, 'utf8').match(/AGFzbQ[\w+/=]+/) ?? [];
  if (!base64) throw new Error(`${script} holds no WebAssembly`);
  writeFileSync(path.join(dist, 'zstd.wasm'), Buffer.from(base64, 'base64'));
  copyFileSync(new URL('../LICENSE', script), path.join(dist, 'zstd.LICENSE'));
  embed('zstd.wasm');
}

if (task === 'scripts') await bundleScripts();
else if (task === 'zstd.wasm') extractZstd();
else embed(name);
