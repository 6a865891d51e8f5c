// Runs jobs in a few workers, which start when there is work and end when there is none.
/* global WORKER_SCRIPT */
import { buffersToMove } from './transfer.js';

/** @typedef {typeof import('./jobs/jobs.js')} Jobs */

const mostWorkers = 4;
/** A worker's end is what surely frees its memory. This is long enough to span the gaps between a page's loads. */
const idleMilliseconds = 1000;

/** @type {{worker: Worker, timer: ReturnType<typeof setTimeout>}[]} */
const idle = [];
/** Jobs that wait for their turn. @type {((value?: unknown) => void)[]} */
const waiting = [];
let running = 0;
let canStart = true;

/** @param {Worker} worker @returns {Promise<{result?: any, error?: unknown}>} */
const answerOf = (worker) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = worker.onmessageerror = (/** @type {Event} */ event) => {
      event.preventDefault();
      reject(new Error(`packer: the worker failed: ${'message' in event ? event.message : event.type}`));
    };
  });

/** Its script is a string, so that no bundler has to find it, and it may come from any origin. Null if it is refused. */
async function startWorker() {
  const url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }));
  /** @type {Worker | undefined} */
  let worker;
  try {
    await answerOf((worker = new Worker(url, { name: 'packer' })));
    return worker;
  } catch {
    worker?.terminate();
    if (canStart) console.warn('packer: no worker can start, so decoding blocks the page. Allow "worker-src blob:".');
    canStart = false;
    return null;
  } finally {
    URL.revokeObjectURL(url);
  }
}

function takeWorker() {
  const resting = idle.pop();
  clearTimeout(resting?.timer);
  return resting?.worker ?? (canStart ? startWorker() : null);
}

/** @param {Worker} worker */
function rest(worker) {
  worker.onmessage = worker.onerror = worker.onmessageerror = null; // they hold the last result
  const end = () => {
    idle.splice(idle.indexOf(resting), 1);
    worker.terminate();
  };
  const resting = { worker, timer: setTimeout(end, idleMilliseconds) };
  idle.push(resting);
}

/** @param {keyof Jobs} name @param {any} job */
async function runHere(name, job) {
  const jobs = await import('./jobs/jobs.js');
  return jobs[name](job);
}

/** @param {keyof Jobs} name @param {any} job */
async function runInWorker(name, job) {
  const worker = await takeWorker();
  if (!worker) return runHere(name, job);
  let answer;
  try {
    worker.postMessage({ name, job }, buffersToMove(job));
    answer = await answerOf(worker);
  } catch (error) {
    worker.terminate();
    throw error;
  }
  rest(worker);
  if ('error' in answer) throw answer.error;
  return answer.result;
}

/**
 * The job's typed arrays are given away.
 * @template {keyof Jobs} Name
 * @param {Name} name
 * @param {Parameters<Jobs[Name]>[0]} job
 * @param {boolean} [inWorker] by default, only from a page: another thread can afford to wait
 * @returns {Promise<ReturnType<Jobs[Name]>>}
 */
export async function run(name, job, inWorker = typeof document !== 'undefined') {
  if (!inWorker || typeof Worker === 'undefined') return /** @type {any} */ (runHere(name, job));
  // One core is left to the page. A file that is half done goes first, so that its memory is soon free.
  const turns = Math.max(1, Math.min(mostWorkers, (navigator.hardwareConcurrency || 2) - 1));
  if (running < turns) running++;
  else await new Promise((resolve) => (name === 'load' ? waiting.push(resolve) : waiting.unshift(resolve)));
  try {
    return await runInWorker(name, job);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
