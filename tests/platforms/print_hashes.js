// print_hashes.c for WebAssembly. Usage: node print_hashes.js MODULE.wasm FILE...
import { readFileSync } from 'node:fs';
import { Heap } from '../../formats/web/src/heap.js';

const hashMemory = 2 ** 29; // HASH_MEMORY

const [module, ...files] = process.argv.slice(2);
const heap = new Heap((await WebAssembly.instantiate(readFileSync(module))).instance, 2 ** 31);
const memory = heap.allocate(hashMemory);
for (const file of files) {
  const bytes = readFileSync(file);
  const hash = heap.store(new Uint32Array(1));
  const stored = heap.store(bytes);
  const status = heap.runtime.hash_file(stored, bytes.length, 0, memory, hash);
  const both = heap.view.getUint32(hash, true) ^ heap.runtime.hash_falls(stored, bytes.length, 0, memory);
  console.log(`${status} ${(both >>> 0).toString(16).padStart(8, '0')}`);
}
