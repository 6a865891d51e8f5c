#!/usr/bin/env node
// Serves the viewer on this machine alone. Usage: samples/web/serve.js [FILE.pk [PORT]]
import { readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const here = path.dirname(fileURLToPath(import.meta.url));

/** @type {Record<string, string>} */
const types = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** What each path serves: a folder if it ends in a slash, else one file. The first that fits counts. */
export const viewerRoutes = {
  '/three/': path.join(here, '../../node_modules/three'),
  '/zstddec/': path.join(here, '../../node_modules/zstddec'),
  '/packer-web/': path.join(here, '../../formats/web/dist'),
  '/': here,
};

/** @param {Record<string, string>} routes @param {string} url */
function locate(routes, url) {
  const name = decodeURIComponent(new URL(url, 'http://localhost').pathname).replace(/^\/$/, '/index.html');
  const route = Object.keys(routes).find((start) => (start.endsWith('/') ? name.startsWith(start) : name === start));
  if (!route || name.split(/[/\\]/).includes('..')) throw new Error('no such route');
  return path.join(routes[route], name.slice(route.length));
}

/** @param {Record<string, string>} routes @param {number} port 0 for any that is free */
export async function serve(routes, port) {
  const server = createServer(async (request, response) => {
    try {
      const file = locate(routes, request.url ?? '/');
      const { ino, mtimeMs } = await stat(file);
      const body = request.method === 'HEAD' ? undefined : await readFile(file);
      const type = types[path.extname(file)] ?? 'application/octet-stream';
      response
        .writeHead(200, { 'content-type': type, etag: `"${ino}-${mtimeMs}"`, 'cache-control': 'no-cache' })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(port, '127.0.0.1', () => resolve(null)));
  return {
    server,
    origin: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [file, port = '8080'] = process.argv.slice(2);
  const name = file && path.basename(file);
  const { origin } = await serve({ ...(file && { [`/${name}`]: path.resolve(file) }), ...viewerRoutes }, Number(port));
  console.log(file ? `${origin}/?file=${encodeURIComponent(encodeURIComponent(name))}` : origin);
}
