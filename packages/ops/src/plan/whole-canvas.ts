import type { CanvasData } from "@gesso/canvas-doc";
import { jsonObjectSchema } from "@gesso/protocol";
import { z } from "zod";

/** `canvasData` is not validated here: the server does that before it enters the room's queue. */
export const wholeCanvasFields = {
  canvasData: jsonObjectSchema as z.ZodType as z.ZodType<CanvasData>,
  contentHash: z.string().describe("The SHA-256 of the request body, in hex."),
};
