import { getNoteAnnotationField } from "../layout/entries.ts";
import { type Field, isWithinField, ROOT_FIELD, toKeyField } from "../layout/fields.ts";
import { type EntityKind, isBuiltInTextField } from "../layout/merge-rules.ts";
import { mergeOrder } from "../merge/merge-order.ts";
import {
  type FieldConflict,
  type MergeOptions,
  type MergeSides,
  mergeEntity,
  mergeValue,
  toConflict,
} from "../merge/three-way-merge.ts";
import type { Conflict } from "../values/conflict.ts";
import type { CanvasEdge } from "../values/edge.ts";
import { type IncrementalTask, runToCompletion } from "../values/incremental-task.ts";
import { isEqualJson, type JsonObject } from "../values/json.ts";
import { type CanvasData, type CanvasDataInput, parseCanvasData } from "./canvas-data.ts";

export interface RebaseOptions {
  /** The paths under `data` of further strings that merge by character, such as `"prompt"`. */
  textFields?: readonly string[];
}

export interface CanvasMergeOptions extends Pick<MergeOptions, "winner" | "keepsEditedValues"> {
  /** Returns whether a field of the node `id` merges by character, besides the built-in ones. */
  isNamedText(id: string, field: Field): boolean;
  /** Called for each value of `mine` that the merge discards. */
  onConflict?(conflict: Conflict): void;
}

/** Returns the field that the dotted `path` names under a node's `data`. */
export function parseDataPath(path: string): Field {
  return path.split(".").reduce(toKeyField, "data");
}

/**
 * Performs a three-way merge, for a host whose save was rejected as stale. If both sides changed
 * one scalar, `mine` wins. If one side deleted what the other changed, it is kept.
 *
 * @param base The canvas that the local edits started from.
 * @param mine The canvas with the local edits.
 * @param latest The server's current canvas.
 * @param options The `textFields` that merge by character, besides `text` and `note`.
 */
export function rebaseCanvasData(
  base: CanvasDataInput,
  mine: CanvasDataInput,
  latest: CanvasDataInput,
  { textFields = [] }: RebaseOptions = {},
): CanvasData {
  const sides = [base, mine, latest].map(parseCanvasData) as MergeSides<CanvasData>;
  const namedFields = textFields.map(parseDataPath);
  const isNamedText = (_id: string, field: Field): boolean => namedFields.includes(field);
  const options = { winner: "mine", keepsEditedValues: true, isNamedText } as const;
  return runToCompletion(mergeCanvasDataIncrementally(sides, options));
}

export function* mergeCanvasDataIncrementally(
  sides: MergeSides<CanvasData>,
  options: CanvasMergeOptions,
): IncrementalTask<CanvasData> {
  const [base, mine, latest] = sides;
  const nodes = yield* mergeListIncrementally(
    "node",
    [base.nodes, mine.nodes, latest.nodes],
    options,
  );
  const nodeIds = new Set(nodes.map((node) => node.id));
  // An edge that a side lacks only because it deleted a node returns if that node is kept.
  const addHiddenEdges = ({ nodes, edges }: CanvasData): CanvasEdge[] => {
    const [sideNodeIds, sideEdgeIds] = [nodes, edges].map(
      (items) => new Set(items.map(({ id }) => id)),
    ) as [Set<string>, Set<string>];
    const hiddenEdges = base.edges.filter(
      (edge) =>
        !sideEdgeIds.has(edge.id) &&
        [edge.source, edge.target].some((id) => nodeIds.has(id) && !sideNodeIds.has(id)),
    );
    return [...edges, ...hiddenEdges];
  };
  const edges = yield* mergeListIncrementally(
    "edge",
    [base.edges, addHiddenEdges(mine), addHiddenEdges(latest)],
    options,
    ({ source, target }) => nodeIds.has(source) && nodeIds.has(target),
  );
  const isViewportUnchanged = isEqualJson(mine.viewport, base.viewport);
  const viewport = isViewportUnchanged ? latest.viewport : (mine.viewport ?? latest.viewport);
  const extras = mergeValue("extras", [base.extras, mine.extras, latest.extras], {
    winner: options.winner,
    keepsEditedValues: options.keepsEditedValues,
  }) as JsonObject | undefined;
  return { nodes, edges, ...(viewport && { viewport }), ...(extras && { extras }) };
}

/** @param isVisible Rejects a merged item that cannot stay, because it refers to a deleted node. */
function* mergeListIncrementally<T extends { id: string }>(
  kind: EntityKind,
  sides: MergeSides<T[]>,
  { isNamedText, onConflict, ...options }: CanvasMergeOptions,
  isVisible: (item: T) => boolean = () => true,
): IncrementalTask<T[]> {
  const itemMaps: Map<string, T>[] = [];
  for (const items of sides) {
    itemMaps.push(new Map(items.map((item) => [item.id, item])));
    yield;
  }
  const [baseIds, myIds, latestIds] = itemMaps.map((map) => [...map.keys()]) as MergeSides<
    string[]
  >;
  const mergedItems: T[] = [];
  for (const id of mergeOrder(baseIds, latestIds, myIds)) {
    const itemSides = itemMaps.map((map) => map.get(id)) as MergeSides<T | undefined>;
    let conflicts: FieldConflict[] = [];
    const item = mergeEntity(kind, itemSides, {
      ...options,
      isTextField: (field) =>
        kind === "node" && (isBuiltInTextField(field) || isNamedText(id, field)),
      onConflict: (conflict) => conflicts.push(conflict),
    });
    if (item && isVisible(item)) mergedItems.push(item);
    else if (item) {
      const [baseItem, lostValue] = itemSides;
      const isEdited = lostValue && !isEqualJson(lostValue, baseItem);
      conflicts = isEdited ? [{ field: ROOT_FIELD, lostValue, currentValue: undefined }] : [];
    }
    // The annotation that mirrors a note is derived from it, so only the note can conflict.
    for (const conflict of conflicts) {
      if (!isWithinField(conflict.field, getNoteAnnotationField(id)))
        onConflict?.(toConflict({ kind, id }, conflict));
    }
    yield;
  }
  return mergedItems;
}
