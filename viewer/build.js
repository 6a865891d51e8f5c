// Bundles the page into a folder that needs nothing else. Usage: node viewer/build.js WEB_PACKAGE FOLDER
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = path.dirname(fileURLToPath(import.meta.url));
const modules = path.join(here, '../node_modules');
const [webPackage, outdir] = process.argv.slice(2).map((folder) => path.resolve(folder));
const dist = path.join(webPackage, 'dist');

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { main: path.join(here, 'main.js'), style: path.join(here, 'style.css') },
  alias: { 'packer-web/three': path.join(dist, 'three/loader.js') },
  nodePaths: [modules],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  metafile: true,
  logLevel: 'warning',
});
for (const name of readdirSync(dist).filter((name) => name.endsWith('.wasm')))
  copyFileSync(path.join(dist, name), path.join(outdir, name));

const bundled = Object.keys(metafile.inputs).flatMap(
  (input) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? [],
);
const notices = [...new Set(bundled)]
  .sort()
  .map((name) => `${name}\n\n${readFileSync(path.join(modules, name, 'LICENSE'))}`);
notices.push(`zstd\n\n${readFileSync(path.join(dist, 'zstd.LICENSE'))}`);
writeFileSync(
  path.join(outdir, 'licences.txt'),
  ['This page includes these libraries.\n', ...notices].join(`\n${'-'.repeat(80)}\n`),
);

// Last, since the tool takes it as the sign of a whole page.
copyFileSync(path.join(here, 'index.html'), path.join(outdir, 'index.html'));
