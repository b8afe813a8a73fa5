import { copyJson, getOwnProperty, isObject, type JsonObject } from "@gesso/canvas-doc";
import {
  annotationRefSchema,
  type CanvasAgentContext,
  CONTEXT_LIMITS,
  FOCUS_POLICIES,
  idSchema,
  MAX_NODES_PER_PLAN,
  nodeRefSchema,
  screenViewportSchema,
  slotRefSchema,
  toLenientSchema,
} from "@gesso/protocol";
import { z } from "zod";

/** Creates a list schema that drops invalid items instead of rejecting the list. */
const createLenientListSchema = <T>(itemSchema: z.ZodType<T>) =>
  z
    .array(toLenientSchema(itemSchema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined));
const countSchema = z.int().nonnegative().catch(0);
const screenDimensionSchema = z.number().nonnegative().catch(0);

const contextInputSchema = z.object({
  source: z.enum(["canvas", "realtime-canvas"]).catch("canvas"),
  projectId: toLenientSchema(idSchema),
  canvasRevision: toLenientSchema(idSchema),
  canvasUpdatedAt: toLenientSchema(idSchema),
  viewport: toLenientSchema(
    screenViewportSchema.extend({ width: screenDimensionSchema, height: screenDimensionSchema }),
  ),
  selectedNodeIds: createLenientListSchema(idSchema),
  selectedNodes: createLenientListSchema(nodeRefSchema),
  candidateNodes: createLenientListSchema(nodeRefSchema),
  slots: createLenientListSchema(slotRefSchema),
  annotations: createLenientListSchema(annotationRefSchema),
  focusPolicy: z.enum(FOCUS_POLICIES).catch("auto"),
  omitted: toLenientSchema(
    z.object({
      selectedNodes: countSchema,
      candidateNodes: countSchema,
      slots: countSchema,
      annotations: countSchema,
    }),
  ),
});

/**
 * Validates an untrusted context and truncates its lists to `CONTEXT_LIMITS`.
 *
 * @param payload A context, an object with a `canvasAgentContext`, or a legacy payload that has
 * only `canvasImageNodes`.
 * @returns `undefined` only if `payload` has no nodes, slots, annotations, selection or viewport.
 */
export function normalizeCanvasAgentContext(payload: unknown): CanvasAgentContext | undefined {
  if (!isObject(payload)) return undefined;
  const legacyContext = { candidateNodes: parseLegacyImages(payload), ...payload };
  const nestedContext = payload.canvasAgentContext;
  return (
    (isObject(nestedContext)
      ? normalizeContext({ ...legacyContext, ...nestedContext })
      : undefined) ?? normalizeContext(legacyContext)
  );
}

function parseLegacyImages({ canvasImageNodes: images }: JsonObject): JsonObject[] {
  return (Array.isArray(images) ? images : []).filter(isObject).map((image) => ({
    type: "image",
    nodeId: image.id,
    url: image.imageUrl,
    x: getOwnProperty(image.position, "x"),
    y: getOwnProperty(image.position, "y"),
    ...image,
  }));
}

function normalizeContext(input: JsonObject): CanvasAgentContext | undefined {
  const context = contextInputSchema.parse(input);
  const flaggedRefs = [...context.candidateNodes, ...context.slots].filter((ref) => ref.isSelected);
  const selectedIds = new Set([
    ...context.selectedNodeIds,
    ...[...context.selectedNodes, ...flaggedRefs].map(({ nodeId }) => nodeId),
  ]);
  const sortSelectedFirst = <T>(items: T[], getId: (item: T) => string): T[] =>
    items.toSorted((a, b) => Number(selectedIds.has(getId(b))) - Number(selectedIds.has(getId(a))));
  const dedupeAndMarkSelected = <T extends { nodeId: string }>(refs: T[]): T[] => {
    const refsById = new Map(refs.map((ref) => [ref.nodeId, ref]));
    return sortSelectedFirst([...refsById.values()], ({ nodeId }) => nodeId).map((ref) => ({
      ...ref,
      isSelected: selectedIds.has(ref.nodeId),
    }));
  };
  const candidateNodes = dedupeAndMarkSelected(context.candidateNodes);
  const lists = {
    selectedNodes: dedupeAndMarkSelected([
      ...context.selectedNodes,
      ...candidateNodes.filter((ref) => ref.isSelected),
    ]),
    candidateNodes,
    slots: dedupeAndMarkSelected(context.slots),
    annotations: sortSelectedFirst(context.annotations, ({ sourceNodeId }) => sourceNodeId),
  };
  const isEmpty = Object.values(lists).every((list) => !list.length);
  if (isEmpty && !context.viewport && !selectedIds.size) return undefined;

  const omitted = {
    selectedNodes: 0,
    candidateNodes: 0,
    slots: 0,
    annotations: 0,
    ...context.omitted,
  };
  for (const name of Object.keys(lists) as (keyof typeof lists)[]) {
    omitted[name] += lists[name].splice(CONTEXT_LIMITS[name]).length;
  }
  const selectedNodeIds = [...selectedIds].slice(0, MAX_NODES_PER_PLAN);
  return copyJson({ version: 1, ...context, ...lists, selectedNodeIds, omitted });
}
