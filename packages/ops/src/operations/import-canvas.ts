import { IMPORT_FORMATS, putCanvasDataIncrementally } from "@gesso/canvas-doc";
import { z } from "zod";
import { defineOperation } from "../plan/operation.ts";
import { wholeCanvasFields } from "../plan/whole-canvas.ts";

export const importCanvasOperation = defineOperation({
  name: "import_canvas",
  description:
    "Replaces the whole canvas with the content of a file. High risk if the canvas is not empty.",
  fields: { ...wholeCanvasFields, format: z.enum(IMPORT_FORMATS) },
  contract: {
    sideEffect: "history",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "whole_canvas",
  },
  *computeChanges(draft, { canvasData }) {
    const hasNodes = draft.nodes().length > 0;
    yield* putCanvasDataIncrementally(draft, canvasData);
    draft.setViewport(canvasData.viewport ?? null);
    draft.setExtras(canvasData.extras ?? null);
    // A canvas without nodes can still have a default viewport, extras or hidden edges.
    const hasContent = hasNodes || draft.changes.some(({ before }) => before !== null);
    return { tier: hasContent ? "high" : "low" };
  },
});
