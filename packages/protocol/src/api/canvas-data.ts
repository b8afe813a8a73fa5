import type { CanvasData } from "@gesso/canvas-doc";
import { z } from "zod";

// These schemas only document and type `canvasData`. `parseCanvasData` validates it, time-sliced.

const openObjectSchema = z.looseObject({});

export const canvasNodeSchema = z.looseObject({
  id: z.string(),
  type: z.string().describe("A built-in type, such as image or text, or a custom type."),
  parentId: z.string().optional(),
  position: z
    .object({ x: z.number(), y: z.number() })
    .describe("The top-left corner. With parentId, it is relative to that node."),
  size: z.object({ width: z.number(), height: z.number() }),
  data: openObjectSchema,
});

export const canvasEdgeSchema = z.looseObject({
  id: z.string(),
  source: z.string(),
  target: z.string(),
  type: z.string().optional(),
  data: openObjectSchema.optional(),
});

const canvasDataFields = {
  nodes: z.array(canvasNodeSchema).describe("In stacking order, from bottom to top."),
  edges: z.array(canvasEdgeSchema),
  viewport: z.object({ x: z.number(), y: z.number(), zoom: z.number() }).optional(),
  extras: openObjectSchema.optional(),
};

export const canvasDataSchema = z.object(canvasDataFields) as z.ZodType as z.ZodType<CanvasData>;

export const canvasDataInputSchema = z.object({
  ...canvasDataFields,
  nodes: z.array(canvasNodeSchema.partial({ type: true, size: true, data: true })),
  edges: canvasDataFields.edges.optional(),
});
