import type { CanvasView } from "../read/view.ts";
import { type CanvasEdge, parseEdge } from "../values/edge.ts";
import type { Viewport } from "../values/geometry.ts";
import { type IncrementalTask, runToCompletion } from "../values/incremental-task.ts";
import { InputError, withErrorPath } from "../values/input-error.ts";
import { copyJson, type Json, type JsonObject } from "../values/json.ts";
import { type CanvasNode, type NodeInput, parseNode, requireObject } from "../values/node.ts";
import { applySlotLeaseExpiry } from "../values/slot.ts";
import { parseViewport } from "../values/viewport.ts";

/** A canvas as plain JSON. `nodes` is in z-order, from bottom to top. */
export type CanvasData = {
  nodes: CanvasNode[];
  edges: CanvasEdge[];
  viewport?: Viewport;
  extras?: JsonObject;
};

export type CanvasDataInput = {
  nodes: NodeInput[];
  edges?: CanvasEdge[];
  viewport?: Viewport;
  extras?: JsonObject;
};

/**
 * Serializes a canvas to plain JSON.
 *
 * @param canvas The read model or draft to serialize.
 * @param now The time at which slot leases are checked, in milliseconds since the Unix epoch.
 */
export function toCanvasData(canvas: CanvasView, now: number): CanvasData {
  const viewport = canvas.viewport();
  const extras = canvas.getExtras();
  return {
    nodes: canvas
      .nodes()
      .map((node) => omitStackIndex(omitAbsolutePosition(applySlotLeaseExpiry(node, now)))),
    edges: canvas.edges().map(omitStackIndex),
    ...(viewport && { viewport }),
    ...(extras && { extras }),
  };
}

export function omitAbsolutePosition(node: CanvasNode): CanvasNode {
  if (!node.positionAbsolute) return node;
  const { positionAbsolute: _, ...storedFields } = node;
  return storedFields;
}

function omitStackIndex<T extends { stackIndex?: string }>({ stackIndex: _, ...item }: T): T {
  return item as T;
}

/**
 * Returns a validated deep copy of `input`, with defaults for missing fields.
 *
 * @param input Untrusted `canvasData`.
 * @throws InputError with the path of the first invalid field.
 */
export function parseCanvasData(input: unknown): CanvasData {
  return runToCompletion(parseCanvasDataIncrementally(input));
}

export function* parseCanvasDataIncrementally(input: unknown): IncrementalTask<CanvasData> {
  const { nodes, edges, ...otherFields } = requireObject(input);
  const data = copyJson(otherFields);
  const viewport = data.viewport && withErrorPath(["viewport"], () => parseViewport(data.viewport));
  return {
    // `nodes` has no default: a misspelled key would otherwise replace the canvas
    // with an empty one.
    nodes: yield* parseListIncrementally("nodes", nodes, parseNode),
    edges: yield* parseListIncrementally("edges", edges ?? [], parseEdge),
    ...(viewport ? { viewport } : {}),
    ...(data.extras ? { extras: requireObject(data.extras, "extras") } : {}),
  };
}

function* parseListIncrementally<T extends { id: string; stackIndex?: string }>(
  key: string,
  list: Json | undefined,
  parseItem: (value: Json) => T,
): IncrementalTask<T[]> {
  if (!Array.isArray(list)) throw new InputError([key], "must be an array");
  const itemsById = new Map<string, T>();
  for (const [index, value] of list.entries()) {
    const item = withErrorPath([key, index], () => parseItem(copyJson(value)));
    if (itemsById.has(item.id))
      throw new InputError([key, index, "id"], `is a duplicate of an earlier id, "${item.id}"`);
    itemsById.set(item.id, omitStackIndex(item));
    yield;
  }
  return [...itemsById.values()];
}
