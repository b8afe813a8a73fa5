import { readChangeFeed } from "../../../services/canvases/change-feed.ts";
import { createCanvas } from "../../../services/canvases/create-canvas.ts";
import { getCanvasContent, listCanvases } from "../../../services/canvases/read-canvases.ts";
import { saveCanvas } from "../../../services/canvases/save-canvas.ts";
import { deleteCanvas, listTrash, undeleteCanvas } from "../../../services/canvases/trash.ts";
import { renameCanvas } from "../../../services/canvases/update-canvas.ts";
import type { RouteHandlers } from "./handler.ts";

export const canvasHandlers: RouteHandlers<"canvases"> = {
  createCanvas: async ({ caller, body }, dependencies) => ({
    status: 201,
    data: await createCanvas(dependencies, caller, body),
  }),
  listCanvases: async ({ caller, query }, dependencies) => ({
    status: 200,
    data: await listCanvases(dependencies, caller, query),
  }),
  getCanvas: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await getCanvasContent(dependencies, caller, params.id, query.revision),
  }),
  renameCanvas: async ({ caller, params, body }, dependencies) => ({
    status: 200,
    data: await renameCanvas(dependencies, caller, params.id, body.title),
  }),
  deleteCanvas: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await deleteCanvas(dependencies, caller, params.id, query),
  }),
  undeleteCanvas: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await undeleteCanvas(dependencies, caller, params.id, query.epoch),
  }),
  listTrash: async ({ caller, query }, dependencies) => ({
    status: 200,
    data: await listTrash(dependencies, caller, query),
  }),
  async saveCanvas({ caller, params, body, traceId, context }, dependencies) {
    const request = { ...body, sourceJson: await context.req.text(), traceId };
    return { status: 200, data: await saveCanvas(dependencies, caller, params.id, request) };
  },
  listChanges: async ({ caller, query }, dependencies) => ({
    status: 200,
    data: await readChangeFeed(dependencies, caller, query),
  }),
};
