// `packer view` without a browser: what it serves, what it refuses, and what it says.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { build, file, pack, packer, refusal, root, run, startView, write } from './installation.js';
import { hills, redPng, writePainted } from './models.js';

write('hills.obj', hills(4));
pack('hills.obj', 'hills.pk');
const packed = readFileSync(file('hills.pk'));

/** Sends the path as it is. @param {{port: number}} view @param {string} path @param {import('node:http').RequestOptions} options @param {Uint8Array} [body] */
async function ask({ port }, path, options = {}, body = undefined) {
  const [response] = await once(request({ host: '127.0.0.1', port, path, ...options }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) };
}

/** @param {{port: number}} view @param {(state: any) => unknown} holds */
async function stateWhen(view, holds = () => true) {
  for (let tries = 0; tries < 1200; tries++, await setTimeout(50)) {
    const state = JSON.parse(String((await ask(view, '/state')).body));
    if (holds(state)) return state;
  }
  assert.fail(`the state never came to ${holds}`);
}

test('it serves the page and the two files, on the loopback address alone', async () => {
  const view = await startView(['hills.pk', '--against', 'hills.obj']);
  const hexPort = view.port.toString(16).toUpperCase().padStart(4, '0');
  const listening = readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`\\w+(?=:${hexPort} 0+:0000 0A)`, 'g'));
  assert.deepEqual(listening, ['0100007F']);

  const page = await ask(view, '/');
  assert.match(String(page.body), /<canvas/);
  assert.match(page.headers['content-security-policy'], /default-src 'self'/);
  const state = await stateWhen(view);
  assert.deepEqual((await ask(view, state.packed.file.url)).body, packed);
  assert.equal(String((await ask(view, state.source.file.url)).body.subarray(0, 4)), 'glTF');
  assert.deepEqual(state.packed.file.topics, JSON.parse(run(packer, 'inspect', 'hills.pk', '--json')).topics);
  assert.equal(state.source.file.bytes, hills(4).length);
  assert.match(String((await ask(view, '/licences.txt')).body), /three\.js authors[^]*Zstandard/);

  for (const path of [
    '/hills.obj',
    '/files/',
    '/../../../bin/packer',
    '/%2e%2e/packer-web-0.1.0.tgz',
    file('hills.obj'),
  ])
    assert.equal((await ask(view, path)).status, 404, path);
});

test('it refuses other host names, origins and methods', async () => {
  const view = await startView(['hills.pk']);
  assert.equal((await ask(view, '/state', { headers: { host: `localhost:${view.port}` } })).status, 200);
  for (const headers of [{ host: 'other.test' }, { host: 'localhost.other.test:80' }, { origin: 'http://other.test' }])
    assert.equal((await ask(view, '/state', { headers })).status, 403);
  for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS'])
    assert.equal((await ask(view, '/state', { method })).status, 405);
  const head = await ask(view, '/', { method: 'HEAD' });
  assert.deepEqual([head.status, head.body.length], [200, 0]);
});

test('it measures posted surfaces both ways, and refuses malformed ones', async () => {
  const view = await startView([]);
  const post = (/** @type {number[]} */ ...numbers) =>
    ask(view, '/distances', { method: 'POST' }, Buffer.from(Float64Array.from(numbers).buffer));
  const surfaces = [0, 0, 0, 4, 0, 0, 0, 4, 0, ...[0, 0, 3, 0, 0, 3, 0, 0, 3]];
  const { body } = await post(1, 1, 1, 0, 1, 0, ...surfaces);
  assert.deepEqual([body.length, body.readFloatLE(0), body.readFloatLE(4)], [8, 5, 3]);
  for (const counts of [[], [1, 1, 2], [1, -1, 1], [1, 1, 1e20], [1, NaN, 1], [1, 0, 1]])
    // prettier-ignore
    assert.equal((await post(...(counts.length ? [...counts, 0, 1, 0, ...surfaces] : []))).status, 422);
  assert.equal((await ask(view, '/inspect', { method: 'POST', headers: { 'content-length': 2 ** 31 } })).status, 413);
});

