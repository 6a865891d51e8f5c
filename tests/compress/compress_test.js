// `unpack --compress`, as three.js, the Khronos validator and packer's own importer read it.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Judge, Model } from '../../scripts/gltf_errors.mjs';
import { glbOf, readGltf } from '../../scripts/gltf_views.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const packer = path.resolve(process.env.PACKER_BUILD ?? path.join(root, 'build'), 'packer');
const folder = mkdtempSync(path.join(tmpdir(), 'packer-compress-'));
after(() => rmSync(folder, { recursive: true }));

const file = (/** @type {string} */ name) => path.join(folder, name);
const inTests = (/** @type {string} */ name) => path.join(root, 'tests', name);
/** @param {string} program @param {string[]} words */
const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' });

/** @type {string[]} */
const written = [];

/** Packs, and unpacks both ways. @param {string} source @param {string[]} options */
function roundTrip(source, ...options) {
  const [pk, plain, small] = ['pk', 'plain.glb', 'glb'].map((end) => file(`${written.length}.${end}`));
  const packed = JSON.parse(run(packer, 'pack', source, '-o', pk, '--effort', '1', '--json', ...options));
  run(packer, 'unpack', pk, '-o', plain);
  const added = JSON.parse(run(packer, 'unpack', pk, '-o', small, '--compress', '--json')).added_error;
  written.push(small);
  return { pk, plain, small, packed, added, json: readGltf(small).json, plainJson: readGltf(plain).json };
}

/** As three.js sees them. @param {string} source @param {string} result */
async function errorsBetween(source, result) {
  const truth = await Model.load(source);
  return new Judge(truth, truth.size / 50 || 1).errors(await Model.load(result));
}

/** The robot, with some of its JSON changed. @param {string} name @param {(json: any) => void} change */
function changedRobot(name, change) {
  const gltf = readGltf(file('robot.gltf'));
  change(gltf.json);
  writeFileSync(file(name), glbOf(gltf));
  return file(name);
}

/** Unconnected copies of a bumpy sheet. @param {string} name @param {{turn?: number, size?: number, x: number}[]} copies */
function sheets(name, copies) {
  const side = 12;
  const lines = copies.flatMap(({ turn = 0, size = 1, x }, copy) =>
    Array.from({ length: side * side }, (_, i) => {
      const [u, v] = [(size * (i % side)) / side, (size * Math.floor(i / side)) / side];
      const place = [x + u * Math.cos(turn) - v * Math.sin(turn), u * Math.sin(turn) + v * Math.cos(turn)];
      const at = copy * side * side + i + 1;
      const face = i % side > 0 && i >= side ? `\nf ${at} ${at - 1} ${at - side - 1} ${at - side}` : '';
      return `v ${place.join(' ')} ${0.03 * size * Math.sin(i * i)}${face}`;
    }),
  );
  writeFileSync(file(name), lines.join('\n') + '\n');
  return file(name);
}

run('python3', path.join(root, 'samples/game/make_robot.py'), file('robot.gltf'));
const robot = roundTrip(file('robot.gltf'), '--error', '1mm');

test('three.js plays a skinned model within a quarter more than its error', async () => {
  assert.ok(robot.json.extensionsRequired.includes('EXT_meshopt_compression'));
  assert.ok(robot.json.extensionsRequired.includes('KHR_mesh_quantization'));
  const added = await errorsBetween(robot.plain, robot.small);
  assert.ok(added.position > 0 && added.position <= 0.00025, `${added.position}`);
  assert.ok(added.position <= 1.02 * robot.added.posed.added, 'the report has all that three.js sees');
  assert.ok(added.normal <= 0.25 && added.uv <= 0.125 / 4095, JSON.stringify(added));
  assert.ok((await errorsBetween(file('robot.gltf'), robot.small)).position <= 0.00125);
  const gzipped = (/** @type {string} */ name) => gzipSync(readFileSync(name)).length;
  assert.ok(gzipped(robot.small) < 0.7 * gzipped(robot.plain));
});

test('the error that the steps tell is never above the one that was asked', () => {
  for (const [error, profile] of /** @type {const} */ ([
    [0.0001, 'min'],
    [0.0005, 'fast'],
    [0.002, 'raw'],
  ])) {
    const { added } = roundTrip(file('robot.gltf'), '--error', `${error}`, '--profile', profile, '--normal-error', '3');
    for (const kind of ['positions', 'joints']) {
      assert.ok(
        added[kind].error > error / 20 && added[kind].error <= error,
        `${kind} ${profile}: ${added[kind].error}`,
      );
    }
    assert.ok(added.posed.added <= error / 4);
    assert.ok(added.normals.error > 2.5 && added.normals.error <= 3);
  }
});

