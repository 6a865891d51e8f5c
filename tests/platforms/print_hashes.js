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
  const status = heap.runtime.hash_file(heap.store(bytes), bytes.length, 0, memory, hash);
  console.log(`${status} ${heap.view.getUint32(hash, true).toString(16).padStart(8, '0')}`);
}
