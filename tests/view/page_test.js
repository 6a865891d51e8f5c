// The page of `packer view`, in Chromium.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { afterEach, test } from 'node:test';
import {
  browser,
  drop,
  faults,
  largestError,
  look,
  lookAlike,
  nextFrame,
  notice,
  page,
  scrub,
  serve,
  settle,
  stopView,
  textOf,
} from './browser.js';
import { file, pack, packer, root, run, start, write } from './installation.js';
import { hills, redPng, slider, writePainted } from './models.js';

afterEach(() => assert.deepEqual(faults.splice(0), []));

/** @param {string} name @param {string} contents @param {string[]} options of `pack` */
async function serveAgainst(name, contents, ...options) {
  write(name, contents);
  const packed = name.replace(/\w+$/, 'pk');
  const report = pack(name, packed, ...options);
  await serve(packed, '--against', name);
  return report;
}

/** @param {number} value @param {number} expected */
const assertClose = (value, expected, share = 0.01) =>
  assert.ok(Math.abs(value - expected) <= share * expected, `${value} is not ${expected}`);

const row = (/** @type {string | RegExp} */ name) => page.locator('aside').getByRole('button', { name });
const sideBySide = () => page.getByLabel('Side by side').check();
const orbit = () =>
  page.dragAndDrop('canvas', 'canvas', { sourcePosition: { x: 100, y: 100 }, targetPosition: { x: 120, y: 110 } });

write('hills.obj', hills(12));
pack('hills.obj', 'hills.pk');
const slides = { right: [0.4, 0, 0], up: [0, 0.2, 0], away: [40, 0, 0] };

test('a dropped file shows, in clay, parts and wireframe too, and its name stays text', async () => {
  await serve();
  await notice('Drop a .pk file here').waitFor();
  await drop('hills.pk', '<img src=x>é%41.pk');
  await page.getByRole('heading', { name: '<img src=x>é%41.pk' }).waitFor();
  assert.equal(await page.locator('img').count(), 0);
  const checksums = new Set();
  for (const change of [
    () => {},
    () => page.getByLabel('Look').selectOption('Clay'),
    () => page.getByLabel('Look').selectOption('Parts'),
    () => page.getByLabel('Wireframe').check(),
    orbit,
  ]) {
    await change();
    checksums.add((await look())[0].checksum);
  }
  assert.equal(checksums.size, 5);
  assert.equal(await textOf('#counts'), '288 triangles; 1 part');
  await page.getByLabel('Wireframe').uncheck();
  await page.getByLabel('Look').selectOption('Materials');
});

test('a sign shows while a file loads; then both sizes, and where the bytes went', async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(null)));
  await page.route('**/files/*.pk', (route) => held.then(() => route.continue()));
  const serving = serve('hills.pk', '--against', 'hills.obj');
  await notice('Loading hills.pk…').waitFor();
  release();
  await serving;
  await page.unrouteAll();
  const { bytes, topics } = JSON.parse(run(packer, 'inspect', 'hills.pk', '--json'));
  assert.match(
    await textOf('#sizes'),
    new RegExp(`^${bytes} bytes, from ${hills(12).length.toLocaleString('en')}: [\\d.]+× smaller`),
  );
  assert.match(await textOf('#topics'), new RegExp(`^positions${topics.positions} · `));
  await lookAlike();
});

test('both sides have one camera and one clock, which pauses, scrubs, steps and follows', async () => {
  write('sail.gltf', slider({ up: slides.up, away: slides.away, right: slides.right }));
  write('other order.gltf', slider(slides));
  pack('other order.gltf', 'sail.pk');
  await serve('sail.pk', '--against', 'sail.gltf');
  const first = await lookAlike();
  await scrub(1);
  assert.ok((await lookAlike()).x > first.x + 10);
  await page.keyboard.press('ArrowRight');
  assert.equal(await textOf('#clock'), '1.03 / 2.00 s');
  await orbit();
  assert.notEqual((await lookAlike()).pixels, first.pixels);

  await page.getByRole('button', { name: 'Play' }).click();
  await page.locator('#clock').filter({ hasNotText: '1.03' }).waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  assert.deepEqual(await look(), await look());

  await row('away').click();
  await scrub(2);
  assert.equal((await look())[1].pixels, 0);
  await page.getByLabel('Follow').check();
  const followed = await lookAlike();
  await scrub(0.5);
  assertClose((await lookAlike()).x, followed.x);
  await page.getByLabel('Follow').uncheck();
});

