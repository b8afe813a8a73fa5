import {
  ANNOTATION_TYPES,
  FILL_POLICIES,
  SLOT_SOURCES,
  SLOT_STATUSES,
  SLOT_TYPES,
} from "@gesso/canvas-doc";
import { z } from "zod";
import { toLenientSchema } from "../common/lenient.ts";
import { idSchema } from "../plans/fields.ts";
import type { CanvasViewportContext } from "../view/presence.ts";

/** The maximum length of each list, so that a context's size is independent of the canvas size. */
export const CONTEXT_LIMITS = {
  selectedNodes: 100,
  candidateNodes: 12,
  slots: 12,
  annotations: 20,
};
const MAX_TEXT_LENGTH = 2000;

export const FOCUS_POLICIES = ["auto", "selected", "latest_result", "original", "slot"] as const;
export type CanvasAgentFocusPolicy = (typeof FOCUS_POLICIES)[number];

const truncatedTextSchema = toLenientSchema(
  z.string().transform((value) => value.slice(0, MAX_TEXT_LENGTH).toWellFormed()),
);
const dimensionSchema = z.number().nonnegative();
const refPointSchema = z.object({ x: z.number(), y: z.number() });
const positionFields = { x: z.number().catch(0), y: z.number().catch(0) };

export const nodeRefSchema = z.object({
  nodeId: idSchema,
  type: idSchema,
  assetId: toLenientSchema(idSchema),
  // A truncated URL is unusable, so one that is too long, such as a data URL, is omitted.
  url: toLenientSchema(z.string().max(8192)),
  title: truncatedTextSchema,
  prompt: truncatedTextSchema,
  text: truncatedTextSchema,
  note: truncatedTextSchema,
  ...positionFields,
  width: toLenientSchema(dimensionSchema),
  height: toLenientSchema(dimensionSchema),
  isSelected: toLenientSchema(z.boolean()),
  isLatestResult: toLenientSchema(z.boolean()),
  metadata: toLenientSchema(
    z.object({
      sourceNodeId: toLenientSchema(idSchema),
      revisionOf: toLenientSchema(idSchema),
      /** The id of the first revision. Intermediate revisions may be absent from the context. */
      originalNodeId: toLenientSchema(idSchema),
      generatedByAgent: toLenientSchema(z.boolean()),
      model: truncatedTextSchema,
      taskId: toLenientSchema(idSchema),
      role: truncatedTextSchema,
    }),
  ),
});
export type CanvasAgentNodeRef = z.output<typeof nodeRefSchema>;

export const slotRefSchema = z
  .object({
    nodeId: idSchema,
    slotType: z.enum(SLOT_TYPES).catch("image"),
    label: truncatedTextSchema,
    ...positionFields,
    width: dimensionSchema,
    height: dimensionSchema,
    isSelected: toLenientSchema(z.boolean()),
    status: toLenientSchema(z.enum(SLOT_STATUSES)),
    fillPolicy: z.enum(FILL_POLICIES).catch("replace-empty"),
    acceptedSources: toLenientSchema(z.array(z.enum(SLOT_SOURCES)).max(SLOT_SOURCES.length)),
    aspectRatio: toLenientSchema(z.string().regex(/^[\d.]{1,8}:[\d.]{1,8}$/)),
  })
  .transform((slot) => ({
    ...slot,
    aspectRatio: slot.aspectRatio ?? approximateAspectRatio(slot),
  }));
export type CanvasAgentSlotRef = z.output<typeof slotRefSchema>;

export const annotationRefSchema = z.object({
  id: z.string().max(512),
  sourceNodeId: idSchema,
  type: z.enum(ANNOTATION_TYPES),
  text: truncatedTextSchema,
  bounds: toLenientSchema(
    refPointSchema.extend({ width: dimensionSchema, height: dimensionSchema }),
  ),
  targetPoint: toLenientSchema(refPointSchema),
  color: truncatedTextSchema,
  createdAt: truncatedTextSchema,
});
export type CanvasAgentAnnotationRef = z.output<typeof annotationRefSchema>;

/** The canvas state that is sent to an agent with a request. */
export interface CanvasAgentContext {
  version: 1;
  source: "canvas" | "realtime-canvas";
  projectId?: string;
  canvasRevision?: string;
  canvasUpdatedAt?: string;
  viewport?: CanvasViewportContext;
  selectedNodeIds: string[];
  selectedNodes: CanvasAgentNodeRef[];
  /** Sorted by relevance, with selected nodes first. */
  candidateNodes: CanvasAgentNodeRef[];
  slots: CanvasAgentSlotRef[];
  annotations: CanvasAgentAnnotationRef[];
  focusPolicy: CanvasAgentFocusPolicy;
  /** The number of items omitted from each list. */
  omitted: Record<keyof typeof CONTEXT_LIMITS, number>;
}

/** Returns the simplest ratio within 1%, since slots are resized manually: 801:450 gives 16:9. */
function approximateAspectRatio({ width, height }: { width: number; height: number }): string {
  if (!width || !height) return "1:1";
  const ratio = Math.min(Math.max(width / height, height / width), 1000);
  let shortSide = 1;
  while (Math.abs(Math.round(ratio * shortSide) / shortSide / ratio - 1) >= 0.01) shortSide++;
  const longSide = Math.round(ratio * shortSide);
  return width >= height ? `${longSide}:${shortSide}` : `${shortSide}:${longSide}`;
}
