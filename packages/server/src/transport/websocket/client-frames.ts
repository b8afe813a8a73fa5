import type { StateVector } from "@gesso/canvas-doc";
import {
  type ClientNotice,
  decodeFrame,
  forEachAwarenessEntry,
  GessoError,
  SYNC_STEPS,
  toClientError,
} from "@gesso/protocol";
import * as decoding from "lib0/decoding";
import * as Y from "yjs";
import type { Limits } from "../../common/limits.ts";
import { assertWithinMemoryLimit, HEAP_BYTES } from "../../memory/estimates.ts";

/** The first byte of a sync frame and of an awareness frame, which have their own limits. */
const LARGE_FRAME_TYPES: unknown[] = [0, 1];
const MAX_OTHER_FRAME_BYTES = 64 * 1024;

const textDecoder = new TextDecoder();

/** One callback for each kind of frame that a client can send. */
export interface ClientFrameHandler {
  onSyncStep1(stateVector: StateVector): void;
  onUpdate(bytes: Uint8Array, isSyncStep2: boolean): void;
  onPresence(clientId: number, clock: number, readJson: () => string): void;
  onPresenceQuery(): void;
  onFlush(id: number): void;
}

/** Decodes `frame` and calls `handler`. An unknown frame type is ignored, as in y-websocket. */
export function dispatchClientFrame(
  frame: Buffer,
  limits: Limits,
  handler: ClientFrameHandler,
): void {
  try {
    if (frame.length > MAX_OTHER_FRAME_BYTES && !LARGE_FRAME_TYPES.includes(frame[0])) {
      const message = `The frame has ${frame.length} bytes. The limit is ${MAX_OTHER_FRAME_BYTES}.`;
      throw new GessoError("too_large", message);
    }
    const decodedFrame = decodeFrame<ClientNotice>(frame);
    if (decodedFrame.type === "sync") dispatchSyncFrame(decodedFrame, limits, handler);
    else if (decodedFrame.type === "awareness") {
      forEachAwarenessEntry(decodedFrame.update, (clientId, clock, state) =>
        handler.onPresence(clientId, clock, () => textDecoder.decode(state)),
      );
    } else if (decodedFrame.type === "queryAwareness") handler.onPresenceQuery();
    else if (decodedFrame.type === "notice") {
      const { notice } = decodedFrame;
      if (notice.type === "flush" && Number.isSafeInteger(notice.id)) handler.onFlush(notice.id);
    }
  } catch (cause) {
    throw (
      toClientError(cause) ??
      new GessoError("invalid_input", `Malformed frame of ${frame.length} bytes.`, undefined, {
        cause,
      })
    );
  }
}

function dispatchSyncFrame(
  { step, payload }: { step: number; payload: Uint8Array },
  limits: Limits,
  handler: ClientFrameHandler,
): void {
  if (step === SYNC_STEPS.step1) {
    const clientCount = decoding.readVarUint(decoding.createDecoder(payload));
    const estimatedBytes = Math.min(clientCount, payload.length) * HEAP_BYTES.client;
    assertWithinMemoryLimit("The state vector", estimatedBytes, limits.canvasMemoryBytes);
    handler.onSyncStep1(Y.decodeStateVector(payload));
    return;
  }
  const isSyncStep2 = step === SYNC_STEPS.step2;
  const maxBytes = isSyncStep2 ? limits.syncBytes : limits.updateBytes;
  if (payload.length > maxBytes) {
    const message = `The update has ${payload.length} bytes. The limit is ${maxBytes}.`;
    throw new GessoError("too_large", message);
  }
  handler.onUpdate(payload, isSyncStep2);
}