test('the map measures the pose that is shown, and says when it cannot', async () => {
  write('near.gltf', slider({ right: [0.4, 0, 0.008], extra: slides.up }));
  pack('near.gltf', 'near.pk', '--error', '0.01mm');
  await serve('near.pk', '--against', 'sail.gltf');
  await scrub(2);
  assertClose(await largestError(), 0.008);
  assert.match(await textOf('#ticks'), /^0[45] mm(8|10) mm$/);
  const [, far] = await look();
  await scrub(0.5);
  assertClose(await largestError(), 0.002);
  assert.match(await textOf('#legend-note'), /8(\.01)? mm at 2.00 s/);
  assert.ok(far.green > (await look())[1].green + 60);

  await page.getByLabel('Clip').selectOption('extra');
  await page.getByText('Not measured: the source has no clip "extra"').waitFor();
  await sideBySide();
  await notice('The source stands at rest').waitFor();
});

test('the largest error is what `compare` finds: remeshed, tiny, huge, far, instanced or of quads', async () => {
  run(packer, 'unpack', 'hills.pk', '-o', 'plain.gltf');
  const instances = {
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { mesh: 0, translation: [2, 0, 0], scale: [-3, 3, 3] }],
  };
  for (const [name, model, ...options] of [
    ['remeshed.obj', hills(24), '--remesh', '--error', '1%'],
    ['tiny.obj', hills(6, 1e-5), '--bits', '6'],
    ['huge.obj', hills(6, 1e6), '--bits', '6'],
    ['far.obj', hills(6, 1, 5e6), '--bits', '6'],
    [
      'twice.gltf',
      JSON.stringify({ ...JSON.parse(readFileSync(file('plain.gltf'), 'utf8')), ...instances }),
      '--bits',
      '6',
    ],
    ['quads.obj', hills(6).replace(/(f \d+ \d+ \d+)\nf \d+ \d+/g, '$1'), '--bits', '10'],
  ]) {
    const report = await serveAgainst(name, model, ...options);
    const against = ['--against', name.replace(/\w+$/, 'pk'), '--remesh', '--json'];
    const { worst } = JSON.parse(run(packer, 'compare', name, ...against)).measures.surface;
    const largest = await largestError();
    assert.ok(
      largest > 0.995 * worst && largest < 1.005 * report.error_reached,
      `${name}: ${[largest, worst, report.error_reached]}`,
    );
    assert.ok(
      (await look()).every(({ pixels }) => pixels > 1000),
      name,
    );
  }
});

test('skins, caches and skeletons stay within their bound as they move', async () => {
  run('python3', `${root}/samples/game/make_robot.py`, 'robot.gltf');
  run('python3', `${root}/tests/support/make_cloth.py`, 'cloth.obj', '12');
  const cache = ['--cache', 'cloth.pc2', '--fps', '30', '--unit', '1'];
  run(packer, 'anim', 'robot.gltf', '-o', 'bones.pk', '--error', '0.1mm', '--effort', '0');
  run(packer, 'unpack', 'bones.pk', '-o', 'bones.glb');
  for (const [source, name, ...options] of [
    ['robot.gltf', 'robot.pk'],
    ['cloth.obj', 'cloth.pk', ...cache],
    ['bones.glb', 'bones.pk'],
  ]) {
    const bound = pack(source, name, '--error', '5mm', ...options).error_reached;
    await serve(name, '--against', source, ...options);
    await scrub(0.2);
    const largest = await largestError();
    assert.ok(largest > 0.05 * bound && largest < 1.005 * bound, `${name}: ${largest} of ${bound}`);
  }
});

test('levels of detail are listed, and each can be shown and measured', async () => {
  await serveAgainst('levels.obj', hills(12), '--lods', '2');
  const full = await largestError();
  await row('Level 2').click();
  const [, triangles, bound] = /2(\d+) triangleswithin ([\d.]+)/.exec((await row('Level 2').textContent()) ?? '') ?? [];
  const coarse = await largestError();
  assert.ok(coarse > 5 * full && coarse <= Number(bound) + full, `${full}, ${coarse}, ${bound}`);
  assert.equal(await textOf('#counts'), `${triangles} triangles, from 288`);
});

test('of several inputs the source’s is shown, and any item can be seen alone', async () => {
  write('mound.obj', hills(2, 1, 3));
  pack('hills.obj', 'both.pk', 'mound.obj');
  await serve('both.pk', '--against', 'mound.obj');
  await sideBySide();
  await lookAlike();
  await row(/^mound input/).click();
  await settle();
  assert.equal(await textOf('#counts'), '296 triangles, from 8');
  await row(/^hills .*288 triangles/).click();
  await settle();
  assert.equal(await textOf('#counts'), '288 triangles, from 8');
  await page.getByLabel('Error map').check();
  await page.getByText('Not measured: the source has no item of this name').waitFor();
});