test('awkward files stay within a quarter, and keep their names and indices', async () => {
  for (const name of [
    'cases/all_vertices_coincide.obj',
    'cases/cubic_spline_two_keys.gltf',
    'cases/empty_and_duplicate_nodes.gltf',
    'cases/mirrored_instances.gltf',
    'cases/morph_separates_equal_vertices.gltf',
    'cases/nonmanifold_duplicate_faces.obj',
    'cases/points_lines_strips_ids.gltf',
    'cases/rotation_two_full_turns.gltf',
    'cases/single_key_constant_late_clips.gltf',
    'cases/skin_eight_weights_no_bind_matrices.gltf',
    'cases/step_zero_negative_scale.gltf',
    'cases/survey_far_from_origin.obj',
    'cases/tiny_part_in_huge_scene.gltf',
    'cases/uv_tiled_far_outside_unit.gltf',
    'cases/vertex_colours_bom_crlf.obj',
    'faults/dark_colours_a.gltf',
    'faults/scaled_skin_a.gltf',
    'faults/uv_transform_a.gltf',
  ]) {
    const { plain, small, added, json, plainJson } = roundTrip(inTests(name));
    for (const [kind, { share }] of Object.entries(added)) assert.ok(share <= 0.25, `${name}: ${kind}`);
    for (const list of ['nodes', 'meshes', 'materials', 'animations']) {
      const labels = (/** @type {any} */ of) =>
        (of[list] ?? []).map((/** @type {any} */ item) => [item.name, item.extras]);
      assert.deepEqual(labels(json).slice(0, labels(plainJson).length), labels(plainJson), name);
    }
    const seen = await errorsBetween(plain, small);
    const allowed = Math.max(...['positions', 'joints', 'posed'].map((kind) => added[kind]?.error ?? 0)) / 4;
    assert.ok(seen.position <= allowed, `${name}: ${seen.position} is over ${allowed}`);
    assert.ok(seen.normal <= 0.25 && seen.uv <= 0.125 / 4095, `${name}: ${JSON.stringify(seen)}`);
  }
});

test('with over four weights they stay floats, which three.js can normalise', () => {
  const { json } = roundTrip(inTests('cases/skin_eight_weights_no_bind_matrices.gltf'));
  const { WEIGHTS_0, WEIGHTS_1 } = json.meshes[0].primitives[0].attributes;
  for (const weights of [WEIGHTS_0, WEIGHTS_1]) assert.equal(json.accessors[weights].componentType, 5126);
});

test('positions go back on their grid, and turned copies on a fraction of it', async () => {
  assert.ok(roundTrip(sheets('one.obj', [{ x: 0 }]), '--bits', '12').added.positions.share < 0.01);
  const source = sheets(
    'turned.obj',
    [0, 1, 2, 3].map((i) => ({ x: 3 * i, turn: 0.7 * i })),
  );
  const { added, small } = roundTrip(source, '--error', '0.002');
  assert.ok(added.positions.share > 0.05, 'the copies are off the grid');
  const fine = roundTrip(source, '--bits', '20').plain;
  assert.ok((await errorsBetween(fine, small)).position <= 0.0025);
});

test('a fine part keeps its own error', async () => {
  const copies = [0, 1, 2].flatMap((i) => [
    { x: 3 * i, turn: i },
    { x: 3 * i + 1.5, turn: i, size: 0.1 },
  ]);
  const source = sheets('mixed.obj', copies);
  const { plain, small, added } = roundTrip(source, '--detail', '1');
  /** @param {string} truth @param {string} result */
  const ofFineParts = async (truth, result) => {
    const model = await Model.load(result);
    model.vertices = model.vertices.filter(({ position }) => Math.abs((position.x % 3) - 1.5) < 0.2);
    assert.equal(model.vertices.length, 3 * 144);
    return new Judge(await Model.load(truth), 0.01).atRest(model).position;
  };
  const own = added.positions.error / 10;
  assert.ok((await ofFineParts(roundTrip(source, '--bits', '22').plain, plain)) <= own);
  const more = await ofFineParts(plain, small);
  assert.ok(more <= own / 4, `${more} beside ${own}`);
});

test('shared borders stay closed', async () => {
  const { plain, small } = roundTrip(inTests('cases/tiles_sharing_borders.gltf'));
  const places = async (/** @type {string} */ name) =>
    new Set((await Model.load(name)).vertices.map(({ position }) => String(position.toArray()))).size;
  assert.equal(await places(small), await places(plain));
});

