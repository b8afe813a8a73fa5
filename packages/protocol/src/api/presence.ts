import type { Point } from "@gesso/canvas-doc";
import { z } from "zod";
import type { CanvasAgentContext } from "../context/agent-context.ts";
import type { CanvasViewportContext } from "../view/presence.ts";
import { createOpaqueObjectSchema, revisionFields, stringListSchema } from "./fields.ts";

export const livePresenceSchema = z.object({
  tabs: z
    .int()
    .describe("The number of the person's open tabs. The other fields describe the active tab."),
  selectedNodeIds: stringListSchema,
  viewport: createOpaqueObjectSchema<CanvasViewportContext>(
    "{x, y, zoom, width, height}",
  ).optional(),
  cursor: createOpaqueObjectSchema<Point>("{x, y} in canvas coordinates.").optional(),
  ...revisionFields,
  context: createOpaqueObjectSchema<CanvasAgentContext>("A CanvasAgentContext.").optional(),
});
export type LivePresence = z.output<typeof livePresenceSchema>;
