import {
  type CanvasDataInput,
  type CanvasEdge,
  type CanvasNode,
  DEFAULT_NODE_TYPE,
  isObject,
  type NodeInput,
  type Viewport,
} from "@gesso/canvas-doc";
import { createFieldError } from "@gesso/protocol";

/** Converts between the host's node type and canvas nodes, for imports and for `bindStore`. */
export interface NodeMapping<Host> {
  toCanvas(node: Host): NodeInput;
  /** `previous` is the host's last version of the node, which supplies host-only fields. */
  fromCanvas(node: CanvasNode, previous?: Host): Host;
}

export interface FieldMapping {
  /** Maps host paths to canvas paths, as in `{"data.src": "data.url", x: "position.x"}`. */
  fields?: Record<string, string>;
  /** Maps host node types to canvas node types, as in `{photo: "image"}`. */
  types?: Record<string, string>;
  /** Top-level fields that are not synced. Defaults to renderer state such as `selected`. */
  local?: string[];
}

export const RENDERER_FIELDS = ["selected", "dragging", "resizing", "measured"];

type UnknownRecord = Record<string, unknown>;

/**
 * Creates a `NodeMapping` for host nodes that differ only in field paths and type names.
 *
 * @param mapping The renamed `fields` and `types`, and the `local` fields to exclude.
 */
export function mapFields<Host extends object = CanvasNode>(
  mapping: FieldMapping = {},
): NodeMapping<Host> {
  const { fields = {}, types = {}, local = RENDERER_FIELDS } = mapping;
  const pathPairs = Object.entries(fields);
  const typePairs = Object.entries(types);
  const invertPairs = (pairs: [string, string][]) =>
    pairs.map(([a, b]): [string, string] => [b, a]);
  const moveToCanvasPaths = createPathMover(pathPairs);
  const moveToHostPaths = createPathMover(invertPairs(pathPairs));
  const canvasTypeByHostType = new Map(typePairs);
  const hostTypeByCanvasType = new Map(invertPairs(typePairs));
  return {
    toCanvas(hostNode) {
      const node = moveToCanvasPaths(omitKeys(hostNode, local)) as NodeInput;
      return {
        ...node,
        type: canvasTypeByHostType.get(node.type ?? DEFAULT_NODE_TYPE) ?? node.type,
      };
    },
    fromCanvas({ stackIndex: _, positionAbsolute: __, ...node }, previous) {
      const hostNode = moveToHostPaths({
        ...node,
        type: hostTypeByCanvasType.get(node.type) ?? node.type,
      });
      return { ...pickKeys(previous, local), ...hostNode } as Host;
    },
  };
}

/**
 * Converts a host's saved nodes, edges and viewport to the `canvasData` for creating a canvas.
 *
 * @param mapping Converts each node.
 */
export function mapCanvasData<Host>(
  { nodes, edges = [], viewport }: { nodes: Host[]; edges?: CanvasEdge[]; viewport?: Viewport },
  mapping: NodeMapping<Host>,
): CanvasDataInput {
  if (!Array.isArray(nodes))
    throw createFieldError(["nodes"], `must be an array, but has type ${typeof nodes}`);
  return {
    nodes: nodes.map((node) => mapping.toCanvas(node)),
    edges: edges.map((edge) => omitKeys(edge, RENDERER_FIELDS) as CanvasEdge),
    ...(viewport && { viewport }),
  };
}

export function omitKeys(item: object, keys: string[]): UnknownRecord {
  return Object.fromEntries(Object.entries(item).filter(([key]) => !keys.includes(key)));
}

export function pickKeys(item: object | undefined, keys: string[]): UnknownRecord {
  return Object.fromEntries(Object.entries(item ?? {}).filter(([key]) => keys.includes(key)));
}

/** Reads all source paths before writing any target path, so two fields can swap names. */
function createPathMover(
  pairs: [from: string, to: string][],
): (record: UnknownRecord) => UnknownRecord {
  const moves = pairs.map(([from, to]) => ({ from: from.split("."), to: to.split(".") }));
  return (record) => {
    const movesWithValues = moves
      .map((move) => ({
        ...move,
        value: move.from.reduce<unknown>(
          (parent, key) => (isObject(parent) ? parent[key] : undefined),
          record,
        ),
      }))
      .filter(({ value }) => value !== undefined);
    const withoutSources = movesWithValues.reduce(
      (result, { from }) => setPath(result, from, undefined),
      record,
    );
    return movesWithValues.reduce(
      (result, { to, value }) => setPath(result, to, value),
      withoutSources,
    );
  };
}

/** Returns a copy with `value` at the path. `undefined` deletes the key and any empty parents. */
function setPath(
  record: UnknownRecord,
  [key = "", ...remainingPath]: string[],
  value: unknown,
): UnknownRecord {
  const childValue = remainingPath.length
    ? setPath(isObject(record[key]) ? record[key] : {}, remainingPath, value)
    : value;
  const isEmpty =
    childValue === undefined ||
    (remainingPath.length > 0 && !Object.keys(childValue as UnknownRecord).length);
  return isEmpty ? omitKeys(record, [key]) : { ...record, [key]: childValue };
}
