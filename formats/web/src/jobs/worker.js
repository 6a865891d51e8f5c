// A worker's script. It says that it is ready, and then answers each job with its result or its error.
import { buffersToMove } from '../transfer.js';
import * as jobs from './jobs.js';

onmessage = (/** @type {MessageEvent<{name: keyof jobs, job: any}>} */ { data }) => {
  try {
    const result = jobs[data.name](data.job);
    postMessage({ result }, { transfer: buffersToMove(result) });
  } catch (error) {
    postMessage({ error });
  }
};
onmessageerror = () => postMessage({ error: new Error('packer: the worker could not receive its job') });
postMessage({});
