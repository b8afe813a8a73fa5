import type { Annotation, CanvasData, SkippedRoots } from "@gesso/canvas-doc";
import { z } from "zod";
import { canvasEdgeSchema, canvasNodeSchema } from "./canvas-data.ts";
import { createOpaqueObjectSchema, skippedRootsSchema } from "./fields.ts";

export const lineageNodeSchema = z.object({
  nodeId: z.string(),
  deleted: z.boolean(),
  type: z.string().optional(),
  title: z.string().optional(),
  url: z.string().optional(),
  revisionOf: z.string().optional(),
  prompt: z.string().optional(),
  model: z.string().optional(),
  operationId: z.string().optional(),
  annotations: z.array(createOpaqueObjectSchema<Annotation>("An annotation.")),
});
export type LineageNode = z.output<typeof lineageNodeSchema>;

export const lineageSchema = z.object({
  node: lineageNodeSchema,
  original: lineageNodeSchema.describe(
    "The first version, or the node itself if it is not a revision.",
  ),
  ancestors: z.array(lineageNodeSchema).describe("Earlier versions, starting with the original."),
  sources: z.array(lineageNodeSchema),
  revisions: z.array(lineageNodeSchema).describe("Later versions, nearest first."),
});
export type Lineage = z.output<typeof lineageSchema>;

function createListDiffSchema(entitySchema: z.ZodType): z.ZodType {
  return z.object({
    added: z.array(entitySchema),
    removed: z.array(entitySchema),
    changed: z.array(z.object({ before: entitySchema, after: entitySchema })),
  });
}

export const canvasDiffSchema = z.object({
  nodes: createListDiffSchema(canvasNodeSchema),
  edges: createListDiffSchema(canvasEdgeSchema),
  restacked: z.boolean().describe("True if the common nodes have a different stacking order."),
  skippedRoots: skippedRootsSchema.optional(),
}) as z.ZodType as z.ZodType<CanvasDiff>;

export type EntityListDiff<T> = { added: T[]; removed: T[]; changed: { before: T; after: T }[] };

export type CanvasDiff = {
  nodes: EntityListDiff<CanvasData["nodes"][number]>;
  edges: EntityListDiff<CanvasData["edges"][number]>;
  /** True if the nodes that exist in both revisions have a different stacking order. */
  restacked: boolean;
  /** The custom roots of either revision, which are not compared. */
  skippedRoots?: SkippedRoots;
};
