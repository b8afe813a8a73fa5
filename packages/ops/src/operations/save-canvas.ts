import { putCanvasDataIncrementally, withErrorPathIncrementally } from "@gesso/canvas-doc";
import { defineOperation } from "../plan/operation.ts";
import { wholeCanvasFields } from "../plan/whole-canvas.ts";

export const saveCanvasOperation = defineOperation({
  name: "save_canvas",
  description:
    "Autosave for a host application: writes only the fields in which canvasData differs from the canvas.",
  fields: wholeCanvasFields,
  contract: { sideEffect: "history", tier: "critical", dataClass: "whole_canvas" },
  *computeChanges(draft, { canvasData }) {
    yield* withErrorPathIncrementally(
      ["canvasData"],
      putCanvasDataIncrementally(draft, canvasData),
    );
    return {};
  },
});
