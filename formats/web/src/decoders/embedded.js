// The WebAssembly as modules: what bundlers get in the place of files.js. All of them follow import(), while esbuild
// and the development server of Vite 7 lose a file that is named by new URL().
import { fromText } from './text.js';

const modules = {
  packer: () => import('./packer.wasm.js'),
  'packer-glb': () => import('./packer-glb.wasm.js'),
  'packer-full': () => import('./packer-full.wasm.js'),
  'packer-fast': () => import('./packer-fast.wasm.js'),
  'packer-world': () => import('./packer-world.wasm.js'),
  zstd: () => import('./zstd.wasm.js'),
};

/** @type {typeof import('./files.js').readCode} */
export const readCode = async (name) => fromText((await modules[name]()).default);
