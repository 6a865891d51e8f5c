// What a message between threads hands over instead of copying.

/** A browser copies a smaller buffer in less time than it takes to hand it over. */
const leastMovedBytes = 4096;

/** The buffers of the large typed arrays in a value. Each must have one to itself. @param {unknown} value */
export function buffersToMove(value) {
  /** @type {ArrayBuffer[]} */
  const buffers = [];
  for (const left = [value]; left.length > 0;) {
    const next = left.pop();
    if (ArrayBuffer.isView(next)) {
      if (next.byteLength >= leastMovedBytes) buffers.push(/** @type {ArrayBuffer} */ (next.buffer));
    } else if (next && typeof next === 'object') {
      for (const part of Object.values(next)) left.push(part);
    }
  }
  return buffers;
}
