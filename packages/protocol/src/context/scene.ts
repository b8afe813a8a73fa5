import type { Size, Viewport } from "@gesso/canvas-doc";
import { z } from "zod";
import { idSchema } from "../plans/fields.ts";
import type { CanvasAgentFocusPolicy } from "./agent-context.ts";
import { FOCUS_POLICIES } from "./agent-context.ts";
import type { NodeSummary } from "./node-summary.ts";

const panOffsetSchema = z.number().min(-1e15).max(1e15);
const screenDimensionSchema = z.number().min(0).max(1e6).default(0);

/** A user's selection, viewport and focus policy. */
export const userFocusSchema = z.object({
  selectedNodeIds: z.array(idSchema).max(100_000).optional(),
  viewport: z
    .object({
      x: panOffsetSchema,
      y: panOffsetSchema,
      zoom: z.number().min(1e-6),
      width: screenDimensionSchema,
      height: screenDimensionSchema,
    })
    .optional()
    .describe("The pan offset, the zoom and the screen size."),
  focusPolicy: z
    .enum(FOCUS_POLICIES)
    .optional()
    .describe("How to choose the target if the message specifies none. `auto` by default."),
});
export type UserFocusInput = z.input<typeof userFocusSchema>;

/** The node summaries that an agent needs to resolve the targets of a request. */
export type CanvasScene = {
  nodeCount: number;
  viewport?: Viewport & Size;
  focusPolicy?: CanvasAgentFocusPolicy;
  /** In selection order. Truncated to 1,000 items: `selectedCount` is the full count. */
  selected: NodeSummary[];
  selectedCount: number;
  /** The nodes in the viewport (or the whole canvas, without one), by distance from its centre. */
  visible: NodeSummary[];
  moreVisible: boolean;
  /** The nodes created by the user's latest media generation or edit. */
  latest: NodeSummary[];
  /** The originals, newest revisions and newest slot fills of `selected` and `latest`. */
  related: NodeSummary[];
};
