import { type CanvasDataInput, createRelationEdge, type JsonObject } from "@gesso/canvas-doc";
import { renderArtwork } from "./artwork.ts";

const createNode = (id: string, type: string, geometry: number[], data: JsonObject) => {
  const [x = 0, y = 0, width = 0, height = width] = geometry;
  return { id, type, position: { x, y }, size: { width, height }, data };
};

const TIPS_TEXT = `Select the vase and ask the agent to “make the background white”.

Right-click the empty slot to fill it, or drop in an image of your own.`;

export async function createExampleCanvas(): Promise<CanvasDataInput> {
  const annotations = [
    {
      id: "glaze",
      sourceNodeId: "scene",
      type: "box",
      text: "Try a deeper glaze",
      bounds: { x: 0.28, y: 0.56, width: 0.44, height: 0.29 },
    },
  ];
  return {
    nodes: [
      createNode("mood", "group", [400, 0, 720, 272], { title: "Mood" }),
      createNode("dunes", "image", [424, 40, 208], {
        title: "Clay",
        url: await renderArtwork("dunes"),
      }),
      createNode("ripples", "image", [656, 40, 208], {
        title: "Sage",
        url: await renderArtwork("ripples"),
      }),
      createNode("tiles", "image", [888, 40, 208], {
        title: "Dusk",
        url: await renderArtwork("tiles"),
      }),
      createNode("tips", "text", [0, 0, 320, 272], {
        title: "Start here",
        text: TIPS_TEXT,
        color: "3",
      }),
      createNode("vase", "image", [400, 360, 320], {
        title: "Vase",
        url: await renderArtwork("vase"),
      }),
      createNode("scene", "image", [800, 360, 320], {
        title: "Vase at dusk",
        url: await renderArtwork("scene"),
        metadata: { revisionOf: "vase", annotations },
      }),
      createNode("hero", "agent-slot", [0, 360, 320, 200], {
        label: "Shop banner",
        slotType: "image",
        status: "empty",
        fillPolicy: "append-version",
      }),
    ],
    edges: [
      createRelationEdge("vase-scene", "vase", "scene", "revision"),
      createRelationEdge("tiles-scene", "tiles", "scene", "reference"),
    ],
  };
}
