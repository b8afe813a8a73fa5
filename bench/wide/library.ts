import { loadCanvasData, readCanvas, toCanvasData } from "@gesso/canvas-doc";
import { connectCanvas } from "@gesso/client-adapter";
import { buildCanvasAgentContext } from "@gesso/ops";
import * as Y from "yjs";
import { createCanvasData, getMoveUpdates, getSeedUpdate } from "../harness/canvases.ts";
import { measureMs } from "../harness/stats.ts";
import { measureLibraryPlans } from "./plans.ts";
import { measureAll, measureMedianMs, type Timings } from "./timing.ts";

/** Creates a client-side canvas of `nodeCount` nodes that has no server connection. */
function createDisconnectedCanvas(nodeCount: number): ReturnType<typeof connectCanvas> {
  const canvas = connectCanvas({
    url: "http://127.0.0.1",
    canvasId: "c0",
    token: "unused",
    offline: false,
  });
  canvas.disconnect();
  Y.applyUpdate(canvas.doc, getSeedUpdate(nodeCount));
  return canvas;
}

export async function measureLibrary(nodeCount: number): Promise<Timings> {
  const canvas = readCanvas(loadCanvasData(createCanvasData(nodeCount)));
  const viewport = { x: -1500, y: -1500, zoom: 1, width: 1440, height: 900 };
  const indexingMs = await measureMs(() => canvas.getNodeCount());
  const timings = await measureAll({
    "library: a context": () =>
      buildCanvasAgentContext({ canvas, selectedNodeIds: ["n44"], viewport }),
    "library: canvasData out": () => toCanvasData(canvas, 0),
  });

  const liveCanvas = createDisconnectedCanvas(nodeCount);
  liveCanvas.subscribe(({ nodeIds }) => [...nodeIds].map((id) => liveCanvas.node(id)));
  const moves = getMoveUpdates(0, 4000).values();
  timings["library: a client takes in one edit"] = await measureMedianMs(() => {
    Y.applyUpdate(liveCanvas.doc, moves.next().value as Uint8Array, "remote");
    liveCanvas.model.nodesIn({ x: 0, y: 0, width: 1440, height: 900 });
  });
  await liveCanvas.close();
  return {
    "library: the first query, which builds the index": indexingMs,
    ...timings,
    ...measureLibraryPlans(nodeCount),
  };
}
