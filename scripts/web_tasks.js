#!/usr/bin/env node
// Measures how long PackerLoader holds a page's main thread, from a trace of Chromium: the longest task and the sum
// of all, as the median of some loads that each have a fresh page. Drawing is not part of it.
// usage: scripts/web_tasks.js FILE.pk...      PACKER_WEB_DIST names a package that is built already
import { copyFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { openSite } from '../tests/web/site.js';

const loads = 5;

/** @typedef {{name: string, pid: number, tid: number, ts: number, dur?: number, tdur?: number}} TraceEvent */

/** @param {Awaited<ReturnType<typeof openSite>>} site @param {boolean} worker */
async function traceLoad({ browser, origin }, worker) {
  const page = await browser.newPage();
  await page.goto(`${origin}/tests/web/page/index.html`);
  await page.evaluate(`import('packer-web/three').then((module) => void Object.assign(window, module))`);
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'] });
  await page.evaluate(`(async () => {
    performance.mark('start');
    await new PackerLoader().setDecodeOptions({ worker: ${worker} }).loadAsync('/files/measured.pk');
    performance.mark('end');
    await new Promise((resolve) => setTimeout(resolve));
  })()`);
  /** @type {TraceEvent[]} */
  const events = JSON.parse(String(await browser.stopTracing())).traceEvents;
  await page.close();

  const [start, end] = ['start', 'end'].flatMap((mark) => events.find(({ name }) => name === mark) ?? []);
  const tasks = events.filter(
    ({ name, pid, tid, ts, dur = 0 }) =>
      name === 'RunTask' && pid === start.pid && tid === start.tid && ts + dur >= start.ts && ts <= end.ts,
  );
  const cpu = tasks.map(({ tdur = 0 }) => tdur);
  const clock = tasks.map(({ dur = 0 }) => dur);
  return [Math.max(...cpu), Math.max(...clock), cpu.reduce((sum, time) => sum + time), end.ts - start.ts];
}

const site = await openSite(process.env.PACKER_WEB_DIST);
try {
  console.log('| file | bytes | worker | longest task, CPU ms | by the clock | all tasks, CPU ms | load, ms |');
  console.log('|---|--:|---|--:|--:|--:|--:|');
  for (const file of process.argv.slice(2)) {
    copyFileSync(file, site.file('measured.pk'));
    for (const worker of [true, false]) {
      /** @type {number[][]} */
      const runs = [];
      while (runs.length < loads) runs.push(await traceLoad(site, worker));
      const medians = runs[0].map((_, column) => runs.map((run) => run[column]).sort((a, b) => a - b)[loads >> 1]);
      const times = medians.map((microseconds) => Math.round(microseconds / 1000));
      console.log(`| ${[path.parse(file).name, statSync(file).size, worker ? 'yes' : 'no', ...times].join(' | ')} |`);
    }
  }
} finally {
  await site.close();
}