test('clips of one name are told apart by their input, and keys work after a click', async () => {
  write('first.gltf', slider({ go: slides.up, back: slides.right }));
  write('second.gltf', slider({ go: slides.right, back: slides.up }, { nodes: [{ name: 'flag', mesh: 0 }] }));
  pack('first.gltf', 'pair.pk', 'second.gltf');
  await serve('pair.pk', '--against', 'second.gltf');
  assert.equal(await page.getByLabel('Clip').inputValue(), 'second/go');
  await scrub(1);
  await sideBySide();
  const largest = await largestError();
  assert.ok(largest < 0.002, String(largest));
  await page.keyboard.press('ArrowRight');
  assert.equal(await textOf('#clock'), '1.03 / 2.00 s');
});

test('hidden nodes come and go on both sides alike', async () => {
  const source = `${root}/tests/import/samples/showroom.gltf`;
  pack(source, 'showroom.pk');
  await serve('showroom.pk', '--against', source);
  await page.getByLabel('Error map').check();
  const counts = new Set();
  for (const share of [0, 0.3, 0.6, 0.99]) {
    await scrub(Number((share * Number(await page.getByLabel('Time').getAttribute('max'))).toFixed(2)));
    await settle();
    counts.add(await textOf('#counts'));
  }
  assert.ok(counts.size > 1 && ![...counts].join().includes('from'), [...counts].join());
  await sideBySide();
});

test('a reload keeps camera, clip and time, through a wrong file and a restarted server', async (context) => {
  write('live.gltf', slider(slides));
  const watcher = await start(['pack', 'live.gltf', '-o', 'live.pk', '--watch']);
  context.after(watcher.stop);
  await serve('live.pk', '--against', 'live.gltf');
  await page.getByLabel('Clip').selectOption('up');
  await scrub(1.5);
  await orbit();
  const before = await lookAlike();
  const assertKept = async () => {
    assert.deepEqual([await page.getByLabel('Clip').inputValue(), await textOf('#clock')], ['up', '1.50 / 2.00 s']);
    const now = await lookAlike();
    assert.ok(Math.hypot(now.x - before.x, now.y - before.y) < 1 && Math.abs(now.pixels / before.pixels - 1) < 0.01);
  };

  write('live.gltf', slider({ added: [0, 0, 1], ...slides }));
  await row('added').waitFor();
  await assertKept();
  await watcher.stop();

  const good = readFileSync(file('live.pk'));
  write('live.pk', good.subarray(0, 30));
  await notice(/live.pk: the file is cut short. Copy or pack it again. The last good version stays/).waitFor();
  await assertKept();
  write('live.pk', good);
  await notice('cut short').waitFor({ state: 'detached' });

  await stopView();
  await notice(/has stopped. Start it again/).waitFor();
  pack('sail.gltf', 'live.pk');
  await serve('live.pk', '--against', 'live.gltf');
  await row('added').waitFor({ state: 'detached' });
  await assertKept();
});

test('a repacked file shows when it is chosen again, and a wrong one says what to do', async () => {
  for (const cells of [2, 3]) {
    write('chosen.obj', hills(cells));
    pack('chosen.obj', 'chosen.pk');
    await page.getByLabel('Open a .pk file').setInputFiles(file('chosen.pk'));
    await page.locator('#counts', { hasText: new RegExp(`^${2 * cells * cells} triangles$`) }).waitFor();
    assert.equal(await page.getByLabel('Open a .pk file').inputValue(), '');
  }
  const before = await look();
  await drop('chosen.obj');
  await notice(/not packed yet. Run packer pack chosen.obj -o chosen.pk/).waitFor();
  write('cut.pk', readFileSync(file('hills.pk')).subarray(0, 50));
  await drop('cut.pk');
  await notice(/cut.pk: the file is cut short. Copy or pack it again/).waitFor();
  assert.deepEqual(await look(), before);
  await page.getByRole('button', { name: 'Back to live.pk' }).click();
  await page.getByRole('heading', { name: 'live.pk' }).waitFor();
  await lookAlike();
});

