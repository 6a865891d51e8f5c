#!/usr/bin/env node
// Runs the Khronos validator on glTF files, prints each error, and exits with 1 if there was any. Run `npm ci` first.
// It cannot see into meshopt-compressed views, so such a file is also validated with those decoded.
// Usage: scripts/validate_gltf.mjs [--warnings] FILE...
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { decompressed } from './gltf_views.mjs';

/** @typedef {{code: string, message: string, severity: number, pointer?: string}} Issue */

/** @type {{validateBytes(bytes: Uint8Array, options: object): Promise<{issues: {messages: Issue[]}}>}} */
const validator = createRequire(import.meta.url)('gltf-validator');
const severities = ['error', 'warning'];

/**
 * @param {string} file
 * @returns {Promise<Issue[]>}
 */
async function issuesOf(file) {
  const read = async (/** @type {string} */ path) => new Uint8Array(await readFile(path));
  const externalResourceFunction = (/** @type {string} */ uri) => read(join(dirname(file), decodeURIComponent(uri)));
  try {
    const validate = async (/** @type {Uint8Array} */ bytes) =>
      (await validator.validateBytes(bytes, { maxIssues: 0, externalResourceFunction })).issues.messages;
    const issues = await validate(await read(file));
    const plain = await decompressed(file);
    return plain ? [...issues, ...(await validate(new Uint8Array(plain)))] : issues;
  } catch (error) {
    return [{ code: 'UNREADABLE', message: String(error), severity: 0 }];
  }
}

const { values, positionals: files } = parseArgs({
  options: { warnings: { type: 'boolean' } },
  allowPositionals: true,
});
let valid = 0;
for (const file of files) {
  const issues = await issuesOf(file);
  for (const { severity, code, pointer, message } of issues) {
    if (severity > (values.warnings ? 1 : 0)) continue;
    console.log(`${file}: ${severities[severity]} ${code} at ${pointer ?? 'the file'}: ${message}`);
  }
  if (issues.every((issue) => issue.severity > 0)) valid++;
}
console.log(`${valid} of ${files.length} files are valid`);
process.exitCode = files.length > 0 && valid === files.length ? 0 : 1;