test('a node keeps its transform, camera and light', async () => {
  const source = changedRobot('lamp.glb', (json) => {
    json.cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
    json.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
    json.extensionsUsed = ['KHR_lights_punctual'];
    const { POSITION } = json.meshes[0].primitives[0].attributes;
    const mesh =
      json.meshes.push({ primitives: [{ attributes: { POSITION }, indices: json.meshes[0].primitives[0].indices }] }) -
      1;
    const lamp = { name: 'lamp', mesh, camera: 0, translation: [2, 0, 0], extras: { watts: 60 } };
    json.scenes[0].nodes.push(json.nodes.push({ ...lamp, extensions: { KHR_lights_punctual: { light: 0 } } }) - 1);
  });
  const { json, plainJson, plain, small } = roundTrip(source, '--error', '1mm');
  const index = plainJson.nodes.findIndex((/** @type {any} */ node) => node.name === 'lamp');
  const { children, ...rest } = json.nodes[index];
  assert.deepEqual({ ...rest, mesh: json.nodes[children[0]].mesh }, plainJson.nodes[index]);
  assert.ok((await errorsBetween(plain, small)).position <= 0.00025);
});

test('a volume keeps the units of its thickness', async () => {
  const source = changedRobot('glass.glb', (json) => {
    json.extensionsUsed = ['KHR_materials_volume'];
    json.materials[0].extensions = { KHR_materials_volume: { thicknessFactor: 0.1 } };
  });
  const { json, plainJson, plain, small } = roundTrip(source, '--error', '1mm');
  const top = (/** @type {any} */ of) => of.accessors[of.meshes[0].primitives[0].attributes.POSITION].max[1];
  assert.ok(Math.abs(top(json) - top(plainJson)) <= 0.00025);
  assert.ok((await errorsBetween(plain, small)).position <= 0.00025);
});

test('a kept order stays, and levels of detail share the lattice of their mesh', async () => {
  const { plain, small } = roundTrip(sheets('order.obj', [{ x: 0 }]), '--keep', 'position,order');
  const indices = async (/** @type {string} */ name) => [
    ...((await Model.load(name)).vertices[0].object.geometry.index?.array ?? []),
  ];
  assert.deepEqual(await indices(small), await indices(plain));

  const { json } = roundTrip(file('robot.gltf'), '--lods', '1');
  const [full, coarse] = json.meshes.map(
    (/** @type {any} */ mesh) => json.accessors[mesh.primitives[0].attributes.POSITION].max[1],
  );
  assert.ok(full > 100 && Math.abs(coarse / full - 1) < 0.1, `${coarse} beside ${full}`);
});

test('what a recipe computes stays exact, and a cache plays within its error', async () => {
  const recipe = roundTrip(path.join(root, 'samples/recipes/column.pkr'));
  assert.equal((await errorsBetween(recipe.plain, recipe.small)).position, 0);

  run('python3', inTests('support/make_cloth.py'), file('cloth.obj'), '8');
  const cloth = roundTrip(file('cloth.obj'), '--cache', file('cloth.pc2'), '--fps', '30', '--error', '1mm');
  assert.ok((await errorsBetween(cloth.plain, cloth.small)).position <= 0.00025);
});

test('terrain, scattered copies and particles stay as they are', async () => {
  const camp = roundTrip(inTests('web/cases/camp.pkr'));
  assert.equal(camp.json.nodes.length, camp.plainJson.nodes.length);
  assert.ok((await errorsBetween(camp.plain, camp.small)).position < 1e-5);
});

test('a .gltf has the same contents, and packer reads both', async () => {
  const text = run(packer, 'unpack', robot.pk, '-o', file('small.gltf'), '--compress');
  assert.match(text, /posed vertices: added [\d.e-]+ to an error of [\d.e-]+, at most \d+%/);
  written.push(file('small.gltf'));
  assert.equal((await errorsBetween(robot.small, file('small.gltf'))).position, 0);
  for (const name of [robot.small, file('small.gltf')]) {
    const again = roundTrip(name, '--error', '0.1mm');
    assert.ok((await errorsBetween(robot.small, again.plain)).position <= 0.00011);
  }
});

test('other formats are refused', () => {
  const { status, stderr } = spawnSync(packer, ['unpack', robot.pk, '-o', file('robot.obj'), '--compress']);
  assert.equal(status, 2);
  assert.match(String(stderr), /--compress is for glTF/);
});

test('every file above is valid, with its views decoded too', () => {
  const { stdout } = spawnSync('node', [path.join(root, 'scripts/validate_gltf.mjs'), ...written], {
    encoding: 'utf8',
  });
  assert.equal(stdout, `${written.length} of ${written.length} files are valid\n`);
});
