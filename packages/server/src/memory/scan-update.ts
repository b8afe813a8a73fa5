import { runToCompletion } from "@gesso/canvas-doc";
import * as decoding from "lib0/decoding";
import { assertWithinMemoryLimit, HEAP_BYTES } from "./estimates.ts";
import { scanJsonIncrementally } from "./scan-json.ts";

const CONTENT_REFS = {
  gc: 0,
  deleted: 1,
  json: 2,
  binary: 3,
  string: 4,
  embed: 5,
  format: 6,
  type: 7,
  any: 8,
  doc: 9,
  skip: 10,
};
const INFO_BITS = { contentRef: 0x1f, parentKey: 0x20, rightOrigin: 0x40, origin: 0x80 };
/** `Y.XmlElement` and `Y.XmlHook`, which are followed by a name. */
const NAMED_TYPE_REFS = [3, 5];
const ANY_TAGS = { bytes: 116, array: 117, object: 118, string: 119 };

/**
 * Returns the estimated memory of a decoded Yjs v1 update without decoding it. Throws `too_large`
 * as soon as that exceeds `maxBytes`, and another error if the update is malformed.
 */
export function scanUpdate(update: Uint8Array, maxBytes: number): number {
  return new UpdateScanner(update, maxBytes).scanUpdate();
}

class UpdateScanner {
  readonly #decoder: decoding.Decoder;
  readonly #maxBytes: number;
  #estimatedBytes = 0;

  constructor(update: Uint8Array, maxBytes: number) {
    this.#decoder = decoding.createDecoder(update);
    this.#maxBytes = maxBytes;
  }

  scanUpdate(): number {
    for (let clientCount = this.#readUint(); clientCount > 0; clientCount--) {
      const structCount = this.#readUint();
      this.#addBytes(HEAP_BYTES.client);
      this.#skipUints(2);
      for (let index = 0; index < structCount; index++) this.#scanStruct();
    }
    for (let clientCount = this.#readUint(); clientCount > 0; clientCount--) {
      this.#skipUints(1);
      const rangeCount = this.#readUint();
      this.#skipUints(2 * rangeCount);
      this.#addBytes(HEAP_BYTES.client + rangeCount * HEAP_BYTES.deleteRange);
    }
    return this.#estimatedBytes;
  }

  #scanStruct(): void {
    const info = decoding.readUint8(this.#decoder);
    const contentRef = info & INFO_BITS.contentRef;
    this.#addBytes(HEAP_BYTES.struct);
    if (contentRef === CONTENT_REFS.gc || info === CONTENT_REFS.skip) {
      this.#skipUints(1);
      return;
    }
    if (info & INFO_BITS.origin) this.#skipUints(2);
    if (info & INFO_BITS.rightOrigin) this.#skipUints(2);
    if (!(info & (INFO_BITS.origin | INFO_BITS.rightOrigin))) {
      const hasRootParent = this.#readUint() === 1;
      if (hasRootParent) this.#scanBytes();
      else this.#skipUints(2);
      if (info & INFO_BITS.parentKey) this.#scanBytes();
    }
    this.#scanContent(contentRef);
  }

  #scanContent(contentRef: number): void {
    if (contentRef === CONTENT_REFS.any) {
      for (let count = this.#readUint(); count > 0; count--) this.#scanAny();
    } else if (contentRef === CONTENT_REFS.deleted) this.#skipUints(1);
    else if (contentRef === CONTENT_REFS.binary || contentRef === CONTENT_REFS.string)
      this.#scanBytes();
    else if (contentRef === CONTENT_REFS.json) {
      for (let count = this.#readUint(); count > 0; count--) this.#scanEmbeddedJson();
    } else if (contentRef === CONTENT_REFS.embed) this.#scanEmbeddedJson();
    else if (contentRef === CONTENT_REFS.format) {
      this.#scanBytes();
      this.#scanEmbeddedJson();
    } else if (contentRef === CONTENT_REFS.type) {
      this.#addBytes(HEAP_BYTES.sharedType);
      if (NAMED_TYPE_REFS.includes(this.#readUint())) this.#scanBytes();
    } else if (contentRef === CONTENT_REFS.doc) {
      this.#addBytes(HEAP_BYTES.subdocument);
      this.#scanBytes();
      this.#scanAny();
    } else throw new RangeError(`Unknown content type ${contentRef}.`);
  }

  #scanAny(): void {
    const tag = decoding.peekUint8(this.#decoder);
    if (tag < ANY_TAGS.bytes || tag > ANY_TAGS.string) {
      decoding.readAny(this.#decoder);
      this.#addBytes(HEAP_BYTES.scalar);
      return;
    }
    this.#decoder.pos++;
    this.#addBytes(tag === ANY_TAGS.string ? HEAP_BYTES.scalar : HEAP_BYTES.container);
    if (tag === ANY_TAGS.string || tag === ANY_TAGS.bytes) this.#scanBytes();
    else
      for (let count = this.#readUint(); count > 0; count--) {
        if (tag === ANY_TAGS.object) {
          this.#addBytes(HEAP_BYTES.key);
          this.#scanBytes();
        }
        this.#scanAny();
      }
  }

  #scanEmbeddedJson(): void {
    const json = decoding.readVarUint8Array(this.#decoder);
    this.#addBytes(HEAP_BYTES.scalar + runToCompletion(scanJsonIncrementally(json, Infinity)));
  }

  #scanBytes(): void {
    const length = this.#readUint();
    this.#decoder.pos += length;
    if (this.#decoder.pos > this.#decoder.arr.length) throw new RangeError("Truncated string.");
    this.#addBytes(length);
  }

  #readUint(): number {
    return decoding.readVarUint(this.#decoder);
  }

  #skipUints(count: number): void {
    for (let index = 0; index < count; index++) this.#readUint();
  }

  #addBytes(bytes: number): void {
    this.#estimatedBytes += bytes;
    assertWithinMemoryLimit("The Yjs update", this.#estimatedBytes, this.#maxBytes);
  }
}
