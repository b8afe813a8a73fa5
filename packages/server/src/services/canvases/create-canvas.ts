import { randomUUID } from "node:crypto";
import {
  type CanvasDataInput,
  loadCanvasDataIncrementally,
  readCanvas,
  withErrorPathIncrementally,
} from "@gesso/canvas-doc";
import { type CanvasSummary, GessoError, parseShareLinkName } from "@gesso/protocol";
import * as Y from "yjs";
import type { Caller } from "../../auth/caller.ts";
import { resolveCanvasKey } from "../../auth/permissions.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { beginSnapshot } from "../../documents/snapshot.ts";
import { type CanvasRecord, createInitialRecord } from "../../events/canvas-record.ts";
import type { EventDetails, TypedEvent } from "../../events/event.ts";
import { chainEvent, EMPTY_LOG_HEAD } from "../../events/hash-chain.ts";
import { createCanvasMemoryError, getCanvasMemory } from "../../memory/canvas-memory.ts";
import { encodeDocumentIncrementally } from "../../yjs/encode-update.ts";
import { createNodeLimitError } from "../../yjs/node-limit.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { toCanvasSummary } from "./read-canvases.ts";

/** A smaller initial update loads as fast from its event as from a snapshot. */
const MIN_SNAPSHOT_BYTES = 256 * 1024;

export async function createCanvas(
  dependencies: ServiceDependencies,
  caller: Caller,
  request: { id?: string; title: string; owner?: string; canvasData?: unknown },
): Promise<CanvasSummary> {
  const { id = caller.canvas ?? randomUUID(), title, owner = caller.person, canvasData } = request;
  authorizeCreate(caller, id, owner);
  const detail = { id, tenant: caller.tenant, title, owner };
  const record = await createCanvasLog(dependencies, caller.person, detail, canvasData);
  return toCanvasSummary(record, caller);
}

export function assertMayCreateCanvases(caller: Caller): void {
  if (caller.agent !== undefined || caller.readOnly) {
    throw new GessoError("forbidden", "An agent or a read-only token may not create a canvas.");
  }
  // A share link's token outlives its canvas, and must not be able to reuse the deleted id.
  if (parseShareLinkName(caller.person) !== undefined)
    throw new GessoError("forbidden", "A share link may not create a canvas.");
}

export function authorizeCreate(caller: Caller, canvasId: string, owner: string): void {
  // Throws if the token is bound to another canvas.
  resolveCanvasKey(caller, canvasId);
  assertMayCreateCanvases(caller);
  if (owner !== caller.person && !caller.service) {
    throw new GessoError(
      "forbidden",
      `Setting owner to another user ("${owner}") requires a service token.`,
      {
        path: "owner",
      },
    );
  }
}

/**
 * Stores a canvas's first event. It contains `canvasData`, so the content is seeded exactly once.
 * `beforeCreate` runs before the canvas becomes visible, to store what the content refers to.
 */
export async function createCanvasLog(
  { store, logger, limits }: ServiceDependencies,
  person: string,
  detail: EventDetails["created"],
  canvasData: unknown = { nodes: [] },
  beforeCreate?: (record: CanvasRecord) => Promise<void>,
): Promise<CanvasRecord> {
  if (((canvasData as CanvasDataInput | null)?.nodes?.length ?? 0) > limits.nodes)
    throw createNodeLimitError(limits.nodes);
  const doc = await runTimeSliced(
    withErrorPathIncrementally(
      ["canvasData"],
      loadCanvasDataIncrementally(canvasData, new Y.Doc()),
    ),
  );
  if (getCanvasMemory(doc) > limits.canvasMemoryBytes)
    throw createCanvasMemoryError(limits.canvasMemoryBytes);
  const update = await runTimeSliced(encodeDocumentIncrementally(doc));
  const nodeIds = [...readCanvas(doc).getNodeIds()];
  const event = chainEvent(
    EMPTY_LOG_HEAD,
    { kind: "created", person, detail, nodeIds, update },
    Date.now(),
  ) as TypedEvent<"created">;
  const record = createInitialRecord(event);
  await beforeCreate?.(record);
  if (!(await store.createCanvas(record, event))) {
    throw new GessoError(
      "already_exists",
      `Canvas "${detail.id}" already exists. Use another id.`,
      {
        path: "id",
      },
    );
  }
  if (update.length > MIN_SNAPSHOT_BYTES) {
    await store
      .saveSnapshot(record, (await beginSnapshot(doc))())
      .catch((error) => logger.warn({ err: error, canvas: record.key }, "snapshot failed"));
  }
  return record;
}
