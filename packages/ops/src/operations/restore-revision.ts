import { putCanvasDataIncrementally } from "@gesso/canvas-doc";
import { createFieldError, idSchema } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";

export const restoreRevisionOperation = defineOperation({
  name: "restore_revision",
  description: "Restores the whole canvas to an earlier revision. Later revisions remain readable.",
  fields: { revision: idSchema },
  contract: { sideEffect: "history", tier: "high", dataClass: "whole_canvas" },
  *computeChanges(draft, _plan, { history: { canvasData } = {} }) {
    if (!canvasData)
      throw createFieldError(["revision"], "cannot be restored without the server's event log");
    draft.isRestoring = true;
    yield* putCanvasDataIncrementally(draft, canvasData);
    draft.setViewport(canvasData.viewport ?? null);
    draft.setExtras(canvasData.extras ?? null);
    return {};
  },
});