test('the light is the same after a metal, and with a file’s own lamp', async () => {
  const light = { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 50 }] } };
  const lamp = { extensions: { KHR_lights_punctual: { light: 0 } } };
  const pictures = [];
  for (const [name, more] of Object.entries({
    before: {},
    metal: { materials: [{ doubleSided: true, pbrMetallicRoughness: { roughnessFactor: 0.1 } }] },
    after: {},
    lit: {
      extensionsUsed: Object.keys(light),
      extensions: light,
      scenes: [{ nodes: [0, 1] }],
      nodes: [{ mesh: 0 }, lamp],
    },
  })) {
    await serveAgainst(`${name}.gltf`, slider({}, more));
    pictures.push(await look());
  }
  const [before, metal, after, lit] = pictures;
  assert.deepEqual([after, lit], [before, before]);
  assert.ok(metal[1].checksum !== before[1].checksum && metal[1].green > 40, 'a metal has something to reflect');
});

test('missing textures are named, with what to do, and show once they are back', async () => {
  mkdirSync(file('art'));
  writePainted('art/sign', 'paint.png');
  pack('art/sign.obj', 'bare.pk');
  await serve('bare.pk');
  await notice(/missing when bare.pk was packed: paint.png. Put them beside the model/).waitFor();

  write('art/paint.png', redPng);
  pack('art/sign.obj', 'apart.pk', '--image-folder', 'maps');
  renameSync(file('maps'), file('moved'));
  rmSync(file('art/paint.png'));
  await serve('apart.pk', '--against', 'art/sign.obj');
  await notice(/apart.pk stores apart are missing: maps\/\w+.png. Put its image folder back/).waitFor();
  await notice(/Textures of sign.obj are missing: paint.png/).waitFor();
  renameSync(file('moved'), file('maps'));
  write('art/paint.png', redPng);
  await page.locator('#notices:not(:has(.warning))').waitFor();
  for (const { red, green } of await look()) assert.ok(red > 2 * green, `${red}, ${green}`);
});

test('all text stands on an opaque panel that sets it off, and fits a narrow window', async () => {
  await serve('near.pk', '--against', 'sail.gltf');
  await drop('hills.obj');
  await notice('not packed yet').waitFor();
  await largestError();
  await page.setViewportSize({ width: 360, height: 700 });
  await nextFrame();
  const texts = await page.evaluate(() => {
    const luminance = (/** @type {string} */ color) =>
      [0.2126, 0.7152, 0.0722].reduce(
        (sum, share, at) => sum + share * (Number(color.match(/\d+/g)?.[at]) / 255) ** 2.2,
        0.05,
      );
    const all = [...document.querySelectorAll('body *')].filter((each) => each.checkVisibility());
    return all
      .filter(({ childNodes }) => [...childNodes].some((node) => node instanceof Text && node.data.trim()))
      .map((each) => {
        let panel = each;
        while (getComputedStyle(panel).backgroundColor.startsWith('rgba') && panel.tagName !== 'MAIN')
          panel = panel.parentElement ?? panel;
        const contrast = luminance(getComputedStyle(each).color) / luminance(getComputedStyle(panel).backgroundColor);
        return {
          text: each.textContent,
          fine: panel.tagName !== 'MAIN' && contrast > 4.5 && each.getBoundingClientRect().right <= innerWidth,
        };
      });
  });
  assert.ok(texts.length > 30);
  assert.deepEqual(
    texts.filter(({ fine }) => !fine),
    [],
  );
});

test('without WebGL it says what to do, and still shows the bytes', async () => {
  const { address } = await serve('hills.pk');
  const plain = await browser.newPage();
  await plain.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
  await plain.goto(address.href);
  await plain.locator('#topics', { hasText: 'positions' }).waitFor();
  assert.match((await plain.getByRole('alert').textContent()) ?? '', /no WebGL 2.*Turn on graphics acceleration/);
});

test('a terrain shows with its trees, and particles scrub, pause and show alone', async () => {
  write('camp.pkr', readFileSync(`${root}/tests/web/cases/camp.pkr`, 'utf8').replace('particles smoke', 'named $&'));
  pack('camp.pkr', 'camp.pk');
  await serve('camp.pk');
  await page.locator('#clip').selectOption('particles');
  const [first] = await look();
  assert.ok(first.pixels > 5000 && first.green > first.red, JSON.stringify(first));
  const [, triangles] = /^([\d,]+) triangles; 60 particles$/.exec(await textOf('#counts')) ?? assert.fail();
  assert.ok(Number(triangles.replace(',', '')) > 2 * 16 * 16 + 200);
  await scrub(0.7);
  assert.notEqual((await look())[0].checksum, first.checksum);
  await scrub(0);
  assert.equal((await look())[0].checksum, first.checksum);

  await row('smoke').click();
  const [smoke] = await look();
  assert.ok(smoke.pixels > 50 && smoke.blue > 2 * smoke.green, JSON.stringify(smoke));
});
