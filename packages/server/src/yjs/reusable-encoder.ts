import * as Y from "yjs";

const BUFFER_BYTES = 512 * 1024;

/** An encoder that keeps its buffer, because allocating one costs more than a small update does. */
export class ReusableEncoder {
  readonly updateEncoder = new Y.UpdateEncoderV1();
  readonly encoder = this.updateEncoder.restEncoder;
  readonly #buffer = new Uint8Array(BUFFER_BYTES);

  constructor() {
    this.#reset();
  }

  /** Returns a copy of the written bytes, and resets the encoder. */
  flushBytes(): Buffer {
    const { bufs, cbuf, cpos } = this.encoder;
    const bytes = Buffer.concat([...bufs, cbuf.subarray(0, cpos)]);
    this.#reset();
    return bytes;
  }

  #reset(): void {
    this.encoder.bufs = [];
    this.encoder.cbuf = this.#buffer;
    this.encoder.cpos = 0;
  }
}