test('it follows both files, and keeps the last good ones', async () => {
  write('live.obj', hills(1));
  write('live.pk', packed);
  const view = await startView(['live.pk', '--against', 'live.obj']);
  const first = await stateWhen(view);
  write('live.pk', packed.subarray(0, 40));
  write('live.obj', 'v 0 0 0\nf 1 2 3\n');
  const broken = await stateWhen(view, ({ packed, source }) => /cut short/.test(packed.problem) && source.problem);
  assert.deepEqual([broken.packed.file, broken.source.file], [first.packed.file, first.source.file]);
  assert.deepEqual((await ask(view, first.packed.file.url)).body, packed);
  rmSync(file('live.pk'));
  await stateWhen(view, ({ packed }) => /No such file/.test(packed.problem));

  write('live.obj', hills(2));
  pack('live.obj', 'live.pk');
  const mended = await stateWhen(view, ({ packed, source }) => !packed.problem && !source.problem);
  assert.notEqual(mended.source.file.url, first.source.file.url);
  assert.deepEqual((await ask(view, mended.packed.file.url)).body, readFileSync(file('live.pk')));
});

test('it serves an image that is stored apart, but no other file in its place', async () => {
  write('red.png', redPng);
  writePainted('sign', 'red.png');
  mkdirSync(file('out'));
  pack('sign.obj', 'out/sign.pk', '--image-folder', 'maps #1');
  const view = await startView(['out/sign.pk']);
  const [name] = readdirSync(file('maps #1'));
  const { image_folder: folder } = (await stateWhen(view)).packed.file;
  const { pathname } = new URL(`${folder}../maps%20%231/${name}`, view.address);
  assert.deepEqual((await ask(view, pathname)).body, redPng);
  write(`maps #1/${name}`, 'something else');
  await stateWhen(view, ({ packed }) => packed.file.images[0].bytes_apart === 0);
  assert.equal((await ask(view, pathname)).status, 404);
});

test('what cannot be shown ends in a message that says what to do', () => {
  write('my hills.obj', hills(1));
  write('cut.pk', packed.subarray(0, -3));
  write('empty.pk', '');
  write('notes.txt', 'Buy more polygons.');
  for (const [words, message] of /** @type {[string[], RegExp][]} */ ([
    [['my hills.obj'], /^1 .*not packed yet. Run `packer pack "my hills.obj" -o "my hills.pk"`, then `packer view/],
    [['cut.pk'], /^1 .*cut.pk: the file is (cut short|damaged). Copy or pack it again/],
    [['empty.pk'], /^1 .*empty. Copy or pack it again/],
    [['notes.txt'], /^1 .*not a .pk file. Choose one that/],
    [['absent.pk'], /^1 .*absent.pk: .*No such file/],
    [['hills.pk', '--against', 'absent.obj'], /^1 .*absent.obj: .*No such file/],
    [['hills.pk', '--against', 'cut.pk'], /^1 .*--against takes the model that was packed/],
    [['hills.pk', '--against', '.'], /^1 .*--against takes one model/],
    [['hills.pk', '--against', `${root}/samples/recipes/gear.pkr`], /^1 .*Leave out --against/],
    [['--against', 'hills.obj'], /^2 .*--against needs a .pk file/],
    [['hills.pk', '--port', '65536'], /^2 .*--port/],
  ]))
    assert.match(refusal(words), message);
});

test('a port that is in use is named, and is free again at once', async () => {
  const first = await startView(['hills.pk']);
  await ask(first, '/');
  assert.match(refusal(['--port', String(first.port)]), new RegExp(`^1 .*port ${first.port} is in use.*--port 0`));
  await first.stop();
  assert.equal((await startView([], first.port)).port, first.port);
});

test('the tool finds its page from the build folder and through a link, or says how to get it', async () => {
  symlinkSync(packer, file('link'));
  for (const program of [`${build}/packer`, file('link')])
    assert.equal((await ask(await startView([], 0, program), '/main.js')).status, 200);
  mkdirSync(file('alone'));
  copyFileSync(packer, file('alone/packer'));
  assert.match(refusal([], file('alone/packer')), /^1 .*without its viewer.*scripts\/demo/);
});

test('the installation has the web package, with all that it exports', () => {
  const archive = 'my tools/share/packer/packer-web-0.1.0.tgz';
  const exported = run('tar', '-xOf', archive, 'package/package.json').match(/(?<=")\.\/dist\/[^"]+/g) ?? [];
  const listed = run('tar', '-tf', archive).split('\n');
  assert.ok(exported.length > 4);
  for (const name of exported) assert.ok(listed.includes(name.replace('.', 'package')), name);
});
