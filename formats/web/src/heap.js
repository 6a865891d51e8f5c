// One instance of the decoder, with its memory as a stack. Each file gets its own, and the garbage collector frees it.

const pageBytes = 65536;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Only packer-fast.wasm and packer-world.wasm have this import, and only a load calls it. @param {(...values: number[]) => number} zstd */
export const importsWith = (zstd = () => 0) => ({ host: { zstd } });

export class Heap {
  #memory;
  #limit;

  /**
   * @param {WebAssembly.Instance} instance
   * @param {number} limit bytes of memory that it may grow to
   * @param {Uint8Array | null} [saved] what `save` gave in an instance of the same module, to go on from there
   */
  constructor({ exports }, limit, saved) {
    /** The functions of packer.h. @type {Record<string, (...values: number[]) => number>} */
    this.runtime = /** @type {any} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#limit = limit;
    /** @type {number} */
    this.top = saved ? 0 : /** @type {WebAssembly.Global} */ (exports.__heap_base).value;
    this.view = new DataView(this.#memory.buffer);
    if (saved) this.store(saved);
  }

  /** All its state, which can pass to another thread. */
  save() {
    return this.copy(Uint8Array, 0, this.top);
  }

  /** @param {number} bytes */
  allocate(bytes) {
    const address = Math.ceil(this.top / 8) * 8;
    const end = address + bytes;
    if (end > this.#limit) throw new Error(`packer: the file needs ${end} bytes of memory, more than maxMemory`);
    if (end > this.view.byteLength) {
      this.#memory.grow(Math.ceil((end - this.view.byteLength) / pageBytes));
      this.view = new DataView(this.#memory.buffer);
    }
    this.top = end;
    return address;
  }

  /** Copies an array in. @param {ArrayBufferView} array */
  store({ buffer, byteOffset, byteLength }) {
    const address = this.allocate(byteLength);
    new Uint8Array(this.view.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  /**
   * Copies an array out.
   * @template T
   * @param {{new (buffer: ArrayBuffer): T, BYTES_PER_ELEMENT: number}} Type
   * @param {number} address
   * @param {number} count
   */
  copy(Type, address, count) {
    return new Type(this.#memory.buffer.slice(address, address + count * Type.BYTES_PER_ELEMENT));
  }

  /** @param {number} address */
  text(address) {
    const bytes = new Uint8Array(this.view.buffer, address);
    return utf8.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * Gives `work` temporary arrays of these sizes.
   * @template T
   * @param {number[]} sizes in bytes
   * @param {(...addresses: number[]) => T} work
   */
  borrow(sizes, work) {
    const top = this.top;
    try {
      return work(...sizes.map((bytes) => this.allocate(bytes)));
    } finally {
      this.top = top;
    }
  }

  /** Throws unless a pk_status is PK_OK. @param {number} status */
  check(status) {
    if (status) throw new Error(`packer: ${this.text(this.runtime.pk_status_text(status))}`);
  }
}
