// What ../bundle.js supplies.

/** The text of jobs/worker.js, bundled. */
declare const WORKER_SCRIPT: string;

/** A WebAssembly file as the text of decoders/text.js. */
declare module '*.wasm.js' {
  const text: string;
  export default text;
}
