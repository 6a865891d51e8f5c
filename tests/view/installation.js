// The tool as a user has it: installed outside the checkout, then moved, with a folder to work in.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const build = path.resolve(process.env.PACKER_BUILD ?? path.join(root, 'build'));

const cwd = mkdtempSync(path.join(tmpdir(), 'packer-view-'));
export const file = (/** @type {string} */ name) => path.join(cwd, name);
export const packer = file('my tools/bin/packer');

/** @param {string} program @param {string[]} words */
export const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: 'utf8', stdio: 'pipe' });

run('cmake', '--install', build, '--prefix', file('prefix'));
renameSync(file('prefix'), file('my tools'));

/** @type {import('node:child_process').ChildProcess[]} */
const started = [];
after(() => {
  for (const child of started) child.kill();
  rmSync(cwd, { recursive: true });
});

/** @param {string} name @param {string | Uint8Array} contents */
export const write = (name, contents) => writeFileSync(file(name), contents);

/** Returns the report. @param {string} source @param {string} name @param {string[]} options */
export const pack = (source, name, ...options) =>
  JSON.parse(run(packer, 'pack', source, '-o', name, '--effort', '0', '--json', ...options));

/** The message of a `view` that does not start. @param {string[]} words */
export function refusal(words, program = packer) {
  const port = words.includes('--port') ? [] : ['--port', '0'];
  const { status, stderr } = spawnSync(program, ['view', ...words, ...port], { cwd, encoding: 'utf8', timeout: 60e3 });
  return `${status} ${stderr}`;
}

/** Runs the tool until it is stopped, and waits for its first line. @param {string[]} words */
export async function start(words, program = packer) {
  const child = spawn(program, words, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  started.push(child);
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  return { line: String(line), stop: () => (child.kill(), ended) };
}

/** @param {string[]} words */
export async function startView(words, port = 0, program = packer) {
  const { line, stop } = await start(['view', ...words, '--port', String(port)], program);
  const address = new URL(/http:\S+/.exec(line)?.[0] ?? `view ended with ${line}`);
  return { address, port: Number(address.port), stop };
}
