import type { InvalidEntry } from "@gesso/canvas-doc";
import { z } from "zod";
import { ROLES } from "./access.ts";
import { canvasDataSchema } from "./canvas-data.ts";
import {
  createOpaqueObjectSchema,
  revisionFields,
  skippedRootsSchema,
  timestampSchema,
} from "./fields.ts";

export const canvasSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  owner: z.string(),
  role: z.enum(ROLES).optional(),
  createdAt: timestampSchema,
  ...revisionFields,
});
export type CanvasSummary = z.output<typeof canvasSummarySchema>;

export const canvasListSchema = z.object({
  canvases: z.array(canvasSummarySchema),
  nextCursor: z.string().nullable(),
});
export type CanvasList = z.output<typeof canvasListSchema>;

export const trashListSchema = canvasListSchema.extend({
  canvases: z.array(
    canvasSummarySchema.extend({
      epoch: z.string().describe("Distinguishes the canvases that have had this id."),
      deletedAt: timestampSchema,
      deletedBy: z.string(),
      expiresAt: timestampSchema,
    }),
  ),
});
export type TrashList = z.output<typeof trashListSchema>;

export const canvasContentSchema = canvasSummarySchema.extend({
  canvasData: canvasDataSchema,
  invalid: z.array(createOpaqueObjectSchema<InvalidEntry>("{kind, id, reason}")),
  skippedRoots: skippedRootsSchema.optional(),
});
export type CanvasContent = z.output<typeof canvasContentSchema>;

export const changeFeedSchema = z.object({
  changes: z.array(
    z
      .object({ canvasId: z.string(), deleted: z.boolean(), ...revisionFields })
      .partial({ canvasRevision: true }),
  ),
  cursor: z.string().describe("Pass it as `after`. It is returned even if `changes` is empty."),
  hasMore: z.boolean(),
});
export type ChangeFeed = z.output<typeof changeFeedSchema>;
