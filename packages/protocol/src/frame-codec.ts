import * as decoding from "lib0/decoding";
import { type ClientNotice, FRAME_TYPES, type ServerNotice } from "./frames.ts";

/** The second varuint of a sync frame, as defined by y-protocols. */
export const SYNC_STEPS = { step1: 0, step2: 1, update: 2 } as const;
export type SyncStep = (typeof SYNC_STEPS)[keyof typeof SYNC_STEPS];

/** One client's awareness state. `json` is `"null"` after the client has left. */
export type AwarenessEntry = { clientId: number; clock: number; json: string };

/** A decoded frame. Its byte arrays are views of the input, not copies. */
export type DecodedFrame<Notice> =
  | { type: "sync"; step: SyncStep; payload: Uint8Array }
  | { type: "awareness"; update: Uint8Array }
  | { type: "queryAwareness" }
  | { type: "notice"; notice: Notice; update?: Uint8Array }
  | { type: "unknown" };

/** A number is written as a varuint, and a byte array as its varuint length and its bytes. */
type FrameField = number | Uint8Array;

type NodeBufferClass = {
  allocUnsafe(byteLength: number): Uint8Array<ArrayBuffer>;
  from(text: string): Uint8Array;
};

// In Node, `Buffer` allocates small arrays from a pool, and `ws` sends one without wrapping it.
const NodeBuffer = (globalThis as { Buffer?: NodeBufferClass }).Buffer;
const textEncoder = new TextEncoder();

/**
 * Encodes a sync frame. `payload` is copied once, and occupies the end of the frame.
 *
 * @param payload A state vector for step 1, otherwise a Yjs update.
 */
export function encodeSyncFrame(step: SyncStep, payload: Uint8Array): Uint8Array<ArrayBuffer> {
  return encodeFields([FRAME_TYPES.sync, step, payload]);
}

/** Encodes an awareness frame. With no `entries`, it serves as a keepalive. */
export function encodeAwarenessFrame(entries: readonly AwarenessEntry[]): Uint8Array<ArrayBuffer> {
  const updateFields: FrameField[] = [entries.length];
  for (const { clientId, clock, json } of entries)
    updateFields.push(clientId, clock, encodeUtf8(json));
  return encodeFields([FRAME_TYPES.awareness, measureFields(updateFields), ...updateFields]);
}

/**
 * Encodes a notice frame.
 *
 * @param update The Yjs update that a `revision` notice describes.
 */
export function encodeNoticeFrame(
  notice: ServerNotice | ClientNotice,
  update?: Uint8Array,
): Uint8Array<ArrayBuffer> {
  const fields = [FRAME_TYPES.notice, encodeUtf8(JSON.stringify(notice))];
  return encodeFields(update ? [...fields, update] : fields);
}

/**
 * Decodes one WebSocket message. A notice is parsed as JSON, but not validated against `Notice`.
 *
 * @throws If `frame` is truncated, or has an unknown sync step or invalid JSON.
 */
export function decodeFrame<Notice = ServerNotice>(frame: Uint8Array): DecodedFrame<Notice> {
  const decoder = decoding.createDecoder(frame);
  switch (decoding.readVarUint(decoder)) {
    case FRAME_TYPES.sync: {
      const step = decoding.readVarUint(decoder);
      if (step !== SYNC_STEPS.step1 && step !== SYNC_STEPS.step2 && step !== SYNC_STEPS.update)
        throw new RangeError(`Unknown sync step ${step}. Expected 0, 1 or 2.`);
      return { type: "sync", step, payload: decoding.readVarUint8Array(decoder) };
    }
    case FRAME_TYPES.awareness:
      return { type: "awareness", update: decoding.readVarUint8Array(decoder) };
    case FRAME_TYPES.queryAwareness:
      return { type: "queryAwareness" };
    case FRAME_TYPES.notice: {
      const notice = JSON.parse(decoding.readVarString(decoder)) as Notice;
      const update = decoding.hasContent(decoder) ? decoding.readVarUint8Array(decoder) : undefined;
      return { type: "notice", notice, update };
    }
    default:
      return { type: "unknown" };
  }
}

/**
 * Calls `onEntry` for each entry of an awareness update. `state` is left as UTF-8 encoded JSON, so
 * that the caller can drop an echoed entry without decoding it.
 *
 * @throws If `update` is truncated, or a client id or clock is not a safe integer.
 */
export function forEachAwarenessEntry(
  update: Uint8Array,
  onEntry: (clientId: number, clock: number, state: Uint8Array) => void,
): void {
  const decoder = decoding.createDecoder(update);
  const entryCount = decoding.readVarUint(decoder);
  for (let index = 0; index < entryCount; index++) {
    const clientId = decoding.readVarUint(decoder);
    const clock = decoding.readVarUint(decoder);
    // lib0 can decode Infinity, and encoding that as a varuint would never terminate.
    if (!Number.isSafeInteger(clientId + clock))
      throw new RangeError(`Client id ${clientId} and clock ${clock} must be safe integers.`);
    onEntry(clientId, clock, decoding.readVarUint8Array(decoder));
  }
}

function encodeUtf8(text: string): Uint8Array {
  return NodeBuffer ? NodeBuffer.from(text) : textEncoder.encode(text);
}

/** Allocates the frame at its final size. A lib0 encoder would copy each field twice. */
function encodeFields(fields: readonly FrameField[]): Uint8Array<ArrayBuffer> {
  const byteLength = measureFields(fields);
  const frame = NodeBuffer ? NodeBuffer.allocUnsafe(byteLength) : new Uint8Array(byteLength);
  let offset = 0;
  for (const field of fields) {
    let value = typeof field === "number" ? field : field.length;
    // Values can exceed 32 bits, so this divides instead of shifting.
    for (; value > 0x7f; value = Math.floor(value / 0x80)) frame[offset++] = 0x80 | (value & 0x7f);
    frame[offset++] = value;
    if (typeof field === "number") continue;
    frame.set(field, offset);
    offset += field.length;
  }
  return frame;
}

function measureFields(fields: readonly FrameField[]): number {
  let byteLength = 0;
  for (const field of fields) {
    byteLength +=
      typeof field === "number"
        ? measureVarUint(field)
        : measureVarUint(field.length) + field.length;
  }
  return byteLength;
}

function measureVarUint(value: number): number {
  let byteLength = 1;
  for (let limit = 0x80; value >= limit; limit *= 0x80) byteLength++;
  return byteLength;
}
