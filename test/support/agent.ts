import { agentRoutes } from "@gesso/agent";
import { createClient } from "@gesso/client-adapter";
import { expect } from "vitest";
import { createPng } from "./media.ts";
import { buildImageNode, buildSlotNode, buildTextNode } from "./samples.ts";
import { seedCanvas, startTestServer } from "./server.ts";

export const TEST_VIEWPORT = { x: 200, y: 200, zoom: 0.5, width: 1600, height: 1400 };

export const createStudioCanvasData = () => ({
  nodes: [
    buildImageNode("hero"),
    buildImageNode("side", 2000, 0),
    buildSlotNode("frame", 0, 1000),
    buildTextNode("caption", "Summer sale", 0, 2000),
  ],
  edges: [],
});

/** Seeds a canvas on a server with the agent routes, and returns chat functions for its owner. */
export async function setUpAgentCanvas({
  agent: options = {},
  canvasData = createStudioCanvasData(),
  server,
  ...serverOptions
} = {}) {
  const board = await seedCanvas(
    server ?? (await startTestServer({ ...serverOptions, mounts: agentRoutes(options) })),
    canvasData,
  );
  const createCanvasClient = ({ token }) =>
    createClient({ url: board.server.url, token }).canvas("board");
  const client = createCanvasClient(board.owner);

  /** Sends a chat message and collects the whole stream. `onPart` is awaited for each part. */
  async function sendChat(
    message,
    selectedNodeIds = [],
    { caller, onPart, signal, ...requestFields } = {},
  ) {
    const request = {
      message,
      selectedNodeIds,
      viewport: TEST_VIEWPORT,
      approvalWaitMs: 0,
      ...requestFields,
    };
    const parts = [];
    for await (const part of (caller ? createCanvasClient(caller) : client).chat(request, {
      signal,
    })) {
      parts.push(part);
      await onPart?.(part);
    }
    const getParts = (type) => parts.filter((part) => part.type === type);
    const getData = (name) => getParts(`data-canvas${name}`).map((part) => part.data);
    return {
      parts,
      getParts,
      getData,
      text: getParts("text-delta")
        .map(({ delta }) => delta)
        .join(""),
      state: getData("Run").at(-1).state,
      createdIds: getData("Operation").flatMap(({ createdNodeIds }) => createdNodeIds),
      operations: getData("Operation").map(({ operation }) => operation),
    };
  }

  /** Returns `sendChat` options with which the owner submits `decision` for each approval. */
  const decideApprovals = (decision) => ({
    approvalWaitMs: 30_000,
    async onPart({ type, data }) {
      if (type !== "data-canvasApproval" || data.state !== "waiting") return;
      const [approval] = await board.owner.approvals();
      expect((await board.owner.decide(approval, decision)).status).toBe(200);
    },
  });

  /** Uploads `bytes`, inserts an image node for the asset, and returns the node id. */
  async function addImage(bytes) {
    const { url, width, height } = await client.upload(bytes ?? (await createPng("#f00")));
    const mediaItems = [{ mediaItemId: "m", type: "image", url, width, height }];
    const plan = { operation: "insert_beside", mediaItems, anchorNodeId: "hero" };
    return (await createCanvasClient(board.editor).apply(plan)).createdNodeIds[0];
  }

  async function readNodeBytes(nodeId) {
    const blob = await client.readAsset((await board.owner.node(nodeId)).data.assetId);
    return Buffer.from(await blob.arrayBuffer());
  }

  return { ...board, client, sendChat, decideApprovals, addImage, readNodeBytes };
}
