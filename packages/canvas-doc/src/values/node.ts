import type { Point, Size } from "./geometry.ts";
import { InputError } from "./input-error.ts";
import { getOwnProperty, isObject, type Json, type JsonObject } from "./json.ts";

/** Above this, floating-point precision is too low to keep a margin between two nodes. */
export const MAX_COORDINATE = 1e12;

const DEFAULT_SIZE_BY_TYPE = {
  message: { width: 320, height: 160 },
  image: { width: 400, height: 300 },
  video: { width: 480, height: 270 },
  text: { width: 280, height: 120 },
  "ui-screen": { width: 390, height: 844 },
  workflow: { width: 320, height: 200 },
  "scene-fusion": { width: 400, height: 300 },
  model3d: { width: 400, height: 400 },
  world3d: { width: 480, height: 270 },
  "agent-slot": { width: 400, height: 400 },
  group: { width: 800, height: 600 },
  link: { width: 320, height: 120 },
  file: { width: 320, height: 120 },
} satisfies Record<string, Size>;

/** A built-in node type, or a custom type that the host application defines. */
export type NodeType = keyof typeof DEFAULT_SIZE_BY_TYPE | (string & {});

/** Unvalidated: a peer can write any JSON value under any key. Read strings with `textField`. */
export type NodeData = JsonObject;

export type CanvasNode = {
  id: string;
  type: NodeType;
  /** The top-left corner. For a child, it is relative to the top-left corner of its parent. */
  position: Point;
  size: Size;
  data: NodeData;
  parentId?: string;
  /** A child's position in canvas coordinates. It is derived, and is never stored or exported. */
  positionAbsolute?: Point;
  /** The z-order, as a fractional index. Nodes without one sort first, by id. */
  stackIndex?: string;
};

/** A node whose `type`, `size` and `data` may be omitted, and then get defaults. */
export type NodeInput = Pick<CanvasNode, "id" | "position"> & Partial<CanvasNode>;

/** The type that React Flow assumes for a node without one. */
export const DEFAULT_NODE_TYPE = "default";

/** The keys that name a node's parent. React Flow used `parentNode` before version 11.11. */
export const PARENT_KEYS = ["parentId", "parentNode"];

/** One renderer's state. It is removed from every node and edge that is written or read. */
export const LOCAL_STATE_KEYS = [
  "selected",
  "dragging",
  "resizing",
  "measured",
  "positionAbsolute",
];

export function getParentId(node: CanvasNode): string | undefined {
  const parentId = node.parentId ?? (node as JsonObject).parentNode;
  return typeof parentId === "string" && parentId ? parentId : undefined;
}

/** Returns a copy of `node` that names `parentId` under the keys that it already uses. */
export function withParentId(node: CanvasNode, parentId: string): CanvasNode {
  const keys = PARENT_KEYS.filter((key) => getOwnProperty(node, key) !== undefined);
  const entries = (keys.length ? keys : ["parentId"]).map((key) => [key, parentId]);
  return { ...node, ...Object.fromEntries(entries) };
}

export function isGroup(node: CanvasNode): boolean {
  return node.type === "group";
}

export function omitLocalState(item: JsonObject): JsonObject {
  if (!LOCAL_STATE_KEYS.some((key) => item[key] !== undefined)) return item;
  return Object.fromEntries(
    Object.entries(item).filter(([key]) => !LOCAL_STATE_KEYS.includes(key)),
  );
}

/** Returns the length that React Flow would give `node`, from its own property or its `style`. */
export function getDeclaredLength(node: object, dimension: keyof Size): number | undefined {
  return [node, getOwnProperty(node, "style")]
    .map((source) => getOwnProperty(source, dimension))
    .find((length) => typeof length === "number");
}

/** Returns the size of a node without `size`: its React Flow lengths, or the default of `type`. */
export function inferNodeSize(node: object, type: NodeType): Size {
  const size = getDefaultNodeSize(type);
  for (const dimension of ["width", "height"] as const) {
    const length =
      getDeclaredLength(node, dimension) ??
      getOwnProperty(getOwnProperty(node, "measured"), dimension);
    if (typeof length === "number" && length > 0) size[dimension] = length;
  }
  return size;
}

export function isKnownNodeType(type: NodeType): boolean {
  return type === DEFAULT_NODE_TYPE || Object.hasOwn(DEFAULT_SIZE_BY_TYPE, type);
}

export function getDefaultNodeSize(type: NodeType): Size {
  return {
    ...((getOwnProperty(DEFAULT_SIZE_BY_TYPE, type) as Size | undefined) ?? {
      width: 320,
      height: 200,
    }),
  };
}

export function getNodeMetadata(node: CanvasNode): JsonObject {
  return isObject(node.data.metadata) ? node.data.metadata : {};
}

/**
 * Returns `object[key]` if it is an own property and a string, and otherwise undefined.
 *
 * @param object Unvalidated JSON, usually `node.data`.
 * @param key The property to read.
 */
export function textField(object: JsonObject | undefined, key: string): string | undefined {
  const value = getOwnProperty(object, key);
  return typeof value === "string" ? value : undefined;
}

export function requireNonEmptyString(object: JsonObject, key: string): string {
  const value = textField(object, key);
  if (!value) throw new InputError([key], "must be a non-empty string");
  return value;
}

export function requireObject(value: unknown, ...path: string[]): JsonObject {
  if (!isObject(value)) throw new InputError(path, "must be an object");
  return value;
}

/** Validates `id`, `type`, `position`, `size` and `data`, with defaults. Preserves other fields. */
export function parseNode(value: Json | undefined): CanvasNode {
  const node = requireObject(value);
  requireNonEmptyString(node, "id");
  const type =
    (node.type ?? null) === null ? DEFAULT_NODE_TYPE : requireNonEmptyString(node, "type");
  const size = node.size ?? inferNodeSize(node, type);
  requireNumbers(node.position, ["position"], ["x", "y"], -MAX_COORDINATE);
  requireNumbers(size, ["size"], ["width", "height"], 0);
  const data = requireObject(node.data ?? {}, "data");
  return { ...omitLocalState(node), type, size, data } as CanvasNode;
}

export function requireNumbers(input: unknown, path: string[], keys: string[], min: number): void {
  const object = requireObject(input, ...path);
  for (const key of keys) {
    const value = object[key];
    if (typeof value === "number" && value >= min && value <= MAX_COORDINATE) continue;
    const range = `${min ? min.toExponential() : 0} to ${MAX_COORDINATE.toExponential()}`;
    const stringHint = typeof value === "string" ? ", not a string" : "";
    throw new InputError([...path, key], `must be a finite number from ${range}${stringHint}`);
  }
}
