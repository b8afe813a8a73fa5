import type { Json, JsonObject } from "./json.ts";
import { omitLocalState, requireNonEmptyString, requireObject, textField } from "./node.ts";

/** A `revision` edge points from a node to its next version, a `fill` from a slot to its result. */
export type EdgeRelation = "reference" | "revision" | "fill";

export type CanvasEdge = {
  id: string;
  source: string;
  target: string;
  type?: string;
  data?: JsonObject;
  /** A fractional index that preserves the array order of `CanvasData.edges`. */
  stackIndex?: string;
};

export function getEdgeRelation(edge: CanvasEdge): EdgeRelation {
  const relation = textField(edge.data, "relation") ?? edge.type;
  return relation === "revision" || relation === "fill" ? relation : "reference";
}

/** Returns the label in `data`, or else the top-level one that React Flow uses. */
export function getEdgeLabel(edge: CanvasEdge): string | undefined {
  return textField(edge.data, "label") ?? textField(edge, "label");
}

/**
 * Stores `relation` in `data`. `type` is always `reference`, which host renderers already support.
 */
export function createRelationEdge(
  id: string,
  source: string,
  target: string,
  relation: EdgeRelation,
): CanvasEdge {
  return { id, source, target, type: "reference", data: { relation } };
}

export function parseEdge(value: Json | undefined): CanvasEdge {
  const edge = requireObject(value);
  for (const key of ["id", "source", "target"]) requireNonEmptyString(edge, key);
  requireObject(edge.data ?? {}, "data");
  return omitLocalState(edge) as CanvasEdge;
}
