// One page in headless Chromium, and ways to see what it shows.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { file, run, startView } from './installation.js';

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run('which', 'chromium').trim(),
  args: ['--enable-unsafe-swiftshader', '--disable-quic'],
});
after(() => browser.close());

// With reduced motion, clips start paused.
export const page = await browser.newPage({ viewport: { width: 900, height: 420 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(40_000);

/** Exceptions, and requests that would leave this machine. @type {unknown[]} */
export const faults = [];
page.on('pageerror', (error) => faults.push(error));
page.on(
  'request',
  (request) => /^(http:\/\/127\.0\.0\.1:|blob:|data:)/.test(request.url()) || faults.push(request.url()),
);

let port = 0;
/** @type {Awaited<ReturnType<typeof startView>> | undefined} */
let view;

export const stopView = () => view?.stop();

/**
 * Starts the tool again on the page's port. A new page would have to compile its shaders again, which is slow.
 * @param {string[]} words
 */
export async function serve(...words) {
  await stopView();
  view = await startView(words, port);
  if (!port) await page.goto(view.address.href);
  port = view.port;
  if (words.length) await page.getByRole('heading', { name: words[0], exact: true }).waitFor();
  await settle();
  return view;
}

export const nextFrame = () =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

/** Waits until nothing is being loaded or measured. */
export async function settle() {
  do await nextFrame();
  while (await page.locator('#loading:visible, [aria-busy=true], .problem:has-text("has stopped")').count());
}

/** @param {string | RegExp} text */
export const notice = (text) => page.locator('#notices').getByText(text);

export const textOf = async (/** @type {string} */ id) => (await page.locator(id).textContent()) ?? '';

/** @param {number} seconds */
export const scrub = (seconds) => page.getByLabel('Time').fill(String(seconds));

/** @param {string} name of a file in the working folder @param {string} shownAs */
export const drop = (name, shownAs = name) =>
  page.evaluate(
    ({ bytes, shownAs }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], shownAs));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    { bytes: [...readFileSync(file(name))], shownAs },
  );

/** For each pane of the canvas: how many pixels are not the backdrop, their mean place and colour, and a checksum. */
export async function look() {
  await settle();
  return page.evaluate(async () => {
    // The canvas can be read only in the frame in which it is drawn.
    document.getElementById('backdrop')?.dispatchEvent(new Event('change'));
    await new Promise(requestAnimationFrame);
    const [canvas] = document.getElementsByTagName('canvas');
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true })
    );
    copy.drawImage(canvas, 0, 0);
    const count = document.getElementById('panes')?.hidden ? 1 : 2;
    const width = Math.floor(canvas.width / count);
    return Array.from({ length: count }, (_, pane) => {
      const { data } = copy.getImageData(pane * width, 0, width, canvas.height);
      const sums = [0, 0, 0, 0, 0];
      let [pixels, checksum] = [0, 0];
      for (let at = 0; at < data.length; at += 4) {
        const color = [data[at], data[at + 1], data[at + 2]];
        if (color.every((level, channel) => level === data[channel])) continue;
        pixels++;
        checksum = (31 * checksum + at + color[0] + 3 * color[1] + 7 * color[2]) | 0;
        [(at / 4) % width, Math.floor(at / 4 / width), ...color].forEach((value, index) => (sums[index] += value));
      }
      const [x, y, red, green, blue] = sums.map((sum) => sum / pixels);
      return { pixels, x, y, red, green, blue, checksum };
    });
  });
}

/** The two panes show one shape at one place. Returns the result's. */
export async function lookAlike() {
  const [source, result] = await look();
  const gap = Math.hypot(source.x - result.x, source.y - result.y);
  const alike = source.pixels > 200 && gap < 1 && Math.abs(result.pixels / source.pixels - 1) < 0.03;
  assert.ok(alike, JSON.stringify({ source, result }));
  return result;
}

/** The error map's largest distance, in metres or in the file's units. */
export async function largestError() {
  await page.getByLabel('Error map').check();
  await settle();
  const text = await textOf('#largest');
  const [, number, unit] = /^Largest .*: ([\d.,]+) (\S+),/.exec(text) ?? assert.fail(text);
  return Number(number.replaceAll(',', '')) * ({ mm: 1e-3, µm: 1e-6 }[unit] ?? 1);
}
