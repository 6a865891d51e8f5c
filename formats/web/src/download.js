// fetch, with a failure as an error.

/** @param {URL | string} url */
export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status} from ${url}`);
  return response.arrayBuffer();
}
