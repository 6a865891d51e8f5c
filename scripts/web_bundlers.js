#!/usr/bin/env node
// Runs the page of docs/guide-web.md in Chromium under each bundler, without configuration. It installs them, three.js
// and the package's tarball into projects outside the checkout, so it needs the npm registry.
// usage: scripts/web_bundlers.js [PROJECT...]      PACKER_WEB_DIST names a package that is built already
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { checkProject, packTarball, writeProject } from '../tests/web/project.js';
import { openSite, serve } from '../tests/web/site.js';

const vite = ['vite', 'vite build --base=./'];
/** What each project installs, and its commands. `vite` alone is a server; the others write to dist/. */
const projects = {
  vite7: { packages: ['vite@7', 'three'], commands: vite },
  vite8: { packages: ['vite@8', 'three'], commands: vite },
  webpack: { packages: ['webpack@5', 'webpack-cli', 'three'], commands: ['webpack ./main.js --mode=production'] },
  esbuild: {
    packages: ['esbuild', 'three@0.160'], // the oldest that the package allows
    commands: [
      'esbuild main.js --bundle --outdir=dist',
      'esbuild main.js --bundle --outdir=dist --minify --splitting --format=esm',
    ],
  },
};

const site = await openSite(process.env.PACKER_WEB_DIST);

/** @param {string} cwd @param {string} name */
async function checkServer(cwd, name) {
  const server = spawn('node_modules/.bin/vite', ['--host', '127.0.0.1'], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'exit');
  try {
    const url = await new Promise((resolve, reject) => {
      server.stdout.on('data', (text) =>
        stripVTControlCharacters(String(text))
          .match(/http:\S+/)
          ?.forEach(resolve),
      );
      ended.then(() => reject(new Error('Vite did not start')));
    });
    return await checkProject(site, url, name);
  } finally {
    server.kill();
    await ended;
  }
}

/** @param {string} cwd @param {string} name @param {string} command */
async function checkBuild(cwd, name, command) {
  const [program, ...words] = command.split(' ');
  const dist = path.join(cwd, 'dist');
  rmSync(dist, { recursive: true, force: true });
  execFileSync(`node_modules/.bin/${program}`, words, { cwd, stdio: 'pipe' });
  if (program !== 'vite') {
    cpSync(path.join(cwd, 'public'), dist, { recursive: true });
    copyFileSync(path.join(cwd, 'index.html'), path.join(dist, 'index.html'));
  }
  const { server, origin } = await serve({ dist });
  try {
    return await checkProject(site, `${origin}/dist/index.html`, name);
  } finally {
    server.close();
  }
}

const tarball = packTarball(site);
const chosen = process.argv.slice(2);
for (const [name, { packages, commands }] of Object.entries(projects)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const cwd = mkdtempSync(path.join(tmpdir(), 'packer-project-'));
  try {
    writeProject(site, cwd);
    execFileSync('npm', ['install', '--no-audit', '--no-fund', ...packages, tarball], { cwd, stdio: 'pipe' });
    for (const [index, command] of commands.entries()) {
      const label = `${name}-${index}`;
      const fetched = await (command === 'vite' ? checkServer(cwd, label) : checkBuild(cwd, label, command));
      console.log(`ok      ${name}: ${command} (${fetched.length} requests)`);
    }
  } catch (error) {
    console.log(`FAILED  ${name}:`, error);
    process.exitCode = 1;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
await site.close();
