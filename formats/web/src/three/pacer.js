// Spreads small pieces of work over several tasks, so that a page goes on drawing.

const sliceMilliseconds = 8;

/** A message, unlike a timer, is not delayed in a hidden tab. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

export class Pacer {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #sliceStart = -Infinity;

  /** Does `work` after all earlier work has ended. @template T @param {() => T | Promise<T>} work */
  run(work) {
    const result = this.#last.then(async () => {
      if (performance.now() - this.#sliceStart > sliceMilliseconds) {
        await nextTask();
        this.#sliceStart = performance.now();
      }
      return work();
    });
    this.#last = result;
    return result;
  }
}
