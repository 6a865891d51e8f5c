// Decoding in a page, with a count of the decoders that start on its own thread.
import { decode, toGlb } from 'packer-web';

let instances = 0;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct: (target, values) => (instances++, Reflect.construct(target, values)),
});
WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
  apply: (target, self, values) => (instances++, Reflect.apply(target, self, values)),
});

const bytesOf = async (/** @type {string} */ url) => (await fetch(url)).arrayBuffer();

/** @param {unknown} value */
async function digest(value) {
  const text = JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? String(part) : part));
  return new Uint32Array(await crypto.subtle.digest('SHA-1', new TextEncoder().encode(text))).join();
}

/** By all three ways in. @param {string[]} words options as JSON, then addresses */
export async function decodeAll([json, ...urls]) {
  const { PackerLoader } = await import('packer-web/three');
  const options = JSON.parse(json);
  instances = 0;
  const digests = await Promise.all(
    urls.map(async (url) => {
      const bytes = await bytesOf(url);
      const { asset } = await new PackerLoader().setDecodeOptions(options).parseAsync(bytes);
      return digest([await decode(bytes, options), new Uint8Array(await toGlb(bytes, options)), asset]);
    }),
  );
  return { digests, instances };
}

/** @param {string[]} words options as JSON, then the addresses of files with recipes, texels and a cache */
export async function callMethods([json, ...urls]) {
  const { PackerLoader } = await import('packer-web/three');
  const loader = new PackerLoader().setDecodeOptions(JSON.parse(json));
  const [{ items }, { images }, { caches }] = await Promise.all(
    urls.map(async (url) => (await loader.loadAsync(url)).asset),
  );
  const recipeOf = (/** @type {string} */ kind) => items.find(({ recipe }) => recipe?.kind === kind)?.recipe;
  const results = {
    drawTexture: recipeOf('texture')?.drawTexture(8, 8),
    sampleCamera: recipeOf('cameraPath')?.sampleCamera(0.5),
    decodeTexels: images.find(({ format }) => format === 'texels')?.decodeTexels(),
    play: caches[0].play(caches[0].takes[0].clip, 0.1),
  };
  const made = Object.entries(results).filter(([, result]) => result);
  return Object.fromEntries(await Promise.all(made.map(async ([name, result]) => [name, await digest(result)])));
}

/** @param {string[]} urls of a file with clips, and of one without */
export async function loadAtOnce(urls) {
  const [first, second, full] = await Promise.all([...urls, '/files/cloth.pk'].map(bytesOf));
  const readDecoder = async (/** @type {URL} */ url) =>
    url.href.endsWith('full.wasm') ? Promise.reject(new RangeError('offline')) : bytesOf(url.href);
  const results = await Promise.allSettled([
    decode(first),
    decode(new Uint8Array(first, 0, 500)),
    decode(second),
    decode(first, { maxMemory: 400_000 }),
    decode(full, { readDecoder }),
  ]);
  await decode(full); // a decoder that failed to load is fetched again
  return [...results, ...(await Promise.allSettled([decode(first)]))].map((result) =>
    result.status === 'fulfilled'
      ? `${result.value.items.filter(({ clip }) => clip).length} clips`
      : `${result.reason}, from ${result.reason.cause}`,
  );
}

/** @param {string[]} words an address and a count */
export async function holdMany([url, count]) {
  const bytes = await bytesOf(url);
  instances = 0;
  const assets = await Promise.all(Array.from({ length: Number(count) }, () => decode(bytes)));
  return instances ? -1 : assets.filter(({ images }) => images.length > 0).length;
}

/** @param {string[]} words a Content Security Policy and an address */
export async function decodeUnderPolicy([content, url]) {
  document.head.append(
    Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }),
  );
  /** @type {string[]} */
  const warnings = [];
  console.warn = (message) => warnings.push(message);
  return { ...(await decodeAll(['{}', url])), warnings };
}

/** The package's files that the page has fetched, once it has read a file. @param {string[]} words */
export async function downloadsFor([use, url]) {
  await (use === 'decode' ? decode : toGlb)(await bytesOf(url));
  const names = performance.getEntriesByType('resource').map(({ name }) => name);
  return names.filter((name) => name.includes('/packer-web/')).map((name) => name.split('/').at(-1));
}
