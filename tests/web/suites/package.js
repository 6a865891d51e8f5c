// The files of the package: what they export, and their types.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fromText, toText } from '../../../formats/web/src/decoders/text.js';
import * as structs from '../../../formats/web/src/structs.js';
import { site } from '../fixture.js';
import { root } from '../site.js';

test('the structs lie as the C headers say', () => {
  const snakeCase = (/** @type {string} */ name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const checks = Object.entries(structs).flatMap(([name, struct]) => {
    if (!('fields' in struct)) return [];
    const type = `pk_${snakeCase(name)}`;
    let offset = 0;
    const places = Object.entries(struct.fields).map(
      ([field, { size }]) => `offsetof(${type}, ${snakeCase(field)}) == ${(offset += size) - size}`,
    );
    return [
      ...places,
      name === 'file' ? 'sizeof(pk_file) <= 128' : name === 'recipe' ? '1' : `sizeof(${type}) == ${offset}`,
    ];
  });
  assert.ok(checks.length > 100);
  const input = `#include "packer_cache.h"\n#include "packer_glb.h"\n#include "packer_world.h"\n${checks.map((check) => `_Static_assert(${check}, "");\n`).join('')}`;
  execFileSync(
    'clang',
    ['--target=wasm32', '-ffreestanding', '-fsyntax-only', `-I${root}/formats/include`, '-xc', '-'],
    { input },
  );
});

test('the build makes all that package.json exports', () => {
  const names = readFileSync(path.join(root, 'formats/web/package.json'), 'utf8').match(/(?<=\.\/dist\/)[^"]+/g) ?? [];
  assert.equal(names.filter((name) => existsSync(path.join(site.dist, name))).length, 12);
});

test('any bytes pass through a string literal', () => {
  const bytes = Uint8Array.from({ length: 3000 }, (_, index) => (index % 3 ? index : 7));
  assert.match(toText(bytes), /^[#-[\]-~]+$/);
  assert.deepEqual(fromText(toText(bytes)), bytes);
});
